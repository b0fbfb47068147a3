"""Every iterate of coordinate descent on an instance, straight from the definitions.

The model answers may stop early and return only their last point, so they cannot say which
results the statement permits. These classes can.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from reference.solvers.lasso import lasso_objective, soft_threshold

# The tolerance of lasso_cd's stopping rule.
PERMITTED_TOL = 1e-6
# Rounding, single precision included, stays under 1e-6; a wrong step is off by 1e-3 or more.
ITERATE_LIMIT = 2e-5
OPTIMUM_LIMIT = 1e-4
# Several times what coordinate descent needs on an easy instance, so slower methods arrive too.
AMPLE_BUDGET = 100
Objective = Callable[[np.ndarray], float]

# For the public examples.
TALL = np.array([[1.0, 2.0], [-1.0, 0.0], [2.0, 1.0]])
WIDE = np.array([[2.0, 1.0, -1.0], [1.0, 3.0, -2.0]])
FIVE_BY_THREE = np.array([[1, 2, 0], [3, -1, 1], [0, 1, 2], [-2, 1, 1], [1, 1, -3]], dtype=float)


def sigmoid(z: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -z))


class Descent:
    objective: Objective
    # The value that a visit gives to coordinate j.
    updated: Callable[[np.ndarray, int], float]

    def __init__(self, A: np.ndarray, *rest: Any) -> None:
        self.A, self.arguments = A, (A, *rest)
        self._iterates, self._norms = [np.zeros(A.shape[1])], np.linalg.norm(A, axis=0)

    def iterate(self, epoch: int) -> np.ndarray:
        while len(self._iterates) <= epoch:
            x = self._iterates[-1].copy()
            for j in range(x.size):
                x[j] = self.updated(x, j)
            self._iterates.append(x)
        return self._iterates[epoch]

    def error(self, x: np.ndarray, epoch: int) -> float:
        """The relative distance to an iterate, with each entry weighted by its column's norm."""
        wanted = self.iterate(epoch)
        return float(np.max(self._norms * abs(x - wanted)) / np.max(self._norms * abs(wanted)))

    def stop(self, budget: int, slack: float = 1, watched: Objective | None = None) -> int:
        """The last epoch under lasso_cd's rule on `watched`, with `slack` times its tolerance."""
        previous = np.inf
        for epoch in range(1, budget):
            value = (watched or self.objective)(self.iterate(epoch))
            if abs(previous - value) <= slack * PERMITTED_TOL * (1 + abs(value)):
                return epoch
            previous = value
        return budget

    def excess(self, x: np.ndarray) -> float:
        """The objective's excess over the optimum f*, divided by 1 + f*."""
        return (self.objective(x) - self._optimum) / (1 + self._optimum)

    @cached_property
    def _optimum(self) -> float:
        return self.objective(self.iterate(self.stop(3000, slack=1e-6)))

    @cached_property
    def permitted_stop(self) -> int:
        """The first epoch after which an answer may stop."""
        return self.stop(3000)

    @cached_property
    def stop_limit(self) -> float:
        """An excess that every permitted stop stays well under."""
        return max(2.5 * self.excess(self.iterate(self.permitted_stop)), PERMITTED_TOL)

    def exposes(self, epoch: int) -> bool:
        """An answer that stops after this epoch is well over the limit on early stops."""
        return self.excess(self.iterate(epoch)) > 3 * self.stop_limit

    def keeps_moving(self, epochs: int = 3) -> bool:
        """No permitted stop comes near firing within `epochs`, and the last epochs are distinct."""
        runs_on = self.stop(epochs + 1, slack=3) > epochs
        return runs_on and self.error(self.iterate(epochs + 1), epochs) > 20 * ITERATE_LIMIT

    def spans_scales(self) -> bool:
        """x₀ is tiny and x₁ is large, yet x₀ moves enough to pass a guard against null steps."""
        one, two = self.iterate(1), self.iterate(2)
        return 1e-7 < abs(one[0]) < 5e-7 and abs(two[0] - one[0]) > 2e-8 and abs(one[1]) > 15

    def converges(self) -> bool:
        """Every permitted stop is well within the limit, which the first epochs are not."""
        return (
            self.stop(AMPLE_BUDGET) <= AMPLE_BUDGET / 4
            and self.excess(self.iterate(self.permitted_stop)) < OPTIMUM_LIMIT / 30
            and self.excess(self.iterate(1)) > 10 * OPTIMUM_LIMIT
        )


class Logistic(Descent):
    def __init__(self, A: np.ndarray, y: np.ndarray, mu: float) -> None:
        super().__init__(A, y, mu)
        self.y, self.mu = y, mu

    def loss(self, x: np.ndarray) -> float:
        z = self.A @ x
        return float(np.sum(np.logaddexp(0, z) - self.y * z))

    def objective(self, x: np.ndarray) -> float:
        return self.loss(x) + self.mu / 2 * float(x @ x)

    def updated(self, x: np.ndarray, j: int) -> float:
        column, s = self.A[:, j], sigmoid(z := self.A @ x)
        first = column @ (s - self.y) + self.mu * x[j]
        return float(x[j] - first / (column**2 @ (s * sigmoid(-z)) + self.mu))

    def is_tame(self, epochs: int = 3) -> bool:
        """No probability rounds to 0 or 1, so a sigmoid written naively, or clipped, is exact."""
        return all(abs(self.A @ self.iterate(k)).max() < 12 for k in range(1, epochs + 1))


class ElasticNet(Descent):
    def __init__(self, A: np.ndarray, b: np.ndarray, lam1: float, lam2: float) -> None:
        super().__init__(A, b, lam1, lam2)
        self.b, self.lam1, self.lam2 = b, lam1, lam2

    def objective(self, x: np.ndarray) -> float:
        return lasso_objective(self.A, self.b, self.lam1, x) + self.lam2 / 2 * float(x @ x)

    def updated(self, x: np.ndarray, j: int) -> float:
        column = self.A[:, j]
        correlation = column @ (self.b - self.A @ x + column * x[j])
        return float(soft_threshold(correlation, self.lam1) / (column @ column + self.lam2))

    def meets_every_branch(self) -> bool:
        """The threshold gives positive, negative and null values within the first epoch."""
        return set(np.sign(self.iterate(1))) == {-1, 0, 1}
