"""Lines a submission's cells up with the instructor's, by whatever identity they have left."""

import ast
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, replace

from autograder.course.master import Master, MasterCell
from autograder.course.statements import defines, parses, statements_in
from autograder.submission.cells import Cell, lines_of

MAX_HALVES = 40
SHARE_OF_LINES_KEPT = 0.6


@dataclass(frozen=True, eq=False)
class Slot:
    """One place in the repaired notebook."""

    # The instructor's cell that stands here, if any. Each stands in exactly one slot.
    given: MasterCell | None = None
    # The submitted cell here, if any, and the instructor's cell that it is a copy or an edit of.
    cell: Cell | None = None
    origin: MasterCell | None = None


def join_split_cells(cells: list[Cell], master: Master) -> list[Cell]:
    """Put back together code that was cut in the middle of a statement."""
    untouched = {cell.released for cell in master.cells}
    cells = list(cells)
    code = [i for i, cell in enumerate(cells) if cell.cell_type == "code" and cell.source.strip()]
    absorbed: set[int] = set()
    for position, first in enumerate(code):
        text = cells[first].source
        if first in absorbed or text in untouched:
            continue
        following = code[position + 1 : position + MAX_HALVES]
        for count, index in enumerate(following, 1):
            if cells[index].source in untouched or not _continues(text, cells[index].source):
                break
            text = f"{text.rstrip()}\n{cells[index].source}"
            if parses(text):
                cells[first] = replace(cells[first], source=text)
                absorbed.update(following[:count])
    return [cell for index, cell in enumerate(cells) if index not in absorbed]


def _continues(text: str, following: str) -> bool:
    try:
        last = ast.parse(text).body[-1:]
    except SyntaxError as error:
        cut_short = ("never closed", "unterminated triple", "expected an indented", "expected 'exc")
        if any(phrase in str(error.msg) for phrase in cut_short):
            return True
        last = [statement.node for statement in statements_in(text)[-1:]]
    except ValueError, RuntimeError, MemoryError:
        return False
    code = (line for line in following.split("\n") if line.strip()[:1] not in ("", "#"))
    body = getattr(last[0], "body", None) if last else None
    unfinished = bool(body) and not isinstance(body[-1], ast.Return | ast.Raise)  # type: ignore[index]
    return unfinished and next(code, " ")[0] in " \t"


def align(cells: list[Cell], master: Master) -> list[Slot]:
    """The student's cells in their order, with the instructor's cells restored among them."""
    origins = _origins(cells, master)
    anchors = _longest_in_order(origins)
    anchored = {origins[position] for position in anchors}
    slots: list[Slot] = []
    upcoming = 0

    def restore_until(stop: int) -> None:
        nonlocal upcoming
        slots.extend(Slot(given=cell) for cell in master.cells[upcoming:stop])
        upcoming = max(upcoming, stop)

    def restore_lesson() -> None:
        # Missing given code goes in as early as it can, since the next cell may need it.
        while upcoming < len(master.cells) and upcoming not in anchored:
            if master.cells[upcoming].role not in ("text", "lesson", "given"):
                break
            restore_until(upcoming + 1)

    restore_lesson()
    for position, (cell, index) in enumerate(zip(cells, origins, strict=True)):
        origin = None if index is None else master.cells[index]
        if index is not None and position in anchors:
            restore_until(index)
            upcoming = index + 1
            slots.append(Slot(origin, cell, origin))
            restore_lesson()
        else:
            slots.append(Slot(None, cell, origin))
    restore_until(len(master.cells))
    return slots


def _origins(cells: list[Cell], master: Master) -> list[int | None]:
    by_name: dict[str, int] = {}
    by_text: dict[tuple[str, ...], list[int]] = {}
    for index, given in enumerate(master.cells):
        by_name |= {name: index for name in (given.id, given.grade_id) if name}
        by_text.setdefault(tuple(lines_of(given.released)), []).append(index)
    labels = [by_name.get(cell.grade_id, by_name.get(cell.id)) for cell in cells]
    claimed = {
        label
        for cell, label in zip(cells, labels, strict=True)
        if label is not None and cell.source == master.cells[label].released
    }
    origins: list[int | None] = []
    previous = -1
    for cell, origin in zip(cells, labels, strict=True):
        same_text = by_text.get(tuple(lines_of(cell.source)), []) if cell.source.strip() else []
        if origin is None:  # Typing a given line again does not make a copy of its cell.
            same_text = [i for i in same_text if i not in claimed or not _runs(master.cells[i])]
        elif master.cells[origin].role in ("answer", "manual"):
            same_text = [
                i for i in same_text if master.cells[i].role == "text" and i not in claimed
            ]
        if same_text and origin not in same_text:
            origin = next((index for index in same_text if index > previous), same_text[-1])
        elif origin is not None and not same_text and not _may_be(cell, master.cells[origin]):
            origin = None
        origins.append(origin)
        previous = previous if origin is None else origin

    for index in sorted(set(range(len(master.cells))).difference(origins)):
        unknown = [position for position, origin in enumerate(origins) if origin is None]
        resembles = _resemblance(master.cells[index], master)
        if found := [position for position in unknown if resembles(cells[position])]:
            origins[found[-1]] = index
    return _with_answers_in_place(origins, cells, master)


def _with_answers_in_place(
    origins: list[int | None], cells: list[Cell], master: Master
) -> list[int | None]:
    """An answer may share nothing with its placeholder, but still follows its question."""
    for position in range(1, len(cells)):
        if origins[position] is None and (above := origins[position - 1]) is not None:
            for given in master.cells[above + 1 : above + 2]:
                is_free = _has_no_name(given) and above + 1 not in origins
                if is_free and given.cell_type == cells[position].cell_type:
                    origins[position] = above + 1
    return origins


def _has_no_name(given: MasterCell) -> bool:
    """Whether it is an answer that no definition would identify."""
    if given.role == "answer":
        return not any(statement.binds for statement in statements_in(given.released))
    return given.role == "manual"


def _runs(given: MasterCell) -> bool:
    return given.role in ("lesson", "given", "test")


def _may_be(cell: Cell, given: MasterCell) -> bool:
    return given.role in ("answer", "manual") or cell.cell_type == given.cell_type


def _resemblance(given: MasterCell, master: Master) -> Callable[[Cell], bool]:
    if given.role == "answer":
        names = {name for statement in statements_in(given.released) for name in statement.binds}
        return lambda cell: cell.cell_type == "code" and any(defines(cell.source, n) for n in names)
    lines = set(lines_of(given.released))
    return lambda cell: (
        cell.cell_type == given.cell_type
        and len(lines.intersection(lines_of(cell.source))) > SHARE_OF_LINES_KEPT * len(lines)
        and not any(defines(cell.source, name) for name in master.functions)
    )


def _longest_in_order(origins: list[int | None]) -> set[int]:
    """The positions of a longest strictly increasing run of origins: the cells that stayed put."""
    tails: list[int] = []
    chains: list[tuple[int, ...]] = []
    for position, origin in enumerate(origins):
        if origin is None:
            continue
        length = bisect_left(tails, origin)
        if tails[length : length + 1] != [origin]:
            tails[length : length + 1] = [origin]
            chains[length : length + 1] = [(*(chains[length - 1] if length else ()), position)]
    return set(chains[-1]) if chains else set()
