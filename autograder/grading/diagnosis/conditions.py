"""Finds a special case in which a wrong answer is right, which shows where to look."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder.grading.diagnosis.case import clearest
from autograder.grading.diagnosis.changes import is_matrix, is_vector
from autograder.grading.diagnosis.parts import is_discrete, is_telling
from autograder.grading.diagnosis.study import Finding, Study
from autograder.grading.diagnosis.trial import Trial
from autograder.i18n import _

MAX_TRIALS = 4


def special_case(study: Study) -> Finding | None:
    failing = study.failing[:MAX_TRIALS]
    if all(is_discrete(study.model.parts(t)) and t in study.returned for t in failing):
        return None
    # A fault that shows late would vanish in any special case that ends the run early.
    if late := _late_step(study):
        return late
    # One example can come right just because the special case is easier.
    if len(failing) == 1 and failing[0] in study.returned:
        return None
    for condition, hint, change in _conditions(failing[0], study.is_about_counts):
        special = [changed for _trial, changed in study.variants(failing, change)]
        if len(special) < len(failing) or not any(map(is_telling, map(study.model.parts, special))):
            continue
        if all(study.is_right(study.run([trial])[0], trial) for trial in special):
            text = _("Your function gets the failing examples right once {condition}.")
            sentences = [text.format(condition=condition), hint, study.scope]
            return Finding("condition", " ".join(filter(None, sentences)))
    return None


def _late_step(study: Study) -> Finding | None:
    trial = clearest(study)
    step = study.first_wrong_step(trial)
    if not step or (count := step.inputs[trial.budget]) == 1:
        return None
    firsts = [changed for _t, changed in study.variants(study.failing, {trial.budget: "1"})]
    if not all(map(study.is_right, study.run(firsts), firsts, strict=True)):
        return None
    text = _(
        "Your first iteration is right on every example, and on the small case the first wrong "
        "one is number {count}. Look at what one iteration hands to the next, and at what comes "
        "into play there for the first time."
    )
    return Finding("condition", f"{text.format(count=count)} {study.scope}".strip())


def _conditions(trial: Trial, is_count: bool) -> Iterator[tuple[str, str, dict[str, str]]]:
    """The narrowest first. A count of iterations can come right just because a problem is easy."""
    found = [(name, *each) for name, value in trial.inputs.items() for each in _of_data(value)]
    for name, value in trial.inputs.items():
        if isinstance(value, float) and value and not is_count:
            found.append((name, _("{name} is 0"), _("Look at where {name} enters."), "0.0"))
    for name, value in trial.inputs.items():
        if trial.budget and is_matrix(value) and value.shape[0] != value.shape[1]:
            hint = _("Look at how the step on one coordinate bears on the next.")
            found.append((name, _("{name} has a single column"), hint, "{}[:, :1]"))
    for name, condition, hint, form in found:
        words = [text.format(name=f"`{name}`") for text in (condition, hint)]
        yield words[0], words[1], {name: form.format(name)}


def _of_data(value: Any) -> Iterator[tuple[str, str, str]]:
    if isinstance(value, np.ndarray) and value.dtype.kind in "iu":
        yield _("{name} holds floats"), _("It has to accept integers too."), "{}.astype(float)"
    elif is_matrix(value) and not np.array_equal(value, value.T):
        unit = "{0} / np.linalg.norm({0}, axis=0)"
        yield _("the columns of {name} have norm 1"), _("Look at where their norms enter."), unit
    elif is_vector(value) and not isinstance(value, np.ndarray):
        yield _("{name} is a NumPy array"), _("It has to accept a list too."), "np.array({})"
        for form in ("sorted({}, reverse=True)", "sorted({})"):
            yield _("{name} is sorted"), _("It can come in any order."), form
        hint = _("Look at what passes from one entry to the next.")
        yield _("{name} has a single entry"), hint, "[min({})]"
