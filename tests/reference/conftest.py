"""The instances that the course's figures are quoted on."""

import numpy as np
import pytest

from reference.certificates import certified_optimum
from reference.problems import make_lasso_problem


@pytest.fixture(scope="session")
def p1():
    return make_lasso_problem(np.random.default_rng(42))


@pytest.fixture(scope="session")
def f_star(p1):
    return certified_optimum(p1.A, p1.b, p1.lam)
