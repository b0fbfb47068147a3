"""What the usual mistakes on this material cost on P1.

Taking Clarabel's value for the optimum is measured in test_course_figures.py.
"""

import numpy as np
import pytest
from pytest import approx
from scipy.special import expit
from sklearn.linear_model import LassoCV, LogisticRegression
from sklearn.model_selection import KFold

from reference.certificates import certified_solution, kkt_violations, lasso_duality_gap
from reference.solvers import admm as admm_module
from reference.solvers.coordinate import lasso_cd
from reference.solvers.lasso import count_nonzeros
from reference.solvers.libraries import lasso_sklearn


def support_counts(x, x_true):
    return count_nonzeros(x), count_nonzeros(x[x_true != 0])


@pytest.fixture(scope="module")
def searches(p1):
    """LassoCV on a grid of λ, first undivided and then divided by n."""
    grid = np.geomspace(p1.lam / 10, 10 * p1.lam, 50)
    folds = KFold(5, shuffle=True, random_state=0)
    # At the default tol of 1e-4, the solver's own error moves the minimum of the curve.
    settings = {"cv": folds, "fit_intercept": False, "tol": 1e-6, "max_iter": 100_000}
    return [LassoCV(alphas=alphas, **settings).fit(p1.A, p1.b) for alphas in (grid, grid / 200)]


def test_an_undivided_grid_picks_its_lower_edge(p1, searches):
    wrong, _ = searches
    assert wrong.alpha_ == wrong.alphas_.min() == approx(0.001246, abs=5e-7)
    assert 200 * wrong.alpha_ == approx(0.249, abs=5e-4)
    assert 200 * wrong.alpha_ / p1.lam == approx(20)
    assert support_counts(wrong.coef_, p1.x_true) == (30, 26)


def test_a_divided_grid_picks_an_interior_value(p1, searches):
    _, right = searches
    assert right.alphas_.min() < right.alpha_ < right.alphas_.max()
    assert 200 * right.alpha_ == approx(0.0082, abs=5e-5)
    assert support_counts(right.coef_, p1.x_true) == (119, 29)


def test_dividing_the_grid_lowers_the_cross_validated_error(searches):
    wrong, right = (search.mse_path_.mean(axis=1).min() for search in searches)
    assert wrong == approx(1.4e-2, abs=5e-4)
    assert right == approx(3.5e-4, abs=5e-6)
    assert round(wrong / right) == 41


def test_an_undivided_warm_start_grid_overshoots_lambda_max(p1):
    alphas = np.geomspace(10 * p1.lam, p1.lam / 10, 20)
    assert np.sum(200 * alphas > np.abs(p1.A.T @ p1.b).max()) == 9


def error_of_stale_probabilities(A, y, mu):
    x = np.zeros(A.shape[1])
    for _ in range(100):
        s = expit(A @ x)
        x -= (A.T @ (s - y) + mu * x) / ((A * A).T @ (s * (1 - s)) + mu)
    model = LogisticRegression(alpha=mu, fit_intercept=False, solver="newton-cg", tol=1e-10)
    return np.linalg.norm(x - model.fit(A, y).coef_[0])


def test_stale_probabilities_end_far_from_the_optimum_of_p1(p1):
    assert error_of_stale_probabilities(p1.A, 1.0 * (p1.b > 0), 0.1) == approx(110, abs=0.5)


def test_stale_probabilities_go_unnoticed_on_a_tall_uncorrelated_design():
    rng = np.random.default_rng(0)
    A = rng.standard_normal((400, 5)) / 20
    y = 1.0 * (rng.random(400) < expit(A @ rng.standard_normal(5)))
    assert error_of_stale_probabilities(A, y, 0.1) < 1e-6


def test_the_columns_of_p1_have_unit_norm_and_its_rows_do_not(p1):
    assert np.linalg.norm(p1.A, axis=0).mean() == approx(1.0, abs=5e-3)
    assert np.linalg.norm(p1.A, axis=1).mean() == approx(1.59, abs=5e-3)


@pytest.mark.parametrize("scale", [0.1, 1.0, 30.0])
def test_alpha_is_lambda_over_n_at_any_scale_of_the_design(p1, scale):
    A = scale * p1.A
    lam = 0.1 * np.abs(A.T @ p1.b).max()
    assert lasso_duality_gap(A, p1.b, lam, lasso_sklearn(A, p1.b, lam, tol=1e-12).x) < 1e-9


def test_the_donoho_johnstone_threshold(p1):
    threshold = 0.01 * np.sqrt(2 * np.log(500))
    assert threshold == approx(0.0353, abs=5e-5)
    assert p1.lam / threshold == approx(1 / 3, abs=0.03)
    assert support_counts(certified_solution(p1.A, p1.b, threshold), p1.x_true) == (44, 28)


def test_coordinate_descent_passes_kkt_off_the_support_only(p1, f_star):
    x, _, history = lasso_cd(*p1[:3])
    assert kkt_violations(*p1[:3], x) == (approx(2.1e-4, abs=5e-6), 0.0)
    assert lasso_duality_gap(*p1[:3], x) == approx(5.1e-3, abs=5e-5)
    assert history[-1] - f_star == approx(1.2e-6, abs=5e-8)


def test_admm_factorises_one_small_matrix_for_the_same_iterates(p1, monkeypatch):
    shapes, cho_factor = [], admm_module.cho_factor
    monkeypatch.setattr(
        admm_module, "cho_factor", lambda M: shapes.append(M.shape) or cho_factor(M)
    )
    small = admm_module.admm(*p1[:3])
    # Rows of zeros change nothing in the problem, but make it square.
    large = admm_module.admm(np.pad(p1.A, [(0, 300), (0, 0)]), np.pad(p1.b, (0, 300)), p1.lam)
    assert shapes == [(200, 200), (500, 500)]
    assert small.history == approx(large.history, rel=1e-10)
    assert small.x == approx(large.x, abs=1e-10)
