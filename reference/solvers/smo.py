"""Sequential minimal optimisation for the dual of the soft-margin SVM."""

from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist


class SVMResult(NamedTuple):
    """The dual variables, the intercept and the number of pairs updated."""

    alpha: np.ndarray
    bias: float
    n_iter: int


def rbf_kernel(X: np.ndarray, Z: np.ndarray, gamma: float) -> np.ndarray:
    """Return exp(−γ‖x − z‖²) for each row x of X and each row z of Z."""
    return np.exp(-gamma * cdist(X, Z, "sqeuclidean"))


def best_on_segment(start: float, slope: float, eta: float, low: float, high: float) -> float:
    """Maximise slope·(a − start) − (η/2)(a − start)² over low ≤ a ≤ high."""
    if eta > 0:
        return min(max(start + slope / eta, low), high)
    # A line or an upturned parabola is highest at one end. Stay put if neither end gains.
    return max(start, low, high, key=lambda a: slope * (a - start) - eta / 2 * (a - start) ** 2)


def smo_step(
    K: np.ndarray, y: np.ndarray, C: float, alpha: np.ndarray, errors: np.ndarray, i: int, j: int
) -> tuple[float, float, float] | None:
    """Return the best αᵢ and αⱼ and the change of intercept, or None if the pair cannot move."""
    if y[i] == y[j]:
        low, high = max(0.0, alpha[i] + alpha[j] - C), min(C, alpha[i] + alpha[j])
    else:
        low, high = max(0.0, alpha[j] - alpha[i]), min(C, C + alpha[j] - alpha[i])
    eta = K[i, i] + K[j, j] - 2 * K[i, j]
    new_j = best_on_segment(alpha[j], y[j] * (errors[i] - errors[j]), eta, low, high)
    if abs(new_j - alpha[j]) < 1e-10 * C:
        return None
    new_i = alpha[i] + y[i] * y[j] * (alpha[j] - new_j)
    # Rounding must not leave a variable a hair away from its bound, where it would count as free.
    new_i, new_j = (0.0 if a < 1e-12 * C else C if C - a < 1e-12 * C else a for a in (new_i, new_j))
    move_i, move_j = y[i] * (new_i - alpha[i]), y[j] * (new_j - alpha[j])
    shift_i, shift_j = (-errors[m] - move_i * K[i, m] - move_j * K[j, m] for m in (i, j))
    shift = shift_i if 0 < new_i < C else shift_j if 0 < new_j < C else (shift_i + shift_j) / 2
    return new_i, new_j, shift


def smo(
    K: np.ndarray, y: np.ndarray, C: float = 1.0, tol: float = 1e-3, max_sweeps: int = 10_000
) -> SVMResult:
    """Maximise the SVM dual for the kernel matrix K and labels ±1, by SMO (Platt, 1998)."""
    K, y = np.asarray(K, dtype=float), np.asarray(y, dtype=float)
    if set(y) != {-1, 1}:
        raise ValueError("The labels must be -1 and +1, and both must occur.")
    alpha, bias, errors = np.zeros(len(y)), 0.0, -y
    rng = np.random.default_rng(0)
    n_iter, sweep_all = 0, True
    for _ in range(max_sweeps):
        before = n_iter
        for j in np.flatnonzero(sweep_all | ((alpha > 0) & (alpha < C))).tolist():
            margin = y[j] * errors[j]
            if not ((margin < -tol and alpha[j] < C) or (margin > tol and alpha[j] > 0)):
                continue
            # Partners for j: the free points, longest expected step first, then every point.
            free = np.flatnonzero((alpha > 0) & (alpha < C))
            promising = free[np.argsort(-np.abs(errors[free] - errors[j]), kind="stable")]
            for i in np.concatenate([promising, rng.permutation(len(y))]).tolist():
                if i != j and (step := smo_step(K, y, C, alpha, errors, i, j)):
                    new_i, new_j, shift = step
                    errors += y[i] * (new_i - alpha[i]) * K[i] + y[j] * (new_j - alpha[j]) * K[j]
                    errors += shift
                    alpha[i], alpha[j], bias, n_iter = new_i, new_j, bias + shift, n_iter + 1
                    break
        if sweep_all and n_iter == before:
            break
        sweep_all = n_iter == before
    # With no free point, one pair cannot fix the intercept: centre it (Keerthi et al., 2001).
    can_rise = np.where(y > 0, alpha < C, alpha > 0)
    can_fall = np.where(y > 0, alpha > 0, alpha < C)
    bias -= (errors[can_rise].min() + errors[can_fall].max()) / 2
    return SVMResult(alpha, float(bias), n_iter)
