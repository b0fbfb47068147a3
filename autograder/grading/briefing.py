"""Gathers a Brief from a course."""

from contextlib import suppress
from pathlib import Path

from autograder.course import Course
from autograder.errors import Unreadable
from autograder.grading.brief import Brief
from autograder.master import Master
from autograder.submission.cells import read_notebook
from autograder.submission.choose import Signature


def make_brief(course: Course, master: Master, confined: bool) -> Brief:
    exchange = course.config.Exchange.get("root", course.root)
    editable = course.config.Autograde.get("exclude_overwriting", {})
    return Brief(
        master=master,
        others=_other_notebooks(course, master),
        root=course.root,
        source=course.source(master.assignment),
        checks=course.checks(master.assignment),
        secrets=[course.root, Path(exchange), Path.home()],
        editable=list(editable.get(master.assignment, [])),
        limits=course.settings.limits,
        language=course.settings.language,
        confined=confined,
    )


def _other_notebooks(course: Course, master: Master) -> list[Signature]:
    """As students got them. Of a sibling that is not released yet, the source will do."""
    siblings = course.source(master.assignment).glob("*.ipynb")
    paths = {(master.assignment, path.stem): path for path in siblings}
    for assignment in course.assignments():
        paths |= {(assignment, p.stem): p for p in course.release(assignment).glob("*.ipynb")}
    del paths[master.assignment, master.name]
    found = []
    for (assignment, name), path in sorted(paths.items()):
        with suppress(Unreadable):  # Another assignment's trouble must not stop this one.
            cells = read_notebook(path)[0]
            found.append(Signature.of(assignment, name, (cell.source for cell in cells)))
    return found
