"""Hidden checks of `normalisation_cost`."""

import pytest

from reference import rules
from reference.assignments.solver_comparison import lasso_cases as cases
from reference.assignments.solver_comparison.answers import normalisation_cost
from reference.assignments.solver_comparison.results import (
    count,
    expect_excess,
    expect_objective,
    figure,
    result_of,
)

pytestmark = pytest.mark.exercise("normalisation_cost")

FITS = ("wrong", "right")
# Wide enough for a fit at another tol, which has a check of its own.
CONVERGED = 1e-5


def row(function, expect, case, fit):
    return expect.mapping(result_of(function, case), [fit])[fit]


def describe(case, fit):
    n, p = (case().positional or [case().named["A"]])[0].shape
    text = "This is the row {fit!r}, for an A of shape ({n}, {p})."
    return text.format(fit=fit, n=n, p=p)


def compare_objective(answer, expect, case, fit, limit=CONVERGED, hint=""):
    yours, model = (row(function, expect, case, fit) for function in (answer, normalisation_cost))
    expect_objective(expect, yours, model, limit, f"{describe(case, fit)} {hint}")


def compare_nnz(answer, expect, case, fit, hint=""):
    yours, model = (row(function, expect, case, fit) for function in (answer, normalisation_cost))
    hint = f"{describe(case, fit)} {hint}"
    expect.equal("The value of 'nnz'", count(expect, yours, "nnz"), model["nnz"], hint)


@pytest.mark.weight(0.75)
@pytest.mark.parametrize("fit", FITS)
def test_objective_on_the_lesson_problem(answer, expect, fit):
    """On the lesson's problem, the row "{fit}" has the expected objective."""
    compare_objective(answer, expect, cases.lesson, fit)


def test_nnz_on_the_lesson_problem(answer, expect):
    """On the lesson's problem, both rows have the expected nnz."""
    for fit in FITS:
        compare_nnz(answer, expect, cases.lesson, fit)


@pytest.mark.weight(2)
@pytest.mark.parametrize("fit", FITS)
def test_objective_on_other_shapes(answer, expect, fit):
    """On problems of other shapes, the row "{fit}" has the expected objective."""
    for case in (cases.wide, cases.tall):
        compare_objective(answer, expect, case, fit)


@pytest.mark.weight(1.75)
@pytest.mark.parametrize("fit", FITS)
def test_nnz_on_other_shapes(answer, expect, fit):
    """On problems of other shapes, the row "{fit}" has the expected nnz."""
    for case in (cases.wide, cases.tall):
        compare_nnz(answer, expect, case, fit)


@pytest.mark.weight(1.5)
def test_counts_from_the_threshold(answer, expect):
    """nnz counts the coefficients larger than 1e-6 in absolute value, and no others."""
    hint = "The expected fit has coefficients of ±0.97e-6 and ±1.03e-6."
    for fit in FITS:
        compare_nnz(answer, expect, cases.tiny_coefficients, fit, hint)


@pytest.mark.weight(0.5)
def test_reports_a_tiny_objective(answer, expect):
    """The objectives are as expected when they are tiny."""
    for fit in FITS:
        compare_objective(answer, expect, cases.tiny_objective, fit)


def test_objective_on_data_that_are_not_centred(answer, expect):
    """The objectives are as expected on data that are not centred."""
    hint = "Neither b nor the columns of A have mean zero here."
    for fit in FITS:
        compare_objective(answer, expect, cases.off_centre, fit, hint=hint)


def test_stops_at_the_stated_tolerance(answer, expect):
    """The objectives are those of fits that stop at tol=1e-8."""
    hint = "On this badly scaled problem, the objective depends strongly on where a fit stops."
    for fit in FITS:
        compare_objective(answer, expect, cases.stopped_by_tol, fit, 1e-3, hint)


def test_stops_at_the_iteration_cap(answer, expect):
    """When the fits do not converge, the objectives are those after 2000 iterations."""
    hint = "On this badly scaled problem, each iteration still lowers the objective."
    for fit in FITS:
        compare_objective(answer, expect, cases.stopped_by_max_iter, fit, 1e-8, hint)


@pytest.mark.rule(keeps=0.75)
def test_excess_is_measured_from_f_star(answer, expect):
    """The excess is the objective minus the f_star given, even one that is not the optimum."""
    for case in (cases.wide, cases.tall, cases.lesson):
        for fit in FITS:
            expect_excess(expect, row(answer, expect, case, fit), f_star=case().positional[3])


@pytest.mark.rule(keeps=0.75)
def test_leaves_its_arguments_unchanged(answer, expect):
    """It leaves its arguments unchanged."""
    result_of(answer, cases.lesson)
    rules.expect_unchanged_arguments(answer, expect)


def fingerprint(answer, expect):
    probes = {
        cases.wide: ("objective", "nnz", "excess"),
        cases.tall: ("objective", "nnz", "excess"),
        cases.off_centre: ("objective",),
        cases.tiny_coefficients: ("nnz",),
        cases.stopped_by_tol: ("objective",),
        cases.stopped_by_max_iter: ("objective",),
    }
    return [
        figure(expect, row(answer, expect, case, fit), key)
        for case, keys in probes.items()
        for fit in FITS
        for key in keys
    ]
