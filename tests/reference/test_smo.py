"""SMO against LIBSVM and cvxpy, and its two-variable step against a grid search."""

import cvxpy as cp
import numpy as np
import pytest
from pytest import approx
from sklearn.metrics import pairwise
from sklearn.svm import SVC

from reference.certificates import svm_dual, svm_duality_gap
from reference.problems import make_moons_problem
from reference.solvers.libraries import svm_libsvm
from reference.solvers.smo import best_on_segment, rbf_kernel, smo

X, X_TEST, Y, _ = make_moons_problem(80)


def test_the_kernel_is_scikit_learns():
    assert rbf_kernel(X_TEST, X, 0.7) == approx(pairwise.rbf_kernel(X_TEST, X, gamma=0.7))


@pytest.mark.parametrize(("C", "gamma"), [(0.01, 2.0), (1.0, 0.5), (30.0, 5.0)])
def test_agrees_with_libsvm(C, gamma):
    K = rbf_kernel(X, X, gamma)
    own, library = smo(K, Y, C, tol=1e-7), svm_libsvm(X, Y, C, gamma, tol=1e-7)
    assert own.alpha == approx(library.alpha, abs=1e-3 * C)
    assert svm_duality_gap(K, Y, C, own.alpha, own.bias) < 1e-5 * C


@pytest.mark.parametrize("seed", range(20))
def test_certifies_small_problems_with_repeated_points(seed):
    rng = np.random.default_rng(seed)
    points, y = rng.integers(-1, 2, (12, 2)), rng.permutation([-1.0] * 5 + [1.0] * 7)
    K, C = points @ points.T, 10.0 ** rng.integers(-2, 2)
    alpha, bias, _ = smo(K, y, C, tol=1e-6)
    assert svm_duality_gap(K, y, C, alpha, bias) < 1e-4 * C


def test_agrees_with_cvxpy_on_a_linear_kernel():
    a = cp.Variable(len(Y))
    dual = cp.Maximize(cp.sum(a) - 0.5 * cp.sum_squares(X.T @ cp.multiply(a, Y)))
    optimum = cp.Problem(dual, [a >= 0, a <= 2, a @ Y == 0]).solve(solver=cp.CLARABEL)
    assert svm_dual(X @ X.T, Y, smo(X @ X.T, Y, C=2.0, tol=1e-6).alpha) == approx(optimum)


def test_twin_points_of_opposite_labels_go_to_the_bound():
    assert smo(np.ones((2, 2)), [1, -1], C=3.0).alpha.tolist() == [3.0, 3.0]


@pytest.mark.parametrize("eta", [4.0, 0.1, 0.0, -3.0])
@pytest.mark.parametrize("slope", [-1.0, 0.2, 1.0])
def test_the_step_finds_the_top_of_its_segment(slope, eta):
    grid = np.linspace(0, 2, 2001)
    best = grid[np.argmax(slope * (grid - 1.5) - eta / 2 * (grid - 1.5) ** 2)]
    assert best_on_segment(1.5, slope, eta, 0.0, 2.0) == approx(best, abs=1e-3)


def test_the_step_stays_put_on_a_flat_segment():
    assert best_on_segment(0.5, 0.0, 0.0, 0.0, 1.0) == 0.5


def test_the_rebuilt_dual_gives_libsvms_own_scores():
    alpha, bias, _ = svm_libsvm(X, Y, C=1.0, gamma=2.0)
    scores = SVC(C=1.0, gamma=2.0).fit(X, Y).decision_function(X_TEST)
    assert rbf_kernel(X_TEST, X, 2.0) @ (alpha * Y) + bias == approx(scores)


@pytest.mark.parametrize("labels", [[0, 1], [1, 1]])
def test_refuses_other_labels(labels):
    with pytest.raises(ValueError, match="labels"):
        smo(np.eye(2), labels)


def test_leaves_its_arguments_unchanged():
    K, y = rbf_kernel(X, X, 2.0), Y.copy()
    smo(K, y)
    assert np.array_equal(K, rbf_kernel(X, X, 2.0))
    assert np.array_equal(y, Y)
