"""`autograder grade` on a class, and regrading."""

import csv
import os
import shutil
import sqlite3

import pytest

from autograder.course.sources import load_master
from tests.kit import (
    DOUBLED,
    HALF,
    RIGHT,
    autograder,
    mark,
    report_of,
    run,
    scores,
    snapshot,
    submit,
)

CHECKS = "reference/assignments/lab/test_ridge.py"


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def comment_of(course, student):
    with course.gradebook() as book:
        return book.find_comment("written_answer", "lab", "lab", student).comment


def test_stock_nbgrader_autograde_gives_the_same_gradebook(course):
    for student, code in {"right": RIGHT, "half": HALF, "doubled": DOUBLED}.items():
        submit(course, f"sample-{student}", ridge=code, written_answer="Text.")
    folder = submit(course, "sample-renamed")
    (folder / "lab.ipynb").rename(folder / "mine.ipynb")
    run("nbgrader", "autograde", "lab", env={"PATH": "/usr/bin:/bin"})
    from_nbgrader = scores(course)
    (course.root / "gradebook.db").unlink()

    assert "4 graded" in autograder("grade", "lab")
    assert scores(course) == from_nbgrader
    assert {student: cells["check_ridge"][0] for student, cells in from_nbgrader.items()} == {
        "sample-right": 6,
        "sample-half": 3,
        "sample-doubled": 0,
        "sample-renamed": 0,
    }
    assert from_nbgrader["sample-right"]["written_answer"] == (None, None, True)
    assert from_nbgrader["sample-renamed"]["written_answer"] == (0, None, False)
    assert report_of(course, "sample-doubled").exercises[0].mistake == "penalty-doubled"


def test_a_rerun_grades_nothing_and_a_forced_one_keeps_manual_marks(graded):
    before = scores(graded)
    assert "0 graded, 2 already up to date" in autograder("grade", "lab")
    assert "1 graded" in autograder("grade", "lab", "--force", "--student", "sample-right")
    assert scores(graded) == before


def test_a_fixed_check_regrades_and_says_whose_mark_changed(graded):
    mark(graded, "sample-half", 4, cell="check_ridge")
    edit(graded.root / CHECKS, "(5, 9, 0.5)]", "(9, 5, 0.5)]")

    output = autograder("grade", "lab")

    assert "Changed, sample-half (lab): 3 -> 6" in output
    assert "sample-right" not in output
    assert scores(graded)["sample-half"] == {
        "check_ridge": (6, 4, True),
        "written_answer": (None, 1, False),
    }


def test_a_resubmission_requeues_only_the_answer_that_changed(graded):
    submit(graded, "sample-right", ridge=RIGHT, written_answer="It vanishes.")
    submit(graded, "sample-half", ridge=RIGHT, written_answer="It grows.")

    assert "Changed, sample-half (lab): 3 -> 6" in autograder("grade", "lab")
    assert scores(graded)["sample-right"]["written_answer"] == (None, 2, True)
    assert scores(graded)["sample-half"]["written_answer"] == (None, 1, False)
    assert comment_of(graded, "sample-right") == "Good."


def test_an_unreadable_resubmission_leaves_no_stale_mark(graded):
    (graded.submitted("sample-right", "lab") / "lab.ipynb").write_text("")

    assert "6 -> no mark" in autograder("grade", "lab", status=1)
    assert scores(graded)["sample-right"]["check_ridge"] == (None, None, True)

    mark(graded, "sample-right", 5, cell="check_ridge")
    assert "lab.ipynb is empty" in autograder("grade", "lab", "--force", status=1)
    assert scores(graded)["sample-right"]["check_ridge"] == (None, 5, False)
    (graded.submitted("sample-right", "lab") / "lab.ipynb").write_text("{")
    autograder("grade", "lab", status=1)
    assert scores(graded)["sample-right"]["check_ridge"] == (None, 5, True)


def test_changed_points_need_only_grade(graded):
    edit(graded.source("lab") / "lab.ipynb", '"points": 6', '"points": 10')

    assert "Changed, sample-half (lab): 3 -> 5" in autograder("grade", "lab")
    assert scores(graded)["sample-right"] == {
        "check_ridge": (10, None, False),
        "written_answer": (None, 2, False),
    }
    assert comment_of(graded, "sample-right") == "Good."
    (backup,) = (graded.root / "backups").iterdir()
    points = sqlite3.connect(backup).execute("select max_score from grade_cells").fetchall()
    assert sorted(points) == [(2,), (6,)]


def test_a_reworded_question_is_nobodys_answer(graded):
    question = load_master(graded, "lab", "lab").cells[-2].released
    submit(graded, "sample-blank")
    submit(graded, "sample-misplaced", question=f"{question}\nIt shrinks.")
    autograder("grade", "lab")
    assert report_of(graded, "sample-misplaced").manual[0].text == "It shrinks."
    before = scores(graded)

    edit(graded.source("lab") / "lab.ipynb", "What happens to", "What becomes of")
    autograder("grade", "lab", "--student", "sample-blank", "--student", "sample-right")

    assert scores(graded) == before
    assert report_of(graded, "sample-right").manual[0].text == "It shrinks."


def test_a_renamed_source_notebook_keeps_manual_marks(graded):
    (graded.source("lab") / "lab.ipynb").rename(graded.source("lab") / "week-1.ipynb")
    autograder("grade", "lab")
    assert scores(graded)["sample-right"] == {
        "check_ridge": (6, None, False),
        "written_answer": (None, 2, False),
    }


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('columns."""', 'columns."""\n    1 / 0', "raised ZeroDivisionError"),
        ('columns."""', 'columns."""\n    __import__("os")._exit(3)', "process died"),
        ("import pytest", "import pytest, nowhere", "does not load"),
        ('exercise("ridge"', 'exercise("rigde"', 'exercise("ridge"'),
    ],
)
def test_a_fault_in_a_check_is_never_a_score(graded, old, new, message):
    before = scores(graded)
    edit(graded.root / CHECKS, old, new)
    assert message in autograder("grade", "lab", status=1)
    assert scores(graded) == before

    edit(graded.root / CHECKS, new, old)
    assert "0 graded" in autograder("grade", "lab")
    assert scores(graded) == before


def test_an_id_that_would_be_markup_in_formgrader_is_refused(course):
    submit(course, "<img src=x>", ridge=RIGHT)
    submit(course, "sample-1", ridge=RIGHT)
    assert "Rename its folder" in autograder("grade", "lab", status=1)
    assert list(scores(course)) == ["sample-1"]


def test_bad_input_gets_one_message_and_changes_nothing(course, tmp_path, monkeypatch):
    before = snapshot(course.root)
    assert "Choose from: lab" in autograder("grade", "lba", status=1)
    assert "nbgrader collect lab" in autograder("grade", "lab", status=1)
    assert "already in use" in autograder("init", course.root, status=1)
    assert "without []*" in autograder("init", "course [2027]", status=1)
    assert snapshot(course.root) == before

    edit(course.root / "nbgrader_config.py", "late_share_cap", "late_cap")
    assert "unknown field `late_cap`" in autograder("grade", "lab", status=1)
    shutil.rmtree(course.root / "source")
    monkeypatch.chdir(tmp_path)
    assert "is not in a course" in autograder("build", status=1)


def test_nbgraders_own_export_gives_no_zero_to_work_that_could_not_be_graded(graded):
    (submit(graded, "sample-unreadable") / "lab.ipynb").write_text("")
    autograder("grade", "lab", status=1)
    run("nbgrader", "export")
    with (graded.root / "grades.csv").open() as file:
        exported = {row["student_id"]: row["score"] for row in csv.DictReader(file)}
    assert exported == {"sample-right": "8.0", "sample-half": "4.0", "sample-unreadable": ""}


def test_an_edit_that_keeps_the_size_and_time_of_a_check_still_counts(course):
    submit(course, "sample-1", ridge=HALF)
    autograder("grade", "lab")
    checks = course.root / CHECKS
    before = checks.stat()
    edit(checks, "(5, 9, 0.5)", "(9, 5, 0.5)")
    os.utime(checks, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "3 -> 6" in autograder("grade", "lab")
