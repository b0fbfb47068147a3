import numpy as np
import pytest

from reference import rules
from reference.assignments.faster_solvers import restart_instances as instances
from reference.assignments.faster_solvers.restart_instances import (
    DEFAULT_TOL,
    ITERATE_LIMIT,
    LOOSE_TOL,
    distance,
)
from reference.solvers.lasso import lasso_objective

pytestmark = pytest.mark.exercise("fista_restart")


def solve(answer, expect, run, **options):
    """The answer's x, checked, then its n_iter and history as they came."""
    x, n_iter, history = expect.sequence(answer(*run.arguments, **options), 3)
    return expect.array(x, run.iterates[0].shape, "The point x"), n_iter, history


def fingerprint(answer, expect):
    parts = []
    for run, options in [
        (instances.tall(fixed=True), {"max_iter": 30, "tol": 0.0}),
        (instances.wide(fixed=True), {"max_iter": 40, "tol": 0.0}),
        (instances.rippling(0.5, fixed=True)[0], {"max_iter": 120, "tol": 0.0}),
        (instances.rippling(0.7, fixed=True)[0], {"max_iter": 120, "tol": 0.0}),
        (instances.stopping(30.0, LOOSE_TOL, fixed=True), {"tol": LOOSE_TOL}),
    ]:
        x, n_iter, history = solve(answer, expect, run, **options)
        expect.that(isinstance(history, list | tuple | np.ndarray), "The history is not a list.")
        parts += [x, expect.integer(n_iter), expect.array(history, (len(history),))]
    return parts


def expect_the_method(answer, expect, run, budget):
    x, _, _ = solve(answer, expect, run, max_iter=budget, tol=0.0)
    expect.plot("The point x", "coordinate j", x, run.iterates[budget])
    # A miscounted budget is paid for in the check on budgets, and not once more here.
    error = min(distance(x, wanted) for wanted in run.iterates[budget - 1 : budget + 2])
    hint = f"The check ran {budget} iterations. The first restart is due at {run.restarts[0]}."
    expect.at_most("The relative error in x", error, ITERATE_LIMIT, hint)


def expect_the_end(answer, expect, run, last, **options):
    x, n_iter, _ = solve(answer, expect, run, **options)
    hint = f"The check passed the options {options}." if options else "The check used the defaults."
    expect.equal("The count n_iter", expect.integer(n_iter, "The count n_iter"), last, hint)
    expect.at_most(
        "The relative error in the last x", distance(x, run.iterates[last]), ITERATE_LIMIT, hint
    )


def test_follows_the_method_on_the_lesson_problem(answer, expect):
    """On the lesson's data, with a larger penalty, it is right through its first restart."""
    run = instances.lesson()
    expect_the_method(answer, expect, run, run.restarts[0] + 3)


@pytest.mark.weight(3)
def test_first_restarts_at_the_right_time(answer, expect):
    """It follows FISTA until the restart test first holds, and then parts from it."""
    for run in (instances.tall(), instances.wide(), instances.uneven()):
        first = run.restarts[0]
        expect_the_method(answer, expect, run, first - 1)
        x, _, _ = solve(answer, expect, run, max_iter=first + 3, tol=0.0)
        apart = min(distance(x, run.without_restart(first + k)) for k in (2, 3, 4))
        expect.that(
            apart > ITERATE_LIMIT,
            f"A restart is due at iteration {first}, yet three later your x is still FISTA's.",
        )


@pytest.mark.weight(4)
def test_outruns_fista(answer, expect):
    """It reaches the solution within a budget that is too short for plain FISTA."""
    for correlation in (0.5, 0.7):
        run, budget = instances.rippling(correlation)
        x, _, _ = solve(answer, expect, run, max_iter=budget, tol=0.0)
        expect.at_most(
            "The relative distance to the solution",
            distance(x, run.iterates[-1]),
            instances.SOLUTION_LIMIT,
            f"The check set max_iter={budget} and tol=0.",
        )


@pytest.mark.weight(2)
def test_follows_the_method_on_a_tall_problem(answer, expect):
    """It takes the right steps through two restarts, with more rows than columns."""
    expect_the_method(answer, expect, instances.tall(), instances.tall().budget)


@pytest.mark.weight(2)
def test_follows_the_method_on_a_wide_problem(answer, expect):
    """It takes the right steps through two restarts, on a wide design with correlated columns."""
    expect_the_method(answer, expect, instances.wide(), instances.wide().budget)


@pytest.mark.weight(2)
def test_follows_the_method_at_any_scale(answer, expect):
    """It takes the right steps with unequal column norms, and with tiny or huge coefficients."""
    for run in (instances.uneven(), instances.scaled(1e-8), instances.scaled(1e6)):
        expect_the_method(answer, expect, run, run.budget)


def test_records_each_iteration(answer, expect):
    """Its history holds the objective after each iteration, restarts included."""
    run = instances.tall()
    _, _, history = solve(answer, expect, run, max_iter=run.budget, tol=0.0)
    history = expect.array(history, (run.budget,), "The history")
    wanted = np.array([lasso_objective(*run.arguments, x) for x in run.iterates[1:]])[: run.budget]
    expect.plot("The objective after each iteration", "iteration", history, wanted)
    expect.at_most("The relative error in the history", distance(history, wanted), 1e-10)


@pytest.mark.weight(2)
def test_stops_by_the_rule(answer, expect):
    """It stops at the first iteration where the stopping rule holds, and counts that one."""
    for run, tol in [
        (instances.stopping(30.0, LOOSE_TOL), LOOSE_TOL),
        (instances.stopping(0.1, LOOSE_TOL), LOOSE_TOL),
        (instances.stopping_on_a_restart(), LOOSE_TOL),
        (instances.stopping_early(), 1.0),
    ]:
        expect_the_end(answer, expect, run, run.stop(tol), tol=tol)
    run = instances.stopping(0.1, DEFAULT_TOL)
    expect_the_end(answer, expect, run, run.stop(DEFAULT_TOL))


def test_keeps_to_its_budget(answer, expect):
    """Until the stopping rule holds, it runs max_iter iterations, 500 by default."""
    expect_the_end(answer, expect, instances.wide(), 1, max_iter=1)
    expect_the_end(answer, expect, instances.slow(), instances.DEFAULT_BUDGET)
    budget = instances.LONG_BUDGET
    expect_the_end(answer, expect, instances.slow(), budget, max_iter=budget)


@pytest.mark.weight(0.5)
def test_handles_a_null_solution(answer, expect):
    """When the solution is zero it stops after one iteration, unless tol is 0."""
    A, b, _ = instances.tall().arguments
    lam = 2 * np.abs(A.T @ b).max()
    for tol, wanted in [(DEFAULT_TOL, 1), (0.0, 6)]:
        x, n_iter, _ = expect.sequence(answer(A, b, lam, max_iter=6, tol=tol), 3)
        hint = f"The check set max_iter=6 and tol={tol}."
        expect.equal("The count n_iter", expect.integer(n_iter, "The count n_iter"), wanted, hint)
        expect.that(not expect.array(x, A.shape[1:], "The point x").any(), "Your x is not zero.")


@pytest.mark.rule(keeps=0.75)
def test_leaves_its_arguments_unchanged(answer, expect):
    """It leaves its arguments unchanged."""
    rules.expect_unchanged_arguments(answer, expect)


@pytest.mark.rule(keeps=0)
def test_calls_no_library_solver(answer, expect):
    """It calls no solver of scikit-learn, SciPy or cvxpy."""
    rules.expect_no_library_solver(answer, expect, *instances.wide().arguments, max_iter=3)
    rules.expect_no_library_solver(answer, expect, *instances.tall().arguments)
