"""The Lasso solvers against LARS, an exact method that shares no code with any of them."""

from functools import partial

import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import LassoLars

from reference.certificates import certified_solution
from reference.solvers.admm import admm
from reference.solvers.coordinate import lasso_cd
from reference.solvers.lasso import count_nonzeros, lasso_objective, soft_threshold
from reference.solvers.libraries import lasso_cvxpy, lasso_sklearn
from reference.solvers.proximal import fista, ista

OWN = [lasso_cd, ista, fista, admm]
PRECISE = {
    "lasso_cd": partial(lasso_cd, tol=1e-15),
    "ista": partial(ista, max_iter=5000),
    "fista": partial(fista, max_iter=5000, tol=1e-11),
    "admm": partial(admm, rho=7.0, max_iter=5000, eps_abs=1e-10, eps_rel=1e-10),
    "sklearn": lasso_sklearn,
    "cvxpy": lasso_cvxpy,
}


def instance(n, p):
    """Correlated columns of unequal norms."""
    rng = np.random.default_rng(n)
    A = (rng.standard_normal((n, p)) + 0.7 * rng.standard_normal((n, 1))) * rng.uniform(0.5, 2, p)
    b = rng.standard_normal(n)
    return A, b, 0.2 * np.abs(A.T @ b).max()


@pytest.mark.parametrize("shape", [(40, 12), (15, 30), (10, 1)])
@pytest.mark.parametrize("name", PRECISE)
def test_agrees_with_lars(name, shape):
    A, b, lam = instance(*shape)
    exact = LassoLars(alpha=lam / len(b), fit_intercept=False).fit(A, b).coef_
    assert PRECISE[name](A, b, lam).x == approx(exact, abs=1e-5)
    assert certified_solution(A, b, lam) == approx(exact, abs=1e-9)


@pytest.mark.parametrize("solver", OWN)
def test_history_is_the_objective_after_each_iteration(solver):
    problem = instance(15, 30)
    runs = [solver(*problem, max_iter=budget) for budget in (1, 2, 3)]
    assert [run.n_iter for run in runs] == [1, 2, 3]
    assert runs[-1].history == approx([lasso_objective(*problem, run.x) for run in runs])


@pytest.mark.parametrize("solver", OWN)
def test_no_budget_returns_the_starting_point(solver):
    x, n_iter, history = solver(*instance(15, 30), max_iter=0)
    assert (x.tolist(), n_iter, history) == ([0.0] * 30, 0, [])


@pytest.mark.parametrize("solver", OWN)
def test_accepts_lists_of_integers_and_a_zero_column(solver):
    x = solver([[2, 0, 0], [0, 0, 1]], [4, -3], 1).x
    assert x == approx([1.75, 0.0, -2.0], abs=2e-3)


@pytest.mark.parametrize("solver", OWN)
def test_a_zero_design_gives_zero(solver):
    assert not solver(np.zeros((3, 2)), np.ones(3), 0.5).x.any()


@pytest.mark.parametrize("solver", [*OWN, lasso_sklearn, lasso_cvxpy])
@pytest.mark.parametrize("order", ["C", "F"])
def test_leaves_its_arguments_unchanged(solver, order):
    A, b, lam = instance(15, 30)
    given_A, given_b = A.copy(order), b.copy()
    solver(given_A, given_b, lam)
    assert np.array_equal(given_A, A)
    assert np.array_equal(given_b, b)


def test_coordinate_descent_starts_from_a_copy_of_x0():
    problem = instance(15, 30)
    x0 = lasso_cd(*problem, max_iter=2).x
    before = x0.copy()
    assert lasso_cd(*problem, x0=x0, max_iter=1).x == approx(lasso_cd(*problem, max_iter=3).x)
    assert np.array_equal(x0, before)


def test_coordinate_descent_runs_two_epochs_even_from_the_solution():
    problem = instance(15, 30)
    assert lasso_cd(*problem, x0=certified_solution(*problem)).n_iter == 2


def test_coordinate_descent_clears_a_warm_start_on_a_zero_column():
    assert lasso_cd([[1, 0]], [3], 1, x0=[0, 5]).x.tolist() == [2.0, 0.0]


def test_soft_threshold_takes_scalars_and_arrays():
    assert soft_threshold(-3, 1) == -2
    assert soft_threshold(np.array([-3, -1, 0.5, 2]), 1).tolist() == [-2, 0, 0, 1]


def test_nnz_counts_entries_strictly_above_its_threshold():
    assert count_nonzeros(np.array([0, 1e-6, -2e-6, 1])) == 2
