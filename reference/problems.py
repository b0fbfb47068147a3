"""The course's two families of problems: sparse regression and the two moons."""

from functools import cache
from typing import NamedTuple

import numpy as np


class LassoProblem(NamedTuple):
    """The data and penalty of a Lasso, with the sparse vector that generated them."""

    A: np.ndarray
    b: np.ndarray
    lam: float
    x_true: np.ndarray


def make_lasso_problem(
    rng: np.random.Generator, n: int = 200, p: int = 500, k: int = 30, noise_level: float = 0.01
) -> LassoProblem:
    """Draw n noisy measurements of a vector with p entries, k of them non-zero."""
    A = rng.standard_normal((n, p)) / np.sqrt(n)
    support = rng.choice(p, size=k, replace=False)
    x_true = np.zeros(p)
    x_true[support] = rng.standard_normal(k)
    b = A @ x_true + noise_level * rng.standard_normal(n)
    lam = 5 * noise_level * np.sqrt(2 * np.log(p)) / np.sqrt(n)
    return LassoProblem(A, b, float(lam), x_true)


@cache
def p1() -> LassoProblem:
    """Return the lessons' own problem."""
    return make_lasso_problem(np.random.default_rng(42))


class MoonsProblem(NamedTuple):
    """Points of the plane with labels -1 and +1, split for training and testing."""

    X_train: np.ndarray
    X_test: np.ndarray
    y_train: np.ndarray
    y_test: np.ndarray


def make_moons_problem(size: int = 200) -> MoonsProblem:
    """Draw two noisy interleaved half circles, and keep 30 % of each for testing."""
    from sklearn.datasets import make_moons
    from sklearn.model_selection import train_test_split

    X, classes = make_moons(size, noise=0.25, random_state=42)
    y = 2.0 * classes - 1.0
    return MoonsProblem(*train_test_split(X, y, test_size=0.3, stratify=y, random_state=42))
