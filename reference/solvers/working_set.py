"""SMO in LIBSVM's form: one loop, and a function that picks the pair to update."""

from collections.abc import Callable

import numpy as np

from reference.solvers.smo import SVMResult


def movable(y: np.ndarray, C: float, alpha: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return two masks: where the product yₜαₜ can rise, and where it can fall."""
    return np.where(y > 0, alpha < C, alpha > 0), np.where(y > 0, alpha > 0, alpha < C)


def select_first_order(
    K: np.ndarray, y: np.ndarray, C: float, alpha: np.ndarray, slopes: np.ndarray
) -> tuple[int, int]:
    """Return the maximal violating pair (Keerthi et al., 2001). Ties go to the smallest index."""
    can_rise, can_fall = movable(y, C, alpha)
    i = np.argmax(np.where(can_rise, slopes, -np.inf))
    j = np.argmin(np.where(can_fall, slopes, np.inf))
    return int(i), int(j)


def move_pair(
    K: np.ndarray, y: np.ndarray, C: float, alpha: np.ndarray, slopes: np.ndarray, i: int, j: int
) -> tuple[np.ndarray, np.ndarray]:
    """Raise yᵢαᵢ and lower yⱼαⱼ by the best feasible amount. Return the new α and slopes."""
    end_i, end_j = C * (y[i] > 0), C * (y[j] < 0)
    room_i, room_j = abs(end_i - alpha[i]), abs(end_j - alpha[j])
    eta = K[i, i] + K[j, j] - 2 * K[i, j]
    delta = min((slopes[i] - slopes[j]) / (eta if eta > 0 else 1e-12), room_i, room_j)
    alpha = alpha.copy()
    # Land exactly on a bound: a hair away from it, a variable would still count as movable.
    alpha[i] = end_i if delta == room_i else alpha[i] + y[i] * delta
    alpha[j] = end_j if delta == room_j else alpha[j] - y[j] * delta
    return alpha, slopes - delta * (K[i] - K[j])


def smo_with(
    select: Callable[..., tuple[int, int]],
    K: np.ndarray,
    y: np.ndarray,
    C: float = 1.0,
    tol: float = 1e-3,
    max_iter: int = 10_000,
) -> SVMResult:
    """Maximise the SVM dual, updating the pairs that select(K, y, C, alpha, slopes) returns."""
    alpha, slopes = np.zeros(len(y)), np.array(y, dtype=float)
    for n_iter in range(max_iter + 1):
        top, bottom = select_first_order(K, y, C, alpha, slopes)
        if slopes[top] - slopes[bottom] < tol or n_iter == max_iter:
            break
        i, j = select(K, y, C, alpha, slopes)
        alpha, slopes = move_pair(K, y, C, alpha, slopes, i, j)
    return SVMResult(alpha, float(slopes[top] + slopes[bottom]) / 2, n_iter)
