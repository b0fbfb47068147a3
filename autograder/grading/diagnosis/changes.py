"""Finds that an answer returns what the model answer returns for other arguments."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from autograder.grading.diagnosis.parts import WHOLE, Parts
from autograder.grading.diagnosis.study import Finding, Study
from autograder.grading.diagnosis.subject import Model
from autograder.grading.diagnosis.trial import Trial
from autograder.i18n import _

MAX_CONSTANTS = 6


@dataclass(frozen=True)
class Change:
    """Expressions that replace some inputs, and one that the result then goes through."""

    inputs: Mapping[str, str]
    # In words, where the expressions do not speak for themselves.
    meaning: str = ""
    then: str = ""


def changed_argument(
    study: Study, constants: Sequence[float], unused: Collection[str] = ()
) -> Finding | None:
    """`constants` are the numbers in the student's code, and `unused` the inputs it ignores."""
    if not set(study.failing) <= set(study.returned):
        return None
    inputs = {name: value for t in reversed(study.failing) for name, value in t.inputs.items()}
    for change in _changes(inputs, constants[:MAX_CONSTANTS]):
        if set(re.findall(r"\w+", " ".join(change.inputs.values()))).intersection(unused):
            continue
        # A real change of scale shows on most examples. One match, as of a stop, proves little.
        if len(study.failing) == 1 < len(study.outcomes) and not change.meaning:
            continue
        imitation = partial(_imitate, study.model, change)
        finding = study.accounted_for("argument", _sentence(change), imitation)
        if finding and _is_pinned_down(study, change):
            return finding
    return None


def _is_pinned_down(study: Study, change: Change) -> bool:
    """A penalty that zeroes everything fits as well when it is larger still, and proves nothing."""
    trial = study.failing[0].changed(change.inputs)
    values = [np.asarray(trial.inputs.get(name, 0)) for name in change.inputs] if trial else []
    if change.meaning or not all(value.dtype.kind == "f" and value.any() for value in values):
        return True
    nearby = (
        Change({name: f"{factor} * ({text})" for name, text in change.inputs.items()})
        for factor in (0.7, 1.4)
    )
    imitations = (partial(_imitate, study.model, other) for other in nearby)
    return not any(study.behaves_as(imitation, study.wrong_labels) for imitation in imitations)


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def is_matrix(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.ndim == 2


def is_vector(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return bool(value) and all(map(is_number, value))
    return isinstance(value, np.ndarray) and value.ndim == 1


def dimensions(inputs: Mapping[str, Any]) -> list[str]:
    """Expressions for the sizes of the problem."""
    sides = [f"{k}.shape[{axis}]" for k, v in inputs.items() if is_matrix(v) for axis in (0, 1)]
    return sides[:2] or [f"len({k})" for k, v in inputs.items() if is_vector(v)][:1]


def _imitate(model: Model, change: Change, trial: Trial) -> Parts | None:
    if not (changed := trial.changed(change.inputs)):
        return None
    parts = model.parts(changed)
    if not change.then:
        return parts
    try:
        return {WHOLE: trial.value_of(change.then, result=parts[WHOLE])}
    except LookupError, ValueError, ArithmeticError, TypeError:
        return None


def _sentence(change: Change) -> str:
    old, new = (", ".join(f"`{x}`" for x in xs) for xs in (change.inputs, change.inputs.values()))
    if change.meaning:
        text = _("Your values are those of the model answer {meaning}.")
        return text.format(meaning=change.meaning)
    text = _("Your values are those that the model answer gives with {new} in place of {old}.")
    return text.format(old=old, new=new)


def _changes(inputs: Mapping[str, Any], constants: Sequence[float]) -> Iterator[Change]:
    """The likeliest first."""
    sizes = dimensions(inputs)
    reals = [name for name, value in inputs.items() if isinstance(value, float | np.floating)]
    counts = [name for name, value in inputs.items() if type(value) is int]
    factors = ["2 * {}", "{} / 2", *(f"{{}} {op} {size}" for size in sizes for op in "*/")]
    for name in counts:
        yield from (Change({name: f"{name} {step}"}) for step in ("- 1", "+ 1"))
    for name in reals:
        forms = [*factors, "0.0", "1.0", "{}**2", "np.sqrt({})", "-{}", "1 / {}"]
        yield from (Change({name: form.format(name)}) for form in forms)
    if len(reals) > 1:
        yield from (Change({name: form.format(name) for name in reals}) for form in factors)
    for first, second in [*combinations(reals, 2), *combinations(counts, 2)]:
        yield Change({first: second, second: first})
        yield from (Change({first: second}), Change({second: first}))
    for name, value in inputs.items():
        if isinstance(value, bool):
            yield Change({name: f"not {name}"})
        elif is_vector(value):
            yield from _of_a_vector(name, value, sizes)
        elif is_matrix(value):
            yield from _of_a_matrix(name, inputs)
    for name in reals:
        forms = [f"{{}} {op} np.sqrt({size})" for size in sizes for op in "*/"]
        forms += [f"{{}} / (2 * {size})" for size in sizes] + [f"2 * {{}} * {s}" for s in sizes]
        forms += [f for c in constants for f in (f"{c} * {{}}", f"{{}} / {c}", f"{float(c)}")]
        yield from (Change({name: form.format(name)}) for form in forms)
    for name in counts:
        wholes = [c for c in constants if isinstance(c, int) and c <= 500]
        forms = [f"{name} // 2", f"2 * {name}", *map(str, wholes)]
        yield from (
            Change({name: form}) for form in [*forms, *(f"min({name}, {c})" for c in wholes)]
        )


def _of_a_vector(name: str, value: Any, sizes: list[str]) -> Iterator[Change]:
    def meaning(expression: str, words: str) -> Change:
        return Change({name: expression.format(name)}, words.format(name=f"`{name}`"))

    array = name if isinstance(value, np.ndarray) else f"np.array({name})"
    if set(np.ravel(value).tolist()) <= {0, 1}:
        yield meaning("2 * {} - 1", _("with the labels {name} recoded from 0 and 1 to −1 and +1"))
        yield meaning("1 - {}", _("with the labels 0 and 1 exchanged in {name}"))
    if set(np.ravel(value).tolist()) <= {-1, 1}:
        yield meaning("({} + 1) / 2", _("with the labels {name} recoded from −1 and +1 to 0 and 1"))
        yield meaning("np.ones_like({})", _("with every label in {name} taken as +1"))
    yield meaning("np.sort({})", _("with {name} sorted in increasing order"))
    yield meaning("np.sort({})[::-1]", _("with {name} sorted in decreasing order"))
    yield meaning("{}[::-1]", _("with {name} in reverse order"))
    yield meaning("list(dict.fromkeys({}))", _("with the repeated values of {name} left out"))
    yield meaning("np.unique({})", _("with {name} sorted, and its repeated values left out"))
    yield meaning("np.unique({})[::-1]", _("with {name} sorted, and its repeated values left out"))
    for expression, words in (
        ("{}[1:]", _("without the first entry of {name}")),
        ("{}[:-1]", _("without the last entry of {name}")),
        ("{}[:1]", _("for the first entry of {name} alone")),
        ("{}[-1:]", _("for the last entry of {name} alone")),
        ("sorted({})[1:]", _("without the smallest entry of {name}")),
        ("sorted({})[:-1]", _("without the largest entry of {name}")),
        ("sorted({})[:1]", _("for the smallest entry of {name} alone")),
    ):
        yield meaning(expression, words)
    forms = ["-{}", "np.abs({})", "2 * {}", "{} / 2", "{0} - {0}.mean()"]
    forms += [f"{{}} {op} {size}" for size in sizes for op in "*/"]
    forms += [f"{{}} * {size} / {other}" for size in sizes for other in sizes if other != size]
    forms += [f"{{}} / {size}**2" for size in sizes]
    yield from (Change({name: form.format(array)}) for form in forms)


def _of_a_matrix(name: str, inputs: Mapping[str, Any]) -> Iterator[Change]:
    def meaning(change: dict[str, str], words: str, then: str = "") -> Change:
        return Change(change, words.format(name=f"`{name}`"), then)

    norms = f"np.linalg.norm({name}, axis=0)"
    unit, centred = {name: f"{name} / {norms}"}, {name: f"{name} - {name}.mean(axis=0)"}
    targets = [k for k, v in inputs.items() if is_vector(v) and len(v) == len(inputs[name])]
    yield meaning(unit, _("with the columns of {name} scaled to norm 1, which is another problem"))
    yield meaning(
        unit,
        _("with the columns of {name} scaled to norm 1 and the result scaled back"),
        f"result / {norms}",
    )
    yield meaning(centred, _("with the columns of {name} centred"))
    for target in targets[:1]:
        both = centred | {target: f"{target} - np.mean({target})"}
        yield meaning(both, _("on centred data, as if an intercept were fitted"))
    for labels in (k for k in targets if set(np.ravel(inputs[k]).tolist()) <= {0, 1}):
        rows = {key: f"{key}[{labels} == 1]" for key in (name, labels)}
        yield meaning(rows, _("without the rows of {name} that are labelled 0"))
    standard = {name: f"({centred[name]}) / {name}.std(axis=0)"}
    yield meaning(standard, _("with the columns of {name} standardised"))
    ones = f"np.ones(len({name}))"
    for columns, kept in ((f"{ones}, {name}", "[1:]"), (f"{name}, {ones}", "[:-1]")):
        words = _("with a column of ones added to {name}, for an intercept")
        yield from (meaning({name: f"np.c_[{columns}]"}, words, t) for t in ("", f"result{kept}"))
    for columns, words, then in (
        ("::-1", _("when the columns of {name} are taken from last to first"), "result[::-1]"),
        (":-1", _("when the last column of {name} is left out"), "np.r_[result, 0]"),
        ("1:", _("when the first column of {name} is left out"), "np.r_[0, result]"),
    ):
        yield meaning({name: f"{name}[:, {columns}]"}, words, then)
    yield Change({name: f"{name}.T"})
