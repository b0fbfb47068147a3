"""Proximal gradient methods for the Lasso."""

import numpy as np

from reference.solvers.lasso import LassoResult, lasso_objective, soft_threshold


def ista(A: np.ndarray, b: np.ndarray, lam: float, max_iter: int = 2000) -> LassoResult:
    """Take max_iter proximal gradient steps (Daubechies, Defrise and De Mol, 2004)."""
    A = np.asarray(A, dtype=float)
    step = 1 / (np.linalg.norm(A, 2) ** 2 or 1.0)  # If A is zero, any step will do.
    x = np.zeros(A.shape[1])
    history = []
    for _ in range(max_iter):
        gradient = A.T @ (A @ x - b)
        x = soft_threshold(x - step * gradient, step * lam)
        history.append(lasso_objective(A, b, lam, x))
    return LassoResult(x, len(history), history)


def fista(
    A: np.ndarray, b: np.ndarray, lam: float, max_iter: int = 2000, tol: float = 1e-8
) -> LassoResult:
    """Take proximal gradient steps from extrapolated points (Beck and Teboulle, 2009)."""
    A = np.asarray(A, dtype=float)
    step = 1 / (np.linalg.norm(A, 2) ** 2 or 1.0)  # If A is zero, any step will do.
    x = v = np.zeros(A.shape[1])
    t = 1.0
    history = []
    for _ in range(max_iter):
        gradient = A.T @ (A @ v - b)
        x_new = soft_threshold(v - step * gradient, step * lam)
        t_new = (1 + np.sqrt(1 + 4 * t**2)) / 2
        v = x_new + (t - 1) / t_new * (x_new - x)
        settled = np.abs(x_new - x).max() < tol * (1 + np.abs(x).max())
        x, t = x_new, t_new
        history.append(lasso_objective(A, b, lam, x))
        if settled:
            break
    return LassoResult(x, len(history), history)
