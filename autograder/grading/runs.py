"""Marks exercises on one plan of a notebook.

A shortcut's result stands only if it earns full marks, or if the shortcut gives the very same state
as a run from top to bottom. Any other exercise is marked the plain way.
"""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.course.master import MasterCell
from autograder.course.settings import Limits
from autograder.grading.brief import Turn
from autograder.grading.doubts import Doubt, find_doubt
from autograder.grading.exercises import Exercises
from autograder.grading.kernel import Kernel
from autograder.grading.points import score_test_cell
from autograder.grading.starts import Starts
from autograder.results import ExerciseResult
from autograder.sandbox.client import Raised
from autograder.submission.plan import Step


@dataclass(frozen=True)
class Outcome:
    result: ExerciseResult
    kernel: Kernel
    doubt: Doubt | None

    @property
    def is_final(self) -> bool:
        """No other way of running the notebook can improve on it."""
        return self.result.fault in (None, "stub")


class Runs:
    """The runs of one submission."""

    def __init__(
        self,
        starts: Starts,
        exercises: Exercises,
        limits: Limits,
        helpers: dict[Path, Path],
        turn: Turn,
    ) -> None:
        self._starts, self._exercises, self._limits = starts, exercises, limits
        self._helpers, self._turn = helpers, turn
        self.kernels: list[Kernel] = []

    def mark(self, steps: list[Step], cells: list[MasterCell]) -> dict[str, Outcome]:
        outcomes: dict[str, Outcome] = {}
        for way, kernel in self._starts.kernels(steps, self._helpers, self._turn):
            self.kernels.append(kernel)
            with closing(kernel):
                kernel.start()
                if way == "lean" and not all(f.is_environmental for f in kernel.failures):
                    continue
                for cell, outcome in self._mark_in(kernel, cells, outcomes):
                    if way == "lean" and not outcome.is_final:
                        break  # The lesson has to run now, and the others are quicker after it.
                    outcomes[cell.grade_id] = outcome
            final = {key for key, outcome in outcomes.items() if outcome.is_final}
            cells = [cell for cell in cells if cell.grade_id not in final]
            if way == "forked" and not _misses_its_folder(kernel):
                cells = [c for c in cells if not self._starts.fork_is_exact(steps, c.function)]
            if not cells:
                break
        return outcomes

    def _mark_in(
        self, kernel: Kernel, cells: list[MasterCell], earlier: dict[str, Outcome]
    ) -> Iterator[tuple[MasterCell, Outcome]]:
        wrong, is_spoilt = list[str](), False
        for cell in sorted(cells, key=lambda cell: cell.role != "test"):
            before, outcome = earlier.get(cell.grade_id), None
            if before and _alike(before, outcome := self._outcome(cell, kernel, wrong)):
                outcome = before  # It is quicker to diagnose in the shortcut's kernel.
            elif outcome is None or is_spoilt:
                if is_spoilt:  # What one exercise has left behind must not cost the next.
                    kernel.close()
                outcome = self._outcome(cell, kernel, wrong)
            yield cell, outcome
            wrong += [] if outcome.is_final else [outcome.result.name]
            is_spoilt = cell.role == "check" and (not outcome.is_final or kernel.has_spawned)

    def _outcome(self, cell: MasterCell, kernel: Kernel, wrong: list[str]) -> Outcome:
        calls_before = len(kernel.errors)
        if cell.role == "test":
            result = score_test_cell(cell, kernel, self._limits)
        else:
            result = self._exercises.mark(cell, kernel, wrong)
        doubt = find_doubt(cell, result, kernel, kernel.errors[calls_before:], self._helpers)
        return Outcome(replace(result, held=doubt.reason if doubt else ""), kernel, doubt)


def _alike(one: Outcome, other: Outcome) -> bool:
    first, second = ([(c.fault, c.message) for c in it.result.checks] for it in (one, other))
    return first == second and one.result.points == other.result.points


def _misses_its_folder(kernel: Kernel) -> bool:
    """An object of the lesson may hold a path, which a fork in another folder cannot follow."""
    errors = [*kernel.errors, *(failure.error for failure in kernel.failures)]
    return any(
        isinstance(error, Raised)
        and (error.name in ("PermissionError", "OperationalError") or "." in error.module)
        for error in errors
    )
