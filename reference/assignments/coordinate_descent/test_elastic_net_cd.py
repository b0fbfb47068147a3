import pytest

from reference import rules
from reference.assignments.coordinate_descent import claims
from reference.assignments.coordinate_descent import elastic_net_instances as instances

pytestmark = pytest.mark.exercise("elastic_net_cd")


def fingerprint(answer, expect):
    # No stopping rule can have fired by the second epoch, so all right answers agree.
    return [claims.result(answer, expect, instances.probe(), epochs) for epochs in (1, 2)]


def test_matches_the_first_epoch_on_the_lesson_problem(answer, expect):
    """On the lesson's problem, its first epoch is that of coordinate descent."""
    claims.expect_the_first_epoch(answer, expect, instances.lesson())


@pytest.mark.weight(1.5)
def test_follows_the_method_on_correlated_columns(answer, expect):
    """It takes the right steps, in the right order, on a wide design with correlated columns."""
    claims.expect_the_method(answer, expect, instances.wide())


@pytest.mark.weight(1.5)
def test_follows_the_method_on_uneven_columns(answer, expect):
    """It takes the right steps when the columns have unequal norms."""
    claims.expect_the_method(answer, expect, instances.uneven())


def test_keeps_tiny_and_large_coefficients(answer, expect):
    """It takes the right steps when one coefficient is tiny and another is large."""
    claims.expect_the_method(answer, expect, instances.extreme())


@pytest.mark.weight(2)
def test_follows_the_method_on_the_lasso(answer, expect):
    """With lam2=0, it takes the steps of the Lasso."""
    claims.expect_the_method(answer, expect, instances.lasso())


@pytest.mark.weight(2)
def test_follows_the_method_on_ridge_regression(answer, expect):
    """With lam1=0, it takes the steps of ridge regression."""
    claims.expect_the_method(answer, expect, instances.ridge())


@pytest.mark.weight(2)
def test_solves_the_lasso(answer, expect):
    """With lam2=0, it reaches the optimum of the Lasso."""
    claims.expect_the_optimum(answer, expect, instances.lasso())


@pytest.mark.weight(2)
def test_solves_ridge_regression(answer, expect):
    """With lam1=0, it reaches the optimum of ridge regression."""
    claims.expect_the_optimum(answer, expect, instances.ridge())


@pytest.mark.weight(2)
def test_reaches_the_optimum_by_default(answer, expect):
    """With its default budget, it reaches the optimum of a tall problem with unit columns."""
    claims.expect_the_optimum(answer, expect, instances.easy_tall(), max_iter=None)


@pytest.mark.weight(1.5)
def test_reaches_the_optimum_on_correlated_columns(answer, expect):
    """It reaches the optimum on a wide design with correlated columns."""
    claims.expect_the_optimum(answer, expect, instances.easy_wide())


@pytest.mark.weight(1.5)
def test_reaches_the_optimum_on_uneven_columns(answer, expect):
    """It reaches the optimum when the columns have unequal norms."""
    claims.expect_the_optimum(answer, expect, instances.easy_uneven())


def test_runs_the_epochs_it_is_given(answer, expect):
    """It runs max_iter epochs of the method, whether that is few or many."""
    claims.expect_epochs(answer, expect, instances.wide(), 1)
    claims.expect_epochs(answer, expect, instances.wide(), 2)
    claims.expect_epochs(answer, expect, instances.wide(), instances.SHORT_BUDGET)
    claims.expect_epochs(answer, expect, instances.slow(), instances.LONG_BUDGET)


def test_runs_the_default_budget(answer, expect):
    """When max_iter is not given, it runs 500 epochs of the method on a slow problem."""
    claims.expect_epochs(
        answer, expect, instances.slow(), instances.DEFAULT_BUDGET, by_default=True
    )


def test_does_not_stop_too_soon(answer, expect):
    """It gets as close to the optimum as the stopping rule requires."""
    claims.expect_no_early_stop(answer, expect, instances.twins(size=1))
    claims.expect_no_early_stop(answer, expect, instances.twins(size=6))
    claims.expect_no_early_stop(answer, expect, instances.unequal_twins())


@pytest.mark.rule(keeps=0.75)
def test_leaves_its_arguments_unchanged(answer, expect):
    """It leaves its arguments unchanged."""
    rules.expect_unchanged_arguments(answer, expect)


@pytest.mark.rule(keeps=0)
def test_calls_no_library_solver(answer, expect):
    """It calls no solver of scikit-learn, SciPy or cvxpy."""
    for descent in (instances.wide(), instances.lasso(), instances.ridge()):
        rules.expect_no_library_solver(answer, expect, *descent.arguments, max_iter=2)
    rules.expect_no_library_solver(answer, expect, *instances.easy_tall().arguments)
