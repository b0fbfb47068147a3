"""One use of an answer, as Python source: the same text runs the student's, and the model's."""

import ast
import inspect
import math
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from textwrap import indent
from typing import Any

import numpy as np

from autograder.checks.examples import Example

FEW_ITERATIONS = 5
_BUDGET_WORDS = ("iter", "epoch", "steps", "sweeps", "rounds", "passes")


class Unwritable(Exception):
    """A value that has no literal, such as a function of the check."""


@dataclass(frozen=True, eq=False)
class Trial:
    # The body of a function of the inputs, which returns the value to compare.
    body: str
    inputs: Mapping[str, Any]
    _variants: dict[object, Trial | None] = field(default_factory=dict, repr=False)

    def changed(self, expressions: Mapping[str, str]) -> Trial | None:
        """With some inputs replaced by expressions in the inputs. None if they do not apply.

        It is the same object each time, under which the model's result can be kept.
        """
        key = tuple(expressions.items())
        if key not in self._variants:
            self._variants[key] = self._changed(expressions)
        return self._variants[key]

    def with_budget(self, count: int) -> Trial:
        is_own = count == self.inputs[self.budget]
        return self if is_own else self.changed({self.budget: str(count)}) or self

    def value_of(self, expression: str, **more: Any) -> Any:
        with np.errstate(all="raise"):
            return eval(expression, {"np": np, **self.inputs, **more})

    @cached_property
    def budget(self) -> str:
        """The input that counts the iterations, if there is one."""
        counts = (name for name, value in self.inputs.items() if type(value) is int)
        return next((name for name in counts if any(w in name for w in _BUDGET_WORDS)), "")

    @property
    def is_long(self) -> bool:
        """Two programs with one mistake may then have stopped at different iterations."""
        return bool(self.budget) and self.inputs[self.budget] > FEW_ITERATIONS

    @cached_property
    def size(self) -> int:
        return sum(np.size(v) if isinstance(v, np.ndarray) else 1 for v in self.inputs.values())

    def source(self) -> str:
        """A cell to paste. Its function keeps the inputs from replacing the lesson's data."""
        lines = [f"{name} = {literal(value, len(name) + 3)}" for name, value in self.inputs.items()]
        body = indent("\n".join([*lines, self.body]), "    ")
        return f"def small_case():\n{body}\n\n\nsmall_case()"

    def _changed(self, expressions: Mapping[str, str]) -> Trial | None:
        if not expressions.keys() <= self.inputs.keys():
            return self
        try:
            values = {name: self.value_of(text) for name, text in expressions.items()}
        except ArithmeticError, ValueError, TypeError, LookupError, NameError, AttributeError:
            return None
        return Trial(self.body, {**self.inputs, **values})


def from_code(code: str, inputs: Mapping[str, Any]) -> Trial:
    """`code` ends with an expression."""
    lines = inspect.cleandoc(code).split("\n")
    last = ast.parse("\n".join(lines)).body[-1].lineno - 1
    lines[last] = f"return {lines[last]}"
    return Trial("\n".join(lines), inputs)


def from_example(name: str, model: object, example: Example) -> Trial:
    if example.code:
        return from_code(example.code, example.inputs)
    script = Script()
    return script.trial(script.call(name, model, example.args, example.inputs))


class Script:
    """Writes calls down, with each argument as a named input of plain data."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self._inputs: dict[str, Any] = {}

    def call(self, text: str, model: Any, args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> str:
        """The call of `text`, whose arguments take their names from the `model` function."""
        names = [*parameters(model), *(f"argument_{n + 1}" for n in range(len(args)))]
        written = [self._input(name, value) for name, value in zip(names, args, strict=False)]
        written += [f"{name}={self._input(name, value)}" for name, value in kwargs.items()]
        return f"{text}({', '.join(written)})"

    def trial(self, last: str) -> Trial:
        return Trial("\n".join([*self.lines, f"return {last}"]), dict(self._inputs))

    def _input(self, name: str, value: Any) -> str:
        while self._inputs.get(name, value) is not value:
            name += "_new"
        text = name
        if isinstance(value, np.random.Generator):
            return "np.random.default_rng(7301)"  # No seed that an answer would choose itself.
        if (sparse := sys.modules.get("scipy.sparse")) and sparse.issparse(value):
            self._imports("import scipy.sparse")
            text, value = f"scipy.sparse.{type(value).__name__}({name})", value.toarray()
        elif (pandas := sys.modules.get("pandas")) and isinstance(value, pandas.DataFrame):
            self._imports("import pandas as pd")
            text, value = f"pd.DataFrame({name})", value.to_dict("list")
        elif pandas and isinstance(value, pandas.Series):
            self._imports("import pandas as pd")
            text, value = f"pd.Series({name})", value.to_numpy()
        if not isinstance(value, np.ndarray):
            literal(value)
        self._inputs[name] = value.item() if isinstance(value, np.generic) else value
        return text

    def _imports(self, line: str) -> None:
        if line not in self.lines:
            self.lines.insert(0, line)


def parameters(function: Any) -> dict[str, Any]:
    """The positional ones, each with its default or `inspect.Parameter.empty`."""
    try:
        found = inspect.signature(function).parameters.values()
    except TypeError, ValueError:
        return {}
    return {p.name: p.default for p in found if p.kind <= p.POSITIONAL_OR_KEYWORD}


def literal(value: Any, column: int = 0) -> str:
    """Python that gives exactly this value. The rows of a matrix line up under `column`."""
    match value:
        case np.ndarray() if value.ndim == 2 and len(value):
            rows = f",\n{' ' * (column + 10)}".join(map(literal, value.tolist()))
            return f"np.array([{rows}])"
        case np.ndarray():
            return f"np.array({literal(value.tolist())})"
        case np.generic():
            return literal(value.item())
        case float() if not math.isfinite(value):
            return str(value).replace("inf", "np.inf").replace("nan", "np.nan")
        case None | int() | float() | complex() | str():
            return repr(value)
        case list():
            return f"[{', '.join(map(literal, value))}]"
        case tuple():
            return f"({', '.join(map(literal, value))}{',' * (len(value) == 1)})"
        case set() | frozenset():
            return f"set({literal(list(value))})"
        case dict():
            return "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in value.items()) + "}"
    raise Unwritable(type(value).__name__)
