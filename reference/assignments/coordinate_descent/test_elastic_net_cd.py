from functools import cache, partial

import numpy as np
import pytest

from autograder.checks import Instances, array_example, check, require
from autograder.checks.instances import design
from reference.problems import p1
from reference.rules import FROM_SCRATCH
from reference.solvers.lasso import lasso_objective

from .claims import first_epoch, first_fault, method, no_early_stop, optimum, runs
from .descents import FIVE_BY_THREE, TALL, WIDE, ElasticNet

pytestmark = pytest.mark.exercise("elastic_net_cd", rules=FROM_SCRATCH)
hidden = Instances("coordinate-descent/elastic-net")

SHORT_BUDGET, DEFAULT_BUDGET, LONG_BUDGET = 12, 500, 520
# No permitted stop comes within their budgets.
EXAMPLES = [
    array_example(TALL, [3, 1, -4], 0.75, 2.5, max_iter=1),
    array_example(WIDE, [4, -3], 1.25, 0.4, max_iter=2),
    array_example(FIVE_BY_THREE, [1, 4, -2, 0, 6], 3.5, 0.7, max_iter=2),
    array_example(TALL, [3, 1, -4], 0.75, 0.0, max_iter=2),
    array_example(TALL, [3e-7, 1e-7, -4e-7], 0.0, 2.5, max_iter=1),
    array_example([[7, 5, 60], [2, 0, 0]], [-4, -1], 1.5, 0.25, max_iter=60),
    array_example([[6, 60, 6], [-8, -70, -7]], [3, 1], 0.05, 0.25, max_iter=60),
    array_example([[7000, 9000], [14000, 14000]], [3, 0], 0.05, 1.5, max_iter=40),
    # Only the ℓ₁ term still falls.
    array_example([[30, 33], [-20, -22]], [5, -2], 10.0, 0.0, max_iter=6),
    array_example([[50, 51], [50, 49]], [1, -1], 0.001, 0.001),
    array_example([[50, 51], [50, 49]], [1, -1], 0.001, 0.001, max_iter=520),
]


def observed(rng, A, lam1, lam2):
    """Observations that every column helps to explain, whatever its norm."""
    n, p = A.shape
    b = unit(A) @ rng.standard_normal(p) + 0.1 * rng.standard_normal(n)
    jitter = rng.uniform(0.8, 1.25, size=2)
    return ElasticNet(A, 5 * b / np.linalg.norm(b), lam1 * jitter[0], lam2 * jitter[1])


def unit(A):
    return A / np.linalg.norm(A, axis=0)


def easy(rng, A, lam1, lam2):
    d = observed(rng, A, lam1, lam2)
    require(d.meets_every_branch() and d.converges())
    return d


lesson = cache(lambda: ElasticNet(*p1()[:3], 0.1))
# Its columns have norm 1, so an answer that assumes as much earns this instance.
easy_tall = hidden.draw("easy-tall", lambda rng: easy(rng, unit(design(rng, 12, 3, 0.4)), 1, 0.7))
easy_wide = hidden.draw("easy-wide", lambda rng: easy(rng, design(rng, 6, 8, 0.5), 0.6, 0.6))
easy_uneven = hidden.draw(
    "easy-uneven", lambda rng: easy(rng, design(rng, 10, 4, 0.3) * [1, 4, 0.5, 2], 0.7, 0.5)
)
lasso = hidden.draw(
    "lasso", lambda rng: easy(rng, 2 * design(rng, 8, 6, 0.3), 1.3, 0), ElasticNet.keeps_moving
)
ridge = hidden.draw(
    "ridge",
    lambda rng: observed(rng, 2 * design(rng, 8, 4, 0.4), 0, 1.5),
    lambda d: d.keeps_moving() and d.converges(),
)
extreme = hidden.draw(
    "extreme",
    lambda rng: observed(rng, design(rng, 12, 4) * [1e7, 0.12, 1, 3], 0.02, 0.003),
    ElasticNet.spans_scales,
)


@hidden
def wide(rng):
    """Coordinates leave the support, and one enters it late, which an active set would miss."""
    d = observed(rng, 1.5 * design(rng, 9, 14, 0.7), 0.4, 0.15)
    require(d.meets_every_branch())
    early = abs(np.array([d.iterate(epoch) for epoch in range(1, 6)]))
    require(np.any((early.max(axis=0) == 0) & (abs(d.iterate(SHORT_BUDGET)) > 0.02)))
    require(np.any((early[0] > 0.02) & (early[1] == 0)) and d.keeps_moving(SHORT_BUDGET))
    return d


@hidden
def uneven(rng):
    """It has the shape of `wide`, which shows up anything remembered from call to call."""
    norms = rng.permutation(np.geomspace(0.3, 12, 14))
    d = observed(rng, design(rng, 9, 14, 0.3) * norms, 1.4, 2.5)
    require(d.meets_every_branch() and d.keeps_moving())
    return d


@hidden
def slow(rng):
    """b follows the small difference between two columns, so the descent zigzags."""
    shared, difference = rng.standard_normal((2, 6))
    A = np.c_[shared + 0.012 * difference, shared - 0.012 * difference]
    d = ElasticNet(A, 2 * difference, *rng.uniform(2e-4, 4e-4, size=2).tolist())
    require(d.keeps_moving(LONG_BUDGET))
    return d


@hidden
def twins(rng, size):
    """Weight creeps from a column to its copy: the ridge term falls while the rest stands still.

    `size` scales b. The stopping rule is relative for a large objective, absolute for a small one.
    """
    # With columns this large, x also looks settled long before the objective is.
    a, noise = design(rng, 30, 2).T
    d = ElasticNet(100 * np.c_[a, a], size * (a + noise / 2), 0.05, rng.uniform(100, 130))
    require(d.stop(DEFAULT_BUDGET) < 200 and d.exposes(d.stop(DEFAULT_BUDGET, slack=10)))
    require(d.exposes(d.stop(DEFAULT_BUDGET, 1, partial(lasso_objective, d.A, d.b, d.lam1))))
    return d


@hidden
def unequal_twins(rng):
    """Weight creeps to a longer copy of a column: the ℓ₁ term falls while the rest stands still."""
    column = design(rng, 7, 1)[:, 0]
    # With columns this large, the lesson's λ in place of λ₁ makes that term look still too.
    d = ElasticNet(300 * np.c_[column, 1.1 * column], 4 * column, rng.uniform(360, 540), 0)
    require(d.stop(40) < 40 and d.exposes(d.stop(40, 1, partial(lasso_objective, d.A, d.b, 0.0))))
    return d


@hidden
def probe(rng):
    return observed(rng, design(rng, 12, 8, 0.3) * rng.uniform(0.6, 1.6, size=8), 0.15, 0.4)


def fingerprint(answer, expect):
    long = [twins(1), unequal_twins(), wide(), slow()]
    return first_fault(answer, expect, [probe.fixed()], [extreme()], long, DEFAULT_BUDGET)


test_matches_the_first_epoch_on_the_lesson_problem = check(first_epoch, lesson, public=True)
"""On the lesson's problem, its first epoch is that of coordinate descent."""

test_follows_the_method_on_correlated_columns = check(method, wide, weight=1.5)
"""It takes the right steps, in the right order, on a wide design with correlated columns."""

test_follows_the_method_on_uneven_columns = check(method, uneven, weight=1.5)
"""It takes the right steps when the columns have unequal norms."""

test_keeps_tiny_and_large_coefficients = check(method, extreme)
"""It takes the right steps when one coefficient is tiny and another is large."""

test_follows_the_method_on_the_lasso = check(method, lasso, weight=2)
"""With lam2=0, it takes the steps of the Lasso."""

test_follows_the_method_on_ridge_regression = check(method, ridge, weight=2)
"""With lam1=0, it takes the steps of ridge regression."""

test_solves_the_lasso = check(optimum, lasso, weight=2)
"""With lam2=0, it reaches the optimum of the Lasso."""

test_solves_ridge_regression = check(optimum, ridge, weight=2)
"""With lam1=0, it reaches the optimum of ridge regression."""

test_reaches_the_optimum_by_default = check(optimum, easy_tall, budget=None, weight=2)
"""With its default budget, it reaches the optimum of a tall problem with unit columns."""

test_reaches_the_optimum_on_correlated_columns = check(optimum, easy_wide, weight=1.5)
"""It reaches the optimum on a wide design with correlated columns."""

test_reaches_the_optimum_on_uneven_columns = check(optimum, easy_uneven, weight=1.5)
"""It reaches the optimum when the columns have unequal norms."""


def test_runs_the_epochs_it_is_given(answer, expect):
    """It runs max_iter epochs of the method, whether that is few or many."""
    for d, epochs in [(wide(), 1), (wide(), 2), (wide(), SHORT_BUDGET), (slow(), LONG_BUDGET)]:
        runs(answer, expect, d, epochs)


test_runs_the_default_budget = check(runs, slow, epochs=DEFAULT_BUDGET, given=False)
"""When max_iter is not given, it runs 500 epochs of the method on a slow problem."""

test_does_not_stop_too_soon = check(no_early_stop, twins.at(1), twins.at(6), unequal_twins)
"""It gets as close to the optimum as the stopping rule requires."""
