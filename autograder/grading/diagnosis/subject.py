"""The two ends of an experiment: the model answer, and the answer in a worker."""

import io
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import msgspec

from autograder.checks import Answer
from autograder.errors import Unreadable
from autograder.grading.diagnosis.parts import TOLERANCE, Parts, distance, split
from autograder.grading.diagnosis.trial import Trial
from autograder.sandbox.client import Raised
from autograder.sandbox.trials import Effort, Unfinished, evaluate, time_limit

# Work is counted in calls and returns, so that the same answer gets the same experiments on any
# machine. A million take about a second. The limits in seconds only end endless loops.
EFFORT = 300_000
EFFORT_ON_VERSIONS = 700_000
EFFORT_TO_COMPILE = 400
COSTLY = 3000
SECONDS = 3.0
SECONDS_FOR_A_VERSION = 0.3


class Exhausted(Exception):
    """The answer has used up the experiments' budget, or has stopped its worker."""


@dataclass(frozen=True)
class Outcome:
    effort: int = 0
    value: Any = None
    error: Raised | None = None
    unfinished: bool = False
    printed: str = ""


class Model:
    """The model answer. Each trial runs once for the class."""

    def __init__(self, names: Mapping[str, Any]) -> None:
        self.names = names
        self.costly: set[Trial] = set()
        self._values: dict[Trial, Any] = {}
        self._parts: dict[Trial, Parts] = {}
        # Parts that differ from one run to the next, such as measured times.
        self._unsteady: set[str] = set()

    def value(self, trial: Trial) -> Any:
        """None where the model does not accept these inputs."""
        if trial not in self._values:
            self._values[trial] = self._run(trial)
        return self._values[trial]

    def parts(self, trial: Trial) -> Parts:
        if trial not in self._parts:
            value = self.value(trial)
            self._parts[trial] = {} if value is None else self.split(value, trial)
        return self._parts[trial]

    def split(self, value: Any, trial: Trial) -> Parts:
        parts = split(value, self.value(trial))
        return {label: part for label, part in parts.items() if label not in self._unsteady}

    def get_to_know(self, trials: Sequence[Trial]) -> None:
        """A second run shows which parts vary, and which trials are costly."""
        for trial in trials:
            first = split(self.value(trial), self.value(trial))
            again = self._run(trial, COSTLY)
            if again is None:
                self.costly.add(trial)
                again = self._run(trial) if trial is trials[0] else self.value(trial)
            second = split(again, self.value(trial))
            self._unsteady |= {k for k in first if distance(second[k], first[k]) > TOLERANCE**2}

    def _run(self, trial: Trial, effort: int = 0) -> Any:
        inputs = deepcopy(trial.inputs)
        try:
            with time_limit(SECONDS), redirect_stdout(io.StringIO()), Effort(effort):
                return evaluate(self.names, trial.body, inputs)
        except Exception, Unfinished:
            return None


class Subject:
    """An answer under experiment. `restart` gives it in a new worker.

    A worker can keep what it has seen, so `run` never uses one that has had a hidden instance.
    """

    def __init__(self, restart: Callable[[], Answer]) -> None:
        self._restart = restart
        self._answer: Answer | None = None
        self._is_clean = self._is_stopped = False
        self._effort, self._effort_on_versions = EFFORT, EFFORT_ON_VERSIONS

    def run(self, trials: Sequence[Trial], nudged: str = "", counted: bool = True) -> list[Outcome]:
        """Outcomes that a student may see. Unless `counted`, they end with the first to hang."""
        return self._try_out(self.clean(), trials, nudged, counted)

    def run_hidden(self, trials: Sequence[Trial]) -> list[Outcome]:
        return self._try_out(self.exposed(), trials, "", counted=False)

    def run_unshown(self, trials: Sequence[Trial]) -> list[Outcome]:
        """Public trials, for a yes or a no, in whichever worker is open."""
        return self._try_out(self._answer or self.clean(), trials, "", counted=True)

    def run_versions(self, sources: Sequence[str], trial: Trial, effort: int) -> list[Outcome]:
        """Outcomes to choose a version by, and never to show."""
        if self._effort_on_versions <= 0:
            raise Exhausted
        answer = self._answer or self.clean()
        arguments = [trial.body, dict(trial.inputs)], SECONDS_FOR_A_VERSION, effort
        outcomes = self._ask(answer, list[Outcome], "try_versions", list(sources), *arguments)
        endless = effort * sum(outcome.unfinished for outcome in outcomes)
        self._effort_on_versions -= max(_effort(outcomes), endless) + EFFORT_TO_COMPILE * len(
            sources
        )
        return outcomes

    def variables(self, names: list[str]) -> list[str]:
        """Those of the notebook's names that hold data."""
        found = self._ask(self.clean(), list[str], "variables", names) if names else []
        return [name for name in names if name in found]

    def clean(self) -> Answer:
        if self._answer is None or not self._is_clean:
            self._answer, self._is_clean = self._restart(), True
        return self._answer

    def exposed(self) -> Answer:
        """The answer, for hidden calls."""
        self._answer, self._is_clean = self._answer or self._restart(), False
        return self._answer

    def _try_out(
        self, answer: Answer, trials: Sequence[Trial], nudged: str, counted: bool
    ) -> list[Outcome]:
        if counted and self._effort <= 0:
            raise Exhausted
        if not trials:
            return []
        sent = [[trial.body, dict(trial.inputs)] for trial in trials]
        effort = self._effort if counted else 0
        outcomes = self._ask(answer, list[Outcome], "try_out", sent, SECONDS, effort, nudged)
        if counted:
            self._effort -= _effort(outcomes)
            if len(outcomes) < len(trials) or any(outcome.unfinished for outcome in outcomes):
                self._effort = 0
                raise Exhausted
        return outcomes[: len(trials)]

    def _ask(self, answer: Answer, kind: Any, action: str, *arguments: object) -> Any:
        if self._is_stopped:
            raise Exhausted
        try:
            return msgspec.convert(answer.request(action, *arguments), kind)
        except AssertionError, Unreadable, msgspec.ValidationError:
            self._is_stopped = True
            raise Exhausted from None


def _effort(outcomes: Sequence[Outcome]) -> int:
    return sum(max(outcome.effort, 0) for outcome in outcomes)
