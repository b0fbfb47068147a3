"""Translates what the engine says to students, from the gettext catalogues in locale/."""

from contextvars import ContextVar
from functools import cache
from pathlib import Path

import polib

LOCALE = Path(__file__).with_name("locale")
ENGINE = "engine"

_language = ContextVar("language", default="en")


def use_language(language: str) -> None:
    _language.set(language)


def _(message: str) -> str:
    return _catalogue(_language.get()).get(message, message)


def read_translations(path: Path) -> dict[str, str]:
    """Without the fuzzy ones: English is better than the translation of another sentence."""
    return {entry.msgid: entry.msgstr for entry in polib.pofile(str(path)).translated_entries()}


@cache
def _catalogue(language: str) -> dict[str, str]:
    return {} if language == "en" else read_translations(LOCALE / language / f"{ENGINE}.po")
