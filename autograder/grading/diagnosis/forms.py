"""Finds what is wrong with the form of a result."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np

from autograder.grading.diagnosis.parts import NEAR, WHOLE, as_array, gap
from autograder.grading.diagnosis.study import Finding, Study
from autograder.grading.diagnosis.trial import Trial
from autograder.i18n import _

# From the student's value and the model's, the student's in the form of the model's.
Repacking = Callable[[Any, Any], Any]
MAX_ITEMS = 6


def repacked(study: Study) -> Finding | None:
    """The right values, in another container."""
    first = study.failing[0]
    value, like = study.outcomes[first].value, study.model.value(first)
    for sentence, repack in _repackings(value, like):
        agrees = partial(_agrees, study, repack, study.tolerance)
        if all(agrees(outcome.value, trial) for trial, outcome in study.outcomes.items()):
            unseen = partial(study.holds_unseen, partial(_agrees, study, repack, NEAR / 10))
            return Finding("form", sentence, unseen)
    return None


def wrong_form(study: Study) -> Finding | None:
    trial = study.failing[0]
    outcome, wanted = study.outcomes[trial], study.model.parts(trial)
    if outcome.error or outcome.unfinished:
        return None
    if outcome.value is None:
        text = _("Your function returns None on some inputs: a path through it has no `return`.")
        return Finding("form", text if study.returned else _("Your function returns None."))
    text = _("On the small case, `{label}` is {found}, where it should be {wanted}.")
    found, like = _form(outcome.value), _form(study.model.value(trial))
    if found != like and (WHOLE in wanted or all(p is None for p in study.yours[trial].values())):
        return Finding("form", text.format(label=WHOLE, found=found, wanted=like))
    for label, part in study.yours[trial].items():
        if part is None or (
            isinstance(part, np.ndarray) and np.isnan(part).all() and part.size > 9
        ):
            return Finding("form", _("Your result lacks `{label}`.").format(label=label))
        # Where other parts differ too, such as a count of iterations, a length follows from them.
        if _form(part) != _form(wanted[label]) and study.wrong_labels == [label]:
            sentence = text.format(label=label, found=_form(part), wanted=_form(wanted[label]))
            return Finding("form", sentence)
    return None


def _agrees(study: Study, repack: Repacking, tolerance: float, value: Any, trial: Trial) -> bool:
    try:
        parts = study.model.split(repack(value, study.model.value(trial)), trial)
    except LookupError, TypeError, ValueError, AttributeError:
        return False
    return gap(parts, study.model.parts(trial)) <= tolerance


def _repackings(value: Any, like: Any) -> Iterator[tuple[str, Repacking]]:
    is_sequence = isinstance(value, list | tuple)
    keys = value if isinstance(value, Mapping) else range(len(value)) if is_sequence else []
    text = _("Your values are right, but they are in `result[{key!r}]`. Return that alone.")
    for key in list(keys)[:MAX_ITEMS]:
        yield text.format(key=key)[:200], lambda value, like, key=key: value[key]  # type: ignore[misc]
    text = _("Your values are right, but you return {found}, where it should be {wanted}.")
    sentence = text.format(found=_form(value), wanted=_form(like))
    if _form(value) != _form(like):
        yield sentence, _relabelled
    elif isinstance(like, list | Mapping):
        yield _("Your values are right, but their keys are not the statement's."), _relabelled


def _relabelled(value: Any, like: Any) -> Any:
    """The items in their order, under the model's keys."""
    if not isinstance(like, Mapping | list | tuple) or as_array(like) is not None:
        return list(value.values()) if isinstance(value, Mapping) else value
    items = list(value.values() if isinstance(value, Mapping) else value)
    if not isinstance(like, Mapping):
        return [_relabelled(*pair) for pair in zip(items, like, strict=True)]
    if isinstance(value, Mapping) and value.keys() >= like.keys():
        items = [value[key] for key in like]
    return {key: _relabelled(item, like[key]) for key, item in zip(like, items, strict=True)}


def _form(value: Any) -> str:
    if isinstance(value, Mapping):
        keys = ", ".join(sorted(repr(key)[:20] for key in list(value)[:MAX_ITEMS]))
        return _("a dict with the keys {keys}").format(keys=keys)
    if not isinstance(value, tuple) and (array := as_array(value)) is not None:
        shape = array.shape
        return _("an array of shape {shape}").format(shape=shape) if shape else _("a number")
    if isinstance(value, list | tuple):
        return _("a sequence of length {length}").format(length=len(value))
    return _("of type {type}").format(type=getattr(value, "type_name", type(value).__name__))
