"""A certificate must accept the optimum, and never flatter another point."""

import numpy as np
import pytest
from pytest import approx

from reference import certificates
from reference.certificates import (
    certified_optimum,
    certified_solution,
    kkt_violations,
    lasso_duality_gap,
    svm_duality_gap,
)
from reference.solvers.lasso import lasso_objective
from reference.solvers.proximal import fista


@pytest.mark.parametrize(
    ("x", "violations"),
    [([2.0, 0.0], (0.0, 0.0)), ([0.0, 0.0], (0.0, 2.0)), ([2.5, 0.0], (0.5, 0.0))],
)
def test_kkt_violations_on_a_worked_case(x, violations):
    assert kkt_violations(np.eye(2), np.array([3.0, 0.5]), 1.0, np.array(x)) == violations


@pytest.mark.parametrize("budget", [0, 1, 10, 100, 700])
def test_the_gap_bounds_the_excess(p1, f_star, budget):
    x = fista(*p1[:3], max_iter=budget).x
    assert lasso_duality_gap(*p1[:3], x) >= lasso_objective(*p1[:3], x) - f_star > 0


def test_zero_is_certified_above_lambda_max(p1):
    assert certified_optimum(p1.A, p1.b, 3.2) == approx(0.5 * p1.b @ p1.b)
    assert lasso_duality_gap(p1.A, p1.b, 3.2, np.zeros(500)) == approx(0, abs=1e-12)


@pytest.mark.parametrize("scale", [1e-4, 1e4])
def test_the_optimum_is_certified_at_any_scale(p1, f_star, scale):
    assert certified_optimum(p1.A, scale * p1.b, scale * p1.lam) / scale**2 == approx(f_star)


def test_an_uncertified_solution_is_refused(p1, monkeypatch):
    monkeypatch.setattr(certificates, "lasso_duality_gap", lambda *arguments: 1e-3)
    with pytest.raises(RuntimeError, match="not certified"):
        certified_solution(*p1[:3])


@pytest.mark.parametrize(("alpha", "gap"), [([1.0, 1.0], 0.0), ([0.5, 0.5], 1.5)])
def test_the_svm_gap_on_a_worked_case(alpha, gap):
    assert svm_duality_gap(np.eye(2), np.array([1, -1]), 2.0, np.array(alpha), 0.0) == gap


@pytest.mark.parametrize("alpha", [[-1.0, -1.0], [3.0, 3.0], [1.0, 0.0]])
def test_an_infeasible_svm_point_is_refused(alpha):
    with pytest.raises(ValueError, match="not feasible"):
        svm_duality_gap(np.eye(2), np.array([1, -1]), 2.0, np.array(alpha), 0.0)
