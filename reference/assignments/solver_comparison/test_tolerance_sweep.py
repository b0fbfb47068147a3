"""Hidden checks of `tolerance_sweep`."""

from functools import cache

import numpy as np
import pytest

from reference import rules
from reference.assignments.solver_comparison import lasso_cases as cases
from reference.assignments.solver_comparison.answers import tolerance_sweep
from reference.assignments.solver_comparison.results import (
    Arguments,
    count,
    expect_excess,
    expect_measured_seconds,
    expect_objective,
    expect_positive_seconds,
    figure,
    result_of,
    rows_of,
)
from reference.hidden import hidden_rng

pytestmark = pytest.mark.exercise("tolerance_sweep")

# Wide enough for a fit that stops a little early or late, which n_iter already shows.
CONVERGED = 1e-5
SAME_ITERATE = 1e-8


@cache
def shuffled():
    """A list in no order, with a repeat, that reaches beyond the defaults on both sides."""
    scale = hidden_rng("solver-comparison/tols").uniform(2, 5)
    tols = [float(f"{scale * tol:.1e}") for tol in (1e-3, 1e-11, 1e-2, 1e-3)]
    return Arguments((*cases.wide().positional, tols), {})


def off_centre():
    return Arguments((), {**cases.off_centre().named, "tols": (1e-7,)})


def capped():
    return Arguments(cases.stopped_by_max_iter().positional, {"tols": [1e-6]})


def same(yours, wanted):
    return len(yours) == len(wanted) and np.allclose(yours, wanted, rtol=1e-9, atol=0)


def paired_rows(answer, expect, case):
    """Each row beside the model's. Rows that are only out of order are paired by their "tol"."""
    model = result_of(tolerance_sweep, case)
    tols = [row["tol"] for row in model]
    what = "The result for tols = {tols}"
    rows = expect.sequence(result_of(answer, case), len(model), what.format(tols=tols))
    labels = [row.get("tol") if isinstance(row, dict) else None for row in rows]
    if all(isinstance(label, float) for label in labels) and same(sorted(labels), sorted(tols)):
        ranks = np.argsort(np.argsort(tols, stable=True))
        rows = [rows[i] for i in np.argsort(labels, stable=True)[ranks]]
    return list(zip(rows, model, strict=True))


def compare_iterations(answer, expect, case, hint=""):
    pairs = paired_rows(answer, expect, case)
    yours = [count(expect, row, "n_iter") for row, _ in pairs]
    wanted = [model["n_iter"] for _, model in pairs]
    tried = "The tolerances were {tols}.".format(tols=[model["tol"] for _, model in pairs])
    if case is cases.lesson:
        expect.plot("Iterations for each tolerance", "position in tols", yours, wanted)
    expect.equal("The list of 'n_iter' values", yours, wanted, f"{tried} {hint}")


def compare_objectives(answer, expect, case, limit, hint=""):
    for row, model in paired_rows(answer, expect, case):
        tried = "This is the row for tol = {tol:g}.".format(tol=model["tol"])
        expect_objective(expect, row, model, limit, f"{tried} {hint}")


def test_iterations_on_the_lesson_problem(answer, expect):
    """On the lesson's problem, each default tolerance has the expected n_iter."""
    compare_iterations(answer, expect, cases.lesson)


def test_objectives_on_the_lesson_problem(answer, expect):
    """On the lesson's problem, each default tolerance has the expected objective."""
    compare_objectives(answer, expect, cases.lesson, CONVERGED)


@pytest.mark.weight(2)
def test_iterations_on_another_shape(answer, expect):
    """On a problem of another shape, each default tolerance has the expected n_iter."""
    compare_iterations(answer, expect, cases.tall)


@pytest.mark.weight(2)
def test_objectives_on_another_shape(answer, expect):
    """On a problem of another shape, each default tolerance has the expected objective."""
    compare_objectives(answer, expect, cases.tall, CONVERGED)


@pytest.mark.weight(2)
def test_iterations_for_other_tolerances(answer, expect):
    """For other tolerances, unsorted and repeated, each n_iter is that of a fresh fit."""
    compare_iterations(answer, expect, shuffled)


@pytest.mark.weight(1.5)
def test_objectives_for_other_tolerances(answer, expect):
    """For other tolerances, unsorted and repeated, each objective is that of a fresh fit."""
    compare_objectives(answer, expect, shuffled, SAME_ITERATE)


@pytest.mark.weight(1.5)
def test_objective_on_data_that_are_not_centred(answer, expect):
    """The objective is as expected on data that are not centred."""
    hint = "Neither b nor the columns of A have mean zero here."
    compare_objectives(answer, expect, off_centre, CONVERGED, hint)


def test_stops_at_the_iteration_cap(answer, expect):
    """A fit that does not converge is reported as it stands after 2000 iterations."""
    hint = "On this badly scaled problem, each iteration still lowers the objective."
    compare_iterations(answer, expect, capped, hint)
    compare_objectives(answer, expect, capped, SAME_ITERATE, hint)


@pytest.mark.rule(keeps=0.75)
def test_rows_follow_the_tolerances(answer, expect):
    """There is one row for each tolerance, in the order given, with its "tol"."""
    for case in (cases.lesson, shuffled):
        yours = [figure(expect, row, "tol") for row in rows_of(expect, result_of(answer, case))]
        wanted = [row["tol"] for row in result_of(tolerance_sweep, case)]
        message = "The list of 'tol' values is {yours}; it should be {wanted}."
        expect.that(same(yours, wanted), message.format(yours=yours[:10], wanted=wanted))


@pytest.mark.rule(keeps=0.75)
def test_excess_is_measured_from_f_star(answer, expect):
    """The excess is the objective minus the f_star given, even one that is not the optimum."""
    for case in (shuffled, cases.tall, cases.lesson):
        for row in rows_of(expect, result_of(answer, case)):
            expect_excess(expect, row, f_star=case().positional[3])


@pytest.mark.rule(keeps=0.75)
def test_seconds_are_measured(answer, expect):
    """Each row has a measured time, finite and positive."""
    slow, quick = (rows_of(expect, result_of(answer, case)) for case in (cases.lesson, shuffled))
    for row in slow:
        expect_positive_seconds(expect, row, "seconds")
    expect_measured_seconds(expect, slow + quick, "seconds")


@pytest.mark.rule(keeps=0.75)
def test_leaves_its_arguments_unchanged(answer, expect):
    """It leaves its arguments unchanged."""
    result_of(answer, cases.lesson)
    rules.expect_unchanged_arguments(answer, expect)


def fingerprint(answer, expect):
    return [
        np.array([figure(expect, row, key) for row in rows_of(expect, result_of(answer, case))])
        for case in (cases.tall, shuffled, off_centre, capped)
        for key in ("tol", "n_iter", "objective", "excess")
    ]
