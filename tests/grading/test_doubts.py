"""What the grading machine causes is retried or held, and what a marker is shown."""

import base64
import contextlib
import sys
import threading
import time
from pathlib import Path

import nbformat
import psutil
from nbformat.v4 import new_notebook

from autograder.course.sources import load_master
from autograder.workflows.build import build
from autograder.workflows.samples import sample_notebook, write_submission
from tests.kit import DOUBLED, RIGHT, autograder, cell, notebook, report_of, submit

PIXEL = base64.b64encode(b"\x89PNG\r\n\x1a\n" + bytes(2000)).decode()
SCRIPT = base64.b64encode(b"<svg onload='alert(1)'/>").decode()
GUARDED = "try:\n    import absent\nexcept ImportError:\n    raise RuntimeError('Install it.')\n"


def starts_with(code, answer=RIGHT):
    return answer.replace(":\n", f":\n    {code}\n", 1)


def test_a_worker_that_is_killed_from_outside_is_tried_again(course):
    signal = "open('ready', 'w').close(); __import__('time').sleep(0.4)"
    submit(course, "sample-1", ridge=starts_with(signal))
    killed = []

    def kill_once():
        deadline = time.monotonic() + 100
        while not killed and time.monotonic() < deadline:
            for child in psutil.Process().children(recursive=True):
                with contextlib.suppress(psutil.Error):
                    if Path(child.cwd(), "ready").exists():
                        child.kill()
                        killed.append(child)
            time.sleep(0.05)

    killer = threading.Thread(target=kill_once)
    killer.start()
    autograder("grade", "lab")
    killer.join()
    report = report_of(course, "sample-1")
    assert (len(killed), report.points, report.repairs) == (1, 6, ())


BEFORE_3_15 = sys.version_info < (3, 15)


def test_only_what_the_machine_may_have_caused_is_held(course):
    through = "import absent\nfast = absent.jit\n"
    cases = {
        "star": ("from absent import *\n" + starts_with("njit()"), True, ("absent",)),
        "indirect": (through + starts_with("fast()"), True, ("absent",)),
        "inside": (starts_with("import absent.part"), True, ("absent",)),
        "version": (starts_with("from numpy import newer"), True, ()),
        "network": (starts_with("__import__('socket').socket()"), True, ()),
        "not-run": ("%run gone.py\n" + starts_with("helper()"), True, ()),
        "guarded": (GUARDED + starts_with("absent.jit()"), True, ("absent",)),
        "guarded-typo": (GUARDED + starts_with("lenn(b)"), False, ()),
        "removed": (starts_with("np.Inf"), True, ()),
        "misspelt": (starts_with("np.zeroes(1)"), False, ()),
        "one-entry": (starts_with("float(b[:1])"), True, ()),
        "one-entry-stored": (starts_with("np.zeros(1)[0] = b[:1]"), True, ()),
        "ragged": (starts_with("np.array([[1], [1, 2]])"), False, ()),
        "unpacking": (starts_with("[*row for row in A]"), BEFORE_3_15, ()),
        "lazy": ("lazy import math\n" + RIGHT, BEFORE_3_15, ()),
        "frozendict": (starts_with("frozendict()"), BEFORE_3_15, ()),
        "open-field": (starts_with("print(f'{mu')"), False, ()),
        "made-up": (starts_with("__import__(f'x{len(b)}')"), True, ()),
        "no-loop": (starts_with("__import__('asyncio').get_running_loop()"), True, ()),
        "refused": ("__import__('os').nice(1)\n" + starts_with("assert False"), True, ()),
        "wrong": (through + DOUBLED, False, ()),
        "typo": (through + starts_with("lenn(b)"), False, ()),
        "no-file": (starts_with("open('mine.csv')"), False, ()),
        "stub": (through + "def ridge(A, b, mu):\n    return None", False, ()),
    }
    for name, (code, *_) in cases.items():
        submit(course, name, ridge=code)
    autograder("grade", "lab")
    reports = {name: report_of(course, name) for name in cases}
    found = {name: (bool(r.exercises[0].held), r.missing_packages) for name, r in reports.items()}
    assert found == {name: case[1:] for name, case in cases.items()}


def test_pasted_images_reach_the_marker_and_scripts_do_not(course):
    text = f'![a](attachment:a.png) <img src="data:image/png;base64,{PIXEL}" width=9>'
    work = notebook(course, written_answer=text)
    written = next(each for each in work["cells"] if each["id"] == "written_answer")
    written["attachments"] = {
        "a.png": {"image/png": [PIXEL[:99] + "\n", PIXEL[99:]]},
        "b.png": {"image/png": SCRIPT},
        "photo.png": {"image/png": PIXEL.rstrip("=") + "A" * 6_000_000},
        "c.svg": {"image/svg+xml": SCRIPT},
    }
    write_submission(course.submitted("sample-1", "lab"), load_master(course, "lab", "lab"), work)
    autograder("grade", "lab")
    [answer] = report_of(course, "sample-1").manual
    notice, *images = answer.outputs
    assert "too large" in notice.data
    assert [(image.kind, image.data) for image in images] == [("image/png", PIXEL)] * 2
    assert all(f"](attachment:{image.name})" in answer.text for image in images)


def test_a_manual_code_cell_keeps_its_plot_and_its_text(course):
    course.source("plot").mkdir()
    solution = cell("figure", "### BEGIN SOLUTION\n### END SOLUTION", 2, solution=True)
    cells = [cell("imports", "import matplotlib.pyplot as plt"), solution]
    nbformat.write(new_notebook(cells=cells), course.source("plot") / "plot.ipynb")
    master = load_master(course, "plot", "plot")
    answers = {"runs": "print('x' * 10**5)\nplt.plot([1, 2]);", "fails": "import absent"}
    for student, code in answers.items():
        work = sample_notebook(master, {"figure": code})
        work["cells"][1]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "saved"}]
        write_submission(course.submitted(student, "plot"), master, work)
    autograder("grade", "plot")
    text, image = report_of(course, "runs", "plot").manual[0].outputs
    assert (text.data, image.kind) == ("x" * 20_000, "image/png")
    assert [output.data for output in report_of(course, "fails", "plot").manual[0].outputs] == [
        "saved"
    ]


def test_a_saved_plot_below_the_exercises_is_run_only_if_an_answer_needs_it(course):
    path = course.source("lab") / "lab.ipynb"
    source = nbformat.read(path, 4)
    source.cells.append(cell("figure", "### BEGIN SOLUTION\n### END SOLUTION", 1, solution=True))
    nbformat.write(source, path)
    build(course, "lab", verify=False)
    master = load_master(course, "lab", "lab")
    for student, answer in {"apart": RIGHT, "needs": starts_with("assert one")}.items():
        work = sample_notebook(master, {"ridge": answer, "figure": "one = abs(1)\nprint('run')"})
        work["cells"][-1]["outputs"] = [
            {"output_type": "stream", "name": "stdout", "text": "saved"}
        ]
        write_submission(course.submitted(student, "lab"), master, work)
    autograder("grade", "lab")
    reports = [report_of(course, student) for student in ("apart", "needs")]
    found = [(report.points, report.manual[-1].outputs[0].data) for report in reports]
    assert found == [(6, "saved"), (6, "run\n")]


def test_a_blank_box_waits_if_another_has_numbered_parts(course):
    path = course.source("lab") / "lab.ipynb"
    source = nbformat.read(path, 4)
    second = cell("second", "Model.", 1, solution=True)
    source.cells.append(nbformat.v4.new_markdown_cell("Model.", metadata=second.metadata))
    nbformat.write(source, path)
    build(course, "lab", verify=False)
    texts = {
        "**Question 1** It is convex.\n\n**Question 2** It is not smooth.": True,
        "(a) It is convex.\n(b) It is not smooth.": True,
        "1. It is convex.\n2. It is not smooth.": True,
        "It is convex.\n\nSo each local minimum is global.": False,
        "Q1. It is convex.": False,
    }
    for number, text in enumerate(texts):
        submit(course, f"sample-{number}", written_answer=text)
    autograder("grade", "lab")
    held = [report_of(course, student).manual[1].held for student in course.students("lab")]
    assert ["written_answer" in reason for reason in held] == list(texts.values())
