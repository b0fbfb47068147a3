"""Coordinate descent for the Lasso that drops columns as it goes."""

from collections.abc import Callable

import numpy as np

from reference.certificates import lasso_duality_gap
from reference.solvers.coordinate import lasso_cd


def screened_cd(
    screen: Callable[..., np.ndarray],
    A: np.ndarray,
    b: np.ndarray,
    lam: float,
    max_rounds: int = 40,
    tol: float = 1e-6,
) -> tuple[np.ndarray, list[int]]:
    """Alternate five epochs with screen(A, b, lam, x), until the duality gap is at most tol.

    Return x, and the number of columns that each epoch visited.
    """
    x, kept = np.zeros(A.shape[1]), np.ones(A.shape[1], dtype=bool)
    widths: list[int] = []
    for _ in range(max_rounds):
        fit = lasso_cd(A[:, kept], b, lam, x0=x[kept], max_iter=5, tol=0.0)
        x[kept] = fit.x
        widths += [int(kept.sum())] * fit.n_iter
        # The gap is that of the whole problem, so a column dropped by mistake cannot hide.
        if lasso_duality_gap(A, b, lam, x) <= tol:
            break
        kept[np.asarray(screen(A, b, lam, x), dtype=bool)] = False
        x[~kept] = 0.0
    return x, widths
