"""What the checks assert of the rows that an answer returns, with one call for each case.

A row that lacks a key still earns the points for the others.
"""

import warnings
from collections.abc import Callable
from functools import cache
from typing import Any

from sklearn.exceptions import ConvergenceWarning

from autograder.checks import Answer, Expect, once
from autograder.checks.examples import Example


def yours(answer: Answer, call: Example) -> Any:
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return once(answer, *call.args, **call.inputs)


@cache
def wanted(model: Callable[..., Any], call: Example) -> Any:
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return model(*call.args, **call.inputs)


def rows_of(answer: Answer, expect: Expect, call: Example) -> list[Any]:
    """However many they are, for a check that does not judge their number."""
    some = isinstance(result := yours(answer, call), list | tuple) and result
    expect.that(some, "The result should be a list of dicts, with at least one in it.")
    return list(result)


def figure(expect: Expect, row: object, key: str) -> float:
    value = expect.mapping(row, [key], "A row of the result")[key]
    return expect.number(value, f"The value of {key!r}")


def same_counts(expect: Expect, rows: list[Any], model_rows: list[Any], key: str) -> None:
    what = f"The value of {key!r}"
    found = [expect.integer(figure(expect, row, key), what) for row in rows]
    expect.equal(what, found, [row[key] for row in model_rows])


def same_objective(expect: Expect, row: object, model_row: Any, limit: float, hint: str) -> None:
    error = abs(figure(expect, row, "objective") / model_row["objective"] - 1)
    expect.at_most("The relative error of the objective", error, limit, hint)


def own_excess(expect: Expect, row: object, f_star: float) -> None:
    """Judged against the row's own objective, so that a wrong one is not charged twice."""
    error = abs(figure(expect, row, "excess") - (figure(expect, row, "objective") - f_star))
    expect.that(error <= 1e-9, "Your excess is not your objective minus f_star.")


def measured(expect: Expect, key: str, slow: list[Any], quick: list[Any]) -> None:
    """The `quick` runs are so short that a rounded time may be zero."""
    times = [figure(expect, row, key) for row in slow + quick]
    is_positive = min(times[: len(slow)]) > 0 and min(times) >= 0
    expect.that(is_positive, f"A value of {key!r} is not positive.")
    expect.that(len(set(times)) > 1, f"The value of {key!r} is the same on every problem.")
