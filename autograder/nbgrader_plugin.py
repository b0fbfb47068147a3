"""Wires the engine into nbgrader's own commands and into Formgrader.

nbgrader's converters parse a notebook, follow its links and delete earlier output before any
configurable step runs. So in a course that plugs in, the engine takes over their `start`.
"""

import os
import shutil
import sysconfig
from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import cache, wraps
from pathlib import Path
from typing import Any

from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback, NbGraderException
from nbgrader.exchange.default import Exchange, ExchangeCollect
from nbgrader.utils import ignore_patterns
from traitlets.config import Config

from autograder.course import Course
from autograder.errors import UserError


def plug_in(c: Config, config_file: str) -> None:
    """Call it first in nbgrader_config.py: later lines may override what it sets."""
    root = Path(config_file).resolve().parent
    c.CourseDirectory.root = str(root)
    c.Exchange.root = str(root / "exchange")
    c.ExchangeFactory.collect = CollectFilesOnly
    c.ExchangeCollect.update = True
    c.Autograder.language = "en"
    _install()


class CollectFilesOnly(ExchangeCollect):
    """Stock collection follows a student's links with the instructor's rights."""

    def do_copy(self, src: str, dest: str, log: object = None) -> None:
        folders = self.coursedir
        by_pattern = ignore_patterns(
            folders.ignore, folders.include, folders.max_file_size, self.log
        )

        def skipped(folder: str, names: list[str]) -> list[str]:
            paths = [Path(folder, name) for name in names]
            odd = [p.name for p in paths if p.is_symlink() or not (p.is_file() or p.is_dir())]
            for name in odd:
                self.log.warning("Skipping %s in %s: it is a link or a special file", name, folder)
            return [*odd, *by_pattern(folder, [name for name in names if name not in odd])]

        if Path(src).is_symlink():
            self.log.warning("Skipping %s: it is a link", src)
            return
        shutil.copytree(src, dest, ignore=skipped)


@cache
def _install() -> None:
    # nbgrader runs `alembic` from PATH, which lacks it when the environment is not activated.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    _take_over(Autograde, _autograde)
    _take_over(GenerateFeedback, _generate_feedback)
    _take_over(GenerateAssignment, _generate_assignment)
    ensure_root = Exchange.ensure_root

    def make_own_exchange(self: Any) -> None:
        if Path(self.root) == Path(self.coursedir.root, "exchange"):
            Path(self.root).mkdir(exist_ok=True)
        ensure_root(self)

    Exchange.ensure_root = make_own_exchange


def _take_over(converter: Any, run: Callable[[Any, Course, str], None]) -> None:
    stock = converter.start

    @wraps(stock)
    def start(self: Any) -> None:
        # One Jupyter server may also hold courses that do not use the kit.
        if "Autograder" not in self.config:
            stock(self)
            return
        try:
            course, pattern = Course(self.config), self.coursedir.assignment_id
            matching = [name for name in course.assignments() if fnmatchcase(name, pattern)]
            for assignment in matching or [course.require(pattern)]:
                run(self, course, assignment)
        except (UserError, OSError) as error:
            self.log.error("%s", error)
            raise NbGraderException(str(error)) from None

    converter.start = start


def _selection(converter: Any) -> Callable[[str], bool]:
    pattern = converter.coursedir.student_id
    excluded = converter.coursedir.student_id_exclude.split(",")
    return lambda name: (name == pattern or fnmatchcase(name, pattern)) and name not in excluded


def _autograde(converter: Any, course: Course, assignment: str) -> None:
    from autograder.grading.batch import grade_class

    summary = grade_class(course, assignment, force=converter.force, selects=_selection(converter))
    for line in summary.lines():
        converter.log.info("%s", line)
    if summary.problems:
        reasons = "; ".join(f"{student}: {why}" for student, why in summary.problems.items())
        raise UserError(f"Could not be graded: {reasons}")


def _generate_feedback(converter: Any, course: Course, assignment: str) -> None:
    from autograder.pages.feedback import write_feedback

    students = list(filter(_selection(converter), course.students(assignment)))
    pages = write_feedback(course, assignment, students)
    converter.log.info("Wrote %d feedback pages for %s.", len(pages), assignment)


def _generate_assignment(converter: Any, course: Course, assignment: str) -> None:
    from autograder.authoring.build import build

    for line in build(course, assignment, record=not converter.no_database):
        converter.log.info("%s", line)
