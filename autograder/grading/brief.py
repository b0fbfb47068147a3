"""All that grading one notebook of an assignment depends on, with no database in it."""

from dataclasses import dataclass
from pathlib import Path

from autograder.master import Master
from autograder.results import Report
from autograder.settings import Limits
from autograder.submission.choose import Signature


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
    limits: Limits
    language: str
    # Whether to refuse to run code where the guards do not hold.
    confined: bool
    user: str | None = None
    hidden_secret: str = ""


@dataclass(frozen=True)
class Graded:
    report: Report
    # The repaired notebook with its results, as Formgrader shows it.
    notebook: str
