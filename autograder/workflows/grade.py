"""Brings a class's marks up to date."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from importlib import invalidate_caches
from importlib.util import find_spec
from itertools import takewhile
from pathlib import Path

import msgspec
from nbgrader.api import Gradebook
from sqlalchemy.exc import OperationalError

from autograder.course.copies import refresh_notebook
from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.course.options import grading_notes
from autograder.course.released_files import place_released_files
from autograder.course.sources import load_masters, read_source
from autograder.course.store import write_atomically
from autograder.errors import UserError
from autograder.grading.brief import Graded, make_brief
from autograder.grading.pool import Examiners, available_cores
from autograder.pages.notebook import autograded_notebook
from autograder.progress import track
from autograder.records.additions import hold_additions
from autograder.records.basis import Basis, course_secret
from autograder.records.deadlines import apply_penalties
from autograder.records.entries import Score, read_scores
from autograder.records.gradebook import Recorder
from autograder.records.groups import members, read_groups
from autograder.records.notes import AssignmentNote
from autograder.records.penalties import late_plugin
from autograder.records.questions import questions_of
from autograder.records.structure import sync_structure
from autograder.records.subjects import holds_of, scores_of
from autograder.results import Report, load_report
from autograder.workflows import fitness
from autograder.workflows.summary import Summary

# Formgrader writes student ids into its pages and scripts without escaping them.
UNSAFE_IN_AN_ID = re.compile(r'[<>"&\\`\x00-\x1f\udc80-\udcff]')


def grade_class(
    course: Course,
    assignment: str,
    jobs: int | None = None,
    force: bool = False,
    selects: Callable[[str], bool] = lambda student: True,
    own_code: bool = False,
    new_secret: bool = False,
) -> Summary:
    """`own_code` says that the submissions are the course's own, and need no confinement."""
    masters = load_masters(course, assignment)
    fitness.refuse_misplaced(course, masters)
    fitness.refuse_unreleased(course, masters)
    late_plugin(course)  # A fault in it stops the command before any work is done.
    masters = [master for master in masters if master.name in course.handed_out(assignment)]
    # Members share a TA's marks, which must go back into the queue for all of them at once.
    teams = members(read_groups(course, assignment))
    students = [s for s in course.students(assignment) if any(map(selects, teams.get(s, [s])))]
    if not students:
        raise UserError(
            f"There is no submission of {assignment} to grade. Run `nbgrader collect {assignment}` "
            f"or `autograder import {assignment} ZIP` first."
        )
    summary = Summary(assignment, grading_notes(course.config))
    for student in filter(UNSAFE_IN_AN_ID.search, students):
        summary.problems[ascii(student)] = "This id is unsafe on a web page. Rename its folder."
    students = [student for student in students if not UNSAFE_IN_AN_ID.search(student)]
    confined = not (own_code or course.settings.allow_unconfined)
    try:
        with course.locked():
            summary.notes += sync_structure(course, masters)
            with course.gradebook() as book:
                batch = _Batch(course, book, masters, students, summary, new_secret)
                for master in masters:
                    batch.grade(master, jobs or available_cores(), force, confined)
            apply_penalties(course, assignment)
    except OperationalError as error:
        raise UserError(
            f"The gradebook cannot be written: {error.orig}. The marks in it are intact. "
            "Free some space or close what holds it, then run the command again."
        ) from None
    return summary


class _Batch:
    def __init__(
        self,
        course: Course,
        book: Gradebook,
        masters: list[Master],
        students: list[str],
        summary: Summary,
        new_secret: bool,
    ) -> None:
        self._course, self._book, self._summary = course, book, summary
        self._assignment = assignment = masters[0].assignment
        self._note = AssignmentNote.read(book, assignment)
        if new_secret or not self._note.secret:
            self._note.secret = course_secret(course)
        elif self._note.secret != course_secret(course) and course.checks(assignment).is_dir():
            summary.notes.append(
                f"{assignment} keeps the hidden instances that it was first graded on. To use the "
                "course's new secret, run `autograder grade` with --new-secret."
            )
        self._masters = masters
        self._students, self._groups = students, read_groups(course, assignment)
        invalidate_caches()

    # New work needs neither until the examiners are starting, which this process only awaits.
    @cached_property
    def _basis(self) -> Basis:
        return Basis(self._course, self._masters, self._note)

    @cached_property
    def _stamps(self) -> dict[str, str]:
        return {student: self._basis.stamp(student) for student in self._students}

    def grade(self, master: Master, jobs: int, force: bool, confined: bool) -> None:
        recorder = Recorder(self._course, self._book, master)
        recorded = self._scores(master)
        reports = {
            student: report
            for student in ([] if force else self._students)
            if (report := self._standing(student, master, recorded.get(student)))
        }
        self._summary.unchanged |= reports.keys()
        if teams := self._teams([student for student in self._students if student not in reports]):
            brief = make_brief(self._course, master, confined)
            brief = replace(brief, hidden_secret=self._note.secret)
            with Examiners(brief, min(jobs, len(teams))) as examiners:
                stamps = self._stamps  # Taken before the work is read, which may change meanwhile.
                results = self._once_proven(master, examiners, list(teams))
                for folder, graded in track(results, len(teams), "Grading"):
                    for student in teams[folder]:
                        before = recorded.get(student, {})
                        own = replace(graded, report=replace(graded.report, stamp=stamps[student]))
                        reports[student] = self._store(student, master, own, recorder, before)
        recorder.update_times(self._students)
        self._sum_up(master, reports)

    def _scores(self, master: Master) -> dict[str, dict[str, Score]]:
        return {
            student: {cell: score for (name, cell), score in scores.items() if name == master.name}
            for student, scores in read_scores(self._book, self._assignment, self._groups).items()
        }

    def _standing(
        self, student: str, master: Master, scores: dict[str, Score] | None
    ) -> Report | None:
        """The stored report, if grading again would add nothing."""
        path = self._course.report_file(student, self._assignment, master.name)
        report = load_report(path)
        stands = (
            report
            and not report.grader_at_fault
            and self._basis.is_current(report, self._stamps[student])
            and (scores is not None or not questions_of(master))
            and _automatic(scores or {}) == scores_of(report)
            and path.with_name(f"{master.name}.ipynb").exists()
            and not any(map(_is_installed, report.missing_packages))
        )
        return report if stands else None

    def _teams(self, students: list[str]) -> dict[Path, list[str]]:
        """Who is credited with each folder. Only a declared group shares a result."""
        groups = self._groups
        teams: dict[object, list[str]] = {}
        for student in students:
            key = (groups[student], self._stamps[student]) if student in groups else student
            teams.setdefault(key, []).append(student)
        return {self._course.submitted(team[0], self._assignment): team for team in teams.values()}

    def _once_proven(
        self, master: Master, examiners: Examiners, folders: list[Path]
    ) -> Iterator[tuple[Path, Graded]]:
        """Tries checks that no build has verified on the model answers, then pins the secret."""
        course, note, checks = self._course, self._note, self._basis.checks
        if master.functions and note.proven.get(master.name) != checks:
            source = read_source(course.source(self._assignment) / f"{master.name}.ipynb")
            refresh_notebook(source, course.root)
            answers = fitness.model_answers(source)
            # No check sees what is for a marker alone, such as a plot at the end.
            for cell in takewhile(lambda c: c.role not in ("check", "test"), master.cells[::-1]):
                if cell.role == "manual":
                    answers.pop(cell.grade_id, None)
            model, blank, results = fitness.grade_samples(examiners, master, answers, folders)
            if faults := "".join(f"\n- {fault}" for fault in fitness.shortfalls(model, blank)):
                raise UserError(
                    f"Nobody was graded on {master.name}.ipynb, because it fails verification. "
                    f"Correct this in source/ or reference/, or undo the last edit:{faults}"
                )
            note.proven[master.name] = checks
        else:
            results = examiners.grade(folders)
        note.write(self._book, self._assignment)
        self._book.db.commit()
        return results

    def _store(
        self,
        student: str,
        master: Master,
        graded: Graded,
        recorder: Recorder,
        before: dict[str, Score],
    ) -> Report:
        """The report is written last: until it is, a rerun does this submission again."""
        summary, report = self._summary, graded.report
        path = self._course.report_file(student, self._assignment, report.notebook)
        if not report.grader_at_fault:
            present = {slot.origin.grade_id for slot in graded.slots if slot.origin}
            report = hold_additions(report, master, self._note.first_cells, present)
            summary.returned += [(student, *it) for it in recorder.record(student, report).items()]
            notebook = autograded_notebook(master, graded.slots, report)
            write_atomically(path.with_name(f"{report.notebook}.ipynb"), notebook)
            place_released_files(self._course, self._assignment, path.parent)
            scores = _automatic(before).values()
            old = round(sum(scores), 2) if scores else None
            new = None if report.problem else report.points
            if old != new and (old is not None or path.exists()):
                summary.changes.append((student, report.notebook, old, new))
        write_atomically(path, msgspec.json.encode(report))
        summary.graded.add(student)
        if report.repairs:
            summary.repairs[student] = summary.repairs.get(student, ()) + report.repairs
        return report

    def _sum_up(self, master: Master, reports: dict[str, Report]) -> None:
        summary = self._summary
        titles = {question.grade_id: question.title for question in questions_of(master)}
        scores = self._scores(master) if any(map(holds_of, reports.values())) else {}
        for student, report in reports.items():
            if report.problem:
                summary.problems[student] = report.problem
            if report.grader_at_fault:
                summary.faults.add(student)
            for cell, reason in holds_of(report).items():
                if scores[student][cell].manual is None:
                    summary.held.append((student, titles[cell], reason))
            for package in report.missing_packages:
                summary.packages.setdefault(package, set()).add(student)


def _automatic(scores: dict[str, Score]) -> dict[str, float]:
    return {cell: score.auto for cell, score in scores.items() if score.auto is not None}


def _is_installed(package: str) -> bool:
    """The name comes from a student, so it is looked up and never imported."""
    try:
        spec = find_spec(package.partition(".")[0])
    except ValueError:
        return False
    # A mere folder of that name, such as the course's own source/, has no origin.
    return bool(spec and spec.origin)
