"""The kit's marks beside a real kernel's, on notebooks that are drawn from a stock of idioms."""

import os
import random
import shutil

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook
from nbgrader.utils import determine_grade

from autograder.course.sources import load_master
from autograder.grading.brief import make_brief
from autograder.grading.pool import Examiners
from autograder.workflows.samples import sample_notebook, write_submission
from tests.grading.idioms import IN_MEMORY, OUTSIDE_MEMORY, RELEASED
from tests.kit import cell

SEED = int(os.environ.get("IDIOM_SEED", "0"))
# Each is a notebook: the idioms whose given cells make its lesson, then the others in turn.
NOTEBOOKS = {
    "random": ["random", "numpy-seed", "attribute", "same-text", "figures", "package", "writefile"],
    "held-path": ["held-path", "generator", "future", "older-history"],
    "outside": list(OUTSIDE_MEMORY),
}


def draw(name):
    """The source's cells, the answers, and the cells to add with the ids that they may follow."""
    stock = IN_MEMORY | OUTSIDE_MEMORY
    early = NOTEBOOKS[name]
    rest = sorted(set(IN_MEMORY).difference(*NOTEBOOKS.values()))
    random.Random(SEED).shuffle(rest)
    late = rest[list(NOTEBOOKS).index(name) :: len(NOTEBOOKS)]
    lesson, exercises, answers, added = [], [], {}, []
    # The idiom that changes folder goes first, since its test changes back.
    for key in sorted(early, key=lambda key: key != "lesson-cd") + late:
        suffix = key.replace("-", "_")
        given, *texts = stock[key]
        answer, test, addition, between = (text.replace("@", f"_{suffix}") for text in texts)
        own = [new_code_cell(text.replace("@", f"_{suffix}")) for text in given]
        blank = cell(f"answer-{key}", "### BEGIN SOLUTION\npass\n### END SOLUTION", solution=True)
        after = [blank, *[new_code_cell(between)] * bool(between), cell(key, test, 1)]
        if key in early:
            lesson.append(own)
        exercises += after if key in early else own + after
        answers[f"answer-{key}"] = answer
        if addition:
            added.append((addition, [each.id for each in own + after[:1]]))
    return [each for own in reversed(lesson) for each in own] + exercises, answers, added


def with_additions(notebook, added, rng):
    for number, (source, places) in enumerate(added):
        position = [each["id"] for each in notebook["cells"]].index(rng.choice(places))
        notebook["cells"].insert(position + 1, new_code_cell(source, id=f"own-{number}"))
    return notebook


def in_a_real_kernel(notebook, files, folder):
    notebook = nbformat.from_dict(notebook)
    client = NotebookClient(notebook, allow_errors=True, timeout=60, kernel_name="python3")
    client.execute(cwd=str(shutil.copytree(files, folder)))
    tests = [each for each in notebook.cells if each.metadata.get("nbgrader", {}).get("grade")]
    return {each.metadata.nbgrader.grade_id: determine_grade(each)[0] for each in tests}


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_marks_are_those_of_a_real_kernel(course, tmp_path, name):
    rng, source = random.Random(f"{SEED}{name}"), course.source("plain")
    for file, text in RELEASED.items():
        (source / file).parent.mkdir(parents=True, exist_ok=True)
        (source / file).write_text(text)
    cells, answers, added = draw(name)
    nbformat.write(new_notebook(cells=cells), source / "plain.ipynb")
    master = load_master(course, "plain", "plain")
    work = {
        "blank": sample_notebook(master, {}),
        "solved": sample_notebook(master, answers),
        "added": with_additions(sample_notebook(master, answers), added, rng),
    }
    folders = [write_submission(tmp_path / key, master, it) for key, it in work.items()]

    with Examiners(make_brief(course, master, confined=True), 1) as examiners:
        reports = {folder.name: graded.report for folder, graded in examiners.grade(folders)}

    real = {key: in_a_real_kernel(it, source, tmp_path / f"real-{key}") for key, it in work.items()}
    ours = {key: {e.grade_id: e.points for e in it.exercises} for key, it in reports.items()}
    assert ours == real
    assert [(it.repairs, [e.held for e in it.exercises if e.held]) for it in reports.values()] == [
        ((), [])
    ] * 3
    assert not any(real["blank"].values())
    assert sum(map(bool, real["solved"].values())) > 0.7 * len(answers)
