"""The instances on which elastic_net_cd is checked."""

from functools import cache, partial

import numpy as np

from reference.assignments.coordinate_descent.descents import PERMITTED_TOL, ElasticNetDescent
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

DEFAULT_BUDGET = 500
LONG_BUDGET = 520
SHORT_BUDGET = 12


def _observed(
    rng: np.random.Generator, A: np.ndarray, lam1: float, lam2: float
) -> ElasticNetDescent:
    """Observations that every column helps to explain, whatever its norm."""
    n, p = A.shape
    b = (A / np.linalg.norm(A, axis=0)) @ rng.standard_normal(p) + 0.1 * rng.standard_normal(n)
    jitter = rng.uniform(0.8, 1.25, size=2)
    return ElasticNetDescent(A, 5 * b / np.linalg.norm(b), lam1 * jitter[0], lam2 * jitter[1])


def _meets_every_branch(descent: ElasticNetDescent) -> bool:
    """The threshold gives positive, negative and null values within the first epoch."""
    return set(np.sign(descent.iterate(1))) == {-1, 0, 1}


@cache
def lesson() -> ElasticNetDescent:
    A, b, lam, _ = make_lasso_problem(np.random.default_rng(42))
    return ElasticNetDescent(A, b, lam, 0.1)


@cache
def probe() -> ElasticNetDescent:
    """For diagnoses. It is fixed, so the known mistakes differ on it whatever the secret."""
    rng = np.random.default_rng(0)
    A = design(rng, 12, 8, correlation=0.3) * rng.uniform(0.6, 1.6, size=8)
    return _observed(rng, A, 0.15, 0.4)


@cache
def wide() -> ElasticNetDescent:
    """Coordinates leave the support, and one enters it late, which an active set would miss."""

    def suits(descent: ElasticNetDescent) -> bool:
        early = abs(np.array([descent.iterate(epoch) for epoch in range(1, 6)]))
        last = abs(descent.iterate(SHORT_BUDGET))
        enters = np.any((early.max(axis=0) == 0) & (last > 0.02))
        leaves = np.any((early[0] > 0.02) & (early[1] == 0))
        return bool(
            enters
            and leaves
            and _meets_every_branch(descent)
            and keeps_moving(descent, SHORT_BUDGET)
        )

    return hidden_instance(
        "elastic-net/wide",
        lambda rng: _observed(rng, 1.5 * design(rng, 9, 14, correlation=0.7), 0.4, 0.15),
        suits,
    )


@cache
def uneven() -> ElasticNetDescent:
    """It has the shape of `wide`, which shows up anything remembered from call to call."""

    def draw(rng: np.random.Generator) -> ElasticNetDescent:
        norms = rng.permutation(np.geomspace(0.3, 12, 14))
        return _observed(rng, design(rng, 9, 14, correlation=0.3) * norms, 1.4, 2.5)

    return hidden_instance(
        "elastic-net/uneven",
        draw,
        lambda descent: _meets_every_branch(descent) and keeps_moving(descent, 3),
    )


@cache
def extreme() -> ElasticNetDescent:
    """The first coefficient is tiny and the second is large."""
    return hidden_instance(
        "elastic-net/extreme",
        lambda rng: _observed(rng, design(rng, 12, 4) * [1e7, 0.12, 1, 3], 0.02, 0.003),
        spans_scales,
    )


@cache
def lasso() -> ElasticNetDescent:
    return hidden_instance(
        "elastic-net/lasso",
        lambda rng: _observed(rng, 2 * design(rng, 8, 6, correlation=0.3), 1.3, 0),
        lambda descent: (
            _meets_every_branch(descent) and keeps_moving(descent, 3) and converges(descent)
        ),
    )


@cache
def ridge() -> ElasticNetDescent:
    return hidden_instance(
        "elastic-net/ridge",
        lambda rng: _observed(rng, 2 * design(rng, 8, 4, correlation=0.4), 0, 1.5),
        lambda descent: keeps_moving(descent, 3) and converges(descent),
    )


@cache
def easy_tall() -> ElasticNetDescent:
    """Its columns have norm 1, so an answer that assumes as much earns this instance."""

    def draw(rng: np.random.Generator) -> ElasticNetDescent:
        A = design(rng, 12, 3, correlation=0.4)
        return _observed(rng, A / np.linalg.norm(A, axis=0), 1.0, 0.7)

    return hidden_instance(
        "elastic-net/easy-tall",
        draw,
        lambda descent: converges(descent) and _meets_every_branch(descent),
    )


@cache
def easy_wide() -> ElasticNetDescent:
    return hidden_instance(
        "elastic-net/easy-wide",
        lambda rng: _observed(rng, design(rng, 6, 8, correlation=0.5), 0.6, 0.6),
        lambda descent: converges(descent) and _meets_every_branch(descent),
    )


@cache
def easy_uneven() -> ElasticNetDescent:
    return hidden_instance(
        "elastic-net/easy-uneven",
        lambda rng: _observed(rng, design(rng, 10, 4, correlation=0.3) * [1, 4, 0.5, 2], 0.7, 0.5),
        lambda descent: converges(descent) and _meets_every_branch(descent),
    )


@cache
def slow() -> ElasticNetDescent:
    """b follows the small difference between two columns, so the descent zigzags."""

    def draw(rng: np.random.Generator) -> ElasticNetDescent:
        shared, difference = rng.standard_normal((2, 6))
        A = np.c_[shared + 0.012 * difference, shared - 0.012 * difference]
        return ElasticNetDescent(A, 2 * difference, *rng.uniform(2e-4, 4e-4, size=2).tolist())

    return hidden_instance(
        "elastic-net/slow", draw, lambda descent: keeps_moving(descent, LONG_BUDGET)
    )


@cache
def twins(size: float) -> ElasticNetDescent:
    """Weight creeps from a column to its copy: the ridge term falls while the rest stands still.

    `size` scales b. The stopping rule is relative for a large objective, absolute for a small one.
    """

    def draw(rng: np.random.Generator) -> ElasticNetDescent:
        # With columns this large, x also looks settled long before the objective is.
        column, noise = design(rng, 30, 2).T
        A = 100 * np.c_[column, column]
        return ElasticNetDescent(A, size * (column + noise / 2), 0.05, rng.uniform(100, 130))

    def suits(descent: ElasticNetDescent) -> bool:
        without_ridge = partial(lasso_objective, descent.A, descent.b, descent.lam1)
        return (
            descent.stop(DEFAULT_BUDGET) < 200
            and exposes(descent, descent.stop(DEFAULT_BUDGET, tol=10 * PERMITTED_TOL))
            and exposes(descent, descent.stop(DEFAULT_BUDGET, watched=without_ridge))
        )

    return hidden_instance(f"elastic-net/twins/{size}", draw, suits)


@cache
def unequal_twins() -> ElasticNetDescent:
    """Weight creeps to a longer copy of a column: the ℓ₁ term falls while the rest stands still."""

    def draw(rng: np.random.Generator) -> ElasticNetDescent:
        column = design(rng, 7, 1)[:, 0]
        # With columns this large, the lesson's λ in place of λ₁ makes that term look still too.
        A = 300 * np.c_[column, 1.1 * column]
        return ElasticNetDescent(A, 4 * column, rng.uniform(360, 540), 0)

    def suits(descent: ElasticNetDescent) -> bool:
        loss = partial(lasso_objective, descent.A, descent.b, 0.0)
        return descent.stop(40) < 40 and exposes(descent, descent.stop(40, watched=loss))

    return hidden_instance("elastic-net/unequal-twins", draw, suits)
