"""Proofs of optimality that need only the point, whichever solver produced it."""

import numpy as np
from sklearn.linear_model import Lasso

from reference.solvers.lasso import lasso_objective


def kkt_violations(A: np.ndarray, b: np.ndarray, lam: float, x: np.ndarray) -> tuple[float, float]:
    """Return the worst violation of the Lasso's KKT conditions on the support, then off it."""
    correlations = A.T @ (b - A @ x)
    support = np.abs(x) > 1e-6
    on = np.abs(correlations - lam * np.sign(x))[support]
    off = (np.abs(correlations) - lam)[~support]
    return float(on.max(initial=0.0)), float(off.max(initial=0.0))


def lasso_duality_gap(A: np.ndarray, b: np.ndarray, lam: float, x: np.ndarray) -> float:
    """Return an upper bound on the objective at x minus the optimum."""
    residual = b - A @ x
    largest = np.abs(A.T @ residual).max()
    theta = residual if largest <= lam else residual * (lam / largest)
    return lasso_objective(A, b, lam, x) - float(b @ theta - 0.5 * (theta @ theta))


def certified_solution(A: np.ndarray, b: np.ndarray, lam: float) -> np.ndarray:
    """Return a Lasso solution whose duality gap is checked to be at most 1e-12·‖b‖²."""
    model = Lasso(alpha=lam / len(b), fit_intercept=False, tol=1e-13, max_iter=1_000_000)
    x = model.fit(A, b).coef_
    gap = lasso_duality_gap(A, b, lam, x)
    if not gap <= 1e-12 * (b @ b):
        raise RuntimeError(f"The solution is not certified: its duality gap is {gap:.1e}.")
    return x


def certified_optimum(A: np.ndarray, b: np.ndarray, lam: float) -> float:
    """Return the Lasso's optimal value, to within 1e-12·‖b‖²."""
    return lasso_objective(A, b, lam, certified_solution(A, b, lam))


def svm_dual(K: np.ndarray, y: np.ndarray, alpha: np.ndarray) -> float:
    """Return the dual objective Σαᵢ − ½‖w‖²: for a feasible α, a lower bound on the optimum."""
    return float(alpha.sum() - 0.5 * (alpha * y) @ K @ (alpha * y))


def svm_primal(K: np.ndarray, y: np.ndarray, C: float, alpha: np.ndarray, bias: float) -> float:
    """Return the primal objective ½‖w‖² + C·Σ hinge losses: an upper bound on the optimum."""
    scores = K @ (alpha * y)
    hinge_losses = np.maximum(1 - y * (scores + bias), 0.0)
    return float(0.5 * (alpha * y) @ scores + C * hinge_losses.sum())


def svm_duality_gap(
    K: np.ndarray, y: np.ndarray, C: float, alpha: np.ndarray, bias: float
) -> float:
    """Return primal minus dual, after checking that α is feasible."""
    if alpha.min() < 0 or alpha.max() > C or abs(alpha @ y) > 1e-8 * C:
        raise ValueError("α is not feasible, so its dual objective bounds nothing.")
    return svm_primal(K, y, C, alpha, bias) - svm_dual(K, y, alpha)
