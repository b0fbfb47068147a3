"""Calls an answer once for each case, and reads the rows that it returns."""

import warnings
from collections.abc import Callable
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from sklearn.exceptions import ConvergenceWarning

from autograder.checks import Expect


class Arguments(NamedTuple):
    positional: tuple[Any, ...]
    named: dict[str, Any]


Case = Callable[[], Arguments]

_VALUE = "The value of {key!r}"

# Each submission has its own `answer` object, so nothing passes from one to the next.
_results: WeakKeyDictionary[Callable[..., Any], dict[Case, Any]] = WeakKeyDictionary()


def result_of(function: Callable[..., Any], case: Case) -> Any:
    """What a student's or the model answer returns. Checks of different fields share the call."""
    known = _results.setdefault(function, {})
    if case not in known:
        positional, named = case()
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            known[case] = function(*positional, **named)
    return known[case]


def figure(expect: Expect, row: object, key: str) -> float:
    """One number of a row. A row that lacks some other key still earns the points for this one."""
    value = expect.mapping(row, [key], "A row of the result")[key]
    return expect.number(value, _VALUE.format(key=key))


def count(expect: Expect, row: object, key: str) -> int:
    return expect.integer(figure(expect, row, key), _VALUE.format(key=key))


def rows_of(expect: Expect, result: object) -> list[Any]:
    """The rows, however many, for a check that does not judge their number."""
    some = isinstance(result, list | tuple) and result
    expect.that(some, "The result should be a list of dicts, with at least one in it.")
    return list(some or [])


def expect_objective(
    expect: Expect, row: object, model_row: dict[str, Any], limit: float, hint: str
) -> None:
    yours, wanted = figure(expect, row, "objective"), model_row["objective"]
    values = "You report {yours:.10g} where {wanted:.10g} is expected."
    hint = f"{values.format(yours=yours, wanted=wanted)} {hint}"
    error = abs(yours - wanted) / wanted
    expect.at_most("The relative error of the objective", error, limit, hint)


def expect_excess(expect: Expect, row: object, f_star: float) -> None:
    """Judged against the row's own objective, so that a wrong objective is not charged twice."""
    objective, excess = figure(expect, row, "objective"), figure(expect, row, "excess")
    hint = "With f_star = {f_star:.6g}, you report objective {objective:.6g}, excess {excess:.6g}."
    expect.at_most(
        "The distance between the excess and objective − f_star",
        abs(excess - (objective - f_star)),
        1e-9,
        hint.format(f_star=f_star, objective=objective, excess=excess),
    )


def expect_positive_seconds(expect: Expect, row: object, key: str) -> None:
    seconds = figure(expect, row, key)
    message = "The value of {key!r} is {seconds:.3g}; a measured time is above zero."
    expect.that(seconds > 0, message.format(key=key, seconds=seconds))


def expect_measured_seconds(expect: Expect, rows: list[Any], key: str) -> None:
    """The rows include runs so short that a rounded time may be zero."""
    seconds = [figure(expect, row, key) for row in rows]
    message = "The value of {key!r} is {seconds:.3g}; a time cannot be negative."
    expect.that(min(seconds) >= 0, message.format(key=key, seconds=min(seconds)))
    message = "The value of {key!r} is exactly {seconds:.3g} on every problem, large or small."
    expect.that(len(set(seconds)) > 1, message.format(key=key, seconds=seconds[0]))
