"""The same problems through scikit-learn, LIBSVM and cvxpy, in the course's conventions."""

import cvxpy as cp
import numpy as np
from sklearn.linear_model import Lasso
from sklearn.svm import SVC

from reference.solvers.lasso import LassoResult
from reference.solvers.smo import SVMResult


def lasso_sklearn(
    A: np.ndarray, b: np.ndarray, lam: float, max_iter: int = 2000, tol: float = 1e-8
) -> LassoResult:
    """Solve the Lasso by scikit-learn's coordinate descent, which keeps no history."""
    model = Lasso(alpha=lam / len(b), fit_intercept=False, max_iter=max_iter, tol=tol).fit(A, b)
    return LassoResult(model.coef_, int(model.n_iter_), [])


def lasso_cvxpy(A: np.ndarray, b: np.ndarray, lam: float) -> LassoResult:
    """Solve the Lasso by Clarabel's interior-point method, which keeps no history."""
    x = cp.Variable(A.shape[1])
    problem = cp.Problem(cp.Minimize(0.5 * cp.sum_squares(A @ x - b) + lam * cp.norm1(x)))
    problem.solve(solver=cp.CLARABEL, max_threads=1)
    if problem.status != cp.OPTIMAL:
        raise RuntimeError(f"Clarabel stopped with the status {problem.status}.")
    return LassoResult(np.asarray(x.value), problem.solver_stats.num_iters or 0, [])


def svm_libsvm(
    X: np.ndarray, y: np.ndarray, C: float, gamma: float, tol: float = 1e-3
) -> SVMResult:
    """Train an RBF SVM on labels ±1 with LIBSVM (Chang and Lin, 2011), and rebuild its dual."""
    model = SVC(C=C, kernel="rbf", gamma=gamma, tol=tol).fit(X, y)
    alpha = np.zeros(len(y))
    # dual_coef_ holds the products αᵢyᵢ, and for the support vectors only.
    alpha[model.support_] = np.abs(model.dual_coef_[0])
    return SVMResult(alpha, float(model.intercept_[0]), int(model.n_iter_[0]))
