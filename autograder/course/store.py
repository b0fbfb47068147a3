"""The course's stored files: atomic writes, and JSON that carries a `format` number."""

from pathlib import Path

import msgspec

from autograder.errors import UserError


class Damaged(UserError):
    """A stored file is not whole."""


class _Version(msgspec.Struct):
    format: int = 0


def read_versioned[T](path: Path, kind: type[T], newest: int, remedy: str) -> T | None:
    """None if there is no such file. `remedy` says what to do about a damaged one."""
    try:
        content = path.read_bytes()
        if msgspec.json.decode(content, type=_Version).format > newest:
            raise UserError(f"{path} was written by a newer lasso-lab. Upgrade this installation.")
        return msgspec.json.decode(content, type=kind)
    except FileNotFoundError:
        return None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Damaged(f"{path} is damaged: {error}. {remedy}") from None


def write_versioned(path: Path, value: object) -> None:
    write_atomically(path, msgspec.json.format(msgspec.json.encode(value, order="sorted")) + b"\n")


def write_atomically(path: Path, content: str | bytes) -> None:
    """Leaves either the old content or the new, whenever the process dies."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.draft")
    try:
        draft.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
