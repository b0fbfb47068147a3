"""The versioned JSON files under imports/."""

from pathlib import Path
from typing import TypeVar

import msgspec

from autograder.errors import UserError
from autograder.files import write_atomically

FORMAT = 1


class Stored(msgspec.Struct):
    format: int = FORMAT


S = TypeVar("S", bound=Stored)


def load(path: Path, kind: type[S]) -> S:
    try:
        content = path.read_bytes()
        if msgspec.json.decode(content, type=Stored).format > FORMAT:
            raise UserError(f"{path} was written by a newer lasso-lab. Upgrade this installation.")
        return msgspec.json.decode(content, type=kind)
    except FileNotFoundError:
        return kind()
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise UserError(
            f"{path} is damaged: {error}. Restore it from a backup, or delete it and import the "
            "latest download again with --roster."
        ) from None


def save(path: Path, value: Stored) -> None:
    write_atomically(path, msgspec.json.format(msgspec.json.encode(value, order="sorted")))
