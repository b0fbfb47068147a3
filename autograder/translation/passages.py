"""The unit of translation: a stretch of prose, and how to write another in its place."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

PLACEHOLDER = re.compile(r"\{\{|\}\}|\{(?:[^{}]|\{[^{}]*\})*\}")
FORMULA = re.compile(r"\$\$.+?\$\$|\$.+?\$", re.S)
WORDS_IN_FORMULA = re.compile(r"\\text\{[^{}]*\}")
INLINE_CODE = re.compile(r"`[^`]+`")


@dataclass(frozen=True)
class Passage:
    start: int
    end: int
    message: str
    # From a translation to the text that replaces this stretch, quotes and line breaks included.
    write: Callable[[str], str] = str
    # What only an instructor reads is translated if the catalogues happen to hold it.
    for_students: bool = True


def rewrite(text: str, passages: Iterable[Passage], translations: Mapping[str, str]) -> str:
    for passage in sorted(passages, key=lambda passage: passage.start, reverse=True):
        translation = translations.get(passage.message, passage.message)
        if translation != passage.message:
            text = text[: passage.start] + passage.write(translation) + text[passage.end :]
    return text


def has_words(text: str) -> bool:
    text = FORMULA.sub(lambda formula: " ".join(WORDS_IN_FORMULA.findall(formula[0])), text)
    return bool(re.search(r"[A-Za-z]{2}", INLINE_CODE.sub("", text)))


def unwrapped(text: str) -> str:
    """On one line, so that refilling an English paragraph leaves its translation valid."""
    return re.sub(r"\s*\n\s*", " ", text.strip())
