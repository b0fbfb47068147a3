"""Recognises a known mistake from what an answer returns."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.checks import Answer, Expect
from autograder.checks.catalogue import KnownAnswer
from autograder.checks.session import Checks
from autograder.grading.diagnosis.parts import Parts
from autograder.grading.diagnosis.subject import Exhausted, Model, Subject
from autograder.grading.diagnosis.trial import Trial
from autograder.results import CheckResult

Fingerprint = list[NDArray[np.float64]]
RELATIVE_TOLERANCE = 1e-6
ABSOLUTE_TOLERANCE = 1e-12


@dataclass
class _Record:
    """What one known answer has been seen to do."""

    fingerprint: Fingerprint | None = None
    results: dict[Trial, Parts | None] = field(default_factory=dict)
    verdicts: dict[str, CheckResult] = field(default_factory=dict)


class Catalogue:
    """The known answers to one exercise. Each runs on an input once, when that is first needed.

    `library` runs a known answer's code after the lesson, and gives what it defines.
    """

    def __init__(
        self,
        name: str,
        answers: Sequence[KnownAnswer],
        checks: Checks,
        model: Model,
        library: Callable[[str], Answer],
    ) -> None:
        self.right = [known for known in answers if known.right]
        self.mistakes = [known for known in answers if known.sentence]
        self._name, self._checks, self._model, self._library = name, checks, model, library
        probes = (getattr(module, "fingerprint", None) for module in checks.modules(name))
        self._probe = next(filter(None, probes), None)
        self._records = {known.name: _Record() for known in answers}

    @property
    def has_fingerprints(self) -> bool:
        return bool(self._probe and self.mistakes)

    def fingerprint(self, answer: Answer) -> Fingerprint | None:
        with suppress(AssertionError):
            if self._probe:
                return [np.asarray(part, dtype=float) for part in self._probe(answer, Expect())]
        return None

    def matches(self, known: KnownAnswer, observed: Fingerprint) -> bool:
        record = self._records[known.name]
        if record.fingerprint is None:
            wrong = self.fingerprint(self._library(known.code)) or []
            record.fingerprint = [] if _same(wrong, self._right_fingerprint) else wrong
        return _same(observed, record.fingerprint)

    def results(self, known: KnownAnswer, trials: Sequence[Trial]) -> dict[Trial, Parts | None]:
        results = self._records[known.name].results
        if missing := [trial for trial in trials if trial not in results]:
            results.update(dict.fromkeys(missing))
            with suppress(Exhausted):
                outcomes = Subject(lambda: self._library(known.code)).run(missing, counted=False)
                for trial, outcome in zip(missing, outcomes, strict=False):
                    results[trial] = self._model.split(outcome.value, trial)
        return results

    def verdicts(self, known: KnownAnswer, checks: Sequence[CheckResult]) -> list[CheckResult]:
        """Of the same checks, on the known answer."""
        verdicts = self._records[known.name].verdicts
        if missing := [check.name for check in checks if check.name not in verdicts]:
            results = self._checks.run(self._name, self._library(known.code), only=missing)
            verdicts.update({result.name: result for result in results})
        return [verdicts[check.name] for check in checks]

    @cached_property
    def _right_fingerprint(self) -> Fingerprint:
        return self.fingerprint(self._checks.model(self._name)) or []


def _same(observed: Fingerprint, expected: Fingerprint) -> bool:
    return len(observed) == len(expected) and all(map(_close, observed, expected, strict=True))


def _close(observed: NDArray[Any], expected: NDArray[Any]) -> bool:
    scale = np.abs(expected[np.isfinite(expected)]).max(initial=0)
    tolerance = RELATIVE_TOLERANCE * scale + ABSOLUTE_TOLERANCE
    return observed.shape == expected.shape and np.allclose(observed, expected, 0, tolerance, True)
