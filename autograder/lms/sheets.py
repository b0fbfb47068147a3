"""Where the grades go in a Moodle worksheet or a Canvas gradebook, and how they are written."""

import re
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from autograder.errors import UserError
from autograder.lms.names import fold, printable
from autograder.lms.roster import is_canvas, points_possible
from autograder.lms.table import Row, Table

_CANVAS_ASSIGNMENT = re.compile(r"(.*)\((\d+)\)", re.DOTALL)
# Three digits after a lone mark, as in 1,000, could be read in two ways and match nothing.
_NUMBER = re.compile(
    r"(?P<whole>\d{1,9}|\d{1,3}(?:[.,]\d{3})+(?=[.,]))(?:(?P<mark>[.,])(?P<part>\d\d?|\d{4,9}))?",
    re.ASCII,
)


@dataclass(frozen=True)
class Sheet:
    table: Table
    column: int
    decimal_mark: str
    # Canvas gives the maximum once, in this row. Moodle gives it in every row.
    points_row: Row | None

    @property
    def takes_extra_credit(self) -> bool:
        return self.points_row is not None

    def maximum(self, row: Row) -> Decimal:
        row = self.points_row or row
        text = row.at(self.column) if self.points_row else self.table.get(row, "maximum")
        if value := self.number(text):
            return value
        raise self.table.error(
            row,
            f"the maximum grade {text!r} is not clearly a number above zero. Give the assignment "
            "its points in the LMS, and use the file as it comes from there.",
        )

    @staticmethod
    def number(text: str) -> Decimal | None:
        found = _match(text)
        return found and Decimal(f"{re.sub('[.,]', '', found['whole'])}.{found['part'] or 0}")


def open_sheet(path: Path, assignment: str, column: str | None, assignments: list[str]) -> Sheet:
    table = Table(path)
    if is_canvas(table):
        points = points_possible(table)
        if points is None:
            raise UserError(f'{path} has no row "Points Possible". Export it from Canvas again.')
        index = _canvas_column(table, assignment, column, assignments)
        numbers = [points.at(index), *(row.at(index) for row in table.rows), *points.cells]
        return Sheet(
            table, index, _mark(numbers) or ("," if table.separator == ";" else "."), points
        )
    if not {"identifier", "grade"} <= table.columns.keys():
        raise UserError(
            f"{path} is neither a Moodle grading worksheet (with Identifier and Grade, in English "
            "or French) nor a Canvas gradebook (with ID and Points Possible). Download either."
        )
    if "maximum" not in table.columns:
        raise UserError(
            f"{path} has no column Maximum Grade. Have the Moodle assignment graded in points, "
            "not on a scale, and download its worksheet again."
        )
    if column:
        raise UserError(f"{path} is a Moodle worksheet, with one grade column. Leave out --column.")
    numbers = [table.get(row, field) for field in ("maximum", "grade") for row in table.rows]
    french = fold(table.get(table.header, "grade")) == "note"
    return Sheet(table, table.columns["grade"], _mark(numbers) or ("," if french else "."), None)


def _canvas_column(table: Table, assignment: str, wish: str | None, assignments: list[str]) -> int:
    headings = (_CANVAS_ASSIGNMENT.fullmatch(cell.strip()) for cell in table.header.cells)
    columns = {index: found for index, found in enumerate(headings) if found}
    if not columns:
        raise UserError(
            f"{table.path} has no assignment column. Publish the assignment in Canvas, then export "
            "the gradebook again."
        )
    name = fold(wish or assignment)
    chosen = [index for index, found in columns.items() if name in map(fold, found.group(0, 1, 2))]
    if not chosen and not wish and len(columns) == 1:
        ours = set(map(fold, assignments))
        chosen = [index for index, found in columns.items() if fold(found[1]) not in ours]
    if len(chosen) != 1:
        choices = printable("; ".join(found[0] for found in columns.values()))
        raise UserError(
            f"{'Several columns' if chosen else 'No column'} of {table.path} "
            f"{'are' if chosen else 'is'} called {wish or assignment!r}. Name one with --column, "
            f"by its title or its number: {choices}."
        )
    return chosen[0]


def _match(text: str) -> re.Match[str] | None:
    return _NUMBER.fullmatch("".join(text.split()))


def _mark(numbers: list[str]) -> str:
    return next((found["mark"] for found in map(_match, numbers) if found and found["mark"]), "")
