"""The model answers of `faster-solvers` and their drivers, against independent libraries."""

import cvxpy as cp
import numpy as np
import pytest
from sklearn.svm import SVC

from reference.assignments.faster_solvers.answers import (
    fista_restart,
    gap_safe_screen,
    select_second_order,
)
from reference.certificates import certified_solution, svm_dual, svm_duality_gap
from reference.problems import make_lasso_problem, make_moons_problem
from reference.solvers.coordinate import lasso_cd
from reference.solvers.libraries import svm_libsvm
from reference.solvers.proximal import fista
from reference.solvers.screening import screened_cd
from reference.solvers.smo import rbf_kernel
from reference.solvers.working_set import select_first_order, smo_with


def test_restart_finds_the_solution_of_scikit_learn_in_a_third_of_the_iterations(p1):
    fit = fista_restart(*p1[:3])
    np.testing.assert_allclose(fit.x, certified_solution(*p1[:3]), atol=1e-6)
    assert 3 * fit.n_iter < fista(*p1[:3]).n_iter


def test_screening_keeps_the_support_at_every_stage_and_ends_with_it_alone(p1):
    solution = certified_solution(*p1[:3])
    x = np.zeros_like(solution)
    for _ in range(15):
        x = lasso_cd(*p1[:3], x0=x, max_iter=10, tol=0.0).x
        assert not solution[gap_safe_screen(*p1[:3], x)].any()
    np.testing.assert_array_equal(gap_safe_screen(*p1[:3], solution), solution == 0)


def test_screening_discards_the_columns_whose_strip_holds_the_ball():
    A, b, _, _ = make_lasso_problem(np.random.default_rng(1), n=10, p=20, k=3)
    lam = 0.3 * np.abs(A.T @ b).max()
    x = lasso_cd(A, b, lam, max_iter=3).x
    residual = b - A @ x
    centre = residual * min(1, lam / np.abs(A.T @ residual).max())
    twice_the_gap = residual @ residual + 2 * lam * np.abs(x).sum() - centre @ (2 * b - centre)
    theta, column = cp.Variable(10), cp.Parameter(10)
    farthest = cp.Problem(
        cp.Maximize(column @ theta), [cp.norm(theta - centre) <= twice_the_gap**0.5]
    )

    def reach(a):
        column.value = a
        return farthest.solve(solver=cp.CLARABEL)

    inside = [max(reach(a), reach(-a)) < lam for a in A.T]
    assert 0 < sum(inside) < 20
    assert gap_safe_screen(A, b, lam, x).tolist() == inside


def test_a_safe_screen_saves_work_and_an_unsafe_one_loses_the_solution(p1):
    problem = p1.A, p1.b, 5 * p1.lam
    solution = certified_solution(*problem)
    x, widths = screened_cd(gap_safe_screen, *problem)
    np.testing.assert_allclose(x, solution, atol=1e-5)
    assert widths[0] == 500 and widths[-1] < 50
    x, _ = screened_cd(lambda A, b, lam, x: x == 0, *problem, max_rounds=10)
    assert solution[x == 0].any()


@pytest.mark.parametrize("C", [1.0, 10.0, 100.0])
def test_second_order_selection_takes_about_as_many_steps_as_libsvm(C):
    X, _, y, _ = make_moons_problem()
    K, library = rbf_kernel(X, X, 2.0), svm_libsvm(X, y, C, 2.0)
    first, second = (smo_with(rule, K, y, C) for rule in (select_first_order, select_second_order))
    for fit in (first, second):
        assert svm_dual(K, y, fit.alpha) == pytest.approx(svm_dual(K, y, library.alpha), rel=1e-5)
        assert fit.bias == pytest.approx(library.bias, abs=5e-3)
    assert second.n_iter == pytest.approx(library.n_iter, rel=0.25)
    assert first.n_iter > 1.5 * second.n_iter


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("steps", [1, 4, 10])
def test_second_order_selection_retraces_the_first_steps_of_libsvm(steps):
    X, _, y, _ = make_moons_problem()
    K = rbf_kernel(X, X, 2.0)
    model = SVC(C=0.5, kernel="precomputed", max_iter=steps).fit(K, y)
    alpha = np.zeros(len(y))
    alpha[model.support_] = np.abs(model.dual_coef_[0])
    # LIBSVM gives ties to the last index, and scikit-learn hands it the labels negated.
    fit = smo_with(select_second_order, K[::-1, ::-1], -y[::-1], 0.5, max_iter=steps)
    np.testing.assert_allclose(fit.alpha[::-1], alpha, atol=1e-5)


def test_smo_copes_with_points_that_bear_both_labels():
    X, _, y, _ = make_moons_problem(60)
    X, y = np.vstack([X, X[:8]]), np.concatenate([y, -y[:8]])
    K = rbf_kernel(X, X, 2.0)
    fit = smo_with(select_second_order, K, y, tol=1e-8)
    assert svm_duality_gap(K, y, 1.0, fit.alpha, fit.bias) < 1e-6
