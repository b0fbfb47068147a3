"""Finds, among the submitted files, the one to grade."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from autograder.course.bookkeeping import BOOKKEEPING
from autograder.course.master import Master
from autograder.course.statements import defines, statements_in
from autograder.errors import Unreadable
from autograder.i18n import _
from autograder.submission.cells import Cell, lines_of, read_notebook
from autograder.submission.folder import Listing
from autograder.submission.script import read_script, script_cells

MAX_CANDIDATES = 20


@dataclass(frozen=True)
class Signature:
    """What tells one of the course's notebooks from the others."""

    assignment: str
    name: str
    lines: frozenset[str]

    @classmethod
    def of(cls, assignment: str, name: str, sources: Iterable[str]) -> Signature:
        return cls(assignment, name, frozenset(lines_of("\n".join(sources))))


@dataclass(frozen=True, eq=False)
class Candidate:
    path: Path
    cells: list[Cell]
    # The lines that the student wrote.
    work: frozenset[str]
    format_notes: tuple[str, ...] = ()
    is_script: bool = False


class NotSubmitted(Unreadable):
    """The folder holds other notebooks of the assignment, but not this one."""


@dataclass(frozen=True)
class Choice:
    chosen: Candidate
    # These hold work that the chosen file lacks. The choice stands unless one of them is better.
    rivals: list[Candidate]
    # What to say of the files that were set aside.
    notes: list[str]
    # Notebooks that hold prose, and are none of the course's.
    strangers: list[Path]


def choose(listing: Listing, master: Master, others: list[Signature]) -> Choice:
    mine = Signature.of(master.assignment, master.name, (c.released for c in master.cells))
    files = [path for path in listing.files if path.name not in BOOKKEEPING]
    notebooks = [path for path in files if ".ipynb" in path.name.lower()]
    notebooks += [path for path in files if path.name == f"{master.name}.json"]
    notebooks = notebooks or [path for path in files if path.suffix in (".json", ".txt", "")]
    if len(notebooks) > MAX_CANDIDATES + len(others):
        raise Unreadable(_("The submission holds too many notebooks. Submit only one."))
    siblings = {f"{other.name}.ipynb" for other in others if other.assignment == mine.assignment}

    candidates, unreadable, strangers, foreign = [], [], [], list[str]()
    has_sibling = any(path.name in siblings for path in notebooks)
    has_namesake = any(path.stem == master.name for path in notebooks)
    for path in notebooks:
        try:
            cells, format_notes = read_notebook(path, master.metadata["kernelspec"]["name"])
        except Unreadable as error:
            if path.name == f"{master.name}.ipynb":
                raise
            if path.suffix.lower() == ".ipynb" and path.name not in siblings:
                unreadable.append(str(error))
            continue
        owner = _owner(path, cells, master, mine, others)
        if owner is mine:
            candidates.append(Candidate(path, cells, _work(cells, mine), tuple(format_notes)))
        else:
            has_prose = any(cell.cell_type != "code" and cell.source.strip() for cell in cells)
            strangers += [path] if has_prose and not owner else []
            has_sibling |= owner is not None and owner.assignment == mine.assignment
            foreign.insert(0 if path.stem == master.name else len(foreign), _not_this(path, owner))
    if not any(_answers(candidate, master) for candidate in candidates):
        candidates = _scripts(files, master, mine, candidates) or candidates

    if unreadable and not any(candidate.work for candidate in candidates):
        raise Unreadable(unreadable[0])
    if not candidates and has_sibling and not has_namesake:
        raise NotSubmitted(_("{file} was not submitted.").format(file=f"{master.name}.ipynb"))
    if not candidates:
        raise Unreadable(foreign[0] if foreign else _no_notebook(files, listing))
    chosen, rivals = _fullest(candidates, master)
    adds_nothing = _("{file} was set aside: it holds no work that the graded file lacks.")
    no_better = _("{file} was set aside: none of its answers earns more than the graded file's.")
    notes = [
        (no_better if other in rivals else adds_nothing).format(file=other.path.name)
        for other in candidates
        if other is not chosen
    ]
    return Choice(chosen, rivals, [*unreadable, *notes], strangers)


def different_answers(candidates: list[Candidate]) -> str:
    reason = _("These files hold different answers: {files}. Keep only the one to be graded.")
    folder = os.path.commonpath([candidate.path for candidate in candidates])
    return reason.format(files=", ".join(str(c.path.relative_to(folder)) for c in candidates))


def _owner(
    path: Path, cells: list[Cell], master: Master, mine: Signature, others: list[Signature]
) -> Signature | None:
    if any(defines(cell.source, name) for cell in cells for name in master.functions):
        return mine
    lines = set(lines_of("\n".join(cell.source for cell in cells)))

    def likeness(signature: Signature) -> float:
        shared = len(lines & signature.lines) / max(1, len(lines | signature.lines))
        # Between near twins, the file's name decides, and then the folder that it came in.
        hints = (path.stem == signature.name) + (signature.assignment == mine.assignment)
        return shared * (1 + hints / 8)

    best = max([mine, *others], key=likeness)
    if len(lines & best.lines) >= 0.3 * len(best.lines):
        return best
    answer_ids = {cell.grade_id for cell in master.having("answer")}
    has_answer_cell = any(cell.grade_id in answer_ids for cell in cells)
    is_plain_by_name = path.stem == master.name and lines and not master.functions
    return mine if has_answer_cell or is_plain_by_name else None


def _work(cells: list[Cell], mine: Signature) -> frozenset[str]:
    return frozenset(lines_of("\n".join(cell.source for cell in cells))) - mine.lines


def _answers(candidate: Candidate, master: Master) -> list[tuple[str, ...]]:
    """The cells in which the student has worked on an exercise."""
    ids = {cell.grade_id for cell in master.having("answer", "manual")}
    return [
        tuple(lines_of(cell.source))
        for cell in candidate.cells
        if not candidate.work.isdisjoint(lines_of(cell.source))
        and (cell.grade_id in ids or any(defines(cell.source, f) for f in master.functions))
    ]


def unused_scripts(files: Iterable[Path], notebooks: list[Candidate]) -> Iterator[tuple[Path, str]]:
    """With their text. A script that a notebook names is one of its modules."""
    used = "\n".join(line for notebook in notebooks for line in notebook.work)
    for path in [path for path in files if path.suffix.lower() == ".py"][:MAX_CANDIDATES]:
        if not re.search(rf"(?m)(import|from|%run|open)\b.*\b{re.escape(path.stem)}\b", used):
            yield path, read_script(path)


def _scripts(
    files: list[Path], master: Master, mine: Signature, notebooks: list[Candidate]
) -> list[Candidate]:
    """Those that hold answers."""
    stubs = (each for cell in master.having("answer") for each in statements_in(cell.released))
    asked, found = {*master.functions}.union(*(s.binds for s in stubs if s.is_stub)), []
    for path, text in unused_scripts(files, notebooks):
        exported = len(mine.lines.intersection(lines_of(text))) > 1 and path.stem == master.name
        if exported or any(defines(text, name) for name in asked):
            cells = script_cells(text, master)
            found.append(Candidate(path, cells, _work(cells, mine), is_script=True))
    return [script for script in found if script.work or not notebooks]


def _fullest(candidates: list[Candidate], master: Master) -> tuple[Candidate, list[Candidate]]:
    """The candidate that holds all the others' answers, or else the one with the released name."""

    def rank(candidate: Candidate) -> tuple[bool, int]:
        return candidate.path.name != f"{master.name}.ipynb", len(candidate.path.parts)

    ranked = sorted(candidates, key=lambda c: (rank(c), -len(c.work), c.path))
    held = {c: set(_answers(c, master)) or {(line,) for line in c.work} for c in ranked}
    best = next((c for c in ranked if all(other <= held[c] for other in held.values())), None)
    if best is None and (rank(ranked[0])[0] or rank(ranked[0]) == rank(ranked[1])):
        raise Unreadable(different_answers(ranked))
    best = best or ranked[0]
    return best, [c for c in ranked if not (held[c] <= held[best] and c.work <= best.work)]


def _not_this(path: Path, owner: Signature | None) -> str:
    if owner:
        reason = _("{file} is the notebook of another assignment, {assignment}.")
        return reason.format(file=path.name, assignment=owner.assignment)
    return _("{file} holds none of this assignment's exercises.").format(file=path.name)


def _no_notebook(files: list[Path], listing: Listing) -> str:
    if listing.ignored:
        reason = _("{file} is a link or a special file, and no notebook was submitted.")
        return reason.format(file=listing.ignored[0].name)
    if not files:
        return _("The submission is empty.")
    reason = _("The submission holds no notebook, only: {files}. Submit the .ipynb file itself.")
    return reason.format(files=", ".join(path.name for path in files[:10]))
