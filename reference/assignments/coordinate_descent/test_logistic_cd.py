import pytest

from reference import rules
from reference.assignments.coordinate_descent import claims
from reference.assignments.coordinate_descent import logistic_instances as instances

pytestmark = pytest.mark.exercise("logistic_cd")


def fingerprint(answer, expect):
    # No stopping rule can have fired by the second epoch, so all right answers agree.
    return [claims.result(answer, expect, instances.probe(), epochs) for epochs in (1, 2)]


def test_matches_the_first_epoch_on_the_lesson_problem(answer, expect):
    """On the lesson's problem, its first epoch is that of Newton coordinate descent."""
    claims.expect_the_first_epoch(answer, expect, instances.lesson())


@pytest.mark.weight(2)
def test_follows_the_method_on_correlated_columns(answer, expect):
    """It takes the right steps, in the right order, on a wide design with correlated columns."""
    claims.expect_the_method(answer, expect, instances.wide())


@pytest.mark.weight(2)
def test_follows_the_method_on_uneven_columns(answer, expect):
    """It takes the right steps when the columns have unequal norms and the labels are integers."""
    claims.expect_the_method(answer, expect, instances.uneven())


@pytest.mark.weight(2)
def test_follows_the_method_on_the_loss(answer, expect):
    """It takes the right steps when the penalty is negligible."""
    claims.expect_the_method(answer, expect, instances.barely_penalised())


def test_keeps_tiny_and_large_coefficients(answer, expect):
    """It takes the right steps when one coefficient is tiny and another is large."""
    claims.expect_the_method(answer, expect, instances.extreme())


def test_takes_the_full_step(answer, expect):
    """It takes the full Newton step, even one that raises the objective."""
    claims.expect_the_method(answer, expect, instances.overshooting())
    claims.expect_the_method(answer, expect, instances.saturated())


@pytest.mark.weight(2)
def test_reaches_the_optimum_of_the_loss(answer, expect):
    """It reaches the optimum when the penalty is negligible."""
    claims.expect_the_optimum(answer, expect, instances.barely_penalised())


@pytest.mark.weight(2)
def test_reaches_the_optimum_by_default(answer, expect):
    """With its default budget, it reaches the optimum of a tall problem."""
    claims.expect_the_optimum(answer, expect, instances.easy_tall(), max_iter=None)


@pytest.mark.weight(2)
def test_reaches_the_optimum_on_correlated_columns(answer, expect):
    """It reaches the optimum on a wide design with correlated columns."""
    claims.expect_the_optimum(answer, expect, instances.easy_wide())


@pytest.mark.weight(2)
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
    """When max_iter is not given, it runs 100 epochs of the method on a slow problem."""
    claims.expect_epochs(
        answer, expect, instances.slow(), instances.DEFAULT_BUDGET, by_default=True
    )


def test_does_not_stop_too_soon(answer, expect):
    """It gets as close to the optimum as the stopping rule requires."""
    claims.expect_no_early_stop(answer, expect, instances.separable())
    claims.expect_no_early_stop(answer, expect, instances.twins())
    claims.expect_no_early_stop(answer, expect, instances.rebounding())


@pytest.mark.rule(keeps=0.75)
def test_leaves_its_arguments_unchanged(answer, expect):
    """It leaves its arguments unchanged."""
    rules.expect_unchanged_arguments(answer, expect)


@pytest.mark.rule(keeps=0)
def test_calls_no_library_solver(answer, expect):
    """It calls no solver of scikit-learn, SciPy or cvxpy."""
    rules.expect_no_library_solver(answer, expect, *instances.wide().arguments, max_iter=2)
    rules.expect_no_library_solver(answer, expect, *instances.easy_tall().arguments)
