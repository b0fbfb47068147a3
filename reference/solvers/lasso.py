"""What every Lasso solver shares: the objective, its proximal operator and the result."""

from typing import NamedTuple

import numpy as np


class LassoResult(NamedTuple):
    """A solver's last point, its iteration count and the objective after each iteration."""

    x: np.ndarray
    n_iter: int
    history: list[float]


def soft_threshold(z: float | np.ndarray, t: float | np.ndarray) -> np.ndarray:
    """Move z towards zero by t, and stop at zero. Works on scalars and on arrays."""
    return np.sign(z) * np.maximum(np.abs(z) - t, 0.0)


def lasso_objective(A: np.ndarray, b: np.ndarray, lam: float, x: np.ndarray) -> float:
    """Return ½‖Ax − b‖² + λ‖x‖₁."""
    residual = b - np.asarray(A) @ x
    return float(0.5 * (residual @ residual) + lam * np.abs(x).sum())


def count_nonzeros(x: np.ndarray) -> int:
    """Return nnz, the number of entries larger than 1e-6 in absolute value."""
    return int(np.count_nonzero(np.abs(x) > 1e-6))
