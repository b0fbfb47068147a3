"""What a person's mark or comment rests on: the answer, its automatic mark and the maximum."""

import msgspec

from autograder.course.digests import digest
from autograder.records.notes import Note
from autograder.records.stamps import work_of
from autograder.results import Report

_SHOWN = 4000


class Subject(msgspec.Struct, frozen=True, omit_defaults=True):
    """One cell of one submission, as a marker sees it."""

    max_points: float
    automatic: float | None = None
    # Digests of all the submitted files, and of this answer. The second is empty where the answer
    # may lie anywhere in the files: it is held or not in one cell, or the work could not be read.
    work: str = ""
    answer: str = ""
    text: str = ""
    held: bool = False

    @property
    def version(self) -> str:
        return digest(repr((self.answer or self.work, self.automatic, self.max_points)))[:16]

    def after(self, old: Subject | None) -> Subject:
        """The same files give the same answer, though a timing or a random plot comes out anew."""
        is_same = old and old.answer and self.answer and old.work == self.work
        return msgspec.structs.replace(self, answer=old.answer) if old and is_same else self

    def changes_since(self, old: Subject, manual: float | None = None) -> str:
        """Empty if a mark of `manual` that was given for `old` still stands."""
        changes = []
        if self.work != old.work and not (self.answer and self.answer == old.answer):
            same_text = self.text == old.text and len(self.text) < _SHOWN
            what = "answer's output" if same_text else "answer"
            changes.append(f"the {what if self.answer and old.answer else 'work'} changed")
        if self.automatic not in (old.automatic, manual) and self.automatic is not None:
            before = "none" if old.automatic is None else f"{old.automatic:g}"
            changes.append(f"the automatic mark went from {before} to {self.automatic:g}")
        if self.max_points != old.max_points:
            changes.append(f"the maximum went from {old.max_points:g} to {self.max_points:g}")
        return "; ".join(changes)


class Subjects(Note):
    """By grade_id. The note is named by the id of the submitted notebook."""

    kind = "subjects"
    current: dict[str, Subject] = {}
    # What a person marked, for as long as a change keeps the cell in the queue.
    marked: dict[str, Subject] = {}


def subject_of(report: Report, grade_id: str, max_points: float, is_spread: bool) -> Subject:
    """`is_spread` says that the answer is not in one cell, as for a task."""
    text, shown = None, []
    for exercise in report.exercises:
        if exercise.grade_id == grade_id:
            text = exercise.code
    for answer in report.manual:
        if answer.grade_id == grade_id:
            text, shown = answer.text, [output.data for output in answer.outputs]
    held = grade_id in holds_of(report)
    return Subject(
        max_points=max_points,
        automatic=scores_of(report).get(grade_id),
        work=work_of(report.stamp),
        answer="" if text is None or held or is_spread else digest(text, *shown),
        text=(text or "")[:_SHOWN].encode(errors="replace").decode(),
        held=held,
    )


def scores_of(report: Report) -> dict[str, float]:
    """The automatic score of each cell that has one."""
    scores = {exercise.grade_id: exercise.points for exercise in report.exercises}
    return scores | {a.grade_id: 0.0 for a in report.manual if not (a.answered or a.held)}


def holds_of(report: Report) -> dict[str, str]:
    """Why each held cell waits for a TA."""
    exercises = {each.grade_id: each.held for each in report.exercises if each.held}
    return exercises | {each.grade_id: each.held for each in report.manual if each.held}
