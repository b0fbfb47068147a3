"""All that grading one notebook of an assignment depends on, with no database in it."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from autograder.course.master import Master
from autograder.course.settings import Limits
from autograder.errors import Unreadable
from autograder.results import Report
from autograder.submission.align import Slot
from autograder.submission.cells import read_notebook
from autograder.submission.choose import Signature

if TYPE_CHECKING:  # It loads nbgrader, which an examiner has no use for.
    from autograder.course.folder import Course

# Work that is graded "alone" has no class to share a run of the lesson with. "early" is while that
# run is still going on.
Turn = Literal["alone", "early", "in class"]


@dataclass(frozen=True)
class Brief:
    master: Master
    # The course's other notebooks, to recognise one that was handed in by mistake.
    others: list[Signature]
    root: Path
    source: Path
    checks: Path
    # Folders that student code must not read, even where they lie inside a library folder.
    secrets: list[Path]
    # Released files of which the student's version is used, as in nbgrader's exclude_overwriting.
    editable: list[str]
    # Patterns of the source's files that are not released as they are.
    ignored: list[str]
    limits: Limits
    language: str
    # Whether to refuse to run code where the guards do not hold.
    confined: bool
    user: str | None = None
    hidden_secret: str = ""
    # For `autograder explain`: record each hidden call, and evaluate this code in the worker.
    explain: bool = False
    replay: str = ""


@dataclass(frozen=True)
class Graded:
    report: Report
    # The repaired notebook.
    slots: tuple[Slot, ...] = ()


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
        ignored=[*course.folders.ignore, "*.ipynb"],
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
