"""The cells that carry points, each with the answers that it grades."""

from dataclasses import dataclass
from itertools import chain, dropwhile

from autograder.course.folder import Course
from autograder.course.master import Master, MasterCell
from autograder.course.sources import load_master


@dataclass(frozen=True)
class Question:
    notebook: str
    grade_id: str
    # The function's name for an exercise, and the grade_id otherwise.
    title: str
    max_points: float
    # Formgrader takes comments on answer cells, not on the cells that check them.
    commented_on: tuple[str, ...]

    @property
    def comment_cell(self) -> str:
        """Where a new comment goes. A test cell with no answer of its own takes none."""
        return next(iter(self.commented_on), "")


def counted_masters(course: Course, assignment: str) -> list[Master]:
    return [load_master(course, assignment, name) for name in course.handed_out(assignment)]


def questions_of(master: Master) -> list[Question]:
    graded = master.having("check", "test", "manual", "task")
    graders = [(answer, _grader_of(answer, master, graded)) for answer in master.having("answer")]

    def question(cell: MasterCell) -> Question:
        answers = [answer for answer, grader in graders if grader is cell]
        answers += [cell] if cell.role in ("manual", "task") else []
        title = cell.function if cell.role == "check" else cell.grade_id
        commented_on = tuple(answer.grade_id for answer in answers)
        return Question(master.name, cell.grade_id, title, cell.points, commented_on)

    return list(map(question, graded))


def _grader_of(answer: MasterCell, master: Master, graded: list[MasterCell]) -> MasterCell | None:
    """The answer's check cell, or else the next cell with points, or else the last one."""
    named = [cell for cell in master.having("check") if cell.function == answer.grade_id]
    later = (cell for cell in dropwhile(lambda c: c is not answer, master.cells) if cell in graded)
    return next(chain(named, later, graded[-1:]), None)
