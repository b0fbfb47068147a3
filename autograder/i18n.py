"""Translates what the engine says to students, from the gettext catalogues in locale/."""

from contextvars import ContextVar
from functools import cache
from pathlib import Path

import polib

_language = ContextVar("language", default="en")


def use_language(language: str) -> None:
    _language.set(language)


def _(message: str) -> str:
    return _catalogue(_language.get()).get(message, message)


@cache
def _catalogue(language: str) -> dict[str, str]:
    if language == "en":
        return {}
    entries = polib.pofile(str(Path(__file__).with_name("locale") / language / "engine.po"))
    return {entry.msgid: entry.msgstr for entry in entries.translated_entries()}
