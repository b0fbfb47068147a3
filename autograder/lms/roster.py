"""The students listed in a Moodle worksheet, a Canvas gradebook or a plain class list."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from zoneinfo import ZoneInfo

from autograder.errors import UserError
from autograder.lms.names import fold, inert
from autograder.lms.table import Row, Table
from autograder.lms.times import day_comes_first, read_time

_PARTICIPANT = re.compile(r"participant\D{0,4}(\d+)", re.IGNORECASE)
_NOTHING = {"", "na", "nan", "null", "none", "no", "alone", "solo", "aucun", "non", "seul", "seule"}


@dataclass
class Entry:
    row: Row
    first: str
    last: str
    # What identifies the student in every assignment, by kind: canvas, email, login, number.
    keys: dict[str, str] = field(default_factory=dict)
    # Moodle's number for the student, which holds in one assignment only.
    participant: str = ""
    # A group may be a whole tutorial class, so it shares only work handed in under its name.
    group: str = ""
    # A pair shares whatever one of its members hands in.
    pair: str = ""
    time: datetime | None = None

    @property
    def name(self) -> str:
        return f"{self.first} {self.last}".strip()


def is_canvas(table: Table) -> bool:
    return "id" in table.columns and (
        points_possible(table) is not None
        or any(fold(cell) in ("sisuserid", "sisloginid") for cell in table.header.cells)
    )


def points_possible(table: Table) -> Row | None:
    return next((row for row in table.rows if "pointspossible" in map(fold, row.cells)), None)


def read_entries(table: Table) -> list[Entry]:
    canvas = is_canvas(table)
    entries = [_entry(table, row, canvas) for row in table.rows]
    if canvas:
        entries = [e for e in entries if "canvas" in e.keys and fold(e.name) != "teststudent"]
    elif any(entry.participant for entry in entries):
        entries = [entry for entry in entries if entry.participant]
    elif any(entry.keys for entry in entries):
        entries = [entry for entry in entries if not _is_remark(entry)]
    _drop_shared_keys(entries)
    entries = [entry for entry in entries if entry.name or entry.keys or entry.participant]
    if not entries:
        raise UserError(f"{table.path} lists no student under its headings. Download it again.")
    names = Counter(fold(entry.name) for entry in entries)
    for entry in entries:
        if names[fold(entry.name)] > 1 and not entry.keys and not entry.participant:
            message = f"{entry.name} is listed twice. Tell them apart in an Email or ID column."
            raise table.error(entry.row, message)
    return entries


def add_times(table: Table, entries: list[Entry], zone: ZoneInfo) -> None:
    texts = [table.get(entry.row, "time") for entry in entries]
    day_first = day_comes_first(texts)
    for entry, text in zip(entries, texts, strict=True):
        try:
            entry.time = None if _is_blank(text) else read_time(text, zone, day_first)
        except ValueError as error:
            raise table.error(
                entry.row,
                f"{text[:100]!r} {error}. Use the file as the LMS gave it, or write the time as "
                "2027-01-15 23:59 +01:00.",
            ) from None


def split_name(name: str) -> tuple[str, str]:
    last, comma, first = inert(name).partition(",")
    if not comma:
        first, _, last = last.partition(" ")
    return first.strip(), last.strip()


def _entry(table: Table, row: Row, canvas: bool) -> Entry:
    def cell(name: str) -> str:
        text = " ".join(table.get(row, name).split())
        return "" if _is_blank(text) and name not in ("first", "last") else text

    def code(name: str) -> str:
        # Spreadsheets protect a code as ="007" or '007, or turn it into 7.0.
        return re.sub(r"^'|^=\"|\"$|(?<=\d)[.,]0+$", "", cell(name))

    if "first" in table.columns:
        first, last = inert(cell("first")), inert(cell("last") or cell("name"))
    else:
        first, last = split_name(cell("name") or cell("last"))
    participant = _PARTICIPANT.fullmatch(cell("identifier"))
    keys = {
        "canvas": code("id" if canvas else "canvas"),
        "email": cell("email").lower() if "@" in cell("email") else "",
        "login": code("login")
        or ("" if canvas or participant else code("id") or code("identifier")),
        "number": code("number"),
    }
    if keys["canvas"] and not keys["canvas"].isdecimal():
        message = f"{keys['canvas']!r} is not a Canvas ID. Use the file as Canvas gave it."
        raise table.error(row, message)
    keys = {kind: value for kind, value in keys.items() if value}
    number = participant[1] if participant else ""
    return Entry(row, first, last, keys, number, code("group"), code("pair"))


def _is_blank(text: str) -> bool:
    """Also the ways to write "nothing", which would otherwise make a pair of all who use them."""
    return fold(text) in _NOTHING or re.fullmatch(r"#\D.*[!?]", text) is not None


def _is_remark(entry: Entry) -> bool:
    """A total or a comment under the list."""
    text = entry.row.at(0)
    return text.startswith("#") or fold(text) in ("total", "totals", "average", "moyenne")


def _drop_shared_keys(entries: list[Entry]) -> None:
    """An address that several people share identifies none of them."""
    owners = defaultdict(set)
    for entry in entries:
        for key in entry.keys.items():
            owners[key].add((fold(entry.name), entry.participant, entry.keys.get("canvas")))
    for entry in entries:
        entry.keys = dict(key for key in entry.keys.items() if len(owners[key]) == 1)
