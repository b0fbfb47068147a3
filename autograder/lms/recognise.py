"""Notices a download that holds another assignment's work."""

import json
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from autograder.course.folder import Course
from autograder.errors import UserError
from autograder.lms.parcel import Parcel
from autograder.lms.unpack import Files, unpack

_SAMPLE = 25


@dataclass(frozen=True)
class _Traits:
    """The lines and the file names of some notebooks."""

    lines: frozenset[str]
    names: frozenset[str]

    @classmethod
    def of(cls, files: Files) -> _Traits:
        lines, names = set[str](), set()
        for parts, content in files.items():
            # The grader says what is wrong with a file. Here it is only no evidence.
            with suppress(ValueError, LookupError, TypeError, RecursionError):
                if parts[-1].lower().endswith(".ipynb"):
                    for cell in json.loads(content)["cells"]:
                        lines.update(map(str.strip, "".join(cell["source"]).splitlines()))
                    names.add(parts[-1])
        return cls(frozenset(lines), frozenset(names))

    def likeness(self, other: _Traits) -> tuple[int, int]:
        """Names only settle a tie, as between two assignments started from the scaffold."""
        return len(self.lines & other.lines), len(self.names & other.names)


def refuse_other_assignment(
    course: Course, assignment: str, download: Path, parcels: list[Parcel], released: set[str]
) -> None:
    known = {
        name: _Traits.of({(p.name,): p.read_bytes() for p in course.source(name).glob("*.ipynb")})
        for name in sorted(course.assignments(), key=lambda name: name != assignment)
    }
    sample = parcels[:: -(-len(parcels) // _SAMPLE)]
    votes = Counter[str]()
    for parcel in sample:
        work = _Traits.of(unpack(parcel.uploads, released)[0])
        best = max(known, key=lambda name: work.likeness(known[name]))
        # A few common lines, such as imports, show nothing.
        if 3 * work.likeness(known[best])[0] >= len(known[best].lines):
            votes[best] += 1
    for other, number in votes.most_common(1):
        if number > votes[assignment] and 2 * number >= len(sample):
            raise UserError(
                f"{download} holds the work of another assignment, {other}, so nothing was "
                f"imported. Import it as {other}, or add --force if it is meant for {assignment}."
            )
