"""One wrong answer beside the model's, on the public examples."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from autograder.grading.diagnosis.parts import (
    NEAR,
    TOLERANCE,
    Parts,
    gap,
    is_discrete,
    is_telling,
    name_parts,
    rounded,
)
from autograder.grading.diagnosis.subject import Model, Outcome, Subject
from autograder.grading.diagnosis.trial import Trial
from autograder.i18n import _

# What a program with one given mistake returns, or None if the mistake has no meaning there.
Imitation = Callable[[Trial], Parts | None]
ALWAYS_RUN = 4
HIDDEN_CONFIRMATIONS = 5
MIN_COARSE_EXAMPLES = 4
MAX_NAMED_PARTS = 3


@dataclass(frozen=True)
class Finding:
    kind: str
    sentence: str
    # Given where the finding accounts for every example. It tells whether that holds on hidden
    # instances too, which makes the mistake the one slip of an otherwise right answer.
    is_only_slip: Callable[[], bool] | None = None


class Study:
    def __init__(
        self,
        model: Model,
        subject: Subject,
        examples: Sequence[Trial],
        hidden: Callable[[], Sequence[Trial]],
        tolerance: float = TOLERANCE,
    ) -> None:
        """`hidden` gives the calls of the hidden checks, smallest first."""
        self.model, self.subject, self.hidden, self.tolerance = model, subject, hidden, tolerance
        self._judged: Sequence[str] | None = None
        self._stopped: dict[Trial, bool] = {}
        self._bounds: dict[Trial, tuple[int, int]] = {}
        self.outcomes: dict[Trial, Outcome] = {}
        self.yours: dict[Trial, Parts] = {}
        self.errors: dict[Trial, float] = {}
        # Costly examples are for narrow faults, so they wait until the others have shown none.
        later = [trial for trial in examples[ALWAYS_RUN:] if trial in model.costly]
        self._observe([trial for trial in examples if trial not in later])
        if not self.failing:
            self._observe(later)

    def _observe(self, trials: Sequence[Trial]) -> None:
        for trial, outcome in zip(trials, self.subject.run(trials, counted=False), strict=False):
            self.outcomes[trial], self.yours[trial] = outcome, self.parts(outcome, trial)
            self.errors[trial] = gap(self.yours[trial], self.model.parts(trial))
        self.failing = [trial for trial, error in self.errors.items() if error > self.tolerance]

    def of_parts(self, labels: Sequence[str]) -> Study:
        """The same study, in which only these parts of a result count."""
        narrower = copy(self)
        narrower.errors = {t: gap(self.yours[t], self.model.parts(t), labels) for t in self.yours}
        narrower.failing = [t for t in self.failing if narrower.errors[t] > self.tolerance]
        narrower.wrong_labels, narrower._judged, narrower.scope = list(labels), labels, ""
        vars(narrower).pop("is_coarse", None)
        return narrower

    def first_wrong_step(self, trial: Trial) -> Trial | None:
        """A failing trial, cut to a budget at which it is wrong, and right with one less."""
        if not trial.budget or trial not in self.returned or trial.inputs[trial.budget] < 1:
            return None
        right, wrong = self._bounds.get(trial, (0, trial.inputs[trial.budget]))
        while wrong - right > 1:
            # Most mistakes show at once, so this doubles the budget before it bisects.
            count = min(2 * right + 1, (right + wrong) // 2)
            shorter = trial.with_budget(count)
            is_right = self.is_right(self.run([shorter])[0], shorter)
            right, wrong = (count, wrong) if is_right else (right, count)
        self._bounds[trial] = right, wrong
        return trial.with_budget(wrong)

    def has_stopped(self, trial: Trial) -> bool:
        """Once the first steps are wrong, even a permitted stopping rule may end a run anywhere."""
        if not trial.is_long or all(t.is_long for t in self.failing) or trial not in self.returned:
            return False
        if trial not in self._stopped:
            longer = self.subject.run_unshown([trial.with_budget(trial.inputs[trial.budget] + 1)])
            self._stopped[trial] = gap(self.parts(longer[0], trial), self.yours[trial]) == 0
        return self._stopped[trial]

    def summary(self) -> list[object]:
        """The same for two answers that do the same on every example."""
        return [
            outcome.error.name if outcome.error else rounded(self.yours[trial])
            for trial, outcome in self.outcomes.items()
        ]

    def parts(self, outcome: Outcome, trial: Trial) -> Parts:
        return self.model.split(outcome.value, trial)

    def run(self, trials: Sequence[Trial]) -> list[Parts]:
        return list(map(self.parts, self.subject.run(trials), trials, strict=True))

    def is_right(self, parts: Parts, trial: Trial) -> bool:
        return gap(parts, self.model.parts(trial)) <= self.tolerance

    def variants(
        self, trials: Sequence[Trial], change: Mapping[str, str]
    ) -> Iterator[tuple[Trial, Trial]]:
        """Each trial beside its changed self, where the model accepts that."""
        for trial in trials:
            changed = trial.changed(change)
            if changed and changed is not trial and self.model.parts(changed):
                yield trial, changed

    @cached_property
    def returned(self) -> list[Trial]:
        return [trial for trial, outcome in self.outcomes.items() if outcome.value is not None]

    @cached_property
    def wrong_labels(self) -> list[str]:
        return list(
            dict.fromkeys(
                label
                for trial in self.failing
                for label in self.model.parts(trial)
                if gap(self.yours[trial], self.model.parts(trial), [label]) > self.tolerance
            )
        )

    @cached_property
    def scope(self) -> str:
        """Which parts a finding speaks of, where the others are right."""
        labels = {label for trial in self.failing for label in self.model.parts(trial)}
        listed = name_parts(self.wrong_labels, labels)
        if labels <= set(self.wrong_labels) or listed.count(",") >= MAX_NAMED_PARTS:
            return ""
        return _("On the examples, your result is wrong only in {parts}.").format(parts=listed)

    def behaves_as(self, imitation: Imitation, labels: Sequence[str] | None = None) -> bool:
        """Whether the imitation accounts for these parts on every example, some of them wrong."""
        exactly = False
        for trial in dict.fromkeys([*self.failing, *self.yours]):
            if not (theirs := imitation(trial)):
                return False
            left = gap(self.yours[trial], self.model.parts(trial) | theirs, labels)
            allowed = NEAR if trial.is_long else min(NEAR, self.errors[trial] / 10)
            if left > max(2 * self.tolerance, allowed) and not self.has_stopped(trial):
                return False
            judged = {k: part for k, part in theirs.items() if labels is None or k in labels}
            exactly |= left <= self.tolerance and trial in self.failing and is_telling(judged)
        return exactly

    @cached_property
    def is_coarse(self) -> bool:
        """What is wrong is a few small whole numbers, which many a formula would hit by chance."""
        return len(self.failing) < MIN_COARSE_EXAMPLES and all(map(is_discrete, self._missed()))

    @property
    def is_about_counts(self) -> bool:
        return all(is_discrete(parts, math.inf) for parts in self._missed())

    def _missed(self) -> Iterator[Parts]:
        for trial in self.failing:
            yield {k: v for k, v in self.model.parts(trial).items() if k in self.wrong_labels}

    def accounted_for(self, kind: str, sentence: str, imitation: Imitation) -> Finding | None:
        """The finding, if the imitation accounts for all that is wrong on the examples."""
        if self.is_coarse or not self.behaves_as(imitation, self.wrong_labels):
            return None

        def agrees(value: object, trial: Trial) -> bool:
            theirs = {k: v for k, v in (imitation(trial) or {}).items() if k in self.wrong_labels}
            wanted = self.model.parts(trial) | theirs
            return gap(self.model.split(value, trial), wanted, self._judged) <= NEAR / 10

        return Finding(kind, f"{sentence} {self.scope}".strip(), partial(self.holds_unseen, agrees))

    def holds_unseen(self, agrees: Callable[[Any, Trial], bool]) -> bool:
        """Examples are public, and can be imitated with no solver. Hidden instances cannot."""
        trials = self.hidden()[:HIDDEN_CONFIRMATIONS]
        values = [outcome.value for outcome in self.subject.run_hidden(trials)]
        return 2 * sum(map(agrees, values, trials, strict=False)) > len(trials)
