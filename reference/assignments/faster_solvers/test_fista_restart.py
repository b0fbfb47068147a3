from functools import cache, cached_property, partial

import numpy as np
import pytest

from autograder.checks import Instances, array_example, check, require
from autograder.checks.instances import regression
from reference.problems import p1
from reference.rules import FROM_SCRATCH
from reference.solvers.lasso import lasso_objective, soft_threshold
from reference.solvers.proximal import fista

pytestmark = pytest.mark.exercise("fista_restart", rules=FROM_SCRATCH)
hidden = Instances("faster-solvers/restart")

DEFAULT_BUDGET, LONG_BUDGET, DEFAULT_TOL, LOOSE_TOL = 500, 510, 1e-8, 1e-4
# Rounding stays under 1e-12, and a step out of place costs 1e-6 or more.
ITERATE_LIMIT = 1e-8
SOLUTION_LIMIT = 1e-6
TALL, WIDE = [[1, 2], [-1, 0], [2, 1]], [[2, 1, -1], [1, 3, -2]]
EXAMPLES = [
    array_example(TALL, [3, 1, -4], 0.75, max_iter=3, tol=0.0),
    array_example(TALL, [3, 1, -4], 0.75, max_iter=20, tol=0.0),
    array_example(WIDE, [4, -3], 1.25, max_iter=30, tol=0.0),
    array_example(TALL, [30, 10, -40], 2.5, max_iter=40, tol=0.01),
    array_example(TALL, [3, 1, -4], 12.0, max_iter=4, tol=0.0),
    # The stopping rule first holds on a restart.
    array_example([[3, 1], [-1, -1], [3, -2]], [5, 4, -2], 0.75, max_iter=30, tol=0.05),
    array_example(TALL, [3e-9, 1e-9, -4e-9], 7.5e-10, max_iter=20, tol=0.0),
    array_example(WIDE, [4, -3], 1.25),
    # It uses up the default budget.
    array_example([[500, 501], [500, 499]], [1, -1], 0.001),
]


def distance(x, wanted):
    return float(np.abs(x - wanted).max() / np.abs(wanted).max())


class Run:
    """The first `steps` iterations of the method. Entry k of `iterates` follows iteration k."""

    def __init__(self, A, b, lam, steps):
        self.arguments, self.restarts = (A, b, lam), []
        # Up to this iteration, no way of rounding can change the outcome of a restart test.
        self.certain = steps
        L, t, norm = np.linalg.norm(A, 2) ** 2, 1.0, np.linalg.norm
        iterates = [v := np.zeros(A.shape[1])]
        for k in range(1, steps + 1):
            x = soft_threshold(v + A.T @ (b - A @ v) / L, lam / L)
            uphill, move = v - x, x - iterates[-1]
            if abs(uphill @ move) <= 1e-12 * norm(x) * (norm(uphill) + norm(move)):
                self.certain = min(self.certain, k)
            t_next = 0.5 + np.sqrt(0.25 + t * t)
            t, v = t_next, x + (t - 1) / t_next * move
            if uphill @ move > 0:
                t, v = 1.0, x
                self.restarts.append(k)
            iterates.append(x)
        self.iterates = np.array(iterates)

    def stop(self, tol, order=np.inf, offset=1, weight=1):
        """Where the stopping rule first holds, or 0. The other parameters give wrong rules."""
        moves = np.linalg.norm(np.diff(self.iterates, axis=0), order, axis=1)
        holds = moves < tol * (offset + weight * np.abs(self.iterates[:-1]).max(axis=1))
        return int(holds.argmax()) + 1 if holds.any() else 0

    def stops_clearly(self, tol):
        k = self.stop(tol)
        return 0 < k <= self.certain and self.stop(0.99 * tol) == k == self.stop(1.01 * tol)

    def moves_at(self, k):
        """Iterate k is beyond doubt, and far from both its neighbours."""
        moves = (distance(self.iterates[k + side], self.iterates[k]) for side in (-1, 1))
        return k < self.certain and min(moves) > 100 * ITERATE_LIMIT

    @property
    def budget(self):
        """Enough iterations to show what follows the second restart."""
        return self.restarts[1] + 4

    @cached_property
    def ample_budget(self):
        errors = np.abs(self.iterates - self.iterates[-1]).max(axis=1)
        far = errors > SOLUTION_LIMIT / 30 * np.abs(self.iterates[-1]).max()
        return int(1.2 * np.flatnonzero(far)[-1])

    def history(self, k):
        return np.array([lasso_objective(*self.arguments, x) for x in self.iterates[1 : k + 1]])

    def without_restart(self, k):
        return fista(*self.arguments, max_iter=k, tol=0.0).x


def draw(rng, shape=(14, 8), correlation=0.3, spread=1.0, size=1.0, penalty=0.1, steps=90):
    A, b = regression(rng, *shape, correlation, spread)
    return Run(A, size * b, size * penalty * np.abs(A.T @ b).max(), steps)


def restarts_twice(run):
    return len(run.restarts) > 1 and run.moves_at(run.budget)


# Part of P1 with a large penalty, which brings the first restart within reach of slow loops.
lesson = cache(lambda: Run(p1().A[:, :100], p1().b, 30 * p1().lam, 30))
tall = hidden.draw("tall", draw, restarts_twice)
wide = hidden.draw("wide", lambda rng: draw(rng, (8, 14), 0.4, penalty=0.2), restarts_twice)
uneven = hidden.draw("uneven", partial(draw, spread=2.5), restarts_twice)
scaled = hidden.draw("{size}", draw, restarts_twice)
stopping_on_a_restart = hidden.draw(
    "both",
    partial(draw, correlation=0.0, steps=40),
    lambda run: run.stops_clearly(LOOSE_TOL) and run.stop(LOOSE_TOL) in run.restarts[1:],
)


@hidden
def early(rng):
    """With tol = 1, a rule that took the norm of x_new would stop at once."""
    run = draw(rng, size=20.0, steps=8)
    require(run.stops_clearly(1.0) and run.stop(1.0) > 1)
    return run


@hidden
def slow(rng):
    """It restarts, and is still on the move when the default budget runs out."""
    run = draw(rng, (6, 4), correlation=0.998, penalty=1e-5, steps=LONG_BUDGET + 2)
    require(any(k < DEFAULT_BUDGET - 50 for k in run.restarts) and not run.stop(3 * DEFAULT_TOL))
    require(run.moves_at(DEFAULT_BUDGET) and run.moves_at(LONG_BUDGET))
    return run


@hidden
def rippling(rng, correlation):
    """It ends at the solution, and its ample budget is too short without restarts."""
    run = draw(rng, correlation=correlation, penalty=0.02, steps=260)
    require(run.ample_budget < 160)
    require(distance(run.without_restart(run.ample_budget), run.iterates[-1]) > 30 * SOLUTION_LIMIT)
    return run


@hidden.labelled("stop/{size}/{tol}")
def stopping(rng, size, tol):
    """The Euclidean norm stops elsewhere, and so does a rule that lacks its larger term."""
    run = draw(rng, size=size)
    k, lacking = run.stop(tol), run.stop(tol, weight=0) if size > 1 else run.stop(tol, offset=0)
    require(k not in (lacking, run.stop(tol, 2), run.stop(2 * tol), run.stop(tol / 2)))
    require(run.stops_clearly(tol) and any(r < k - 3 for r in run.restarts))
    return run


def loose_stops():
    runs = stopping(30.0, LOOSE_TOL), stopping(0.1, LOOSE_TOL), stopping_on_a_restart()
    return [*((run, LOOSE_TOL) for run in runs), (early(), 1.0)]


def solve(answer, expect, run, **options):
    """The answer's x, checked, then its n_iter and history as they came."""
    x, n_iter, history = expect.sequence(answer(*run.arguments, **options), 3)
    return expect.array(x, run.iterates[0].shape, "The point x"), n_iter, history


def method(answer, expect, run, budget=None):
    budget = run.budget if budget is None else budget
    x, _, _ = solve(answer, expect, run, max_iter=budget, tol=0.0)
    expect.plot("The point x", "coordinate j", x, run.iterates[budget])
    # A miscounted budget is paid for in the check on budgets, and not once more here.
    error = min(distance(x, wanted) for wanted in run.iterates[budget - 1 : budget + 2])
    expect.at_most("The relative error in x", error, ITERATE_LIMIT)


def ends_at(answer, expect, run, last, **options):
    x, n_iter, _ = solve(answer, expect, run, **options)
    expect.equal("The count n_iter", expect.integer(n_iter, "The count n_iter"), last)
    error = distance(x, run.iterates[last])
    expect.at_most("The relative error in the last x", error, ITERATE_LIMIT)


def fingerprint(answer, expect):
    """The first thing that is wrong, so that a mistake is known even with another behind it."""
    runs = {tall.fixed(): 30, wide.fixed(): 40, rippling.fixed(0.5): 120, rippling.fixed(0.7): 120}
    found = {run: solve(answer, expect, run, max_iter=k, tol=0.0) for run, k in runs.items()}
    if any(distance(found[run][0], run.iterates[k]) > 1e-7 for run, k in runs.items()):
        return [x for x, _, _ in found.values()]
    _, _, history = found[tall.fixed()]
    expect.that(isinstance(history, list | tuple | np.ndarray), "The history is not a list.")
    history = expect.array(history, (len(history),))
    if len(history) != 30 or distance(history, tall.fixed().history(30)) > 1e-7:
        return [history]
    counts = [expect.integer(solve(answer, expect, r, tol=tol)[1]) for r, tol in loose_stops()]
    if counts != [run.stop(tol) for run, tol in loose_stops()]:
        return [counts]
    return [expect.integer(solve(answer, expect, slow())[1]) > DEFAULT_BUDGET]


@pytest.mark.public
def test_follows_the_method_on_the_lesson_problem(answer, expect):
    """On 100 columns of the lesson's data, it is right through its first restart."""
    method(answer, expect, lesson(), lesson().restarts[0] + 3)


@pytest.mark.weight(3)
def test_first_restarts_at_the_right_time(answer, expect):
    """It follows FISTA until the restart test first holds, and then parts from it."""
    for run in (tall(), wide(), uneven()):
        first = run.restarts[0]
        method(answer, expect, run, first - 1)
        x, _, _ = solve(answer, expect, run, max_iter=first + 3, tol=0.0)
        apart = min(distance(x, run.without_restart(first + k)) for k in (2, 3, 4))
        expect.that(apart > ITERATE_LIMIT, "Your x is still FISTA's after a restart was due.")


@pytest.mark.weight(4)
def test_outruns_fista(answer, expect):
    """It reaches the solution within a budget that is too short for plain FISTA."""
    for run in (rippling(0.5), rippling(0.7)):
        x, _, _ = solve(answer, expect, run, max_iter=run.ample_budget, tol=0.0)
        error = distance(x, run.iterates[-1])
        expect.at_most("The relative distance to the solution", error, SOLUTION_LIMIT)


test_follows_the_method_on_a_tall_problem = check(method, tall, weight=2)
"""It takes the right steps through two restarts, with more rows than columns."""

test_follows_the_method_on_a_wide_problem = check(method, wide, weight=2)
"""It takes the right steps through two restarts, on a wide design with correlated columns."""

test_follows_the_method_at_any_scale = check(
    method, uneven, scaled.at(size=1e-8), scaled.at(size=1e6), weight=2
)
"""It takes the right steps with unequal column norms, and with tiny or huge coefficients."""


def test_records_each_iteration(answer, expect):
    """Its history holds the objective after each iteration, restarts included."""
    run = tall()
    _, _, history = solve(answer, expect, run, max_iter=run.budget, tol=0.0)
    error = distance(expect.array(history, (run.budget,), "The history"), run.history(run.budget))
    expect.at_most("The relative error in the history", error, 1e-10)


@pytest.mark.weight(2)
def test_stops_by_the_rule(answer, expect):
    """It stops at the first iteration where the stopping rule holds, and counts that one."""
    for run, tol in loose_stops():
        ends_at(answer, expect, run, run.stop(tol), tol=tol)
    run = stopping(0.1, DEFAULT_TOL)
    ends_at(answer, expect, run, run.stop(DEFAULT_TOL))


def test_keeps_to_its_budget(answer, expect):
    """Until the stopping rule holds, it runs max_iter iterations, 500 by default."""
    ends_at(answer, expect, wide(), 1, max_iter=1)
    ends_at(answer, expect, slow(), DEFAULT_BUDGET)
    ends_at(answer, expect, slow(), LONG_BUDGET, max_iter=LONG_BUDGET)


@pytest.mark.weight(0.5)
def test_handles_a_null_solution(answer, expect):
    """When the solution is zero it stops after one iteration, unless tol is 0."""
    A, b, _ = tall().arguments
    lam = 2 * np.abs(A.T @ b).max()
    for tol, wanted in [(DEFAULT_TOL, 1), (0.0, 6)]:
        x, n_iter, _ = expect.sequence(answer(A, b, lam, max_iter=6, tol=tol), 3)
        hint = f"The check set max_iter=6 and tol={tol}."
        expect.equal("The count n_iter", expect.integer(n_iter, "The count n_iter"), wanted, hint)
        expect.that(not expect.array(x, A.shape[1:], "The point x").any(), "Your x is not zero.")
