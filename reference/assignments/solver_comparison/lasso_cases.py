"""The problems (A, b, lam, f_star) on which the two scikit-learn exercises are checked.

Each hidden problem shows one kind of mistake and hides the others, so that partial credit follows
what is right: all but `off_centre` are centred, and all but `wide` and `tall` have P1's 200 rows.
"""

from functools import cache, partial

import numpy as np
from numpy.random import Generator
from scipy.linalg import block_diag
from sklearn.linear_model import Lasso

from autograder.checks.examples import Example, example
from autograder.checks.instances import Instances, draw_until, require
from reference.problems import p1

hidden = Instances("solver-comparison")

P1_ROWS = 200
NOT_CENTRED = "Neither b nor the columns of A have mean zero here."
STILL_FALLING = "On this badly scaled problem, each iteration still lowers the objective."
# For the public examples. Coordinate descent zigzags between columns that are nearly parallel.
TALL, WIDE = [[1, 2], [-1, 0], [2, 1]], [[2, 1, -1], [1, 3, -2]]
TWINS, CLOSE_TWINS = [[4, 4], [3, 3.5], [1, 1]], [[40, 40], [30, 31], [10, 10]]


def _ordinary(rng: Generator, n: int, p: int) -> tuple[np.ndarray, np.ndarray, float]:
    """Correlated columns of unequal norms, on which both fits have clear, unequal supports."""
    A = (rng.standard_normal((n, p)) + 0.4 * rng.standard_normal((n, 1))) / np.sqrt(n)
    A *= rng.uniform(0.7, 1.6, p)
    b = A[:, :10] @ rng.standard_normal(10) + 0.1 * rng.standard_normal(n)
    A, b = A - A.mean(axis=0), b - b.mean()
    lam = float(0.3 * np.abs(A.T @ b).max() / n)
    lasso = partial(Lasso, fit_intercept=False, tol=1e-8, max_iter=100_000)
    wrong, right = lasso(lam).fit(A, b), lasso(lam / n).fit(A, b)
    require(20 < right.n_iter_ < 400 and wrong.coef_.min() < 0 < wrong.coef_.max())
    require(np.count_nonzero(wrong.coef_) + 3 < np.count_nonzero(right.coef_))
    require(min(abs(value) for value in (*wrong.coef_, *right.coef_) if value) > 2e-3)
    return A, b, lam


def _embed(rng: Generator, A: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The same Lasso, rotated into 200 centred rows."""
    directions = rng.standard_normal((P1_ROWS, len(b)))
    basis = np.linalg.qr(directions - directions.mean(axis=0)).Q
    return basis @ A, basis @ b


@hidden
def wide(rng: Generator) -> Example:
    """Its f_star is below the optimum."""
    problem = draw_until(rng, partial(_ordinary, n=int(rng.integers(20, 27)), p=32))
    return example(*problem, -rng.uniform(2, 3))


@hidden
def tall(rng: Generator) -> Example:
    """Its f_star is above the objective of any fit, so the excess is negative."""
    A, b, lam = draw_until(rng, partial(_ordinary, n=int(rng.integers(33, 48)), p=20))
    return example(A, b, lam, float(b @ b))


@hidden
def off_centre(rng: Generator) -> Example:
    """An intercept would explain most of b. The arguments go by name."""
    A = (rng.standard_normal((P1_ROWS, 5)) + 0.3) / np.sqrt(P1_ROWS)
    b = A @ rng.uniform(1, 2, 5) + rng.uniform(0.4, 0.6)
    return example(A=A, b=b, lam=float(0.3 * np.abs(A.T @ b).max() / P1_ROWS), f_star=1.0)


@hidden.labelled("tiny")
def tiny_coefficients(rng: Generator) -> Example:
    """Both fits have coefficients of either sign just below 1e-6 and just above it."""
    lam = rng.uniform(0.01, 0.02)
    sizes = np.repeat([0.97e-6, 1.03e-6, 3.0], 2 * rng.integers(1, 5, size=3))
    # On orthonormal columns, a fit is Aᵀb moved towards zero by n·alpha.
    correlations = np.concatenate([sizes + lam, sizes + lam * P1_ROWS])
    correlations[::2] *= -1
    return example(*_embed(rng, np.eye(len(correlations)), correlations), lam, 1.0)


@hidden
def tiny_objective(rng: Generator) -> Example:
    """Both objectives are below 1e-10, so rounding them to ten decimals shows."""
    return example(*_embed(rng, np.eye(3), 1e-6 * rng.uniform(2, 4, 3)), 1e-6 / P1_ROWS, 0.0)


def _zigzag(rng: Generator, least: int, most: int) -> Example:
    """A problem on which tol=1e-8 is met after `least` to `most` iterations, far from the optimum.

    Coordinate descent zigzags between two columns at an angle θ, so after t iterations the
    objective is ½ cos(θ)^(4t − 2) times `size`². λ is negligible, which makes the duality gap equal
    to the objective. Those columns are so long that their coefficients hardly move beside the
    first one, which leaves scikit-learn a single test: gap ≤ tol·‖b‖². θ puts that threshold
    halfway between two iterations, out of the reach of rounding.
    """
    iterations, size = int(rng.integers(least, most)), rng.uniform(1e3, 2e3)
    cos = 4e-8 ** (1 / (4 * iterations - 4))
    pair = 1e12 * np.array([[1.0, cos], [0.0, np.sqrt(1 - cos**2)]])
    A, b = _embed(rng, block_diag(1.0, pair), size * np.array([1.0, 0.0, 1.0]))
    return example(A, b, 1e-10, 0.0)


stopped_by_tol = hidden.draw("tol", partial(_zigzag, least=60, most=120))
stopped_by_max_iter = hidden.draw("max-iter", partial(_zigzag, least=15_000, most=25_000))
# Were f_star the optimum of P1, an answer could earn points by repeating it.
lesson = cache(lambda: example(*p1()[:3], 0.25))
