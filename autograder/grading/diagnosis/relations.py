"""Finds that an answer returns the right result, put through some simple operation."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import permutations
from typing import Any

import numpy as np

from autograder.grading.diagnosis.changes import dimensions, is_number
from autograder.grading.diagnosis.parts import Parts, name_parts
from autograder.grading.diagnosis.study import Finding, Study
from autograder.grading.diagnosis.trial import Trial
from autograder.i18n import _

# A sentence, and what it says is done to `right`, as an expression in the inputs and `own`.
Relation = tuple[str, str]


def changed_result(study: Study) -> Finding | None:
    for sentence, expression in _relations(study, study.failing[0]):
        if finding := study.accounted_for("result", sentence, partial(_imitate, study, expression)):
            return finding
    return _misplaced(study)


def _imitate(study: Study, expression: str, trial: Trial) -> Parts | None:
    wanted, own = study.model.parts(trial), study.yours.get(trial, {})
    try:
        return wanted | {
            label: np.asarray(
                trial.value_of(expression, right=part, own=own.get(label)), part.dtype
            )
            for label, part in wanted.items()
            if label in study.wrong_labels
        }
    except ArithmeticError, ValueError, TypeError, LookupError, NameError, AttributeError:
        return None


def _relations(study: Study, trial: Trial) -> Iterator[Relation]:
    yield _("Your values have the opposite sign to the right ones."), "-right"
    if all(np.isin(part, (0, 1)).all() for t in study.failing for part in _wanted(study, t)):
        yield (
            _("You return True where the answer is False, and False where it is True."),
            "1 - right",
        )
        yield (
            _("You return the indices of the True entries, not the mask."),
            "np.flatnonzero(right)",
        )
    yield _("Your values are the right ones without their signs."), "np.abs(right)"
    yield _("Your values are right, but the negative ones have become 0."), "np.maximum(right, 0)"
    yield _("Your values are the right ones in reverse order."), "right[::-1]"
    yield _("Your values are the right ones, sorted."), "np.sort(right)"
    yield _("Your values are the right ones, sorted."), "np.sort(right)[::-1]"
    yield _("Your values are right, but the first one is missing."), "right[1:]"
    yield _("Your values are right, but the last one is missing."), "right[:-1]"
    yield _("Your values are right, but for an extra one at the start."), "np.r_[own[0], right]"
    yield _("Your values are right, but for an extra one at the end."), "np.r_[right, own[-1]]"
    if any(np.size(part) > 2 for failing in study.failing for part in _wanted(study, failing)):
        yield _("Your values are the right ones, each one place late."), "np.r_[own[0], right[:-1]]"
    yield _("You return only the last of the right values."), "right[-1:]"
    yield _("Your values are right, but form a column instead of a flat array."), "right[:, None]"
    yield _("Your values are right, but form a row instead of a flat array."), "right[None]"
    yield _("Your values are right, but form a flat array."), "right.ravel()"
    yield _("Your values are right, but their columns are in reverse order."), "right[:, ::-1]"
    yield _("Your values are the transpose of the right ones."), "right.T"
    for decimals in range(5):
        text = _("Your values are the right ones rounded to multiples of {step:g}.")
        yield text.format(step=10**-decimals), f"np.round(right, {decimals})"
    numbers = [name for name, value in trial.inputs.items() if is_number(value)]
    sizes = dimensions(trial.inputs)
    factors = [*sizes, *(f"np.sqrt({size})" for size in sizes), *numbers]
    factors += [f"(1 + {name})" for name in numbers]
    times = _("Your values are the right ones multiplied by `{amount}`.")
    over = _("Your values are the right ones divided by `{amount}`.")
    plus = _("Your values are the right ones plus `{amount}`.")
    minus = _("Your values are the right ones minus `{amount}`.")
    ratio, shift = _fitted(study, trial, np.divide), _fitted(study, trial, np.subtract)
    for sentence, operator, amounts in (
        (plus, "+", [shift] if shift[:1] != "-" else []),
        (minus, "-", [shift[1:]] if shift[:1] == "-" else []),
        (times, "*", [ratio, *factors]),
        (over, "/", factors),
        (plus, "+", [*numbers, *sizes, *_lengths(trial)]),
        (minus, "-", [*numbers, *sizes, *_lengths(trial)]),
    ):
        for amount in filter(None, amounts):
            yield sentence.format(amount=amount), f"right {operator} {amount}"
    yield _("Your values are the squares of the right ones."), "right**2"
    yield _("Your values are the square roots of the right ones."), "np.sqrt(right)"
    yield _("Your values are the running totals of the right ones."), "np.cumsum(right)"


def _lengths(trial: Trial) -> list[str]:
    return [f"len({k})" for k, v in trial.inputs.items() if isinstance(v, list | np.ndarray)]


def _wanted(study: Study, trial: Trial) -> list[Any]:
    return [part for label, part in study.model.parts(trial).items() if label in study.wrong_labels]


def _fitted(study: Study, trial: Trial, operation: Callable[..., Any]) -> str:
    """The one number that takes the largest right value to the student's, if it is a round one."""
    for label in study.wrong_labels:
        yours, wanted = study.yours[trial].get(label), study.model.parts(trial).get(label)
        if not (isinstance(yours, np.ndarray) and isinstance(wanted, np.ndarray)):
            continue
        if yours.shape == wanted.shape and wanted.size and np.isrealobj(yours - wanted):
            at = np.abs(wanted).argmax()
            with np.errstate(all="ignore"):
                amount = float(operation(yours.flat[at], wanted.flat[at]))
            return f"{amount:.3g}" if np.isfinite(amount) and abs(amount) > 1e-9 else ""
    return ""


def _misplaced(study: Study) -> Finding | None:
    """Right values under the wrong key, or at the wrong place of a tuple."""
    labels, wrong = list(study.model.parts(study.failing[0])), study.wrong_labels
    sources = {}
    for label, other in permutations(labels[:12], 2):
        if label in wrong and study.behaves_as(partial(_moved, study, {label: other}), [label]):
            sources[label] = other
    if not wrong or set(sources) != set(wrong):
        return None
    if all(sources.get(other) == label for label, other in sources.items()):
        text = _("Your values are right, but {parts} are exchanged.")
    else:
        text = _("In {parts} you return what belongs in {others}.")
    parts, others = (name_parts(list(each), labels) for each in (sources, sources.values()))
    sentence = text.format(parts=parts, others=others)
    finding = study.accounted_for("result", sentence, partial(_moved, study, sources))
    return finding and replace(finding, sentence=sentence)


def _moved(study: Study, sources: dict[str, str], trial: Trial) -> Parts:
    wanted = study.model.parts(trial)
    return wanted | {label: wanted.get(it) for label, it in sources.items() if label in wanted}
