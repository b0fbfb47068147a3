"""What the checks of logistic_cd and elastic_net_cd both assert."""

import numpy as np

from autograder.checks import Answer, Expect
from reference.assignments.coordinate_descent.descents import PERMITTED_TOL, Descent

# Rounding, single precision included, stays under 1e-6; a wrong step is off by 1e-3 or more.
ITERATE_LIMIT = 2e-5
OPTIMUM_LIMIT = 1e-4
# Several times what coordinate descent needs on an easy instance, so slower methods arrive too.
AMPLE_BUDGET = 100


def result(answer: Answer, expect: Expect, descent: Descent, max_iter: int | None) -> np.ndarray:
    """The answer's x. A `max_iter` of None leaves the budget to its default."""
    budget = {} if max_iter is None else {"max_iter": max_iter}
    return expect.array(answer(*descent.arguments, **budget), shape=(descent.A.shape[1],))


def expect_the_first_epoch(answer: Answer, expect: Expect, descent: Descent) -> None:
    x = result(answer, expect, descent, 1)
    expect.plot("x after one epoch", "coordinate j", x, descent.iterate(1))
    expect.at_most(
        "The relative error in x after one epoch",
        descent.error(x, 1),
        ITERATE_LIMIT,
        "The check called your function with max_iter=1.",
    )


def expect_the_method(answer: Answer, expect: Expect, descent: Descent) -> None:
    x = result(answer, expect, descent, 2)
    # A miscounted budget is paid for in the checks on budgets, and not once more here.
    error = min(descent.error(x, epoch) for epoch in (1, 2, 3))
    expect.at_most(
        "The relative error in x after two epochs",
        error,
        ITERATE_LIMIT,
        "The check called your function with max_iter=2.",
    )


def expect_epochs(
    answer: Answer, expect: Expect, descent: Descent, epochs: int, by_default: bool = False
) -> None:
    """The result is the iterate of `epochs`, on an instance where no permitted stop comes first."""
    x = result(answer, expect, descent, None if by_default else epochs)
    error = descent.error(x, epochs)
    hint = (
        f"Here the stopping rule does not hold within the default budget of {epochs} epochs."
        if by_default
        else f"The check set max_iter={epochs}, and here the stopping rule does not hold that soon."
    )
    if error > ITERATE_LIMIT:
        ran = min(range(1, 2 * epochs + 2), key=lambda epoch: descent.error(x, epoch))
        if descent.error(x, ran) <= ITERATE_LIMIT:
            hint += " " + f"Your result is the point that the method reaches at epoch {ran}."
    expect.at_most("The relative error in x at the end of the budget", error, ITERATE_LIMIT, hint)


def expect_the_optimum(
    answer: Answer, expect: Expect, descent: Descent, max_iter: int | None = AMPLE_BUDGET
) -> None:
    x = result(answer, expect, descent, max_iter)
    expect.at_most(
        "The relative excess of the objective over its minimum",
        descent.excess(x),
        OPTIMUM_LIMIT,
        f"Coordinate descent is well under that limit after {descent.permitted_stop} epochs.",
    )


def stop_limit(descent: Descent) -> float:
    """An excess that every permitted stop stays well under."""
    return max(2.5 * descent.excess(descent.iterate(descent.permitted_stop)), PERMITTED_TOL)


def expect_no_early_stop(answer: Answer, expect: Expect, descent: Descent) -> None:
    epoch = descent.permitted_stop
    # The spare epochs keep a miscounted budget from failing here too.
    x = result(answer, expect, descent, epoch + 5)
    expect.at_most(
        "The relative excess of the objective where your function stopped",
        descent.excess(x),
        stop_limit(descent),
        f"Here lasso_cd's rule, applied to the whole objective, first holds at epoch {epoch}.",
    )
