"""Gathers the answers that a TA marks, wherever the student typed them."""

import ast
import re
from dataclasses import replace

from autograder.course.master import MasterCell
from autograder.course.statements import parses, statements_in
from autograder.i18n import _
from autograder.results import ManualAnswer
from autograder.submission.align import Slot
from autograder.submission.cells import lines_of
from autograder.submission.outputs import bounded

# The most characters by which a reworded question is expected to have shrunk.
REWORDING = 40
# A code cell may hold a written answer if it has so many words.
WORDS_BESIDE_THE_QUESTION, WORDS_ELSEWHERE = 3, 6
_SENTENCE = re.compile(rf"(?:\b[^\W\d_]{{1,30}}[,.:;]? ){{{WORDS_ELSEWHERE}}}")
# As in "Q2", "**Question 2**", "2." and "(b)", at the start of a line.
_LABEL = re.compile(r"(?im)^[#*_( ]{0,9}(?:[^\W\d]{1,12} ?\d\d?[.):* \n]|\d\d?[.):]|[a-h][.)])")


def manual_answers(slots: list[Slot]) -> tuple[list[ManualAnswer], list[str]]:
    """The answers, and a note for each that was not in its cell."""
    answers, notes = [], []
    places = [index for index, slot in enumerate(slots) if slot.given]
    for before, here, after in zip([0, *places], places, [*places[1:], len(slots)], strict=False):
        given = slots[here].given
        if given is None or given.role not in ("manual", "task"):
            continue
        question = given if given.role == "task" else slots[before].given
        own = [slot for slot in slots if slot.origin is given]
        in_cell = [_typed_in(slot) for slot in own]
        near = [slot for slot in slots[before:after] if slot.origin is None]
        around = [] if any(in_cell) else [_added_to_question(slots[before])]
        around += [_own_text(slot, given) for slot in near]
        if given.cell_type == "code" and any(in_cell):
            around, near = [], []
        elif not any(in_cell + around):
            # Better a glance from the TA than an automatic zero for a misplaced answer.
            around = [_own_text(slot, None) or _added_prose(slot) for slot in slots]
            near += [slot for slot in slots if _own_text(slot, None)]
        if any(around) and given.role == "manual":
            note = _("Text from outside the cell `{name}` was added to that answer.")
            notes.append(note.format(name=given.grade_id))
        cells = [slot.cell for slot in dict.fromkeys([*own, *near]) if slot.cell]
        outputs = bounded((o.kind, o.data, o.name) for cell in cells for o in cell.outputs)
        text = "\n\n".join(dict.fromkeys(part for part in in_cell + around if part))
        has_a_picture = given.cell_type != "code" and any(o.kind != "text/plain" for o in outputs)
        is_answered = bool(text) or has_a_picture or given.role == "task"
        answers.append(
            ManualAnswer(
                grade_id=given.grade_id,
                max_points=given.points,
                cell_type=given.cell_type,
                question=question.released if question and question.cell_type != "code" else "",
                text=text,
                answered=is_answered,
                outputs=outputs if is_answered else (),
            )
        )
    return [_doubting_a_blank(answer, answers) for answer in answers], notes


def _doubting_a_blank(answer: ManualAnswer, answers: list[ManualAnswer]) -> ManualAnswer:
    """Two questions may have been answered in one box."""
    for other in () if answer.answered or answer.cell_type == "code" else answers:
        if other.cell_type != "code" and len(_LABEL.findall(other.text)) > 1:
            reason = _("The answer may be a part of the one in `{name}`.")
            return replace(answer, answered=True, held=reason.format(name=other.grade_id))
    return answer


def _added_to_question(slot: Slot) -> str:
    """A question that was only reworded since the student fetched it holds no answer."""
    if slot.cell is None or slot.origin is None or slot.origin.role != "text":
        return ""
    given, source = slot.origin.released, slot.cell.source
    words = set(source.split())
    is_overwritten = 2 * len(words.intersection(given.split())) < len(words)
    is_longer = len(source) > len(given) + REWORDING
    return _typed_in(slot) if _is_whole(slot) or is_overwritten or is_longer else ""


def _added_prose(slot: Slot) -> str:
    """Sentences that were typed into a given cell, anywhere in the notebook."""
    if not slot.origin or slot.origin.role in ("answer", "manual") or not _is_whole(slot):
        return ""
    added = _typed_in(slot)
    return added if _SENTENCE.search(added) else ""


def _is_whole(slot: Slot) -> bool:
    given, source = (
        slot.origin.released if slot.origin else "",
        slot.cell.source if slot.cell else "",
    )
    return all(line in source for line in lines_of(given))


def _typed_in(slot: Slot) -> str:
    if slot.cell is None or slot.origin is None:
        return ""
    given = set(lines_of(slot.origin.released))
    added = [line for line in slot.cell.source.split("\n") if line.strip() not in given]
    if slot.origin.role == "manual" and any(map(str.strip, added)):
        return slot.cell.source
    return "\n".join(added).strip()


def _own_text(slot: Slot, given: MasterCell | None) -> str:
    """A cell of the student's own, if it could be an answer to `given`, or is prose."""
    if slot.cell is None or slot.origin is not None:
        return ""
    source = slot.cell.source.strip()
    if slot.cell.cell_type == "markdown":
        # Colab and Deepnote add a link to themselves.
        return "" if source.startswith(("<a ", "[![")) else source
    if given and set(lines_of(source)) <= set(lines_of(given.released)):
        return ""
    if given and (given.cell_type == "code" or not parses(source) or not statements_in(source)):
        return source
    if given and _words(source) >= WORDS_BESIDE_THE_QUESTION:
        return source
    if not parses(source) and _SENTENCE.search(source.partition("#")[0]):
        return source
    only_prose = all(_is_prose(each.node) for each in statements_in(source))
    return source if only_prose and _words(source) >= WORDS_ELSEWHERE else ""


def _words(code: str) -> int:
    """In its comments, or in its longest string."""
    nodes = (node for each in statements_in(code) for node in ast.walk(each.node))
    texts = [n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)]
    texts.append(" ".join(re.findall(r"#(.*)", code)))
    return max(sum(word[:2].isalpha() for word in text.split()) for text in texts)


def _is_prose(node: ast.stmt) -> bool:
    """A string, be it bare, named, printed or under `%%markdown`."""
    value = getattr(node, "value", None)
    parts = value.args if isinstance(value, ast.Call) else [value]
    while parts and isinstance(parts[0], ast.Call):  # display(Markdown("..."))
        parts = parts[0].args
    return bool(parts) and all(isinstance(part, ast.Constant | ast.JoinedStr) for part in parts)
