from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np
import pytest

from autograder.checks import Instances, check, counted, example_code, require
from autograder.checks.instances import regression
from reference import rules
from reference.solvers.lasso import soft_threshold

from .answers import proximal_gradient
from .drawing import TOLERANCE, classification, tumours
from .lesson import logistic_gradient, logistic_loss

pytestmark = pytest.mark.exercise("proximal_gradient", rules=[rules.leaves_its_arguments_unchanged])
hidden = Instances()

ORACLES = """
f = lambda x: np.sum(curvatures * (x - centre) ** 2) / 2
grad = lambda x: curvatures * (x - centre)
prox = lambda v, t: np.sign(v) * np.maximum(np.abs(v) - t * penalty, 0)
"""
SOLVING = ORACLES + "proximal_gradient(f, grad, prox, x0, step=step, max_iter=max_iter, tol=tol)"
COUNTING = (
    ORACLES
    + """calls = []
count = lambda oracle: lambda *arguments: calls.append(oracle) or oracle(*arguments)
proximal_gradient(count(f), count(grad), count(prox), x0, max_iter=3)
{"f_calls": calls.count(f), "grad_calls": calls.count(grad), "prox_calls": calls.count(prox)}"""
)
SMALL = {"curvatures": np.array([3.0, 0.7]), "centre": np.array([2.0, -3.0])}
SMALL |= {"penalty": 0.4, "x0": np.array([1.0, 1.5])}
EXAMPLES = [
    example_code(SOLVING, **SMALL, step=0.15, max_iter=1, tol=0.001),
    example_code(SOLVING, **SMALL, step=1.2, max_iter=5, tol=0.001),
    example_code(SOLVING, **SMALL, step=0.05, max_iter=6, tol=0.001),
    example_code(SOLVING, **SMALL, step=1.2, max_iter=30, tol=0.06),
    example_code(SOLVING, **SMALL, step=0.9, max_iter=30, tol=0.25),
    example_code(SOLVING, **SMALL, step=0.05, max_iter=30, tol=0.29),
    example_code(COUNTING, **SMALL),
]


@dataclass
class Run:
    """A call of proximal_gradient, and what the model answer makes of it."""

    f: Callable
    grad: Callable
    prox: Callable
    x0: np.ndarray
    options: dict

    def __post_init__(self):
        grad, prox = counted(self.grad), counted(self.prox)
        self.x, steps = proximal_gradient(self.f, grad, prox, self.x0, **self.options)
        self.steps, self.trials = np.array(steps, dtype=float), prox.calls
        self.points = np.array([x for (x,) in grad.calls] + [self.x])

    def is_clear(self):
        """Whether every trial is accepted or refused by a margin far above rounding."""
        trials = iter(self.trials)
        for x, accepted in zip(self.points, self.steps, strict=False):
            for v, t in trials:
                d = self.prox(v, t) - x
                promised = self.f(x) + self.grad(x) @ d + d @ d / (2 * t)
                if abs(self.f(x + d) - promised) <= 1e-11 * abs(self.f(x)):
                    return False
                if t == accepted:
                    break
        return True


def least_squares(rng, factor=1.0, n=9, p=6, **options):
    """A Lasso, from a point that is not zero. `factor` multiplies it, and so divides its steps."""
    A, b = regression(rng, n, p, spread=1.5)
    A, lam = 2 * A, 0.3 * np.abs(A.T @ b).max()
    return Run(
        lambda x: factor * float(np.sum((A @ x - b) ** 2) / 2),
        lambda x: factor * (A.T @ (A @ x - b)),
        lambda v, t: soft_threshold(v, factor * t * lam),
        rng.standard_normal(p),
        options,
    )


def logistic(A, y, prox, x0, **options):
    return Run(partial(logistic_loss, A, y), partial(logistic_gradient, A, y), prox, x0, options)


def in_a_ball(rng, **options):
    """A loss whose curvature varies, under a constraint that ties the entries together."""
    (A, y), start = classification(rng, 12, 4), rng.standard_normal(4)
    x0 = 0.9 * start / np.linalg.norm(start)
    return logistic(3 * A, y, lambda v, t: v / max(1.0, float(np.linalg.norm(v))), x0, **options)


@cache
def lesson():
    A, diagnoses = tumours()
    y, x0 = (diagnoses == "malignant").astype(float), np.zeros(A.shape[1])
    return logistic(A, y, lambda v, t: soft_threshold(v, 0.01 * t), x0, max_iter=8)


varied = hidden.draw("backtracking/{factor}/{options}", least_squares, Run.is_clear)


@hidden.labelled("backtracking/{problem}")
def winding(rng, problem="lasso"):
    """The step shrinks twice in one search, and later both grows and shrinks."""
    run = {"lasso": least_squares, "ball": in_a_ball}[problem](rng, step=3.0, max_iter=5, tol=0.0)
    ratios = run.steps[1:] / run.steps[:-1]
    require(run.steps[0] <= 3 / 4 and ratios.min() < 1 < ratios.max() and run.is_clear())
    return run


@hidden.labelled("stopping/{factor}")
def stopping(rng, factor, **options):
    """A short run that any other measure of the move would end at another iteration."""
    run, tol = least_squares(rng, factor, max_iter=9, **options), options.get("tol", 1e-6)
    moves = np.diff(run.points, axis=0) / run.steps[:, np.newaxis]
    sizes = np.abs(moves).max(axis=1)
    require(2 < len(sizes) < 8 and 1.001 * tol < sizes[:-1].min() < 2 * tol)
    require(np.linalg.norm(moves[-1]) > tol > 1.001 * sizes[-1] > tol / 2 and run.is_clear())
    return run


@hidden.labelled("backtracking/solution")
def converging(rng):
    """A run that ends near the solution, and that solution."""
    run = least_squares(rng, n=20, p=3, max_iter=15, tol=1e-5)
    solution = replace(run, options={"max_iter": 50}).x
    require(len(run.steps) < 11 and np.linalg.norm(solution) > 0.1)
    return run, solution


def solve(answer, expect, run):
    """The answer's x and steps, and its calls to each oracle."""
    f, grad, prox = counted(run.f), counted(run.grad), counted(run.prox)

    def watched_prox(v, t):
        expect.that(prox.count < 200 + len(run.trials), "Your search for a step does not end.")
        return prox(v, t)

    x, steps = expect.sequence(answer(f, grad, watched_prox, run.x0, **run.options), 2)
    return x, steps, {"f": f.count, "grad": grad.count, "prox": prox.count}


def method(answer, expect, run):
    x, steps, calls = solve(answer, expect, run)
    expect.close("The point x", x, run.x, TOLERANCE)
    steps = expect.array(steps, run.steps.shape, "The list of steps")
    expect.plot("The accepted steps", "iteration", steps, run.steps)
    expect.close("The list of steps", steps / run.steps[0], run.steps / run.steps[0])
    return calls


test_accepts_a_short_step = check(method, varied.at(step=0.01, max_iter=1))
"""It accepts a first step that is short enough."""

test_halves_a_long_step = check(
    method, varied.at(step=7.0, max_iter=1), varied.at(1e10, max_iter=1), weight=2
)
"""It halves a first step that is too long, as often as it takes."""

GROWING = varied.at(step=0.003, max_iter=3), varied.at(1e-14, step=3e14, max_iter=3, tol=0.0)
test_lets_the_step_grow = check(method, *GROWING, weight=2)
"""It doubles its step from one iteration to the next, at any scale of the objective."""

test_follows_the_method_on_the_tumours = check(method, lesson, public=True, weight=2)
"""On the lesson's tumours, it is right through eight iterations."""

test_follows_the_method_under_a_constraint = check(method, winding.at("ball"), weight=2)
"""It takes the right steps when the proximal operator is a projection."""


@pytest.mark.weight(3)
def test_reaches_the_solution(answer, expect):
    """It reaches the solution of a small Lasso."""
    run, solution = converging()
    expect.close("The point x", solve(answer, expect, run)[0], solution, 1e-2)


test_stops_by_the_rule = check(
    method, stopping.at(10.0, step=0.05, tol=1.0), stopping.at(1e-5, step=5e4), weight=2
)
"""It stops after the first iteration where the stopping rule holds."""


def test_stops_at_a_solution(answer, expect):
    """When the move is zero, it accepts the first trial and stops, even with tol=0."""
    run = winding()
    method(answer, expect, replace(run, prox=lambda v, t: run.x0))


def test_keeps_to_its_budget(answer, expect):
    """Until the stopping rule holds, it runs max_iter iterations, 500 by default."""
    # A linear f, with no minimum. NumPy's own functions are far cheaper to call than a check's.
    oracles = [answer.imported(f"numpy.{name}") for name in ("sum", "ones_like", "minimum")]
    _, steps = expect.sequence(answer(*oracles, np.zeros(2), step=2.0**-250), 2)
    steps = expect.array(steps, (500,), "The list of steps")
    expect.that((np.diff(steps) > 0).all(), "Every trial passes here, yet your step stops growing.")


@pytest.mark.weight(2)
@pytest.mark.parametrize("oracle", ["f", "grad", "prox"])
def test_wastes_no_call(answer, expect, oracle):
    """It takes the right steps with no needless call to `{oracle}`."""
    run = winding()
    allowed = {"f": len(run.trials) + 1, "grad": len(run.steps), "prox": len(run.trials)}
    message = f"Your steps are right, but you call `{oracle}` more often than the statement allows."
    expect.that(method(answer, expect, run)[oracle] <= allowed[oracle], message)


@pytest.mark.rule(keeps=0)
def test_calls_no_library_solver(answer, expect):
    """It calls no solver of scikit-learn, SciPy or cvxpy."""
    run = winding()
    # One short call is enough, and watching them all would add half to the cost of the checks.
    rules.expect_no_library_solver(answer, expect, run.f, run.grad, run.prox, run.x0, max_iter=2)
