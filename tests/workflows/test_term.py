"""Random terms, played through the commands and held against a model of what the marks must be."""

import csv
import json
import random
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from autograder.grading.pool import Examiners
from autograder.nbgrader_plugin.formgrader.lists import CourseAPI
from autograder.records.marking import write_mark
from autograder.records.marks import class_marks
from autograder.workflows import grade
from autograder.workflows.build import build
from tests.kit import HALF, RIGHT, autograder, configure, notebook
from tests.lms.samples import moodle, row, worksheet, zipped

NOTEBOOK, CHECKS = Path("source/lab/lab.ipynb"), Path("reference/assignments/lab/test_ridge.py")
NAMES = {"one-sample": "One Sample", "two-sample": "Two Sample"}
# The code and the written answer. The last cannot be read.
WORKS = [(RIGHT, "First."), (RIGHT, "Second."), (HALF, "First."), (HALF, ""), (None, None)]
SOURCES = ["original", "lenient", "ten points", "no question"]
CELLS = {"check_ridge": "ridge", "written_answer": "written_answer"}
_GRADED = {}


class RememberingExaminers(ExitStack):
    """The real examiners, asked only once about the same work under the same checks."""

    term = None

    def __init__(self, brief, jobs):
        super().__init__()
        self._brief, self._real = brief, None

    def grade(self, folders, samples=()):
        for folder in (*samples, *folders):
            if self._key(folder) not in _GRADED:
                self._real = self._real or self.enter_context(Examiners(self._brief, 1))
                for each, graded in self._real.grade([folder, *self.term.samples]):
                    _GRADED[self._key(each)] = graded
            yield folder, _GRADED[self._key(folder)]

    def _key(self, folder):
        return self.term.source, (folder / "lab.ipynb").read_text()


@dataclass
class Student:
    work: tuple = ()
    late: bool = False
    extended: bool = False
    # The source and the work when last graded.
    graded: tuple = ()
    # By cell: what the TA typed, and what they saw.
    typed: dict = field(default_factory=dict)
    saw: dict = field(default_factory=dict)


def subjects(source, work):
    """Each cell's answer, automatic mark and maximum."""
    (code, text), most = work, 10 if source == "ten points" else 6
    points = code and (most if code == RIGHT or source == "lenient" else most / 2)
    written = {"written_answer": (text, 0 if text == "" else None, 2)}
    return {"check_ridge": (code, points, most)} | ({} if source == "no question" else written)


def still_holds(typed, saw, now):
    same_points = now[1] in (saw[1], None, typed.get("points"))
    return (now[0], now[2]) == (saw[0], saw[2]) and same_points


class Term:
    def __init__(self, course, rng, scratch):
        self.course, self.rng, self.scratch = course, rng, scratch
        self.students = {name: Student() for name in NAMES}
        self.source = self.released = "original"
        self.texts = NOTEBOOK.read_text(), CHECKS.read_text()
        self.edits, self.clock = cycle(rng.sample(SOURCES, len(SOURCES))), 0
        self.samples = [scratch / f"work-{number}" for number in range(len(WORKS))]
        for folder, (code, text) in zip(self.samples, WORKS, strict=True):
            answers = {"ridge": code} | ({"written_answer": text} if text else {})
            folder.mkdir()
            (folder / "lab.ipynb").write_text(
                json.dumps(notebook(course, **answers)) if code else ""
            )

    def edit(self):
        self.source = next(self.edits)
        text, checks = self.texts
        cells = json.loads(text)
        if self.source == "no question":
            cells["cells"] = [cell for cell in cells["cells"] if cell["id"] != "written_answer"]
        text = json.dumps(cells)
        NOTEBOOK.write_text(
            text.replace('"points": 6', '"points": 10', self.source == "ten points")
        )
        CHECKS.write_text(checks.replace("(5, 9, 0.5)", "(9, 5, 0.5)", self.source == "lenient"))

    def touch(self):
        NOTEBOOK.write_text(NOTEBOOK.read_text().replace("Ridge regression", "Ridge regression!"))
        CHECKS.write_text(CHECKS.read_text() + "# A comment.\n")
        Path(f"reference/unused_{self.rng.randrange(99)}.py").write_text("N = 1")
        Path("reference/secret.txt").write_text(self.rng.randbytes(16).hex())

    def build(self):
        build(self.course, "lab", verify=False)
        self.released = self.source

    def submit(self, name=None):
        name = name or self.rng.choice(list(NAMES))
        student, number = self.students[name], self.rng.choice([0, 0, 1, 2, 2, 3, 4])
        student.work, student.late = WORKS[number], student.late or self.rng.random() < 0.3
        self.clock += 1
        time = f"2027-01-{16 if student.late else 15} 10:{self.clock:02}"
        who = NAMES[name], 4200 + list(NAMES).index(name)
        download, roster = self.scratch / "download.zip", self.scratch / "roster.csv"
        content = (self.samples[number] / "lab.ipynb").read_text()
        download.write_bytes(zipped({moodle(*who): content}))
        roster.write_text(worksheet([row(*who, time=time)]))
        autograder("import", "lab", download, "--roster", roster, "--force")

    def grade(self):
        if self.released == "no question" != self.source:
            assert "never released" in autograder("grade", "lab", status=1)
            return
        unreadable = any(student.work[0] is None for student in self.students.values())
        autograder("grade", "lab", status=int(unreadable))
        for student in self.students.values():
            student.graded = self.source, student.work
            for cell, now in subjects(*student.graded).items():
                if cell in student.saw and still_holds(student.typed[cell], student.saw[cell], now):
                    student.saw[cell] = now

    def catch_up(self):
        if self.released == "no question" or self.rng.random() < 0.3:
            self.build()
        self.grade()

    def mark(self, name=None):
        name = name or self.rng.choice(list(NAMES))
        student = self.students[name]
        if student.graded != (self.source, student.work):
            self.catch_up()
        for cell, now in subjects(*student.graded).items():
            if cell == "written_answer" or self.rng.random() < 0.7:
                typed = {"points": self.rng.choice([0.5, 2])}
                if cell == "check_ridge" and now[1] is not None:
                    typed = self.rng.choice([typed, {"extra_credit": 1}, {"confirm": True}])
                comment = f"Comment {self.rng.randrange(10**6)}."
                with self.course.gradebook() as book:
                    write_mark(book, "lab", name, "lab", cell, **typed)
                    write_mark(book, "lab", name, "lab", CELLS[cell], comment=comment)
                    book.db.commit()
                student.typed[cell] = student.typed.get(cell, {}) | typed | {"comment": comment}
                student.saw[cell] = now

    def extend(self):
        name, student = self.rng.choice(list(self.students.items()))
        student.extended = not student.extended
        autograder("extend", "lab", name, "--days=1" if student.extended else "--revoke")

    def points_of(self, student, cell):
        """None unless they are final."""
        if student.graded != (self.source, student.work):
            return None
        now, typed = subjects(*student.graded)[cell], student.typed.get(cell, {})
        points = typed.get("points", now[1])
        if points is None or (typed and not still_holds(typed, student.saw[cell], now)):
            return None
        return points + typed.get("extra_credit", 0)

    def total_of(self, student):
        points = [self.points_of(student, cell) for cell in subjects(self.source, student.work)]
        if None in points:
            return None
        return sum(points) / (2 if student.late and not student.extended else 1)

    def check_marks(self):
        for mark in class_marks(self.course, "lab"):
            student = self.students[mark.student]
            assert mark.total == self.total_of(student), mark.reason
            for cell in mark.cells if student.graded == (self.source, student.work) else ():
                typed = student.typed.get(cell.question.grade_id, {})
                assert cell.points == self.points_of(student, cell.question.grade_id)
                assert cell.score.manual == typed.get("points")
                assert cell.score.extra_credit == typed.get("extra_credit")
                assert cell.comment == typed.get("comment", "")

    def hand_back(self):
        """Every screen and file shows the model's total, or none."""
        autograder("export", "lab", "--output", self.scratch / "marks.csv")
        autograder("report", "lab")
        with (self.scratch / "marks.csv").open(encoding="utf-8-sig") as file:
            exported = {line["student"]: line for line in csv.DictReader(file)}
        listed = {line["student"]: line for line in CourseAPI(self.course).get_submissions("lab")}
        table = read_page("reports/lab.html").find("th", string="total").find_parent("table")
        for (name, student), line in zip(self.students.items(), table("tr")[1:], strict=True):
            total, page = self.total_of(student), read_page(f"feedback/{name}/lab/lab.html")
            shown = "" if total is None else f"{total:g}"
            assert exported[name]["total"] == shown
            assert line("td")[1].text == (shown or exported[name]["status"])
            assert listed[name]["shown"]["score"].get("value") == total
            label = page.find("p", class_="label", string="Total")
            assert (label.find_next("p").text.split()[0] if label else "") == shown


def read_page(path):
    return BeautifulSoup(Path(path).read_text(), "html.parser")


@pytest.mark.parametrize("seed", range(2))
def test_no_typed_mark_is_lost_and_no_outdated_total_is_final(course, tmp_path, monkeypatch, seed):
    rng = random.Random(seed)
    term = Term(configure(course, late_share_per_day=0.5), rng, tmp_path)
    monkeypatch.setattr(RememberingExaminers, "term", term)
    monkeypatch.setattr("autograder.sandbox.launch.start_early", lambda *_: None)
    monkeypatch.setattr(grade, "Examiners", RememberingExaminers)
    autograder("deadline", "lab", "2027-01-15")
    for name in NAMES:
        term.submit(name)
    for name in NAMES:
        term.mark(name)
    actions = [term.edit] * 5 + [term.submit] * 7 + [term.mark] * 5
    actions += [term.touch, term.build, term.extend, term.hand_back, term.grade] * 2
    for action in [*rng.sample(actions, len(actions)), term.mark, term.hand_back]:
        print(action.__name__, term.source, term.students)
        action()
        term.check_marks()
        if action in (term.edit, term.submit) and rng.random() < 0.8:
            term.catch_up()
            term.check_marks()
