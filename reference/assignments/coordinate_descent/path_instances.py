"""The instances on which warm_start_epochs is checked."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from reference.assignments.coordinate_descent.descents import PERMITTED_TOL
from reference.assignments.coordinate_descent.drawing import design, hidden_instance
from reference.problems import make_lasso_problem
from reference.solvers.coordinate import lasso_cd
from reference.solvers.lasso import LassoResult

CAP = 500


@dataclass(frozen=True)
class LassoPath:
    A: np.ndarray
    b: np.ndarray
    alphas: np.ndarray

    def fit(self, alpha: float, x0: np.ndarray | None, tol: float = PERMITTED_TOL) -> LassoResult:
        return lasso_cd(self.A, self.b, len(self.b) * alpha, x0, CAP, tol)

    def warm_epochs(self, walk: np.ndarray, tol: float = PERMITTED_TOL) -> list[int]:
        """The epochs of each fit, when the alphas of `walk` are visited in that order."""
        x, epochs = None, []
        for alpha in walk:
            x, n_iter, _ = self.fit(alpha, x, tol)
            epochs.append(n_iter)
        return epochs

    @cached_property
    def descending(self) -> np.ndarray:
        return np.sort(self.alphas)[::-1]

    @cached_property
    def epochs(self) -> dict[str, list[int]]:
        """The epochs of each fit, from the largest alpha to the smallest."""
        cold = [self.fit(alpha, None).n_iter for alpha in self.descending]
        return {"warm": self.warm_epochs(self.descending), "cold": cold}


def _path(A: np.ndarray, b: np.ndarray, shares: np.ndarray | list[float]) -> LassoPath:
    """The alphas are these shares of the smallest one whose solution is zero."""
    return LassoPath(A, b, np.asarray(shares) * abs(A.T @ b).max() / len(b))


def _is_stable(path: LassoPath) -> bool:
    """No count sits on the edge of the stopping rule, where rounding could change it."""
    return all(
        path.warm_epochs(path.descending, tol) == path.epochs["warm"]
        and [path.fit(alpha, None, tol).n_iter for alpha in path.descending] == path.epochs["cold"]
        for tol in (0.999 * PERMITTED_TOL, 1.001 * PERMITTED_TOL)
    )


def _is_telling(path: LassoPath) -> bool:
    """Warm starts pay, the direction of the walk matters, and every fit is short."""
    warm, cold = path.epochs["warm"], path.epochs["cold"]
    if max(warm + cold) > 30:
        return False
    upwards = path.warm_epochs(path.descending[::-1])
    return sum(warm) < sum(cold) and sum(warm) != sum(upwards) and _is_stable(path)


def _random_path(
    rng: np.random.Generator, n: int, p: int, shares: np.ndarray | list[float]
) -> LassoPath:
    A = design(rng, n, p, correlation=0.4) * rng.uniform(0.7, 2, size=p)
    return _path(A, 3 * rng.standard_normal(n), shares)


def _zigzag_path(rng: np.random.Generator, gap: float, shares: list[float]) -> LassoPath:
    """b follows the gap between two close columns, so a fit with a small α is very slow."""
    shared, difference = np.linalg.qr(rng.standard_normal((5, 2)))[0].T * rng.uniform(2, 3)
    A = np.c_[shared + gap * difference, shared - gap * difference]
    return _path(A, 2 * difference, shares)


@cache
def probes() -> list[LassoPath]:
    """For diagnoses. They are fixed, so the known mistakes differ on them whatever the secret."""
    rng = np.random.default_rng(0)
    return [
        _zigzag_path(rng, 0.04, [3e-4, 2e-4, 1e-4]),
        _random_path(rng, 6, 9, [0.1, 1.5, 0.3, 0.1002, 0.05, 0.1001]),
        _random_path(rng, 10, 4, [0.2, 0.5, 0.003, 0.2]),
    ]


@cache
def lesson() -> LassoPath:
    """Large penalties only: the lesson's own grid would cost seconds for each submission."""
    A, b, _, _ = make_lasso_problem(np.random.default_rng(42))
    return _path(A, b, [0.4, 0.2, 0.15])


@cache
def sorted_grid() -> LassoPath:
    """It starts above λ_max, where a fit still takes two epochs to find zero."""
    return hidden_instance(
        "path/sorted", lambda rng: _random_path(rng, 6, 9, [1.5, 0.6, 0.3, 0.15]), _is_telling
    )


@cache
def increasing_grid() -> LassoPath:
    return hidden_instance(
        "path/increasing", lambda rng: _random_path(rng, 11, 4, [0.02, 0.1, 0.4]), _is_telling
    )


@cache
def fine_grid() -> LassoPath:
    """Its warm total changes if the alphas are walked as they come, backwards, or rounded."""

    def draw(rng: np.random.Generator) -> LassoPath:
        path = _random_path(rng, 6, 4, rng.permutation([0.3, 0.1002, 0.1001, 0.1, 0.09]))
        # Alphas this small do not survive being rounded.
        return LassoPath(path.A / 5000, path.b, path.alphas / 5000)

    def suits(path: LassoPath) -> bool:
        other_walks = (path.alphas, path.alphas[::-1], path.descending.round(6))
        others = [sum(path.warm_epochs(walk)) for walk in other_walks]
        return sum(path.epochs["warm"]) not in others and _is_telling(path)

    return hidden_instance("path/fine", draw, suits)


@cache
def repeating_grid() -> LassoPath:
    """It has the shape of `increasing_grid`, which shows up anything remembered between calls."""
    return hidden_instance(
        "path/repeating", lambda rng: _random_path(rng, 11, 4, [0.5, 0.1, 0.1]), _is_telling
    )


@cache
def single_value() -> LassoPath:
    return hidden_instance(
        "path/single",
        lambda rng: _random_path(rng, 5, 7, [0.2]),
        lambda path: 5 < path.epochs["cold"][0] < 30 and _is_stable(path),
    )


@cache
def capped() -> LassoPath:
    """The last fit runs into the cap, and is still far from done there."""

    def suits(path: LassoPath) -> bool:
        if not all(first < 10 and last == CAP for first, last in path.epochs.values()):
            return False
        return path.warm_epochs(path.descending[[0, 1, 1]])[-1] == CAP and _is_stable(path)

    return hidden_instance("path/capped", lambda rng: _zigzag_path(rng, 0.02, [1.1, 1e-4]), suits)


@cache
def resumed() -> LassoPath:
    """The first fit runs into the cap, and the second finishes its work if it starts warm.

    Every cold fit is cut short, so the third warm fit also shows which solution it started from.
    """

    def suits(path: LassoPath) -> bool:
        first, second, third = path.epochs["warm"]
        return first == CAP and 20 < second < 300 and third < second / 2 and _is_stable(path)

    return hidden_instance(
        "path/resumed", lambda rng: _zigzag_path(rng, 0.05, [3e-4, 2e-4, 1e-4]), suits
    )
