"""Sorts the entries of a Moodle or Canvas download by who handed them in."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO, Literal

from autograder.errors import UserError
from autograder.lms.archive import Allowance, Member, Parts, Refused, members
from autograder.lms.names import fold, slug

DOWNLOAD_MB, DOWNLOAD_FILES = 4000, 50_000

_MOODLE = re.compile(r"(.*?)(?:_(\d{1,18}))?_assignsubmission_[a-z]+_?(.*)", re.ASCII)
_CANVAS_REST = r"_(?:(?P<upload>\d{1,18})_(?P<file>.+)|(?P<text>(?:text|link)\.html))"
_CANVAS = [
    re.compile(pattern + _CANVAS_REST, re.ASCII | re.IGNORECASE)
    for pattern in (
        r"(?P<label>)(?P<late>late_)?anon_(?P<user>[a-z0-9]{1,18})",
        # A short number is more likely the end of a group's name than a user's id.
        r"(?P<label>.*?)(?P<late>(?:^|_)late)?_(?P<user>\d{3,18})",
        r"(?P<label>.*?)(?P<late>(?:^|_)late)?_(?P<user>\d{1,2})",
    )
]


@dataclass(frozen=True)
class Upload:
    member: Member
    parts: Parts
    # Grows with time: Canvas's attachment id, or the entry's date in Moodle's zip.
    rank: int


@dataclass
class Parcel:
    """What one student or one group handed in."""

    system: Literal["moodle", "canvas", "canvas-anonymous"]
    number: str
    # The name in the download, which is empty under anonymous marking.
    label: str
    key: str = ""
    late: bool = False
    uploads: list[Upload] = field(default_factory=list)
    superseded: list[Upload] = field(default_factory=list)

    @property
    def rank(self) -> int:
        return max(upload.rank for upload in self.uploads)


def read_download(
    path: Path, file: IO[bytes], released: set[str]
) -> tuple[list[Parcel], list[str]]:
    """The parcels, and the entries that belong to nobody. `released` holds file names."""
    parcels: dict[str, Parcel] = {}
    strays = []
    try:
        for member, parcel in _entries(file, Allowance(DOWNLOAD_MB, DOWNLOAD_FILES), 0):
            if parcel is None:
                strays.append("/".join(member.parts))
                continue
            parcel.key = f"{parcel.system}-{parcel.number or 'default-group'}"
            other = parcels.get(parcel.key, parcel)
            if parcel.system == "moodle" and other.label != parcel.label:
                parcel.key += f"-{slug(parcel.label)}"  # A group's id may equal a participant's.
            known = parcels.setdefault(parcel.key, parcel)
            if known is not parcel:
                known.late = parcel.late if parcel.rank > known.uploads[-1].rank else known.late
                known.uploads += parcel.uploads
    except Refused as reason:
        raise UserError(
            f"{path} {reason}. Nothing was imported. Download the submissions again, "
            "in several parts if the class is large."
        ) from None
    if not parcels:
        example = f" such as {strays[0]!r}" if strays else ""
        raise UserError(
            f"{path} has no entry named as Moodle or Canvas name them, only {len(strays)} "
            f'others{example}. Use the zip from "Download all submissions" in Moodle or '
            '"Download Submissions" in Canvas.'
        )
    for parcel in parcels.values():
        if parcel.system != "moodle":
            _keep_latest(parcel, released)
    return [parcels[key] for key in sorted(parcels)], strays


def _entries(
    file: IO[bytes], allowance: Allowance, depth: int
) -> Iterator[tuple[Member, Parcel | None]]:
    for member in members(file, allowance, depth):
        parcel = _from_moodle(member) or _from_canvas(member)
        if parcel is None and member.parts[-1].lower().endswith(".zip"):
            try:  # The download itself may have been zipped again.
                inner = list(_entries(io.BytesIO(member.read()), allowance, depth + 1))
            except Refused as reason:
                raise Refused(f"holds {member.parts[-1]!r}, which {reason}") from None
            if any(found for _, found in inner):
                yield from inner
                continue
        yield member, parcel


def _from_moodle(member: Member) -> Parcel | None:
    for index, part in enumerate(member.parts):
        if found := _MOODLE.fullmatch(part):
            label, number, rest = found.groups("")
            below = member.parts[index + 1 :]
            if "_" in label and not below and _from_canvas(member):
                return None  # A Canvas student gave their file a Moodle name.
            rank = int("{:04}{:02}{:02}{:02}{:02}{:02}".format(*member.info.date_time))
            upload = Upload(member, tuple(filter(None, (rest, *below))), rank)
            label = "" if fold(label) == "participant" else label
            return Parcel("moodle", number, label, uploads=[upload])
    return None


def _from_canvas(member: Member) -> Parcel | None:
    matches = [found for pattern in _CANVAS if (found := pattern.fullmatch(member.parts[-1]))]
    if not matches:
        return None
    # The student chose the end of the name, so the earliest reading is Canvas's own.
    found = min(matches, key=lambda m: m.end("upload") if m["upload"] else m.end())
    longer = (m for m in matches if m.start("user") == found.start("upload"))
    if len(found["user"]) < 3:
        found = next(longer, found)
    upload = Upload(member, (found["file"] or found["text"],), int(found["upload"] or 0))
    return Parcel(
        "canvas-anonymous" if found.re is _CANVAS[0] else "canvas",
        found["user"],
        found["label"],
        late=bool(found["late"]),
        uploads=[upload],
    )


def _keep_latest(parcel: Parcel, released: set[str]) -> None:
    """Undo the -1, -2 that Canvas adds to a file sent again, and keep the last of each."""
    latest: dict[str, Upload] = {}
    for upload in sorted(parcel.uploads, key=lambda upload: upload.rank):
        name = upload.parts[0]
        plain = re.sub(r"(?<=.)-\d{1,2}(?=\.\w+$)", "", name)
        is_code = PurePosixPath(name).suffix.lower() in (".ipynb", ".py", ".zip")
        if name not in released and (is_code or plain in released):
            name = plain
        if name in latest:
            parcel.superseded.append(latest[name])
        latest[name] = Upload(upload.member, (name,), upload.rank)
    parcel.uploads = list(latest.values())
