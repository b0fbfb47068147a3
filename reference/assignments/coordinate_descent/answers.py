"""The model answers. Each is copied alone into its cell, so it uses only the lesson's names."""

from collections.abc import Sequence

import numpy as np

from reference.solvers.coordinate import lasso_cd
from reference.solvers.lasso import lasso_objective, soft_threshold


def logistic_cd(A: np.ndarray, y: np.ndarray, mu: float, max_iter: int = 100) -> np.ndarray:
    """Minimise Σᵢ [log(1 + exp(zᵢ)) − yᵢzᵢ] + (μ/2)‖x‖², where z = Ax, by coordinate descent.

    Start at zero. An epoch visits j = 0, …, p − 1 and takes one full Newton step on each
    coordinate, with up-to-date probabilities.

    A: the design, of shape (n, p).
    y: the labels, 0 or 1, of shape (n,).
    mu: the weight μ > 0 of the penalty.
    max_iter: the number of epochs. You may stop sooner once lasso_cd's rule holds on the
        objective above.

    Returns x, of shape (p,).
    """
    ### BEGIN SOLUTION
    x = np.zeros(A.shape[1])
    z = np.zeros(A.shape[0])
    previous = np.inf
    for _ in range(max_iter):
        for j, column in enumerate(A.T):
            # The sigmoid, in a form that cannot overflow.
            probability = 0.5 + 0.5 * np.tanh(0.5 * z)
            slope = column @ (probability - y) + mu * x[j]
            curvature = column**2 @ (probability * (1 - probability)) + mu
            step = slope / curvature
            x[j] -= step
            z -= step * column
        value = np.logaddexp(0, z).sum() - y @ z + 0.5 * mu * (x @ x)
        if abs(previous - value) <= 1e-6 * (1 + abs(value)):
            break
        previous = value
    return x
    ### END SOLUTION


def elastic_net_cd(
    A: np.ndarray, b: np.ndarray, lam1: float, lam2: float, max_iter: int = 500
) -> np.ndarray:
    """Minimise ½‖Ax − b‖² + λ₁‖x‖₁ + (λ₂/2)‖x‖² by coordinate descent.

    Start at zero. An epoch visits j = 0, …, p − 1 and minimises exactly along each coordinate.

    A: the design, of shape (n, p).
    b: the observations, of shape (n,).
    lam1, lam2: the weights λ₁ ≥ 0 and λ₂ ≥ 0. With lam2=0 this is the Lasso.
    max_iter: the number of epochs. You may stop sooner once lasso_cd's rule holds on the
        objective above.

    Returns x, of shape (p,).
    """
    ### BEGIN SOLUTION
    x = np.zeros(A.shape[1])
    residual = np.array(b, dtype=float)
    squared_norms = (A**2).sum(axis=0)
    previous = np.inf
    for _ in range(max_iter):
        for j, column in enumerate(A.T):
            correlation = column @ residual + squared_norms[j] * x[j]
            shrunk = soft_threshold(correlation, lam1)
            # A null column with lam2 = 0 would otherwise give 0/0.
            updated = shrunk / (squared_norms[j] + lam2) if shrunk else 0.0
            residual -= (updated - x[j]) * column
            x[j] = updated
        value = lasso_objective(A, b, lam1, x) + 0.5 * lam2 * float(x @ x)
        if abs(previous - value) <= 1e-6 * (1 + abs(value)):
            break
        previous = value
    return x
    ### END SOLUTION


def warm_start_epochs(
    A: np.ndarray, b: np.ndarray, alphas: Sequence[float] | np.ndarray
) -> dict[str, int]:
    """Count the epochs that a Lasso path costs, with and without warm starts.

    Fit every value of alphas, from the largest to the smallest, with
    lasso_cd(..., max_iter=500).

    A: the design, of shape (n, p).
    b: the observations, of shape (n,).
    alphas: a list or an array of penalties in scikit-learn's units, in any order. A value
        that appears twice is fitted twice.

    Returns {"warm": int, "cold": int}: the total of the epochs when each fit but the first
    starts from the solution of the fit before it, and the total when every fit starts at zero.
    """
    ### BEGIN SOLUTION
    totals = {"warm": 0, "cold": 0}
    start = None
    for alpha in sorted(alphas, reverse=True):
        penalty = A.shape[0] * alpha
        warm_fit = lasso_cd(A, b, penalty, x0=start, max_iter=500)
        totals["warm"] += warm_fit.n_iter
        totals["cold"] += lasso_cd(A, b, penalty, max_iter=500).n_iter
        start = warm_fit.x
    return totals
    ### END SOLUTION
