"""Dates as people and systems write them. Elsewhere a time is naive UTC, as in the gradebook."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta, tzinfo
from datetime import timezone as fixed_offset
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from dateutil import parser

from autograder.errors import UserError

_TYPED = re.compile(
    r"(?P<date>2\d{3}-\d\d-\d\d)(?:[ T](?P<clock>\d\d?:\d\d(?::\d\d)?) ?"
    r"(?:(?P<offset>(?:UTC|GMT)?[+-]\d\d?(?::?[0-5]\d)?|Z|UTC|GMT)"
    r"|(?P<abbreviation>[A-Z]{3,5})|\(?(?P<zone>[A-Z]+(?:/[\w-]+)+)\)?)?)?",
    re.ASCII | re.IGNORECASE,
)
_NUMERIC = re.compile(r"(?<![\d/.:-])(\d\d?)([/.-])(\d\d?)\2(\d{4}|\d\d)(?!\d)")
_MONTHS = (
    "janvier janv, février fevrier févr fév, mars, avril avr, mai, juin, juillet juil, août aout, "
    "septembre, octobre, novembre, décembre decembre déc"
)


class Bilingual(parser.parserinfo):
    JUMP = [*parser.parserinfo.JUMP, "à", "le", "er"]
    JUMP += ["lundi", "mardi", "mercredi", "jeudi", "vendredi", "samedi", "dimanche"]
    MONTHS = [
        (*english, *french.split())  # type: ignore[misc]
        for english, french in zip(parser.parserinfo.MONTHS, _MONTHS.split(", "), strict=True)
    ]


_WORDS = Bilingual()


class _ClockChange(ValueError):
    def __init__(self, clock: datetime, zone: ZoneInfo) -> None:
        super().__init__(f"falls in the hour when the clocks change in {zone.key}")
        first, second = (clock.replace(tzinfo=zone, fold=fold) for fold in (0, 1))
        self.advice = (
            f"{clock:%Y-%m-%d %H:%M} does not exist in {zone}: the clocks skip it when they go "
            "forward. Choose a time before or after the change."
            if to_utc(first) > to_utc(second)
            else f"{clock:%Y-%m-%d %H:%M} happens twice in {zone}, as the clocks go back. "
            f'Write "{first}" for the first time, or "{second}" for the second.'
        )


def parse_when(text: str, timezone: str) -> datetime:
    """The one instant that a person has typed. A date alone means the last second of that day."""
    match = _TYPED.fullmatch(" ".join(text.split()))
    if match is None:
        raise UserError(
            f"{text!r} is not a date that can be read in only one way. Write year-month-day and a "
            f'24-hour time, as in "2027-01-15 23:59" ({timezone}) or "2027-01-15 23:59-08:00".'
        )
    if match["abbreviation"]:
        raise UserError(
            f"{match['abbreviation']} is an abbreviation, which can stand for several time zones. "
            f"Leave it out to mean {timezone}, or give an offset such as -08:00."
        )
    written = f"{match['date']} {match['clock'] or '23:59:59'} {match['offset'] or ''}"
    try:
        return to_utc(read_time(written.upper(), ZoneInfo(match["zone"] or timezone), None))
    except _ClockChange as error:
        raise UserError(error.advice) from None
    except ZoneInfoNotFoundError, OSError:
        raise UserError(
            f'{match["zone"]} is not a time zone. Use a name such as "Europe/Paris".'
        ) from None
    except ValueError:
        raise UserError(f"{text!r} does not exist. Correct it.") from None


def read_time(
    text: str,
    zone: ZoneInfo,
    day_first: bool | None,
    words: parser.parserinfo | None = None,
    home: ZoneInfo | None = None,
) -> datetime:
    """A time that a system wrote, with its zone set to UTC. A ValueError says what is wrong.

    `zone` applies where the text gives none. An abbreviation such as CET must be `home`'s own.
    """
    text = re.sub(r"(\d) ?h ?(\d\d)\b", r"\1:\2", " ".join(text.split()))
    # dateutil would read UTC+1 as POSIX does, an hour west.
    text = re.sub(r"(?i)(UTC|GMT) ?(?=[+-]\d)", "", text)
    text = _year_first(text, day_first)[:100]
    reader = parser.parser(words or _WORDS)

    def offset(name: str | None, seconds: int | None) -> tzinfo | None:
        if not name or seconds is not None:
            return None if seconds is None else fixed_offset(timedelta(seconds=seconds))
        clock = reader.parse(text, ignoretz=True).replace(tzinfo=home)
        for reading in (clock, clock.replace(fold=1)):
            if reading.tzname() == name:
                return fixed_offset(reading.utcoffset() or timedelta())
        raise ValueError(f"{name} may mean several time zones")

    try:
        # What the text leaves out comes from the default, so two defaults expose it.
        time, again = (
            reader.parse(text, default=default, tzinfos=offset)
            for default in (datetime(2000, 1, 1, 0), datetime(2004, 3, 2, 1))
        )
        complete = time == again and 2000 <= time.year < 2200
    except ValueError, ArithmeticError:
        raise ValueError("is not a date and time that can be read") from None
    if not complete:
        raise ValueError("does not give a full date and the time of day")
    if time.tzinfo is None:
        time = time.replace(tzinfo=zone)
        if time.utcoffset() != time.replace(fold=1).utcoffset():
            raise _ClockChange(time, zone)
    return time.astimezone(UTC)


def day_comes_first(column: Iterable[str]) -> bool | None:
    """What the dates of a column, such as 15/01/2027, prove about their order."""
    dates = [(int(m[1]), int(m[3])) for text in column if (m := _NUMERIC.search(text))]
    proofs = {first > 12 for first, second in dates if max(first, second) > 12}
    return proofs.pop() if len(proofs) == 1 else None


def _year_first(text: str, day_first: bool | None) -> str:
    if not (found := _NUMERIC.search(text)):
        return text
    first, _, second, year = found.groups()
    if day_first is None and int(first) != int(second):
        raise ValueError("could have the day or the month first")
    day, month = (first, second) if day_first else (second, first)
    if int(month) > 12:
        raise ValueError("is not a date")
    return text.replace(found[0], f"20{year[-2:]}-{month:0>2}-{day:0>2}")


def show(when: datetime, timezone: str) -> str:
    """In the course's zone, in a form that reads the same in every language."""
    local = to_local(when, timezone)
    clock = f"{local:%H:%M:%S}" if local.second else f"{local:%H:%M}"
    return f"{local:%Y-%m-%d} {clock} ({timezone})"


def add_days(when: datetime, days: int, timezone: str) -> datetime:
    """The same time on the course's clocks, so that a day may last 23 or 25 hours."""
    return to_utc(to_local(when, timezone) + timedelta(days=days))


def days_started(start: datetime, end: datetime, timezone: str) -> int:
    if end <= start:
        return 0
    days = max(1, (end - start).days - 1)
    # The first test stops short of the year 10000, which no date can reach.
    while days < 100_000 and add_days(start, days, timezone) < end:
        days += 1
    return days


def to_local(when: datetime, timezone: str) -> datetime:
    return when.replace(tzinfo=UTC).astimezone(ZoneInfo(timezone))


def to_utc(when: datetime) -> datetime:
    return when.astimezone(UTC).replace(tzinfo=None)
