"""Every iterate of coordinate descent on an instance, straight from the definitions.

The model answers may stop early and return only their last point, so they cannot say which
results the statement permits. These classes can.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import expit

from reference.solvers.lasso import lasso_objective, soft_threshold

# The tolerance of lasso_cd's stopping rule.
PERMITTED_TOL = 1e-6
_LONGEST_RUN = 3000


class Descent(ABC):
    def __init__(self, A: np.ndarray, *rest: Any) -> None:
        self.A = A
        self.arguments = (A, *rest)
        self._iterates = [np.zeros(A.shape[1])]

    @abstractmethod
    def objective(self, x: np.ndarray) -> float: ...

    @abstractmethod
    def updated(self, x: np.ndarray, j: int) -> float:
        """The value that a visit gives to coordinate j."""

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

    def stop(
        self,
        budget: int,
        tol: float = PERMITTED_TOL,
        watched: Callable[[np.ndarray], float] | None = None,
    ) -> int:
        """The epoch at which lasso_cd's rule, applied to `watched`, ends a run of `budget`."""
        watched = watched or self.objective
        previous = np.inf
        for epoch in range(1, budget):
            value = watched(self.iterate(epoch))
            if abs(previous - value) <= tol * (1 + abs(value)):
                return epoch
            previous = value
        return budget

    def excess(self, x: np.ndarray) -> float:
        """The objective's excess over the optimum f*, divided by 1 + f*."""
        return (self.objective(x) - self._optimum) / (1 + self._optimum)

    @cached_property
    def permitted_stop(self) -> int:
        """The first epoch after which an answer may stop."""
        return self.stop(_LONGEST_RUN)

    @cached_property
    def _optimum(self) -> float:
        return self.objective(self.iterate(self.stop(_LONGEST_RUN, tol=1e-12)))

    @cached_property
    def _norms(self) -> np.ndarray:
        return np.linalg.norm(self.A, axis=0)


class LogisticDescent(Descent):
    def __init__(self, A: np.ndarray, y: np.ndarray, mu: float) -> None:
        super().__init__(A, y, mu)
        self.y, self.mu = y, mu

    def loss(self, x: np.ndarray) -> float:
        z = self.A @ x
        return float(np.sum(np.logaddexp(0, z) - self.y * z))

    def objective(self, x: np.ndarray) -> float:
        return self.loss(x) + self.mu / 2 * float(x @ x)

    def updated(self, x: np.ndarray, j: int) -> float:
        column, z = self.A[:, j], self.A @ x
        first = column @ (expit(z) - self.y) + self.mu * x[j]
        second = column**2 @ (expit(z) * expit(-z)) + self.mu
        return float(x[j] - first / second)


class ElasticNetDescent(Descent):
    def __init__(self, A: np.ndarray, b: np.ndarray, lam1: float, lam2: float) -> None:
        super().__init__(A, b, lam1, lam2)
        self.b, self.lam1, self.lam2 = b, lam1, lam2

    def objective(self, x: np.ndarray) -> float:
        return lasso_objective(self.A, self.b, self.lam1, x) + self.lam2 / 2 * float(x @ x)

    def updated(self, x: np.ndarray, j: int) -> float:
        column = self.A[:, j]
        correlation = column @ (self.b - self.A @ x + column * x[j])
        return float(soft_threshold(correlation, self.lam1) / (column @ column + self.lam2))
