"""Finds where a release would say something that its cells no longer bear out."""

import ast
import re
from collections.abc import Iterator
from itertools import accumulate

from autograder.course.folder import Course
from autograder.course.master import Master, MasterCell

_POINTS = r"(?P<points>\d+(?:[.,]\d+)?)\s+points?"
_HEADING = re.compile(rf"(?m)^(?P<level>#+) .*\({_POINTS}\)\W*$")
_EACH = re.compile(rf"(?P<count>\w+)\s+exerci[sc]es\s+\({_POINTS}\s+(each|chacun)\)", re.I)
_WORTH = re.compile(
    rf"(an|each|un|chaque)\s+exerci[sc]e\s+(is\s+worth|vaut)\s+\**{_POINTS}\**", re.I
)
_WRITTEN = re.compile(rf"(written\s+question|question\s+(écrite|rédigée))\s+\({_POINTS}\)", re.I)
_NUMBERS = "one un, two deux, three trois, four quatre, five cinq, six, seven sept, eight huit"
_COUNTS = {
    word: number
    for number, words in enumerate(_NUMBERS.split(", "), 1)
    for word in (*words.split(), str(number))
}


def false_statements(master: Master) -> Iterator[str]:
    """About points and the number of exercises, in English or French."""
    exercises = [cell.points for cell in master.having("check")]
    written = [cell.points for cell in master.having("manual")]
    for index, cell in enumerate(master.cells):
        text = cell.released if cell.cell_type == "markdown" else ""
        claims = [(m, _under(master.cells[index:], m)) for m in _HEADING.finditer(text)]
        wrong = [(m, given) for m, given in claims if _points(m) not in accumulate(given)]
        prose = _HEADING.sub("", text)
        wrong += [
            (m, written)
            for m in _WRITTEN.finditer(prose)
            if _points(m) not in (*written, sum(written))
        ]
        for match in (*_EACH.finditer(text), *_WORTH.finditer(text)) if exercises else ():
            count = _COUNTS.get(match.groupdict().get("count", "").lower(), len(exercises))
            if count != len(exercises) or set(exercises) != {_points(match)}:
                wrong.append((match, exercises))
        for match, given in wrong:
            said = " ".join(match[0].lstrip("# ").split())
            yield (
                f'the cell {cell.grade_id or index + 1} of {master.name}.ipynb says "{said}", '
                f"but the points are {' + '.join(f'{points:g}' for points in given) or '0'}"
            )


def dead_self_checks(course: Course, masters: list[Master]) -> Iterator[str]:
    path = course.source(masters[0].assignment) / "selfcheck.py"
    try:
        text = path.read_text(encoding="utf-8")
        tree = ast.parse(text)
    except FileNotFoundError, SyntaxError:  # The run in a kernel reports the second.
        return
    everything = "\n".join([text, *(cell.released for m in masters for cell in m.cells)])
    for name in (node.name for node in tree.body if isinstance(node, ast.FunctionDef)):
        if name.startswith("check_") and len(re.findall(rf"\b{name}\b", everything)) == 1:
            yield f"selfcheck.py would ship {name}, which no cell calls"


def orphaned_checks(course: Course, masters: list[Master]) -> Iterator[str]:
    package = course.checks(masters[0].assignment)
    exercises = {name for master in masters for name in master.functions}
    found = [(path, path.stem) for path in package.glob("known/[!_]*.py")]
    for path in package.glob("test_*.py"):
        names = re.findall(r"""exercise\(\s*["'](\w+)""", path.read_text(encoding="utf-8"))
        found += [(path, name) for name in set(names)]
    for path, name in sorted(found):
        if name not in exercises:
            yield (
                f"{path.relative_to(course.root)} is orphaned: it is about {name}, and no "
                f"notebook has the cells {name} and check_{name}"
            )


def _under(cells: tuple[MasterCell, ...], heading: re.Match[str]) -> list[float]:
    """The points of the cells up to the next such heading that is not a part of this one."""
    points = []
    for position, cell in enumerate(cells):
        text = cell.released if cell.cell_type == "markdown" else ""
        later = _HEADING.finditer(text, 0 if position else heading.end())
        if any(len(other["level"]) <= len(heading["level"]) for other in later):
            break
        points += [cell.points] if cell.points else []
    return points


def _points(match: re.Match[str]) -> float:
    return float(match["points"].replace(",", "."))
