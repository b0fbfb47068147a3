"""Reads the cells of a notebook file, however little of the format's rules it keeps."""

import codecs
import json
import re
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from autograder.course.master import MasterCell
from autograder.errors import Unreadable
from autograder.i18n import _
from autograder.results import Output
from autograder.submission.outputs import bounded, joined, stored_items, take_pasted_images

MAX_FILE_MB = 64
MAX_TEXT_MB = 1
MAX_CELLS = 2000
MAX_NESTING = 100
MAX_VALUES = 1_000_000
CONFLICT_MARKERS = re.compile(r"(?m)^(<{7}|>{7}) ")


@dataclass(frozen=True)
class Cell:
    cell_type: str
    source: str
    id: str = ""
    grade_id: str = ""
    # Its pasted images, and what it showed when it was saved.
    outputs: tuple[Output, ...] = ()


def read_file(path: Path, max_mb: int) -> bytes:
    if path.stat().st_size > max_mb * 2**20:
        reason = _("{file} is larger than {limit} MB. Clear its outputs and submit it again.")
        raise Unreadable(reason.format(file=path.name, limit=max_mb))
    return path.read_bytes()


def read_notebook(path: Path, kernel: str = "") -> tuple[list[Cell], list[str]]:
    """The cells, and a note on each way in which the file differs from a release's."""
    data = read_file(path, MAX_FILE_MB)
    too_complex = _("{file} is nested more than {depth} deep, or holds over {count} values.")
    too_complex = too_complex.format(file=path.name, depth=MAX_NESTING, count=MAX_VALUES)
    # Counted before parsing, since a parsed value takes thirty times its bytes.
    if data.count(b"[") + data.count(b"{") + data.count(b",") // 4 > MAX_VALUES:
        raise Unreadable(too_complex)
    try:
        document = json.loads(data, strict=False)
    except RecursionError:
        raise Unreadable(too_complex) from None
    except ValueError:
        raise Unreadable(_why_not_json(data).format(file=path.name)) from None
    if _too_deep(document):
        raise Unreadable(too_complex)
    match document:
        case {"cells": list(found)} | {"worksheets": [{"cells": list(found)}, *_]}:
            cells = [
                _cell(c, n) for n, c in enumerate(found[: MAX_CELLS + 1]) if isinstance(c, dict)
            ]
        case _:
            raise Unreadable(_("{file} is not a Jupyter notebook.").format(file=path.name))
    if len(found) > MAX_CELLS or sum(len(cell.source) for cell in cells) > MAX_TEXT_MB * 2**20:
        reason = _("{file} has more than {cells} cells, or more than {size} MB of code and text.")
        raise Unreadable(reason.format(file=path.name, cells=MAX_CELLS, size=MAX_TEXT_MB))
    return cells, _format_notes(data, document, kernel)


def _format_notes(data: bytes, document: dict[str, Any], kernel: str) -> list[str]:
    notes = []
    if data.startswith(codecs.BOM_UTF8):
        notes.append(_("The file starts with a byte-order mark, which was skipped."))
    if document.get("nbformat") != 4:
        notes.append(_("The file is in another version of the notebook format, and was converted."))
    match document:
        case {"metadata": {"kernelspec": {"name": name}}} if name != kernel:
            notes.append(_("The notebook names another kernel. The course's Python was used."))
    return notes


def _why_not_json(data: bytes) -> str:
    if not data.strip():
        return _("{file} is empty.")
    if data.startswith(b"%PDF"):
        return _("{file} is a PDF, not a notebook. Submit the .ipynb file itself.")
    if b"\n<<<<<<< " in b"\n" + data:
        return _("{file} holds the conflict markers of an unfinished merge.")
    if b"{" in data[:8]:
        return _("{file} is truncated or damaged.")
    return _("{file} is not a Jupyter notebook.")


def _too_deep(document: object) -> bool:
    level = [document]
    for _depth in range(MAX_NESTING + 1):
        level = [node for node in level if isinstance(node, dict | list)]
        if not level:
            return False
        level = [child for node in level for child in _children(node)]
    return True


def _children(node: Any) -> Any:
    return node.values() if isinstance(node, dict) else node


def _cell(cell: dict[str, Any], number: int) -> Cell:
    text = joined(cell.get("source", cell.get("input")))
    match cell:
        case {"metadata": {"nbgrader": {"grade_id": str(grade_id)}}}:
            pass
        case _:
            grade_id = ""
    kind = "code" if cell.get("cell_type", "code") == "code" else "markdown"
    # Left in the text, an image would use up the limit on it.
    text, pasted = (text, []) if kind == "code" else take_pasted_images(text, f"pasted-{number}")
    outputs = bounded(chain(pasted, stored_items(cell)))
    return Cell(kind, clean(text), str(cell.get("id")), grade_id, outputs)


def clean(text: str) -> str:
    """With Unix line ends, and without the lone surrogates that JSON allows."""
    return text.replace("\r\n", "\n").replace("\r", "\n").encode(errors="replace").decode()


def name_of(cell: MasterCell) -> str:
    """For one that is not blank."""
    return cell.grade_id or lines_of(cell.released)[0][:30]


def lines_of(text: str) -> list[str]:
    """What is compared when spacing does not matter."""
    return list(filter(None, map(str.strip, text.split("\n"))))
