"""Arranges an autograded notebook for the TA, each time that Formgrader shows it."""

import re
from html import escape
from typing import Any

from nbconvert.preprocessors import Preprocessor
from nbformat import NotebookNode

from autograder.pages.notebook import ADDED_TAG, NOTICE_TAG, inert
from autograder.pages.text import render_markdown

_SCHEME = re.compile(r"^.*BEGIN MARK SCHEME.*$([\s\S]*?)^.*END MARK SCHEME.*$", re.M)
# Tags, images and link definitions, which render_markdown would show as typed. A student's cell
# always matches, because it is stored as HTML that is already rendered and sanitised.
_RICH = re.compile(r"</\w+>|<(img|br|hr|!--)|!\[|^\[.+\]:", re.M)


class ArrangeForMarking(Preprocessor):
    def preprocess(
        self, nb: NotebookNode, resources: dict[str, Any]
    ) -> tuple[NotebookNode, dict[str, Any]]:
        # Formgrader's template writes these into the page as they are.
        for key in ("student", "first_name", "last_name", "notebook_path"):
            if resources.get(key):
                resources[key] = escape(resources[key])
        for cell in nb.cells:
            if cell.cell_type == "markdown" and not _RICH.search(cell.source):
                cell.source = inert(_typeset(cell.source))
        if lesson := _lesson([cell for cell in nb.cells if NOTICE_TAG not in _tags(cell)]):
            _tags(lesson[0]).append("lesson-start")
            _tags(lesson[-1]).append("lesson-end")
        return nb, resources


def _lesson(cells: list[NotebookNode]) -> list[NotebookNode]:
    """Up to the last given code that comes before anything to mark."""
    end = 0
    for position, cell in enumerate(cells, 1):
        labels = cell.metadata.get("nbgrader", {})
        if any(labels.get(label) for label in ("solution", "grade", "task")):
            break
        if cell.cell_type == "code" and ADDED_TAG not in _tags(cell):
            end = position
    return cells[:end]


def _typeset(markdown: str) -> str:
    """With its mathematics as MathML, which needs no network, and its marking scheme in a box."""
    box = '<div class="alert alert-info"><b>Hidden from students</b>{}</div>'
    parts = map(render_markdown, _SCHEME.split(markdown))
    return "".join(box.format(part) if number % 2 else part for number, part in enumerate(parts))


def _tags(cell: NotebookNode) -> list[str]:
    return cell.metadata.setdefault("tags", [])
