from functools import cache, partial

import numpy as np
import pytest

from autograder.checks import Instances, array_example, check, require
from autograder.checks.instances import design
from reference.problems import p1
from reference.rules import FROM_SCRATCH
from reference.solvers.lasso import lasso_objective

from .claims import first_epoch, first_fault, method, no_early_stop, optimum, runs
from .descents import FIVE_BY_THREE, TALL, WIDE, Logistic, sigmoid

pytestmark = pytest.mark.exercise("logistic_cd", rules=FROM_SCRATCH)
hidden = Instances("coordinate-descent/logistic")

SHORT_BUDGET, DEFAULT_BUDGET, LONG_BUDGET = 7, 100, 115
# No permitted stop comes within their budgets.
EXAMPLES = [
    array_example(TALL, [1, 0, 0], 0.25, max_iter=1),
    array_example(WIDE, [0, 1], 1.5, max_iter=2),
    array_example(FIVE_BY_THREE, np.array([1, 1, 0, 0, 1]), 0.7, max_iter=2),
    array_example(TALL / 100, [1, 1, 0], 1e-5, max_iter=2),
    # A full step raises the objective on the first, and the scores grow large on the second.
    array_example([[-1, 0, 0], [-7, -6, -7]], [1, 0], 0.001, max_iter=12),
    array_example([[-60, 6, -7], [3, 0, 5], [-7, 4, 40]], [0, 1, 1], 0.01, max_iter=12),
    array_example([[44, 46], [20, 21]], [0, 1], 0.5, max_iter=30),
    array_example([[1500, 1600], [4100, 3900]], [0, 1], 5.0, max_iter=110),
    array_example([[1500, 1600], [4100, 3900]], np.array([0, 1]), 5.0),
    # On the first the loss settles before the penalty does. On the second the objective rises.
    array_example([[-9, -9], [-7, -7], [6, 6]], [1, 0, 1], 0.5, max_iter=12),
    array_example([[21, 24], [1, -2], [0, -9]], [1, 0, 0], 0.05, max_iter=5),
]


def labels(rng, z):
    return (rng.random(z.size) < sigmoid(z)).astype(float)


def labelled(rng, A, mu, kind=float):
    """Labels that every column helps to predict, whatever its norm."""
    z = (A / np.linalg.norm(A, axis=0)) @ rng.standard_normal(A.shape[1])
    return Logistic(A, labels(rng, 2 * z / z.std()).astype(kind), mu * rng.uniform(0.8, 1.25))


lesson = cache(lambda: Logistic(p1().A, (p1().b > 0).astype(float), 0.1))
# For diagnoses. It is so mild that even a mistaken descent stays finite.
probe = hidden.draw(
    "probe", lambda rng: labelled(rng, design(rng, 24, 5, 0.4) * [3, 1.5, 6, 2, 4], mu=0.7)
)
wide = hidden.draw(
    "wide",
    lambda rng: labelled(rng, 3 * design(rng, 9, 14, 0.6), mu=0.4),
    lambda d: d.keeps_moving(SHORT_BUDGET) and d.is_tame(SHORT_BUDGET),
)
# Only the loss matters, so a mistake in the penalty alone costs nothing here.
barely_penalised = hidden.draw(
    "barely-penalised",
    lambda rng: labelled(rng, 6 * design(rng, 40, 3, 0.4), mu=1e-9),
    lambda d: d.is_tame(25) and d.keeps_moving() and d.converges(),
)
easy_tall = hidden.draw(
    "easy-tall", lambda rng: labelled(rng, 4 * design(rng, 25, 3, 0.3), mu=2.0), Logistic.converges
)
easy_wide = hidden.draw(
    "easy-wide", lambda rng: labelled(rng, 2.5 * design(rng, 6, 8, 0.7), mu=0.5), Logistic.converges
)
easy_uneven = hidden.draw(
    "easy-uneven",
    lambda rng: labelled(rng, design(rng, 16, 4, 0.3) * [2, 8, 1, 4], mu=0.3),
    lambda d: d.converges() and d.is_tame(10),
)
# The second epoch raises the objective from 1.0 to 3.6, and later ones bring it to 0.3.
# It is fixed, because only one draw in a thousand rebounds and still converges.
ROWS = [[6.7, 5.8, 17.6], [-3.7, -3.3, -4.0], [-4.0, 0.8, -0.4], [-0.1, -0.3, 1.6]]
rebounding = Logistic(np.array(ROWS), np.array([1.0, 0.0, 0.0, 0.0]), 0.05)


@hidden
def uneven(rng):
    """It has the shape of `wide`, which shows up anything remembered from call to call."""
    norms = rng.permutation(np.geomspace(0.5, 20, 14))
    d = labelled(rng, design(rng, 9, 14, 0.3) * norms, mu=2.5, kind=int)
    require(d.keeps_moving() and d.is_tame())
    return d


@hidden
def extreme(rng):
    """The first coefficient is tiny, the second takes a very long step, and one score is large."""
    A = design(rng, 30, 4, 0.3) * [2e7, 0.15, 1, 3]
    d = Logistic(np.r_[3 * A[:1], A[1:]], labelled(rng, A, mu=1e-3).y, 1e-3)
    # Beyond 7, a sigmoid that is clipped too tightly changes the steps.
    require(d.spans_scales() and abs(d.A @ d.iterate(1)).max() > 7 and d.is_tame())
    return d


@hidden
def overshooting(rng):
    """A full Newton step raises the objective, so a line search would shorten it."""
    # A row far larger than the others makes the curvature change quickly along a step.
    A = 3 * design(rng, 8, 5) * np.geomspace(6, 1, 8)[:, None]
    d = Logistic(A, labels(rng, np.zeros(8)), rng.uniform(0.05, 0.1))
    visits = [d.objective(np.r_[d.iterate(2)[:j], d.iterate(1)[j:]]) for j in range(6)]
    # An answer may compare its first epoch with the start, so that epoch has to descend.
    require(np.diff(visits).max() > 0.01 and visits[0] < 0.99 * d.objective(d.iterate(0)))
    require(d.is_tame())
    return d


@hidden
def saturated(rng):
    """One row is fitted almost surely, and then has a huge entry in the second column.

    Its true weight s(1 − s) is negligible there, so a floor on the weights, or a tight clip on
    the scores, shortens the step. Its label is 0, since s is more precise near 0 than near 1.
    """
    signs = rng.choice([-1.0, 1.0], 150)
    A = np.c_[signs, 0.02 * (rng.standard_normal(150) + 0.1 * signs)]
    A[0], signs[0] = [-12, -rng.uniform(1.4, 1.7)], -1
    d = Logistic(A, (signs > 0).astype(float), 0.01)
    # From 37 on, a probability rounds to 0 or 1 in some exact ways of writing the sigmoid.
    require(-A[0] @ d.iterate(1) > 15 and -A[0] @ d.iterate(2) < 33)
    return d


@hidden
def slow(rng):
    """The labels follow the small difference between two columns, so the descent zigzags."""
    shared, difference = rng.standard_normal((2, 20))
    A = np.c_[shared + 0.022 * difference, shared - 0.022 * difference]
    d = Logistic(A, labels(rng, 2 * difference), rng.uniform(1e-3, 2e-3))
    # The Lasso's objective has a turning point on the way, where a stop that watches it fires.
    require(d.stop(DEFAULT_BUDGET, 0.9, partial(lasso_objective, A, d.y, d.mu)) < DEFAULT_BUDGET)
    require(d.keeps_moving(LONG_BUDGET) and d.is_tame(LONG_BUDGET))
    return d


@hidden
def twins(rng):
    """Weight creeps from a column to its copy: the penalty falls while the loss stands still."""
    # With columns this large, x also looks settled long before the objective is.
    column = 150 * rng.standard_normal(30)
    mu = rng.uniform(0.002, 0.005) * float(column @ column)
    d = Logistic(np.c_[column, column], labels(rng, column / 150), mu)
    require(d.stop(DEFAULT_BUDGET) < 90 and d.exposes(d.stop(DEFAULT_BUDGET, slack=10)))
    require(d.exposes(d.stop(DEFAULT_BUDGET, watched=d.loss)))
    return d


@hidden
def separable(rng):
    """The objective ends far below one, where the stopping rule is absolute, not relative."""
    d = Logistic(3 * design(rng, 4, 3, 0.9), labels(rng, np.zeros(4)), rng.uniform(0.002, 0.01))
    stop = d.stop(DEFAULT_BUDGET)
    values = [d.objective(d.iterate(epoch)) for epoch in range(stop + 1)]
    require(stop < 90 and values[-1] < 0.4 and max(np.diff(values)) < 0)
    require(d.is_tame(stop) and d.exposes(d.stop(stop, slack=7)))
    return d


def fingerprint(answer, expect):
    d = probe.fixed()
    # The same problem in units where the steps are too short for any clipping.
    probes = [Logistic(20 * d.A, d.y, 400 * d.mu), d]
    delicate = [extreme(), overshooting(), saturated()]
    long = [separable(), twins(), rebounding, slow()]
    return first_fault(answer, expect, probes, delicate, long, DEFAULT_BUDGET)


test_matches_the_first_epoch_on_the_lesson_problem = check(first_epoch, lesson, public=True)
"""On the lesson's problem, its first epoch is that of Newton coordinate descent."""

test_follows_the_method_on_correlated_columns = check(method, wide, weight=2)
"""It takes the right steps, in the right order, on a wide design with correlated columns."""

test_follows_the_method_on_uneven_columns = check(method, uneven, weight=2)
"""It takes the right steps when the columns have unequal norms and the labels are integers."""

test_follows_the_method_on_the_loss = check(method, barely_penalised, weight=2)
"""It takes the right steps when the penalty is negligible."""

test_keeps_tiny_and_large_coefficients = check(method, extreme)
"""It takes the right steps when one coefficient is tiny and another is large."""

test_takes_the_full_step = check(method, overshooting, saturated)
"""It takes the full Newton step, even one that raises the objective."""

test_reaches_the_optimum_of_the_loss = check(optimum, barely_penalised, weight=2)
"""It reaches the optimum when the penalty is negligible."""

test_reaches_the_optimum_by_default = check(optimum, easy_tall, budget=None, weight=2)
"""With its default budget, it reaches the optimum of a tall problem."""

test_reaches_the_optimum_on_correlated_columns = check(optimum, easy_wide, weight=2)
"""It reaches the optimum on a wide design with correlated columns."""

test_reaches_the_optimum_on_uneven_columns = check(optimum, easy_uneven, weight=2)
"""It reaches the optimum when the columns have unequal norms."""


def test_runs_the_epochs_it_is_given(answer, expect):
    """It runs max_iter epochs of the method, whether that is few or many."""
    for d, epochs in [(wide(), 1), (wide(), 2), (wide(), SHORT_BUDGET), (slow(), LONG_BUDGET)]:
        runs(answer, expect, d, epochs)


test_runs_the_default_budget = check(runs, slow, epochs=DEFAULT_BUDGET, given=False)
"""When max_iter is not given, it runs 100 epochs of the method on a slow problem."""

test_does_not_stop_too_soon = check(no_early_stop, separable, twins, rebounding)
"""It gets as close to the optimum as the stopping rule requires."""
