"""Reads the submission times of a roster, in English or French, and never guesses."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from dateutil import parser

_NUMERIC = re.compile(r"(?<![\d/.:-])(\d\d?)([/.-])(\d\d?)\2(\d{4}|\d\d)(?!\d)")
_MONTHS = (
    "janvier janv, février fevrier févr fév, mars, avril avr, mai, juin, juillet juil, août aout, "
    "septembre, octobre, novembre, décembre decembre déc"
)


class _Bilingual(parser.parserinfo):
    JUMP = [*parser.parserinfo.JUMP, "à", "le", "er"]
    JUMP += ["lundi", "mardi", "mercredi", "jeudi", "vendredi", "samedi", "dimanche"]
    MONTHS = [
        (*english, *french.split())  # type: ignore[misc]
        for english, french in zip(parser.parserinfo.MONTHS, _MONTHS.split(", "), strict=True)
    ]


_PARSER = parser.parser(_Bilingual())


def day_comes_first(column: Iterable[str]) -> bool | None:
    """What the dates of a column, such as 15/01/2027, prove about their order."""
    dates = [(int(m[1]), int(m[3])) for text in column if (m := _NUMERIC.search(text))]
    proofs = {first > 12 for first, second in dates if max(first, second) > 12}
    return proofs.pop() if len(proofs) == 1 else None


def read_time(text: str, zone: ZoneInfo, day_first: bool | None) -> datetime:
    """The time in UTC. A ValueError says what is wrong with the text."""
    text = re.sub(r"(\d) ?h ?(\d\d)\b", r"\1:\2", " ".join(text.split()))
    # dateutil would read UTC+1 as POSIX does, an hour west.
    text = re.sub(r"(?i)(UTC|GMT) ?(?=[+-]\d)", "", text)
    if found := _NUMERIC.search(text):
        first, _, second, year = found.groups()
        if day_first is None and int(first) != int(second):
            raise ValueError("could have the day or the month first")
        day, month = (first, second) if day_first else (second, first)
        if int(month) > 12:
            raise ValueError("is not a date")
        text = text.replace(found[0], f"20{year[-2:]}-{month:0>2}-{day:0>2}")
    try:
        # What the text leaves out comes from the default, so two defaults expose it.
        time, again = (
            _PARSER.parse(text[:100], default=default, tzinfos=_offset)
            for default in (datetime(2000, 1, 1, 0), datetime(2004, 3, 2, 1))
        )
        complete = time == again and 2000 <= time.year < 2200
    except (ValueError, ArithmeticError):
        raise ValueError("is not a date and time that can be read") from None
    if not complete:
        raise ValueError("does not give a full date and the time of day")
    if time.tzinfo is None:
        time = time.replace(tzinfo=zone)
        if time.utcoffset() != time.replace(fold=1).utcoffset():
            raise ValueError(f"falls in the hour when the clocks change in {zone.key}")
    return time.astimezone(UTC)


def _offset(name: str | None, seconds: int | None) -> tzinfo | None:
    if name and seconds is None:
        raise ValueError(f"{name} may mean several time zones")
    return None if seconds is None else timezone(timedelta(seconds=seconds))
