"""The alternating direction method of multipliers for the Lasso."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from reference.solvers.lasso import LassoResult, lasso_objective, soft_threshold


def ridge_solver(A: np.ndarray, rho: float) -> Callable[[np.ndarray], np.ndarray]:
    """Factorise the smaller Gram matrix once, and return the map q ↦ (AᵀA + ρI)⁻¹q."""
    n, p = A.shape
    if n >= p:
        factor = cho_factor(A.T @ A + rho * np.eye(p))
        return lambda q: cho_solve(factor, q)
    factor = cho_factor(A @ A.T + rho * np.eye(n))
    return lambda q: (q - A.T @ cho_solve(factor, A @ q)) / rho


def admm(
    A: np.ndarray,
    b: np.ndarray,
    lam: float,
    rho: float = 1.0,
    max_iter: int = 500,
    eps_abs: float = 1e-4,
    eps_rel: float = 1e-4,
) -> LassoResult:
    """Solve the Lasso by ADMM (Boyd et al., 2011, §6.4 and §3.3). Return the sparse iterate z."""
    A = np.asarray(A, dtype=float)
    solve, correlations = ridge_solver(A, rho), A.T @ b
    z = u = np.zeros(A.shape[1])
    floor, norm = np.sqrt(A.shape[1]) * eps_abs, np.linalg.norm
    history = []
    for _ in range(max_iter):
        x = solve(correlations + rho * (z - u))
        z, z_old = soft_threshold(x + u, lam / rho), z
        u = u + x - z
        history.append(lasso_objective(A, b, lam, z))
        primal_small = norm(x - z) <= floor + eps_rel * max(norm(x), norm(z))
        dual_small = rho * norm(z - z_old) <= floor + eps_rel * rho * norm(u)
        if primal_small and dual_small:
            break
    return LassoResult(z, len(history), history)
