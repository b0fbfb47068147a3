"""The instances on which logistic_cd is checked."""

from functools import cache, partial

import numpy as np
from scipy.special import expit

from reference.assignments.coordinate_descent.descents import PERMITTED_TOL, LogisticDescent
from reference.assignments.coordinate_descent.drawing import (
    converges,
    design,
    exposes,
    hidden_instance,
    keeps_moving,
    spans_scales,
)
from reference.problems import make_lasso_problem
from reference.solvers.lasso import lasso_objective

DEFAULT_BUDGET = 100
LONG_BUDGET = 115
SHORT_BUDGET = 7


def _labels(rng: np.random.Generator, z: np.ndarray) -> np.ndarray:
    return (rng.random(z.size) < expit(z)).astype(float)


def _labelled(rng: np.random.Generator, A: np.ndarray, mu: float) -> LogisticDescent:
    """Labels that every column helps to predict, whatever its norm."""
    z = (A / np.linalg.norm(A, axis=0)) @ rng.standard_normal(A.shape[1])
    return LogisticDescent(A, _labels(rng, 2 * z / z.std()), mu * rng.uniform(0.8, 1.25))


def _is_tame(descent: LogisticDescent, epochs: int) -> bool:
    """No probability rounds to 0 or 1, so a sigmoid written naively, or clipped, is exact."""
    return all(abs(descent.A @ descent.iterate(k)).max() < 12 for k in range(1, epochs + 1))


@cache
def lesson() -> LogisticDescent:
    A, b, _, _ = make_lasso_problem(np.random.default_rng(42))
    return LogisticDescent(A, (b > 0).astype(float), 0.1)


@cache
def probe() -> LogisticDescent:
    """For diagnoses. It is fixed, and so mild that even a mistaken descent stays finite."""
    rng = np.random.default_rng(0)
    return _labelled(rng, design(rng, 24, 5, correlation=0.4) * [3, 1.5, 6, 2, 4], mu=0.7)


@cache
def wide() -> LogisticDescent:
    return hidden_instance(
        "logistic/wide",
        lambda rng: _labelled(rng, 3 * design(rng, 9, 14, correlation=0.6), mu=0.4),
        lambda descent: keeps_moving(descent, SHORT_BUDGET) and _is_tame(descent, SHORT_BUDGET),
    )


@cache
def uneven() -> LogisticDescent:
    """It has the shape of `wide`, which shows up anything remembered from call to call."""

    def draw(rng: np.random.Generator) -> LogisticDescent:
        norms = rng.permutation(np.geomspace(0.5, 20, 14))
        descent = _labelled(rng, design(rng, 9, 14, correlation=0.3) * norms, mu=2.5)
        return LogisticDescent(descent.A, descent.y.astype(int), descent.mu)

    return hidden_instance(
        "logistic/uneven", draw, lambda descent: keeps_moving(descent, 3) and _is_tame(descent, 3)
    )


@cache
def extreme() -> LogisticDescent:
    """The first coefficient is tiny, the second takes a very long step, and one score is large."""

    def draw(rng: np.random.Generator) -> LogisticDescent:
        A = design(rng, 30, 4, correlation=0.3) * [2e7, 0.15, 1, 3]
        labels = _labelled(rng, A, mu=1e-3).y
        A[0] *= 3
        return LogisticDescent(A, labels, 1e-3)

    def suits(descent: LogisticDescent) -> bool:
        # Beyond 7, a sigmoid that is clipped too tightly changes the steps.
        saturates = abs(descent.A @ descent.iterate(1)).max() > 7
        return spans_scales(descent) and saturates and _is_tame(descent, 3)

    return hidden_instance("logistic/extreme", draw, suits)


@cache
def overshooting() -> LogisticDescent:
    """A full Newton step raises the objective here, so a line search would shorten it."""

    def draw(rng: np.random.Generator) -> LogisticDescent:
        # A row far larger than the others makes the curvature change quickly along a step.
        A = 3 * design(rng, 8, 5) * np.geomspace(6, 1, 8)[:, None]
        return LogisticDescent(A, _labels(rng, np.zeros(8)), rng.uniform(0.05, 0.1))

    def suits(descent: LogisticDescent) -> bool:
        first, second = descent.iterate(1), descent.iterate(2)
        visits = [descent.objective(np.r_[second[:j], first[j:]]) for j in range(first.size + 1)]
        # An answer may compare its first epoch with the start, so that epoch has to descend.
        descends = visits[0] < 0.99 * descent.objective(descent.iterate(0))
        return np.diff(visits).max() > 0.01 and descends and _is_tame(descent, 3)

    return hidden_instance("logistic/overshooting", draw, suits)


@cache
def saturated() -> LogisticDescent:
    """One row is fitted almost surely, and then has a huge entry in the second column.

    Its true weight s(1 − s) is negligible there, so a floor on the weights, or a tight clip on
    the scores, shortens the step. Its label is 0, since s is more precise near 0 than near 1.
    """

    def draw(rng: np.random.Generator) -> LogisticDescent:
        signs = rng.choice([-1.0, 1.0], 150)
        A = np.c_[signs, 0.02 * (rng.standard_normal(150) + 0.1 * signs)]
        A[0], signs[0] = [-12, -rng.uniform(1.4, 1.7)], -1
        return LogisticDescent(A, (signs > 0).astype(float), 0.01)

    def suits(descent: LogisticDescent) -> bool:
        # From 37 on, a probability rounds to 0 or 1 in some exact ways of writing the sigmoid.
        first, second = (-descent.A[0] @ descent.iterate(epoch) for epoch in (1, 2))
        return bool(first > 15 and second < 33)

    return hidden_instance("logistic/saturated", draw, suits)


@cache
def rebounding() -> LogisticDescent:
    """The second epoch raises the objective from 1.0 to 3.6, and later ones bring it to 0.3.

    It is fixed, because only one draw in a thousand rebounds and still converges.
    """
    A = np.array([[6.7, 5.8, 17.6], [-3.7, -3.3, -4.0], [-4.0, 0.8, -0.4], [-0.1, -0.3, 1.6]])
    return LogisticDescent(A, np.array([1.0, 0.0, 0.0, 0.0]), 0.05)


@cache
def barely_penalised() -> LogisticDescent:
    """Only the loss matters, so a mistake in the penalty alone costs nothing here."""
    return hidden_instance(
        "logistic/barely-penalised",
        lambda rng: _labelled(rng, 6 * design(rng, 40, 3, correlation=0.4), mu=1e-9),
        lambda descent: _is_tame(descent, 25) and keeps_moving(descent, 3) and converges(descent),
    )


@cache
def easy_tall() -> LogisticDescent:
    return hidden_instance(
        "logistic/easy-tall",
        lambda rng: _labelled(rng, 4 * design(rng, 25, 3, correlation=0.3), mu=2.0),
        converges,
    )


@cache
def easy_wide() -> LogisticDescent:
    return hidden_instance(
        "logistic/easy-wide",
        lambda rng: _labelled(rng, 2.5 * design(rng, 6, 8, correlation=0.7), mu=0.5),
        converges,
    )


@cache
def easy_uneven() -> LogisticDescent:
    return hidden_instance(
        "logistic/easy-uneven",
        lambda rng: _labelled(rng, design(rng, 16, 4, correlation=0.3) * [2, 8, 1, 4], mu=0.3),
        lambda descent: converges(descent) and _is_tame(descent, 10),
    )


@cache
def slow() -> LogisticDescent:
    """The labels follow the small difference between two columns, so the descent zigzags."""

    def draw(rng: np.random.Generator) -> LogisticDescent:
        shared, difference = rng.standard_normal((2, 20))
        A = np.c_[shared + 0.022 * difference, shared - 0.022 * difference]
        return LogisticDescent(A, _labels(rng, 2 * difference), rng.uniform(1e-3, 2e-3))

    def suits(descent: LogisticDescent) -> bool:
        # The Lasso's objective has a turning point on the way, where a stop that watches it fires.
        borrowed = partial(lasso_objective, descent.A, descent.y, descent.mu)
        return (
            descent.stop(DEFAULT_BUDGET, tol=0.9 * PERMITTED_TOL, watched=borrowed) < DEFAULT_BUDGET
            and keeps_moving(descent, LONG_BUDGET)
            and _is_tame(descent, LONG_BUDGET)
        )

    return hidden_instance("logistic/slow", draw, suits)


@cache
def twins() -> LogisticDescent:
    """Weight creeps from a column to its copy: the penalty falls while the loss stands still."""

    def draw(rng: np.random.Generator) -> LogisticDescent:
        # With columns this large, x also looks settled long before the objective is.
        column = 150 * rng.standard_normal(30)
        mu = rng.uniform(0.002, 0.005) * float(column @ column)
        return LogisticDescent(np.c_[column, column], _labels(rng, column / 150), mu)

    def suits(descent: LogisticDescent) -> bool:
        return (
            descent.stop(DEFAULT_BUDGET) < 90
            and exposes(descent, descent.stop(DEFAULT_BUDGET, tol=10 * PERMITTED_TOL))
            and exposes(descent, descent.stop(DEFAULT_BUDGET, watched=descent.loss))
        )

    return hidden_instance("logistic/twins", draw, suits)


@cache
def separable() -> LogisticDescent:
    """Its objective ends far below 1, where the stopping rule is absolute rather than relative."""

    def draw(rng: np.random.Generator) -> LogisticDescent:
        A = 3 * design(rng, 4, 3, correlation=0.9)
        return LogisticDescent(A, _labels(rng, np.zeros(4)), rng.uniform(0.002, 0.01))

    def suits(descent: LogisticDescent) -> bool:
        stop = descent.stop(DEFAULT_BUDGET)
        values = [descent.objective(descent.iterate(epoch)) for epoch in range(stop + 1)]
        return bool(
            stop < 90
            and values[-1] < 0.4
            and max(np.diff(values)) < 0
            and _is_tame(descent, stop)
            and exposes(descent, descent.stop(stop, tol=7 * PERMITTED_TOL))
        )

    return hidden_instance("logistic/separable", draw, suits)
