"""Coordinate descent for the Lasso."""

import numpy as np

from reference.solvers.lasso import LassoResult, lasso_objective


def lasso_cd(
    A: np.ndarray,
    b: np.ndarray,
    lam: float,
    x0: np.ndarray | None = None,
    max_iter: int = 2000,
    tol: float = 1e-6,
) -> LassoResult:
    """Solve the Lasso by cyclic coordinate descent (Friedman, Hastie and Tibshirani, 2010)."""
    A = np.asfortranarray(A, dtype=float)  # Each column is then contiguous in memory.
    columns, squared_norms = list(A.T), (A * A).sum(axis=0).tolist()
    x = np.zeros(A.shape[1]) if x0 is None else np.array(x0, dtype=float)
    residual = b - A @ x
    history: list[float] = []
    for epoch in range(max_iter):
        for j, old in enumerate(x.tolist()):
            z = float(columns[j].dot(residual)) + squared_norms[j] * old
            # soft_threshold(z, lam), spelt out because NumPy is slow on single numbers.
            if z > lam:
                new = (z - lam) / squared_norms[j]
            elif z < -lam:
                new = (z + lam) / squared_norms[j]
            else:
                new = 0.0
            if new != old:
                residual -= (new - old) * columns[j]
                x[j] = new
        f = lasso_objective(A, b, lam, x)
        history.append(f)
        if epoch > 0 and abs(history[-2] - f) <= tol * (1 + abs(f)):
            break
    return LassoResult(x, len(history), history)
