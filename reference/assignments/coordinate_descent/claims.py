"""What the checks of logistic_cd and elastic_net_cd both assert."""

import numpy as np

from autograder.checks import Answer, Expect

from .descents import AMPLE_BUDGET, ITERATE_LIMIT, OPTIMUM_LIMIT, Descent


def solve(answer: Answer, expect: Expect, d: Descent, max_iter: int | None) -> np.ndarray:
    """The answer's x. A `max_iter` of None leaves the budget to its default."""
    x = answer(*d.arguments, **({} if max_iter is None else {"max_iter": max_iter}))
    return expect.array(x, shape=(d.A.shape[1],))


def first_epoch(answer: Answer, expect: Expect, d: Descent) -> None:
    x = solve(answer, expect, d, 1)
    expect.plot("x after one epoch", "coordinate j", x, d.iterate(1))
    expect.at_most("The relative error in x after one epoch", d.error(x, 1), ITERATE_LIMIT)


def method(answer: Answer, expect: Expect, d: Descent) -> None:
    x = solve(answer, expect, d, 2)
    # A miscounted budget is paid for in the checks on budgets, and not once more here.
    error = min(d.error(x, epoch) for epoch in (1, 2, 3))
    expect.at_most("The relative error in x after two epochs", error, ITERATE_LIMIT)


def runs(answer: Answer, expect: Expect, d: Descent, epochs: int, given: bool = True) -> None:
    error = d.error(solve(answer, expect, d, epochs if given else None), epochs)
    hint = "Here the stopping rule does not hold within the budget."
    expect.at_most("The relative error in x at the end of the budget", error, ITERATE_LIMIT, hint)


def optimum(answer: Answer, expect: Expect, d: Descent, budget: int | None = AMPLE_BUDGET) -> None:
    excess = d.excess(solve(answer, expect, d, budget))
    expect.at_most("The relative excess of the objective over its minimum", excess, OPTIMUM_LIMIT)


def no_early_stop(answer: Answer, expect: Expect, d: Descent) -> None:
    # The spare epochs keep a miscounted budget from failing here too.
    excess = d.excess(solve(answer, expect, d, d.permitted_stop + 5))
    what = "The relative excess of the objective where your function stopped"
    expect.at_most(what, excess, d.stop_limit)


def first_fault(
    answer: Answer, expect: Expect, probes: list, delicate: list, long: list, default: int
) -> list[np.ndarray] | list[int]:
    """The first epochs or, if they are right on a probe, a number for what else goes wrong.

    The last of `long` outlasts the `default` budget.
    """
    for d in probes:
        # No stopping rule can have fired by the second epoch, so all right answers agree.
        first, second = (solve(answer, expect, d, epochs) for epochs in (1, 2))
        if max(d.error(first, 1), d.error(second, 2)) <= ITERATE_LIMIT:
            break
    else:
        return [first, second]
    if any(d.error(solve(answer, expect, d, 2), 2) > ITERATE_LIMIT for d in probes + delicate):
        return [1]
    for d in long:
        x = solve(answer, expect, d, default)
        reached = [k for k in range(1, default + 1) if d.error(x, k) <= ITERATE_LIMIT]
        if max(reached, default=0) < d.stop(default):
            return [2 if reached else 3]
    beyond, unsaid = (solve(answer, expect, d, budget) for budget in (default + 9, None))
    return [4 if d.error(beyond, default) <= ITERATE_LIMIT else 5 * any(unsaid != x)]
