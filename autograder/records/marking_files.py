"""The file that a marker saves. The course keeps each marker's latest, for its rubric."""

from pathlib import Path
from typing import Literal

import msgspec

from autograder.course.folder import Course
from autograder.course.store import write_atomically
from autograder.errors import UserError
from autograder.records.notes import Note

FORMAT = 1
MAX_FILE_MB = 50


class Item(msgspec.Struct):
    """One line of a rubric."""

    id: str
    text: str
    # None for a reusable comment, which gives no mark.
    points: float | None
    # Whether students who get the item read it. The scheme was not written for them.
    shown: bool = False
    # Full and partial credit for one criterion share a family, and exclude each other.
    family: str = ""
    removed: bool = False
    # Milliseconds since 1970, or 0 for an item that is as the scheme has it.
    edited: int = 0


class Rubric(msgspec.Struct):
    items: list[Item]


class Given(msgspec.Struct, frozen=True):
    """What a person gave an answer. It has no points until they have settled them."""

    points: float | None
    comment: str

    def tidy(self) -> Given:
        return Given(self.points, self.comment.strip())


class Mark(Given, frozen=True):
    answer: str
    question: str
    # The version of the answer that the marker read.
    basis: str
    # What the gradebook held when the page was written, and all that the page has saved since.
    replaces: list[Given]
    items: list[str]
    # When the page was written, in milliseconds since 1970.
    written: int = 0

    @property
    def key(self) -> str:
        return f"{self.answer} {self.written}"


class Taken(Note):
    """What each page's mark last put into the gradebook, by answer and the page's time."""

    kind = "taken"
    marks: dict[str, Given] = {}


class MarksFile(msgspec.Struct):
    format: Literal[1]
    course: str
    assignment: str
    marker: int
    # Milliseconds since 1970.
    saved: int
    rubrics: dict[str, Rubric]
    marks: list[Mark]


def marking_folder(course: Course, assignment: str) -> Path:
    return course.root / "marking" / assignment


def read_marks_file(path: Path) -> MarksFile:
    remedy = "Ask the marker for the .json file that Save puts in their downloads."
    if path.stat().st_size > MAX_FILE_MB * 2**20:
        raise UserError(f"{path} is over {MAX_FILE_MB} MB, so it is not a marks file. {remedy}")
    try:
        return msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=MarksFile)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise UserError(f"{path} is not a whole marks file ({error}). {remedy}") from None


def read_kept_files(course: Course, assignment: str) -> dict[int, MarksFile]:
    """By marker, the latest file that was merged."""
    paths = sorted(marking_folder(course, assignment).glob("merged/marker-*.json"))
    return {file.marker: file for file in map(read_marks_file, paths)}


def keep_file(course: Course, assignment: str, marker: int, path: Path) -> None:
    kept = marking_folder(course, assignment) / "merged" / f"marker-{marker}.json"
    write_atomically(kept, path.read_bytes())
