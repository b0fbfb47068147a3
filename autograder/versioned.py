"""Reads the course's JSON files that carry a `format` number."""

from pathlib import Path
from typing import TypeVar

import msgspec

from autograder.errors import UserError

T = TypeVar("T")


class _Version(msgspec.Struct):
    format: int = 0


def read_versioned(path: Path, kind: type[T], newest: int, remedy: str) -> T | None:
    """None if there is no such file. `remedy` says what to do about a damaged one."""
    try:
        content = path.read_bytes()
        if msgspec.json.decode(content, type=_Version).format > newest:
            raise UserError(f"{path} was written by a newer lasso-lab. Upgrade this installation.")
        return msgspec.json.decode(content, type=kind)
    except FileNotFoundError:
        return None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise UserError(f"{path} is damaged: {error}. {remedy}") from None
