"""The model answers. Each is copied alone into its cell, so it uses only the lesson's names."""

import numpy as np

from reference.certificates import lasso_duality_gap
from reference.solvers.lasso import LassoResult, lasso_objective, soft_threshold
from reference.solvers.working_set import movable


def fista_restart(
    A: np.ndarray, b: np.ndarray, lam: float, max_iter: int = 500, tol: float = 1e-8
) -> LassoResult:
    """Solve the Lasso by FISTA with adaptive restart (O'Donoghue and Candès, 2015).

    Iterate as fista does. Whenever (v − x_new)ᵀ(x_new − x) > 0, keep x_new, and set t = 1 and
    v = x_new in place of their usual updates.

    A: the design, of shape (n, p), not all zero.
    b: the observations, of shape (n,).
    lam: the penalty λ > 0.
    max_iter: the most iterations to run, at least 1, all restarts taken together.
    tol: stop after the first iteration with ‖x_new − x‖∞ < tol·(1 + ‖x‖∞).

    Returns (x, n_iter, history): the last x_new, the number of iterations, and the objective
    at x_new after each of them.
    """
    ### BEGIN SOLUTION
    step = 1 / np.linalg.norm(A, 2) ** 2
    x = v = np.zeros(A.shape[1])
    t = 1.0
    history = []
    for _ in range(max_iter):
        x_new = soft_threshold(v - step * (A.T @ (A @ v - b)), step * lam)
        move = x_new - x
        if (v - x_new) @ move > 0:
            t, v = 1.0, x_new
        else:
            t_new = (1 + np.sqrt(1 + 4 * t**2)) / 2
            t, v = t_new, x_new + (t - 1) / t_new * move
        settled = np.abs(move).max() < tol * (1 + np.abs(x).max())
        x = x_new
        history.append(lasso_objective(A, b, lam, x))
        if settled:
            break
    return LassoResult(x, len(history), history)
    ### END SOLUTION


def gap_safe_screen(A: np.ndarray, b: np.ndarray, lam: float, x: np.ndarray) -> np.ndarray:
    """Find the columns that the Gap Safe rule discards (Fercoq, Gramfort and Salmon, 2015).

    θ is the residual b − Ax, scaled down if need be so that ‖Aᵀθ‖∞ ≤ λ. G is the duality gap
    of x and θ, or 1e-12·‖b‖² if that is larger. Column j goes when |aⱼᵀθ| + √(2G)·‖aⱼ‖ < λ.

    A: the design, of shape (n, p).
    b: the observations, of shape (n,).
    lam: the penalty λ > 0.
    x: any point, of shape (p,).

    Returns a boolean array of shape (p,), True for the columns to discard.
    """
    ### BEGIN SOLUTION
    correlations = np.abs(A.T @ (b - A @ x))
    shrinkage = lam / max(lam, correlations.max())
    gap = max(lasso_duality_gap(A, b, lam, x), 1e-12 * (b @ b))
    return shrinkage * correlations + np.sqrt(2 * gap) * np.linalg.norm(A, axis=0) < lam
    ### END SOLUTION


def select_second_order(
    K: np.ndarray, y: np.ndarray, C: float, alpha: np.ndarray, slopes: np.ndarray
) -> tuple[int, int]:
    """Pick SMO's next pair by second-order information (Fan, Chen and Lin, 2005).

    i has the largest slope among the indices that can rise. Among those that can fall and have
    a smaller slope, j maximises (sᵢ − sⱼ)² / η, where η = Kᵢᵢ + Kⱼⱼ − 2Kᵢⱼ, or 1e-12 if that
    is not positive. Ties go to the smallest index.

    K: a symmetric kernel matrix, of shape (m, m).
    y: the labels, -1.0 or 1.0, of shape (m,).
    C: the upper bound on each entry of alpha.
    alpha: a feasible point that is not optimal, of shape (m,).
    slopes: the slopes s at alpha, of shape (m,).

    Returns (i, j).
    """
    ### BEGIN SOLUTION
    can_rise, can_fall = movable(y, C, alpha)
    i = np.argmax(np.where(can_rise, slopes, -np.inf))
    violations = slopes[i] - slopes
    curvatures = K[i, i] + K.diagonal() - 2 * K[i]
    gains = violations**2 / np.where(curvatures > 0, curvatures, 1e-12)
    j = np.argmax(np.where(can_fall & (violations > 0), gains, -np.inf))
    return int(i), int(j)
    ### END SOLUTION
