"""Notebooks that were damaged, renamed or converted, and files that cannot be read."""

import codecs
import json

import nbformat
from nbconvert import PythonExporter

from tests.situations.draft import FIRST, SECOND, THIRD, WRITTEN, Situation


def split_in_mid_function(d):
    head, loop, tail = d[SECOND].partition("    for ")
    d[SECOND] = head
    d.duplicate(SECOND, loop + tail)


def split_after_a_colon(d):
    lines = d[SECOND].split("\n")
    cut = 1 + next(i for i, line in enumerate(lines) if line.startswith("    for "))
    d[SECOND] = "\n".join(lines[:cut])
    d.add(SECOND, "\n".join(lines[cut:]))


def moved_to_the_top(d):
    d[FIRST] = "ZERO = np.float64(0)\n" + d[FIRST]
    d.cells.insert(0, d.remove(FIRST))


def retyped(after):
    def edit(d):
        answer, d[SECOND] = d[SECOND], d.stubs[SECOND]
        d.add(after, answer)

    return edit


def answer_in_the_check_cell(d):
    d[f"check_{SECOND}"] = d[SECOND] + "\n" + d[f"check_{SECOND}"]
    d[SECOND] = d.stubs[SECOND]


def merged_with_the_check_above(d):
    d[SECOND] = f"{d.remove(f'check_{FIRST}')['source']}\n\n{d[SECOND]}"


def answer_became_markdown(d):
    cell = d.cells[d.index(SECOND)]
    cell["cell_type"] = "markdown"
    del cell["outputs"], cell["execution_count"]


def check_edited_for_a_wrong_answer(d):
    d[SECOND] = d.stubs[SECOND]
    d[f"check_{SECOND}"] = "6.0"


def import_in_a_locked_cell(d):
    d["imports"] += "\nfrom math import tau"
    d.need("tau > 6")


def helper_in_a_locked_cell(d):
    d["soft_threshold_code"] += "\n\ndef twice(value):\n    return 2 * value"
    d.need("twice(1) == 2")


def lesson_function_extended(d):
    d["soft_threshold_code"] = d["soft_threshold_code"].replace(
        "t: float", "t=1.0, _: float = 0) -> float:  # "
    )
    d.need("soft_threshold(3.0) == 2")


def earlier_release(d):
    d["lasso_cd_code"] = d["lasso_cd_code"].replace("1e-6", "1e-3")
    d["descent"] = "An earlier wording."
    d.remove("kkt_figure")
    d.duplicate("p1", "old_demo = lam * 2")
    d.cells[d.index("p1") + 1]["metadata"]["nbgrader"]["grade_id"] = "dropped_since"


def helper_module(d):
    (d.folder / "mine.py").write_text("import numpy as np\nimport sys\nVALUE = 3\n")
    d[SECOND] = "from mine import VALUE\n" + d[SECOND]
    d.need("VALUE == 3")


def written_answer_in_a_new_cell(d):
    d["written_answer"] = d.stubs["written_answer"]
    d.add("written_answer", WRITTEN, "markdown")


def format_3(d):
    old = nbformat.convert(nbformat.from_dict(d.notebook), 3)
    d.replace_file(d.file, nbformat.writes(old).encode())


def exported(extra=""):
    def edit(d):
        d.add(FIRST, extra)
        script = PythonExporter().from_notebook_node(nbformat.from_dict(d.notebook))[0]
        d.replace_file("coordinate-descent.py", script.encode())

    return edit


def exported_by_colab(d):
    d["descent"] += r" $\underline{x}$"
    parts = [c["source"] if c["cell_type"] == "code" else f'"""{c["source"]}\n"""' for c in d.cells]
    d.replace_file("coordinate_descent.py", "\n\n".join(parts).encode())


def untouched_copy_beside(d):
    blank = [cell | {"source": d.stubs[cell["id"]]} for cell in d.cells]
    (d.folder / d.file).write_text(json.dumps(d.notebook | {"cells": blank}))
    d.file = "coordinate-descent-Copy1.ipynb"


def two_candidates(d):
    (d.folder / "final.ipynb").write_bytes(d.encode())
    d[SECOND] = d[SECOND].replace("lam2", "lam_two")
    d.file = "final-2.ipynb"


def the_other_assignment(d):
    other = d.course.release("solver-comparison") / "solver-comparison.ipynb"
    d.replace_file(d.file, other.read_bytes())


def conflict_markers(d):
    lines = d.encode().split(b"\n")
    lines[9:9] = [b"<<<<<<< HEAD", b"=======", b">>>>>>> theirs"]
    d.replace_file(d.file, b"\n".join(lines))


def untouched(d):
    for name in (FIRST, SECOND, THIRD):
        d[name] = d.stubs[name]


def content(transform, name=None):
    return lambda d: d.replace_file(name or d.file, transform(d.encode()))


def kernel(d):
    d.notebook["metadata"]["kernelspec"] = {"name": "conda-env-ml-py", "display_name": "ml"}


SITUATIONS = [
    Situation("right", lambda d: None),
    Situation("untouched", untouched, (0, 0, 0), "still the stub"),
    Situation("split", split_in_mid_function, says="joined again"),
    Situation("split-after-a-colon", split_after_a_colon, says="joined again"),
    Situation("answer-duplicated", lambda d: d.duplicate(SECOND), says="more than once"),
    Situation("stub-duplicated", lambda d: d.duplicate(SECOND, d.stubs[SECOND]), says="stub was"),
    Situation("moved-to-the-top", moved_to_the_top, says="out of order"),
    Situation("moved-to-the-end", lambda d: d.cells.append(d.remove(FIRST)), says="out of order"),
    Situation("retyped-above", retyped(f"hints_{SECOND}"), says="stub was ignored"),
    Situation("retyped-below", retyped(f"check_{SECOND}"), says="stub was ignored"),
    Situation("answer-in-the-check-cell", answer_in_the_check_cell, says="code added to it"),
    Situation("merged-with-the-check-above", merged_with_the_check_above),
    Situation("answer-became-markdown", answer_became_markdown, says="run as code"),
    Situation("answer-deleted", lambda d: d.remove(SECOND), (6, 0, 6), "does not define"),
    Situation("check-deleted", lambda d: d.remove(f"check_{SECOND}"), says="were restored"),
    Situation("check-edited", check_edited_for_a_wrong_answer, (6, 0, 6), "was restored"),
    Situation("lesson-cell-deleted", lambda d: d.remove("lasso_cd_code"), says="were restored"),
    Situation("metadata-stripped", lambda d: d.strip(), says="lost their nbgrader labels"),
    Situation("import-in-a-locked-cell", import_in_a_locked_cell, says="code added to it"),
    Situation("helper-in-a-locked-cell", helper_in_a_locked_cell, says="code added to it"),
    Situation("lesson-function-extended", lesson_function_extended, says="your version"),
    Situation("earlier-release", earlier_release, says="differs from this release"),
    Situation("helper-module", helper_module),
    Situation("written-in-a-new-cell", written_answer_in_a_new_cell, says="outside the cell"),
    Situation("renamed", content(bytes, "TP 1 é (2).IPYNB"), says="in place of"),
    Situation("in-a-subfolder", content(bytes, "lab/coordinate-descent.ipynb"), says="in place of"),
    Situation("other-kernel", kernel, says="another kernel"),
    Situation("format-3", format_3, says="another version"),
    Situation("byte-order-mark", content(codecs.BOM_UTF8.__add__), says="byte-order mark"),
    Situation("exported", exported(), says="coordinate-descent.py was graded"),
    Situation("exported-with-a-typo", exported("x = = 1"), says="in place of"),
    Situation("exported-by-colab", exported_by_colab, says="in place of"),
    Situation("untouched-copy-beside", untouched_copy_beside, says="set aside"),
    Situation("empty-file", content(lambda data: b""), None, "is empty"),
    Situation("empty-folder", lambda d: d.replace_file("", b""), None, "submission is empty"),
    Situation("truncated", content(lambda data: data[:-900]), None, "truncated"),
    Situation("conflict-markers", conflict_markers, None, "conflict markers"),
    Situation("pdf", content(lambda data: b"%PDF-1.7\n", "lab.pdf"), None, "only: lab.pdf"),
    Situation("pdf-renamed", content(lambda data: b"%PDF-1.7\n"), None, "is a PDF"),
    Situation("other-assignment", the_other_assignment, None, "solver-comparison"),
    Situation("two-candidates", two_candidates, None, "different answers"),
]
