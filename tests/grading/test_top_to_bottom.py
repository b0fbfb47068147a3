"""The fast path against a real kernel, and the isolation of one submission from the next."""

import json
import subprocess
import sys

import nbformat
from nbclient import NotebookClient

from autograder.course.sources import load_master
from autograder.workflows.samples import write_submission
from tests.kit import DOUBLED, HALF, RIGHT, autograder, notebook, report_of, scores, submit

LESSON = [
    "scale = 2\nlog = []",
    "def scaled(x):\n    return scale * x",
    "table = np.full(3, scaled(1.0))",
    "log.append(scale)\nnoise = rng.standard_normal()",
    "scale = scale + 1\nlate = scaled(1)",
]
# The lesson's final state, which each sample answer requires to be the real kernel's.
STATE = "(scale, table.tolist(), log, round(noise, 6), late, scaled(1), globals().get('mine'))"
ADDED_CELLS = [
    {},
    {-2: "import math\nmine = math.tau"},
    {-2: "scale = 50\nlate = 1"},
    {0: "scale = 10"},
    {0: "mine = scale"},
    {1: "def scaled(x):\n    return -x"},
    {0: "def scaled(x):\n    return -x"},
    {1: "scale = 7", 2: "scale = 2"},
    {2: "table *= 5"},
    {2: "table = table.copy()\nmine = table.sum().item()"},
    {1: "mine = len(log)"},
    {0: "log.append('first')"},
    {1: "rng.random()"},
    {3: "mine = rng.random()"},
    {2: "mine = 1\n1 / 0\nmine = 2"},
    {1: "for scale in range(5):\n    pass"},
    {4: "del scale\nscale = 0"},
    {1: "import numpy as np"},
    {0: "from math import tau as scale"},
]


def code_cell(source, name):
    return nbformat.v4.new_code_cell(source, id=name)


def test_cells_added_inside_the_lesson_act_as_in_a_real_kernel(course):
    path = course.source("lab") / "lab.ipynb"
    source = nbformat.read(path, 4)
    source.cells[3:3] = [code_cell(text, f"lesson-{i}") for i, text in enumerate(LESSON)]
    nbformat.write(source, path)
    master = load_master(course, "lab", "lab")

    def work(added, answer):
        cells = notebook(course, ridge=answer)
        start = [cell["id"] for cell in cells["cells"]].index("lesson-0") + 1
        for position, text in sorted(added.items(), reverse=True):
            cells["cells"].insert(start + position, code_cell(text, f"own-{position + 2}"))
        return cells

    # All the cases share one kernel, which is emptied before each.
    script = []
    for added in ADDED_CELLS:
        cells = [cell for cell in work(added, RIGHT)["cells"] if cell["cell_type"] == "code"]
        run = [cell["source"] for cell in cells if "tags" not in cell["metadata"]]
        script += ["%reset -f", *run, f"repr({STATE})"]
    real = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, script)))
    NotebookClient(real, allow_errors=True).execute(cwd=str(course.release("lab")))
    states = [
        cell.outputs[0].data["text/plain"] for cell in real.cells if cell.source == script[-1]
    ]
    for number, (added, state) in enumerate(zip(ADDED_CELLS, states, strict=True)):
        answer = RIGHT.replace(":\n", f":\n    assert repr({STATE}) == {state}\n", 1)
        write_submission(course.submitted(f"sample-{number}", "lab"), master, work(added, answer))

    autograder("grade", "lab")

    assert {cells["check_ridge"][0] for cells in scores(course).values()} == {6}
    assert len(set(states)) > 12


USES_FACTOR = "factor = [1]\n" + RIGHT.replace("mu * np", "factor[0] * mu * np")
# The answer, a cell above it, a cell at the end of the notebook, and the fair points.
REBOUND = [
    (USES_FACTOR, "", "factor = [2]", 6),
    (USES_FACTOR, "", "factor[0] = 2", 6),
    (USES_FACTOR, "", "factor.clear()", 6),
    (RIGHT, "", "from numpy import linalg as np", 6),
    (RIGHT, "", "del ridge", 6),
    (RIGHT, "", DOUBLED, 6),
    (DOUBLED, "", RIGHT, 6),
    (HALF, "", "np = None", 3),
    (DOUBLED, "", "print(1)", 0),
    (RIGHT, "len = 3", "", 6),
    (RIGHT, "np = None", "np = 1", 6),
    # Code that runs is taken at its word, as in a kernel.
    (RIGHT, "def len(x):\n    return 1", "", 0),
]


def test_a_name_that_another_cell_rebinds_costs_nothing(course):
    master = load_master(course, "lab", "lab")
    for number, (answer, above, below, _) in enumerate(REBOUND):
        work = notebook(course, ridge=answer)
        position = [cell["id"] for cell in work["cells"]].index("ridge")
        work["cells"].insert(position, code_cell(above, "above"))
        work["cells"].append(code_cell(below, "below"))
        write_submission(course.submitted(f"sample-{number}", "lab"), master, work)
    autograder("grade", "lab")
    marks = [report_of(course, f"sample-{n}").exercises[0].points for n in range(len(REBOUND))]
    assert marks == [points for *_, points in REBOUND]


def test_work_that_is_tried_while_the_lesson_runs_gets_the_same_marks(course):
    path = course.source("lab") / "lab.ipynb"
    source = nbformat.read(path, 4)
    lesson = "import time\nfactor = [1]\ntime.sleep(2)\nfactor[0] = 2\nnp.one = 1"
    source.cells.insert(3, code_cell(lesson, "slow"))
    nbformat.write(source, path)
    # Without the whole lesson, the first would pass and the second would fail.
    spoilt, helped = (RIGHT.replace("mu *", f"{n} * mu *") for n in ("factor[0]", "np.one"))
    answers = [(RIGHT, 6), (spoilt, 0), (helped, 6), (HALF, 3), (RIGHT, 6)]
    for number, (answer, _) in enumerate(answers):
        submit(course, f"sample-{number}", ridge=answer)
    autograder("grade", "lab", "--jobs", 2)
    marks = [report_of(course, f"sample-{n}").exercises[0].points for n in range(len(answers))]
    assert marks == [points for _, points in answers]


def test_no_state_passes_from_one_submission_to_the_next(course):
    dirty = """
import builtins, os, sys
clean = not (hasattr(np, 'seen') or hasattr(builtins, 'seen') or 'SEEN' in os.environ
             or 'seen' in sys.modules or os.path.exists('seen.py') or A[0, 0] == 99
             or 'seen' in open('checklist.py').read())
np.seen = builtins.seen = os.environ['SEEN'] = 'yes'
open('seen.py', 'w').close()
import seen
open('checklist.py', 'a').write('# seen')
A[0, 0] = 99
assert clean
"""
    for number in range(4):
        submit(course, f"sample-{number}", ridge=dirty + RIGHT)
    autograder("grade", "lab", "--jobs", 1)
    assert [cells["check_ridge"][0] for cells in scores(course).values()] == [6] * 4


def test_marks_do_not_depend_on_the_jobs_or_the_load(course):
    # This answer needs two thirds of its processor time, so elapsed time would fail it under load.
    slow = RIGHT.replace("):\n", "):\n    burn()\n", 1) + (
        "\nimport time\ndef burn():\n    end = time.process_time() + 0.33\n"
        "    while time.process_time() < end: pass"
    )
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write("c.Autograder.cpu_seconds = 1\nc.Autograder.wall_seconds = 0.5\n")
    for number, code in enumerate([slow, HALF, DOUBLED]):
        submit(course, f"sample-{number}", ridge=code)

    def reports(jobs):
        autograder("grade", "lab", "--force", "--jobs", jobs)
        return [
            json.loads(path.read_text()) for path in sorted(course.root.glob("auto*/*/*/*.json"))
        ]

    alone, in_parallel = reports(1), reports(2)
    hogs = [subprocess.Popen([sys.executable, "-c", "sum(range(10**10))"]) for _ in range(3)]
    try:
        loaded = reports(2)
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()
    assert alone == in_parallel == loaded
    assert [report["exercises"][0]["points"] for report in alone] == [6, 3, 0]
