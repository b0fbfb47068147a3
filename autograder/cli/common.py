"""What the commands share."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from autograder.course.folder import Course

OUTPUT = click.Path(dir_okay=False, path_type=Path)


def open_assignment(assignment: str, with_submissions: bool = False) -> tuple[Course, str]:
    from autograder.course.folder import Course
    from autograder.errors import UserError

    course = Course.find()
    assignment = course.require(assignment)
    if with_submissions and not course.students(assignment):
        raise UserError(
            f"Nobody has submitted {assignment}. Bring the work in with `autograder import` or "
            "`nbgrader collect`, then run `autograder grade`."
        )
    return course, assignment
