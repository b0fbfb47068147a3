"""Reads a submitted folder into a repaired notebook, and says what was repaired."""

from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from autograder.course.bookkeeping import BOOKKEEPING
from autograder.course.master import Master, MasterCell
from autograder.course.statements import defines, statements_in
from autograder.errors import Unreadable
from autograder.i18n import _
from autograder.results import ManualAnswer
from autograder.submission.align import Slot, align, join_split_cells
from autograder.submission.cells import CONFLICT_MARKERS, lines_of, name_of
from autograder.submission.choose import (
    Candidate,
    NotSubmitted,
    Signature,
    choose,
    different_answers,
    unused_scripts,
)
from autograder.submission.folder import Listing, list_folder, unread_files
from autograder.submission.written import manual_answers


@dataclass(frozen=True)
class Work:
    file: Path
    # The student's files and folders, by their path relative to the notebook.
    helpers: dict[Path, Path]
    slots: list[Slot]
    manual: list[ManualAnswer]
    repairs: list[str]
    # Why answers may lie in a file that was not read, if they may.
    unread: str = ""
    # The same, for each exercise that the notebook leaves open and a script beside it defines.
    elsewhere: dict[str, str] = field(default_factory=dict)
    # Other notebooks with other answers, and the reason for no mark should one of them be better.
    rivals: tuple[Work, ...] = ()
    ambiguity: str = ""


def read_work(
    folder: Path, master: Master, others: list[Signature], released: Collection[str] = ()
) -> Work:
    """Raises Unreadable when no fair mark can be given. `released` names the given files."""
    try:
        listing = list_folder(folder)
        choice = choose(listing, master, others)
    except NotSubmitted as reason:
        slots = align([], master)
        work = Work(folder / f"{master.name}.ipynb", {}, slots, manual_answers(slots)[0], [])
        return _with_unread(replace(work, repairs=[str(reason)]), listing, released, [], True)
    except PermissionError as error:
        reason_text = _("A submitted file cannot be opened: {error}").format(error=error)
        raise Unreadable(reason_text) from None
    chosen, rivals = choice.chosen, choice.rivals
    work = _repaired(chosen, choice.notes, folder, listing, master)
    if rivals:
        theirs = tuple(_repaired(rival, [], folder, listing, master) for rival in rivals)
        work = replace(work, rivals=theirs, ambiguity=different_answers([chosen, *rivals]))
        work = replace(work, manual=[_beside_rivals(work, n) for n in range(len(work.manual))])
    work = replace(work, elsewhere=_in_scripts(chosen, listing, master, released))
    code = lines_of("\n".join(cell.source for cell in chosen.cells if cell.cell_type == "code"))
    return _with_unread(work, listing, released, choice.strangers, chosen.work.isdisjoint(code))


def _in_scripts(
    chosen: Candidate, listing: Listing, master: Master, released: Collection[str]
) -> dict[str, str]:
    def is_own(code: str) -> bool:
        return not chosen.work.isdisjoint(lines_of(code))

    sources = [c.source for c in chosen.cells if c.cell_type == "code" and is_own(c.source)]
    own = (each for source in sources for each in statements_in(source) if is_own(each.code))
    open_ = set(master.functions).difference(*(each.binds for each in own))
    files = (path for path in listing.files if path.name not in released and path != chosen.path)
    found: dict[str, str] = {}
    with suppress(Unreadable):
        for path, text in unused_scripts(files, [chosen]) if open_ else ():
            stubs = {name for each in statements_in(text) if each.is_stub for name in each.binds}
            found |= {f: _may_be_in([path.name]) for f in open_ - stubs if defines(text, f)}
    return found


def _may_be_in(names: list[str]) -> str:
    reason = _("The answer may be in {files}, which the grader cannot read.")
    return reason.format(files=", ".join(names[:5]))


def _with_unread(
    work: Work, listing: Listing, released: Collection[str], strangers: list[Path], no_code: bool
) -> Work:
    notebooks = {path for path in listing.files if path.suffix.lower() == ".ipynb"}
    archives, documents = unread_files(listing, released, {work.file, *notebooks} - {*strangers})
    if not archives and not documents:
        return work
    reason = _may_be_in([*archives, *documents])
    manual = [replace(answer, answered=True, held=answer.held or reason) for answer in work.manual]
    return replace(work, manual=manual, unread=reason if archives or no_code else "")


def _beside_rivals(work: Work, number: int) -> ManualAnswer:
    """Only a person can tell which of two written answers is the better."""
    answer = work.manual[number]
    for rival in work.rivals:
        if (other := rival.manual[number]).text not in answer.text:
            reason = _("{file} holds another version of this answer.")
            answer = replace(answer, answered=True, held=reason.format(file=rival.file.name))
            answer = replace(answer, text=f"{answer.text}\n\n# {rival.file.name}\n\n{other.text}")
    return answer


def _repaired(
    chosen: Candidate, set_aside: list[str], folder: Path, listing: Listing, master: Master
) -> Work:
    _refuse_conflicts(chosen, master)
    cells = join_split_cells(chosen.cells, master)
    slots = align(cells, master)
    manual, misplaced = manual_answers(slots)
    helpers = {
        path.relative_to(chosen.path.parent): path
        for path in (*listing.folders, *listing.files)
        if chosen.path.parent in path.parents and path.name not in BOOKKEEPING
    }

    repairs = []
    if chosen.path != folder / f"{master.name}.ipynb":
        note = _("{file} was graded in place of {expected}.")
        found = chosen.path.relative_to(folder)
        repairs.append(note.format(file=found, expected=f"{master.name}.ipynb"))
    link = _("{file} is a link or a special file, and was ignored.")
    repairs += [*set_aside, *(link.format(file=path.name) for path in listing.ignored[:10])]
    if len(cells) < len(chosen.cells):
        repairs.append(_("Code that was split across cells was joined again."))
    if not chosen.is_script:
        repairs += [*chosen.format_notes, *_cell_notes(slots, master)]
    return Work(chosen.path, helpers, slots, manual, repairs + misplaced)


def _refuse_conflicts(chosen: Candidate, master: Master) -> None:
    for cell in chosen.cells:
        is_answer = any(defines(cell.source, name) for name in master.functions)
        if is_answer and CONFLICT_MARKERS.search(cell.source):
            reason = _("{file} holds the conflict markers of an unfinished merge.")
            raise Unreadable(reason.format(file=chosen.path.name))


def _cell_notes(slots: list[Slot], master: Master) -> list[str]:
    copies = Counter(id(slot.origin) for slot in slots if slot.origin)
    displaced = {id(slot.given) for slot in slots if slot.given and not slot.cell}
    unlabelled = {
        id(slot.origin)
        for slot in slots
        if slot.origin and slot.cell and slot.cell.grade_id != slot.origin.grade_id
    }
    findings = {
        _("These cells were missing, and were restored: {names}."): lambda key: not copies[key],
        _("These cells were out of order: {names}."): lambda key: copies[key] and key in displaced,
        _("These cells appear more than once: {names}."): lambda key: copies[key] > 1,
        _(
            "These cells had lost their nbgrader labels, and were recognised by content: {names}."
        ): lambda key: key in unlabelled,
    }
    notes = []
    for note, applies in findings.items():
        if found := [cell for cell in master.cells if cell.released.strip() and applies(id(cell))]:
            notes.append(note.format(names=_names(found)))
    return notes


def _names(cells: list[MasterCell]) -> str:
    graded_first = sorted(cells, key=lambda cell: cell.role in ("text", "lesson", "demo"))
    names = [f"`{name_of(cell)}`" for cell in graded_first[:6]]
    return ", ".join(names) + (f" (+{len(cells) - 6})" if len(cells) > 6 else "")
