"""The hidden checks of `ridge`."""

from functools import cache

import numpy as np
import pytest

from reference.hidden import hidden_rng

from .answers import ridge

pytestmark = pytest.mark.exercise("ridge")


@cache
def instance(n, p):
    rng = hidden_rng(f"ridge {n} {p}")
    return rng.standard_normal((n, p)), rng.standard_normal(n)


@pytest.mark.parametrize(("n", "p", "mu"), [(12, 4, 3.0), (5, 9, 0.5)])
def test_finds_the_minimiser(answer, expect, n, p, mu):
    """It finds the minimiser of an unseen problem with {n} rows and {p} columns."""
    A, b = instance(n, p)
    x = expect.array(answer(A, b, mu), shape=(p,))
    expect.at_most("The distance to the minimiser", np.linalg.norm(x - ridge(A, b, mu)), 1e-8)


@pytest.mark.rule(keeps=0.75)
def test_leaves_its_arguments_unchanged(answer, expect):
    """It leaves its arguments unchanged."""
    expect.that(not answer.changed_arguments, "An argument was changed in place. Work on a copy.")


def fingerprint(answer, expect):
    A, b = instance(5, 9)
    return [expect.array(answer(A, b, mu), shape=(9,)) for mu in (0.5, 3.0)]
