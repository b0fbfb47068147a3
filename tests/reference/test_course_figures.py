"""The figures that the lessons rest on, each to the digits that the course quotes."""

import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import Lasso

from reference.certificates import certified_solution, lasso_duality_gap, svm_dual, svm_duality_gap
from reference.problems import make_moons_problem
from reference.solvers.admm import admm
from reference.solvers.coordinate import lasso_cd
from reference.solvers.lasso import count_nonzeros, lasso_objective
from reference.solvers.libraries import lasso_cvxpy, lasso_sklearn, svm_libsvm
from reference.solvers.proximal import fista, ista
from reference.solvers.smo import rbf_kernel, smo

SVM_SOLVERS = {
    "smo": lambda X, y: smo(rbf_kernel(X, X, 2.0), y, C=1.0),
    "libsvm": lambda X, y: svm_libsvm(X, y, C=1.0, gamma=2.0),
}


def test_the_generator_draws_p1(p1):
    assert p1.A.shape == (200, 500)
    assert np.count_nonzero(p1.x_true) == 30
    assert p1.lam == approx(0.0124645579, abs=5e-11)
    assert np.linalg.norm(p1.b) == approx(7.0590608, abs=5e-8)
    assert np.abs(p1.A.T @ p1.b).max() == approx(3.1911728, abs=5e-8)


def test_the_optimum_of_p1(p1, f_star):
    x = certified_solution(*p1[:3])
    assert f_star == approx(0.360645062843, abs=5e-13)
    assert lasso_duality_gap(*p1[:3], x) < 1e-11
    assert count_nonzeros(x) == 91


@pytest.mark.parametrize(
    ("solver", "n_iter", "objective", "nnz"),
    [
        (lasso_cd, 82, 0.360646, 92),
        (ista, 2000, 0.360645, 91),
        (fista, 714, 0.360645, 91),
        (admm, 109, 0.360650, 91),
    ],
)
def test_own_solvers_on_p1(p1, solver, n_iter, objective, nnz):
    result = solver(*p1[:3])
    assert (result.n_iter, count_nonzeros(result.x)) == (n_iter, nnz)
    assert result.history[-1] == approx(objective, abs=5e-7)


def test_largest_correlation_off_the_support_of_coordinate_descent(p1):
    A, b, lam, _ = p1
    x = lasso_cd(A, b, lam).x
    assert np.abs(A.T @ (b - A @ x))[x == 0].max() == approx(0.012303, abs=5e-7)


@pytest.mark.parametrize(("tol", "n_iter"), [(1e-4, 84), (1e-6, 100), (1e-8, 116)])
def test_scikit_learn_iterations_on_p1(p1, tol, n_iter):
    assert lasso_sklearn(*p1[:3], tol=tol).n_iter == n_iter


def test_clarabel_stops_above_the_optimum_of_p1(p1, f_star):
    result = lasso_cvxpy(*p1[:3])
    assert result.n_iter == 12
    assert lasso_objective(*p1[:3], result.x) - f_star == approx(2.8e-9, abs=5e-11)


def test_lambda_passed_as_alpha(p1):
    A, b, lam, _ = p1
    x = Lasso(alpha=lam, fit_intercept=False, tol=1e-8, max_iter=2000).fit(A, b).coef_
    assert lasso_objective(A, b, lam, x) == approx(20.608985, abs=5e-7)
    assert count_nonzeros(x) == 4


def test_warm_and_cold_epochs_along_the_path(p1):
    A, b, lam, _ = p1
    x, warm, cold = None, 0, 0
    for penalty in np.geomspace(10 * lam, lam / 10, 20):
        x, epochs, _ = lasso_cd(A, b, penalty, x0=x, max_iter=500)
        warm += epochs
        cold += lasso_cd(A, b, penalty, max_iter=500).n_iter
    assert (warm, cold) == (121, 3250)


@pytest.mark.parametrize("solver", SVM_SOLVERS)
def test_dual_objective_and_accuracy_on_the_moons(solver):
    X, X_test, y, y_test = make_moons_problem()
    alpha, bias, _ = SVM_SOLVERS[solver](X, y)
    predictions = np.sign(rbf_kernel(X_test, X, 2.0) @ (alpha * y) + bias)
    assert svm_dual(rbf_kernel(X, X, 2.0), y, alpha) == approx(30.396, abs=5e-4)
    assert np.mean(predictions == y_test) == approx(0.967, abs=5e-4)


@pytest.mark.parametrize("solver", SVM_SOLVERS)
@pytest.mark.parametrize(("size", "support_vectors"), [(200, 48), (400, 75), (800, 114)])
def test_support_vectors_of_the_moons(solver, size, support_vectors):
    X, _, y, _ = make_moons_problem(size)
    assert count_nonzeros(SVM_SOLVERS[solver](X, y).alpha) == support_vectors


def test_libsvm_iterations_and_gap_on_the_moons():
    X, _, y, _ = make_moons_problem()
    alpha, bias, n_iter = svm_libsvm(X, y, C=1.0, gamma=2.0)
    assert n_iter == 102
    assert svm_duality_gap(rbf_kernel(X, X, 2.0), y, 1.0, alpha, bias) == approx(2.0e-3, abs=5e-5)
