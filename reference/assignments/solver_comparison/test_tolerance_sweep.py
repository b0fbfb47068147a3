from functools import cache

import numpy as np
import pytest

from autograder.checks import array_example, check, example, leaves_its_arguments_unchanged

from . import claims
from . import lasso_cases as cases
from .answers import tolerance_sweep
from .claims import figure, rows_of, same_counts, same_objective, wanted, yours
from .lasso_cases import NOT_CENTRED, STILL_FALLING, hidden, lesson, tall

pytestmark = pytest.mark.exercise("tolerance_sweep", rules=[leaves_its_arguments_unchanged])

# Wide enough for a fit that stops a little early or late, which n_iter already shows.
CONVERGED = 1e-5
SAME_ITERATE = 1e-8
EXAMPLES = [
    array_example(cases.TALL, [3, 1, -4], 0.75, 4.0, tols=[1e-2, 1e-6]),
    array_example(cases.WIDE, [4, -3], 1.25, 50.0, tols=[1e-3, 1e-11, 0.1, 1e-3]),
    array_example(cases.TWINS, [1, 4, 0], 0.05, 2.5),
    array_example(cases.CLOSE_TWINS, [1, 4, 0], 0.002, 0.5, tols=[1e-6]),
]

off_centre = cache(lambda: example(**cases.off_centre().inputs, tols=(1e-7,)))
capped = cache(lambda: example(*cases.stopped_by_max_iter().args, tols=[1e-6]))


@hidden.labelled("tols")
def shuffled(rng):
    """Tolerances in no order, with a repeat, that reach beyond the defaults on both sides."""
    tols = rng.uniform(2, 5) * np.array([1e-3, 1e-11, 1e-2, 1e-3])
    return example(*cases.wide().args, [float(f"{tol:.1e}") for tol in tols])


def are_tols_of(model_rows, found, order=list):
    tols = order(row["tol"] for row in model_rows)
    return len(found) == len(tols) and np.allclose(order(found), tols, rtol=1e-9, atol=0)


def paired_rows(answer, expect, call):
    """The rows, then the model's. Rows that are only out of order are paired by their "tol"."""
    model_rows = wanted(tolerance_sweep, call)
    rows = expect.sequence(yours(answer, call), len(model_rows))
    labels = [row.get("tol") if isinstance(row, dict) else None for row in rows]
    if all(isinstance(tol, float) for tol in labels) and are_tols_of(model_rows, labels, sorted):
        ranks = np.argsort(np.argsort([row["tol"] for row in model_rows], stable=True))
        rows = [rows[i] for i in np.argsort(labels, stable=True)[ranks]]
    return rows, model_rows


def iterations(answer, expect, call):
    same_counts(expect, *paired_rows(answer, expect, call), "n_iter")


def objectives(answer, expect, call, limit=CONVERGED, hint=""):
    for row, model_row in zip(*paired_rows(answer, expect, call), strict=True):
        same_objective(expect, row, model_row, limit, hint)


test_iterations_on_the_lesson_problem = check(iterations, lesson)
"""On the lesson's problem, each default tolerance has the expected n_iter."""

test_objectives_on_the_lesson_problem = check(objectives, lesson)
"""On the lesson's problem, each default tolerance has the expected objective."""

test_iterations_on_another_shape = check(iterations, tall, weight=2)
"""On a problem of another shape, each default tolerance has the expected n_iter."""

test_objectives_on_another_shape = check(objectives, tall, weight=2)
"""On a problem of another shape, each default tolerance has the expected objective."""

test_iterations_for_other_tolerances = check(iterations, shuffled, weight=2)
"""For other tolerances, unsorted and repeated, each n_iter is that of a fresh fit."""

test_objectives_for_other_tolerances = check(objectives, shuffled, limit=SAME_ITERATE, weight=1.5)
"""For other tolerances, unsorted and repeated, each objective is that of a fresh fit."""

test_objective_on_data_that_are_not_centred = check(
    objectives, off_centre, hint=NOT_CENTRED, weight=1.5
)
"""The objective is as expected on data that are not centred."""


def test_stops_at_the_iteration_cap(answer, expect):
    """A fit that does not converge is reported as it stands after 2000 iterations."""
    iterations(answer, expect, capped())
    objectives(answer, expect, capped(), SAME_ITERATE, STILL_FALLING)


@pytest.mark.rule(keeps=0.75)
def test_rows_follow_the_tolerances(answer, expect):
    """There is one row for each tolerance, in the order given, with its "tol"."""
    for call in (lesson(), shuffled()):
        found = [figure(expect, row, "tol") for row in rows_of(answer, expect, call)]
        message = "The values of 'tol' are not the entries of tols, in their order."
        expect.that(are_tols_of(wanted(tolerance_sweep, call), found), message)


@pytest.mark.rule(keeps=0.75)
def test_excess_is_measured_from_f_star(answer, expect):
    """The excess is the objective minus the f_star given, even one that is not the optimum."""
    for call in (shuffled(), tall(), lesson()):
        for row in rows_of(answer, expect, call):
            claims.own_excess(expect, row, f_star=call.args[3])


@pytest.mark.rule(keeps=0.75)
def test_seconds_are_measured(answer, expect):
    """Each row has a measured time, finite and positive."""
    slow, quick = (rows_of(answer, expect, call) for call in (lesson(), shuffled()))
    claims.measured(expect, "seconds", slow, quick)
