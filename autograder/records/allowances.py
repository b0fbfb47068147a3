"""Extensions and lateness decisions, in deadlines/<assignment>.json.

The gradebook cannot hold them: it has no row for a student who has yet to submit.
"""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated
from zoneinfo import ZoneInfo

import msgspec

from autograder.course import Course
from autograder.errors import UserError
from autograder.files import write_atomically

FORMAT = 1
Instant = Annotated[datetime, msgspec.Meta(tz=True)]


class Extension(msgspec.Struct, omit_defaults=True):
    """Until a fixed time, or by days that follow the class's deadline when it moves."""

    until: Instant | None = None
    days: Annotated[int, msgspec.Meta(ge=0, le=3660)] = 0
    # What was last copied to the gradebook. Another value there came through nbgrader's API.
    copied_seconds: float | None = None


class Decision(msgspec.Struct, omit_defaults=True):
    """When the work was handed in, or that its lateness is waived."""

    # Identifies the attempt, so that the decision does not pass to a resubmission.
    attempt: str
    submitted: Instant | None = None
    waived: bool = False


class Allowances(msgspec.Struct):
    format: int = FORMAT
    extensions: dict[str, Extension] = {}
    decisions: dict[str, Decision] = {}


def read_allowances(course: Course, assignment: str) -> Allowances:
    path = _path(course, assignment)
    try:
        allowances = msgspec.json.decode(path.read_bytes(), type=Allowances)
    except FileNotFoundError:
        return Allowances()
    except msgspec.DecodeError as error:
        raise UserError(
            f"{path} is damaged: {error}. Correct it, or delete it and grant its extensions again."
        ) from None
    if allowances.format > FORMAT:
        raise UserError(f"{path} was written by a newer lasso-lab. Upgrade this installation.")
    return allowances


def write_allowances(course: Course, assignment: str, allowances: Allowances) -> None:
    text = msgspec.json.format(msgspec.json.encode(allowances, order="deterministic"))
    write_atomically(_path(course, assignment), text + b"\n")


def to_stored(course: Course, when: datetime | None) -> datetime | None:
    """On the course's clocks, for whoever reads the file."""
    return when and when.replace(tzinfo=UTC).astimezone(ZoneInfo(course.settings.timezone))


def from_stored(when: datetime) -> datetime:
    return when.astimezone(UTC).replace(tzinfo=None)


def _path(course: Course, assignment: str) -> Path:
    return course.root / "deadlines" / f"{assignment}.json"
