"""A check in two lines: a claim with the cases to try it on, and under that its sentence."""

import ast
import inspect
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from itertools import pairwise, takewhile
from pathlib import Path
from typing import Any

import pytest

from autograder.checks.failure import Misuse

FIXTURES = ("answer", "model", "expect", "compare", "rng")


def check(
    claim: Callable[..., object],
    /,
    *cases: object,
    weight: float = 1,
    public: bool = False,
    keeps: float | None = None,
    each: Mapping[str, Iterable[object]] | None = None,
    **options: object,
) -> Callable[..., None]:
    """The check that calls `claim(fixtures..., case, **options)` on each case in turn.

    A case that is a function is called when the check runs, and a list stands for its items.
    """
    if not cases:
        raise Misuse("A `check` has a claim and no case, so it would always pass. Give it a case.")
    fixtures = list(takewhile(FIXTURES.__contains__, inspect.signature(claim).parameters))

    def row(**given: Any) -> None:
        leading = [given.pop(name) for name in fixtures]
        for case in cases:
            found = case() if callable(case) else case
            for one in found if isinstance(found, list) else [found]:
                claim(*leading, one, **options, **given)

    marks = [pytest.mark.weight(weight) if keeps is None else pytest.mark.rule(keeps=keeps)]
    marks += [pytest.mark.public] if public else []
    marks += [pytest.mark.parametrize(*pair) for pair in (each or {}).items()]
    wanted = [*fixtures, *(each or {})]
    parameters = [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY) for name in wanted]
    # pytest reads the signature to know which fixtures to pass.
    vars(row).update(__signature__=inspect.Signature(parameters), pytestmark=marks, is_row=True)
    return row


def give_sentence(row: object, name: str, path: Path) -> None:
    """Python drops the docstring under an assignment, so it is read from the file."""
    if inspect.isfunction(row) and hasattr(row, "is_row"):
        row.__doc__ = _sentences(path.read_bytes()).get(name)


@cache
def _sentences(code: bytes) -> dict[str, str]:
    found = {}
    for pair in pairwise(ast.parse(code).body):
        match pair:
            case ast.Assign(targets=[ast.Name(id=name)]), ast.Expr(ast.Constant(str(sentence))):
                found[name] = sentence
    return found
