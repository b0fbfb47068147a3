"""What the lesson defines and students may call. Each definition is copied into a cell."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from scipy.sparse import csr_array
from scipy.special import entr, expit
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split

from reference.solvers.lasso import soft_threshold

Matrix: TypeAlias = np.ndarray | csr_array


def load_tumours() -> list[np.ndarray]:
    """Return X_train, X_test and the diagnoses of each, keeping 25 % of the rows for testing."""
    data = load_breast_cancer()
    diagnoses = data.target_names[data.target]
    return train_test_split(data.data, diagnoses, stratify=diagnoses, random_state=42)


def load_ink() -> tuple[csr_array, np.ndarray]:
    """Return the digits in black and white, a row each, and the label 1 for the odd ones."""
    data = load_digits()
    return csr_array(data.data > 8, dtype=float), data.target % 2


def logistic_loss(A: Matrix, y: np.ndarray, x: np.ndarray) -> float:
    """Return the mean of log(1 + exp(zᵢ)) − yᵢzᵢ, where z = Ax and the labels are 0 or 1."""
    z = A @ x
    return float((np.logaddexp(0, z) - y * z).sum() / len(y))


def logistic_gradient(A: Matrix, y: np.ndarray, x: np.ndarray) -> np.ndarray:
    """Return the gradient of logistic_loss at x."""
    return A.T @ (expit(A @ x) - y) / len(y)


def logistic_objective(A: Matrix, y: np.ndarray, lam: float, x: np.ndarray) -> float:
    """Return logistic_loss plus λ‖x‖₁."""
    return logistic_loss(A, y, x) + lam * float(np.abs(x).sum())


def sklearn_logistic(lam: float, n: int, **options: Any) -> LogisticRegression:
    """Return scikit-learn's ℓ₁ logistic model, not yet fitted, for the penalty λ and n rows."""
    # Versions 1.8 and 1.10 each changed the way to ask for this penalty.
    defaults = LogisticRegression().get_params()
    l1: dict[str, Any] = {"penalty": "l1"} if defaults.get("penalty") == "l2" else {"l1_ratio": 1.0}
    l1 |= {"alpha": n * lam} if "alpha" in defaults else {"C": 1 / (n * lam), "solver": "liblinear"}
    return LogisticRegression(max_iter=10_000, random_state=0, **(l1 | options))


def certified_optimum(A: Matrix, y: np.ndarray, lam: float) -> tuple[np.ndarray, float]:
    """Return a minimiser of logistic_objective and its value, with a duality gap under 1e-7."""
    model = sklearn_logistic(lam, len(y), fit_intercept=False, tol=1e-8)
    x = model.fit(A, y).coef_[0]
    value = logistic_objective(A, y, lam, x)
    q = y + (expit(A @ x) - y) / max(1.0, np.abs(logistic_gradient(A, y, x)).max() / lam)
    gap = value - np.mean(entr(q) + entr(1 - q))
    if not gap <= 1e-7:
        raise RuntimeError(f"The solution is not certified: its duality gap is {gap:.1e}.")
    return x, value


def fixed_steps(
    grad: Callable[..., np.ndarray],
    prox: Callable[..., np.ndarray],
    x0: np.ndarray,
    step: float,
    n_iter: int,
) -> list[np.ndarray]:
    """Take n_iter proximal gradient steps of one size. Return all the points, x0 included."""
    points = [x0]
    for _ in range(n_iter):
        x = points[-1]
        points.append(prox(x - step * grad(x), step))
    return points


def recorded(function: Callable[..., Any], log: list[np.ndarray]) -> Callable[..., Any]:
    """Return a version of function that appends to log the point of each call."""

    def oracle(x: np.ndarray) -> Any:
        log.append(np.array(x))
        return function(x)

    return oracle


def sparse_row(A: csr_array, i: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the columns and the values of the entries that row i stores."""
    start, end = A.indptr[i], A.indptr[i + 1]
    return A.indices[start:end], A.data[start:end]


def sgd(
    A: csr_array, y: np.ndarray, lam: float, rng: np.random.Generator, steps: list[float]
) -> tuple[np.ndarray, list[float]]:
    """Run an epoch of proximal SGD with each step. Return x and the objective after each epoch."""
    n, p = A.shape
    x, history = np.zeros(p), []
    for step in steps:
        for i in rng.integers(n, size=n):
            columns, values = sparse_row(A, i)
            slope = expit(values @ x[columns]) - y[i]
            x[columns] -= step * slope * values
            x = soft_threshold(x, step * lam)
        history.append(logistic_objective(A, y, lam, x))
    return x, history
