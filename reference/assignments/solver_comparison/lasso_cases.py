"""The problems (A, b, lam, f_star) on which the two scikit-learn exercises are checked.

Each hidden problem shows one kind of mistake and hides the others, so that partial credit follows
what is right: all but `off_centre` are centred, and all but `wide` and `tall` have P1's 200 rows.
"""

from functools import cache

import numpy as np
from scipy.linalg import block_diag
from sklearn.linear_model import Lasso

from reference.assignments.solver_comparison.results import Arguments
from reference.hidden import draw_until, hidden_rng
from reference.problems import make_lasso_problem

P1_ROWS = 200


@cache
def lesson() -> Arguments:
    """P1. Were f_star its optimum, an answer could earn points by repeating it."""
    A, b, lam, _ = make_lasso_problem(np.random.default_rng(42))
    return Arguments((A, b, lam, 0.25), {})


@cache
def wide() -> Arguments:
    """Its f_star is below the optimum."""
    rng = hidden_rng("solver-comparison/wide")
    A, b, lam = _ordinary(rng, n=int(rng.integers(20, 27)), p=32)
    return Arguments((A, b, lam, -rng.uniform(2, 3)), {})


@cache
def tall() -> Arguments:
    """Its f_star is above the objective of any fit, so the excess is negative."""
    rng = hidden_rng("solver-comparison/tall")
    A, b, lam = _ordinary(rng, n=int(rng.integers(33, 48)), p=20)
    return Arguments((A, b, lam, float(b @ b)), {})


@cache
def off_centre() -> Arguments:
    """An intercept would explain most of b. The arguments go by name."""
    rng = hidden_rng("solver-comparison/off-centre")
    A = (rng.standard_normal((P1_ROWS, 5)) + 0.3) / np.sqrt(P1_ROWS)
    b = A @ rng.uniform(1, 2, 5) + rng.uniform(0.4, 0.6)
    lam = float(0.3 * np.abs(A.T @ b).max() / P1_ROWS)
    return Arguments((), {"A": A, "b": b, "lam": lam, "f_star": 1.0})


@cache
def tiny_coefficients() -> Arguments:
    """Both fits have coefficients of either sign just below 1e-6 and just above it."""
    rng = hidden_rng("solver-comparison/tiny")
    lam = rng.uniform(0.01, 0.02)
    sizes = np.repeat([0.97e-6, 1.03e-6, 3.0], 2 * rng.integers(1, 5, size=3))
    # On orthonormal columns, a fit is Aᵀb moved towards zero by n·alpha.
    correlations = np.concatenate([sizes + lam, sizes + lam * P1_ROWS])
    correlations[::2] *= -1
    A, b = _embed(rng, np.eye(len(correlations)), correlations)
    return Arguments((A, b, lam, 1.0), {})


@cache
def tiny_objective() -> Arguments:
    """Both objectives are below 1e-10, so rounding them to ten decimals shows."""
    rng = hidden_rng("solver-comparison/tiny-objective")
    A, b = _embed(rng, np.eye(3), 1e-6 * rng.uniform(2, 4, 3))
    return Arguments((A, b, 1e-6 / P1_ROWS, 0.0), {})


@cache
def stopped_by_tol() -> Arguments:
    rng = hidden_rng("solver-comparison/tol")
    return _zigzag(rng, iterations=int(rng.integers(60, 120)))


@cache
def stopped_by_max_iter() -> Arguments:
    rng = hidden_rng("solver-comparison/max-iter")
    return _zigzag(rng, iterations=int(rng.integers(15_000, 25_000)))


def _ordinary(rng: np.random.Generator, n: int, p: int) -> tuple[np.ndarray, np.ndarray, float]:
    """Correlated columns of unequal norms, drawn until both fits have clear, unequal supports."""

    def draw(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, float]:
        A = (rng.standard_normal((n, p)) + 0.4 * rng.standard_normal((n, 1))) / np.sqrt(n)
        A *= rng.uniform(0.7, 1.6, p)
        b = A[:, :10] @ rng.standard_normal(10) + 0.1 * rng.standard_normal(n)
        A, b = A - A.mean(axis=0), b - b.mean()
        return A, b, float(0.3 * np.abs(A.T @ b).max() / n)

    def suits(problem: tuple[np.ndarray, np.ndarray, float]) -> object:
        A, b, lam = problem
        wrong, right = (
            Lasso(alpha=alpha, fit_intercept=False, tol=1e-8, max_iter=100_000).fit(A, b)
            for alpha in (lam, lam / n)
        )
        coefficients = np.concatenate([wrong.coef_, right.coef_])
        return (
            20 < right.n_iter_ < 400
            and wrong.coef_.min() < 0 < wrong.coef_.max()
            and np.count_nonzero(wrong.coef_) + 3 < np.count_nonzero(right.coef_)
            and np.abs(coefficients[coefficients != 0]).min() > 2e-3
        )

    return draw_until(rng, draw, suits)


def _zigzag(rng: np.random.Generator, iterations: int) -> Arguments:
    """A problem on which tol=1e-8 is met after this many iterations, far from the optimum.

    Coordinate descent zigzags between two columns at an angle θ, so after t iterations the
    objective is ½ cos(θ)^(4t − 2) times `size`². λ is negligible, which makes the duality gap equal
    to the objective. Those columns are so long that their coefficients hardly move beside the
    first one, which leaves scikit-learn a single test: gap ≤ tol·‖b‖². θ puts that threshold
    halfway between two iterations, out of the reach of rounding.
    """
    size = rng.uniform(1e3, 2e3)
    cos = 4e-8 ** (1 / (4 * iterations - 4))
    pair = 1e12 * np.array([[1.0, cos], [0.0, np.sqrt(1 - cos**2)]])
    A, b = _embed(rng, block_diag(1.0, pair), size * np.array([1.0, 0.0, 1.0]))
    return Arguments((A, b, 1e-10, 0.0), {})


def _embed(rng: np.random.Generator, A: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The same Lasso, rotated into 200 centred rows."""
    directions = rng.standard_normal((P1_ROWS, len(b)))
    basis = np.linalg.qr(directions - directions.mean(axis=0)).Q
    return basis @ A, basis @ b
