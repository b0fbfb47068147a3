"""The students whom a table lists. A plain class list needs no more than this."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from zoneinfo import ZoneInfo

from autograder.course.dates import day_comes_first, read_time
from autograder.errors import UserError
from autograder.lms.names import GROUP_WORD, fold, inert, spellings
from autograder.lms.table import Row, Table

_NOTHING = {"", "na", "nan", "null", "none", "no", "alone", "solo", "aucun", "non", "seul", "seule"}
_NO_TEAM = re.compile(
    r"0+|x+|tb[acd]|pending|unknown|inconnue?|individu\w*|default\w*|\w*pardefaut|a(definir|venir)"
    r"|(un|not|notyet|non|pasencore)(assign|alloc|group|pair|affect|attribu|defin|inscrit)\w*"
    r"|(no|notin|notina|without|sans|aucune?|pasde?|hors)(group|team|pair|partn|equipe|binome)\w*"
)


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
    # What the roster has there instead, where that is taken to mean "no team".
    no_pair: str = ""
    time: datetime | None = None
    # The student's own due date in the LMS, and whether their work is still a draft there.
    due: datetime | None = None
    draft: bool | None = None

    @property
    def name(self) -> str:
        return f"{self.first} {self.last}".strip()

    @property
    def identity(self) -> tuple[object, ...]:
        return (fold(self.name), self.participant, *sorted(self.keys.items()))


class Roster:
    def __init__(self, entries: list[Entry]) -> None:
        self.entries = entries
        self.participants = {entry.participant: entry for entry in entries if entry.participant}
        self.named: dict[str, list[Entry]] = defaultdict(list)
        self.groups: dict[str, list[Entry]] = defaultdict(list)
        self.pairs: dict[str, list[Entry]] = defaultdict(list)
        self.codes: dict[str, Entry] = {}
        self.speaks_of_pairs = any(entry.pair or entry.no_pair for entry in entries)
        for entry in {entry.identity: entry for entry in entries}.values():
            for spelling in spellings(entry.name):
                self.named[spelling].append(entry)
            for team in {fold(entry.group), fold(entry.pair)} - {""}:
                self.groups[team].append(entry)
            if entry.pair:
                self.pairs[fold(entry.pair)].append(entry)
            self.codes[entry.keys.get("canvas") or entry.keys.get("login", "")] = entry

    def members(self, label: str) -> list[Entry]:
        """Those of the group of that name. A list may say 3 for Group 3."""
        bare = GROUP_WORD.sub(lambda found: found[0][len(found[1]) :], fold(label), count=1)
        return self.groups.get(fold(label)) or self.groups.get(bare, [])

    def as_class_list(self) -> Roster:
        plain = (replace(entry, participant="", group="") for entry in self.entries)
        return Roster([e for e in plain if e.keys or len(self.named.get(fold(e.name), [])) == 1])


def read_class_list(table: Table) -> list[Entry]:
    entries = [read_row(table, row, login=("login", "id", "identifier")) for row in table.rows]
    if any(entry.keys for entry in entries):
        entries = [entry for entry in entries if not _is_remark(entry)]
    return checked(table, entries)


def read_row(
    table: Table, row: Row, login: Iterable[str] = ("login",), canvas: str = "canvas"
) -> Entry:
    """`login` and `canvas` name the columns that may hold those keys."""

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
    keys = {
        "canvas": code(canvas),
        "email": cell("email").lower() if "@" in cell("email") else "",
        "login": next(filter(None, map(code, login)), ""),
        "number": code("number"),
    }
    if keys["canvas"] and not keys["canvas"].isdecimal():
        message = f"{keys['canvas']!r} is not a Canvas ID. Use the file as Canvas gave it."
        raise table.error(row, message)
    keys = {kind: value for kind, value in keys.items() if value}
    return Entry(row, first, last, keys, group=code("group"), pair=code("pair"))


def checked(table: Table, entries: list[Entry]) -> list[Entry]:
    """The rows that name someone, provided that they can be told apart."""
    _drop_shared_keys(entries)
    _drop_false_pairs(entries)
    entries = [entry for entry in entries if entry.name or entry.keys or entry.participant]
    if not entries:
        raise UserError(f"{table.path} lists no student under its headings. Download it again.")
    names = Counter(fold(entry.name) for entry in entries)
    for entry in entries:
        if names[fold(entry.name)] > 1 and not entry.keys and not entry.participant:
            message = f"{entry.name} is listed twice. Tell them apart in an Email or ID column."
            raise table.error(entry.row, message)
    return entries


def read_times(
    table: Table, entries: list[Entry], texts: list[str], zone: ZoneInfo
) -> list[datetime | None]:
    """`texts` has one time, or a blank, for each entry."""
    day_first, times = day_comes_first(texts), list[datetime | None]()
    for entry, text in zip(entries, texts, strict=True):
        try:
            times.append(None if _is_blank(text) else read_time(text, zone, day_first))
        except ValueError as error:
            raise table.error(
                entry.row,
                f"{text[:100]!r} {error}. Use the file as the LMS gave it, or write the time as "
                "2027-01-15 23:59 +01:00.",
            ) from None
    return times


def add_times(table: Table, entries: list[Entry], zone: ZoneInfo) -> None:
    texts = [table.get(entry.row, "time") for entry in entries]
    for entry, time in zip(entries, read_times(table, entries, texts, zone), strict=True):
        entry.time = time


def split_name(name: str) -> tuple[str, str]:
    last, comma, first = inert(name).partition(",")
    if not comma:
        first, _, last = last.partition(" ")
    return first.strip(), last.strip()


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


def _drop_false_pairs(entries: list[Entry]) -> None:
    """A word for "no team yet", in any language, is the one name without a number among many."""
    names = {fold(entry.pair) for entry in entries if entry.pair}
    plain = {name for name in names if not re.search(r"\d", name)}
    odd = plain if len(plain) == 1 and len(names) > 2 else set()
    for entry in entries:
        if fold(entry.pair) in odd or _NO_TEAM.fullmatch(fold(entry.pair)):
            entry.pair, entry.no_pair = "", entry.pair
