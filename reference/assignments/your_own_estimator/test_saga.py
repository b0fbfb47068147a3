from contextlib import suppress
from functools import cache

import numpy as np
import pytest
from scipy.sparse import csr_array, eye_array

from autograder.checks import Instances, check, example_code, require
from reference import rules

from . import answers, lesson
from .drawing import TOLERANCE, classification

pytestmark = pytest.mark.exercise("saga", rules=[rules.leaves_its_arguments_unchanged])
hidden = Instances("saga")

CALL = """
from scipy.sparse import csr_array
saga(csr_array(A), y, lam, np.random.default_rng(1), n_epochs=n_epochs)
"""
TALL = {"A": np.array([[2.0, 0.0], [0.0, -2.0], [1.0, 3.0]]), "y": np.array([1, 0, 1])}
WIDE = {"A": np.array([[2.0, 0, 1, 0], [0, -1, 0, 0.5], [1, 3, 0, 0]]), "y": np.array([0, 0, 1])}
EXAMPLES = [
    example_code(CALL, **TALL, lam=0.05, n_epochs=1),
    example_code(CALL, **TALL, lam=0.2, n_epochs=4),
    example_code(CALL, **WIDE, lam=0.12, n_epochs=5),
]


def problem(rng, n, p, density=0.4, share=0.3):
    """A, y, and a penalty that is this share of the least that gives x = 0."""
    A, y = classification(rng, n, p, density)
    return csr_array(A), y, float(share * np.abs(A.T @ (0.5 - y)).max() / n)


@cache
def digits():
    ink, odd = lesson.load_ink()
    return ink[:60], odd[:60], 0.01, np.random.default_rng(42)


@hidden.labelled("optimum")
def converging(rng):
    """A problem that 12 epochs all but solve, with a seed for them and its optimum."""
    data, seed = problem(rng, 14, 3, density=0.7, share=0.6), rng.integers(2**32)
    _, history = answers.saga(*data, np.random.default_rng(seed), 30)
    require(np.ptp(history[9:]) < 1e-4 * (np.log(2) - history[-1]))
    return data, seed, history[-1]


def method(answer, model, expect, arguments, n_epochs=3):
    x, _ = expect.sequence(answer(*arguments, n_epochs=n_epochs), 2)
    wanted, _ = model(*arguments, n_epochs=n_epochs)
    x = expect.array(x, wanted.shape, "The point x")
    expect.plot("The point x", "coordinate j", x, wanted)
    expect.close("The point x", x, wanted, TOLERANCE)


@pytest.mark.weight(2)
def test_takes_a_first_epoch_with_no_penalty(answer, model, expect, rng):
    """With no penalty, its first epoch is right."""
    method(answer, model, expect, (*problem(rng, 9, 4, 1.0, 0.0), rng), n_epochs=1)


test_follows_the_method_on_the_digits = check(method, digits, n_epochs=1, public=True, weight=2)
"""On the lesson's first 60 digits, with seed 42, its first epoch is right."""


@pytest.mark.weight(2)
@pytest.mark.parametrize(("n", "p"), [(14, 6), (7, 19)])
def test_follows_the_method(answer, model, expect, rng, n, p):
    """It takes the right steps for three epochs, with {n} rows and {p} columns."""
    method(answer, model, expect, (*problem(rng, n, p), rng))


@pytest.mark.weight(2)
def test_handles_uneven_data(answer, model, expect, rng):
    """It takes the right steps with empty rows and columns, float labels, and any scale."""
    A, y, lam = problem(rng, 6, 5, density=0.7)
    A, y = np.pad(A.toarray(), [(2, 1), (1, 1)]), np.concatenate([[1.0, 0.0], y, [1.0]])
    for scale in (1e-4, 1e3):
        method(answer, model, expect, (csr_array(scale * A), y, scale * lam / 2, rng), n_epochs=2)


@pytest.mark.weight(3)
def test_reaches_the_optimum(answer, expect):
    """It closes all but a hundredth of the distance to the optimal value in 12 epochs."""
    data, seed, optimum = converging()
    x, _ = expect.sequence(answer(*data, np.random.default_rng(seed), n_epochs=12), 2)
    value = lesson.logistic_objective(*data, expect.array(x, (3,), "The point x"))
    expect.at_most("The share of the excess left", (value - optimum) / (np.log(2) - optimum), 0.01)


@pytest.mark.weight(2)
def test_records_each_epoch(compare, rng):
    """Its history holds the objective after each epoch."""
    compare(*problem(rng, 8, 5), rng, n_epochs=3)


def test_runs_every_epoch(compare, rng):
    """It runs 20 epochs by default, even when x stays at zero."""
    compare(*problem(rng, 3, 2, density=1.0, share=2.0), rng)


@pytest.mark.rule(keeps=0.75)
def test_stays_sparse(answer, expect):
    """It builds no dense array of the size of A."""
    n, p = 48, 4000
    start, read, stop = (
        answer.imported(f"tracemalloc.{name}") for name in ("start", "get_traced_memory", "stop")
    )
    peak = 0
    # A call that fails costs the points of other checks; it is no evidence against this rule.
    with suppress(AssertionError):
        start()
        try:
            arguments = eye_array(n, p, format="csr"), np.arange(n) % 2, 0.001
            answer(*arguments, np.random.default_rng(0), n_epochs=1)
            peak = expect.integer(expect.sequence(read(), 2)[1])
        finally:
            stop()
    what = "The memory that it held, in dense copies of A,"
    expect.at_most(what, peak / (8 * n * p), 0.8, "Keep one number for each row.")


@pytest.mark.rule(keeps=0)
def test_calls_no_library_solver(answer, expect, rng):
    """It calls no solver of scikit-learn, SciPy or cvxpy."""
    rules.expect_no_library_solver(answer, expect, *problem(rng, 6, 3, 1.0), rng, n_epochs=2)
