"""Runs the engine when nbgrader is asked to generate, to autograde or to write feedback.

nbgrader's converters parse a notebook, follow its links and delete earlier output before any
configurable step runs. So in a course that plugs in, the engine takes over their `start`.
"""

import atexit
import gc
from collections.abc import Callable
from fnmatch import fnmatchcase
from typing import Any

from nbgrader import converters
from nbgrader.apps import AutogradeApp

from autograder.course.folder import Course
from autograder.errors import UserError
from autograder.nbgrader_plugin.override import Method, override

Action = Callable[[Any, Course, str], None]


def _takes_over(stock_class: type) -> Callable[[Action], Action]:
    def install(run: Action) -> Action:
        @override(stock_class, "start")
        def start(converter: Any, stock: Method) -> None:
            try:
                course, pattern = Course(converter.config), converter.coursedir.assignment_id
                matching = [name for name in course.assignments() if fnmatchcase(name, pattern)]
                for assignment in matching or [course.require(pattern)]:
                    _require_all_notebooks(course, assignment, converter.coursedir.notebook_id)
                    run(converter, course, assignment)
            except (UserError, OSError) as error:
                converter.log.error("%s", error)
                raise converters.NbGraderException(str(error)) from None

        return run

    return install


def _require_all_notebooks(course: Course, assignment: str, pattern: str) -> None:
    if left := [name for name in course.notebooks(assignment) if not fnmatchcase(name, pattern)]:
        raise UserError(
            f"--notebook {pattern} (c.CourseDirectory.notebook_id) leaves out {', '.join(left)}, "
            "and the autograder takes an assignment whole. Run the command without it."
        )


def _selection(app: Any) -> Callable[[str], bool]:
    pattern = app.coursedir.student_id or "*"
    return lambda name: name == pattern or fnmatchcase(name, pattern)


@override(AutogradeApp, "start")
def _start_early(app: Any, stock: Method) -> None:
    """The command's process ends with the grading, so it takes `autograder grade`'s short cuts."""
    from autograder.grading.head_start import head_start
    from autograder.sandbox import launch

    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    try:
        head_start((app.extra_args or [""])[0], everyone=app.coursedir.student_id in ("", "*"))
        stock()
    except UserError as error:
        app.fail("%s", error)
    finally:
        launch.stop_unused()


@_takes_over(converters.Autograde)
def _autograde(converter: Any, course: Course, assignment: str) -> None:
    from autograder.workflows.grade import grade_class

    summary = grade_class(course, assignment, force=converter.force, selects=_selection(converter))
    for line in summary.lines():
        converter.log.info("%s", line)
    if summary.problems:
        raise UserError(
            f"No mark yet for {', '.join(sorted(summary.problems))}. Put right what is said above "
            "and grade again, or mark the work by hand in Formgrader."
        )


@_takes_over(converters.GenerateFeedback)
def generate_feedback(app: Any, course: Course, assignment: str) -> None:
    from autograder.records.marks import class_marks
    from autograder.workflows.feedback import write_feedback

    students = list(filter(_selection(app), course.students(assignment)))
    if not students:
        raise UserError(f"There is no submission of {assignment} to give feedback on.")
    pages = write_feedback(course, assignment, students)
    app.log.info("Wrote %d feedback pages for %s.", len(pages), assignment)
    for mark in class_marks(course, assignment, students):
        if mark.status != "marked":
            app.log.warning("The page of %s has no final mark: %s", mark.student, mark.reason)


@_takes_over(converters.GenerateAssignment)
def _generate_assignment(converter: Any, course: Course, assignment: str) -> None:
    from autograder.workflows.build import build

    for line in build(course, assignment, record=not converter.no_database):
        converter.log.info("%s", line)


@_takes_over(converters.GenerateSolution)
def _generate_solution(converter: Any, course: Course, assignment: str) -> None:
    from autograder.workflows.solutions import write_solutions

    for line in write_solutions(course, assignment):
        converter.log.info("%s", line)
