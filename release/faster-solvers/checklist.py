"""Runs the self-checks of one exercise and prints the result as a list."""

import contextlib
import io
import os
import sys
import traceback
import warnings
from collections.abc import Callable, Sequence
from typing import Any

Answer = Callable[..., Any]
# A check's docstring is the claim that the student reads. It fails by `assert ..., hint`.
Check = Callable[[Answer], None]

SOLVERS = ("sklearn.linear_model", "sklearn.svm", "scipy.optimize", "cvxpy")


class SelfCheckFailed(Exception):
    """Tells nbgrader that the exercise is not finished."""

    def _render_traceback_(self) -> list[str]:
        """Jupyter shows this in place of a traceback."""
        return [str(self)]


class _NoResult(Exception):
    pass


def run(answer: Answer, checks: Sequence[Check]) -> None:
    """Print each check's verdict. Under nbgrader's Validate, also raise if one fails."""
    mode = os.environ.get("NBGRADER_EXECUTION")
    if mode == "autograde":
        # A quiet grade cell earns full marks from nbgrader, so never be quiet here.
        raise SelfCheckFailed("Self-checks give no marks: grade from the course's own folder.")
    try:
        hints = [_hint(check, answer) for check in checks]
    except _NoResult:
        lines = ["Waiting for your answer: the function returns None."]
        passed = False
    else:
        lines = [
            f"✓ {check.__doc__}" if hint is None else f"✗ {check.__doc__}\n    {hint}"
            for check, hint in zip(checks, hints, strict=True)
        ]
        count = hints.count(None)
        lines.append(f"{count} of {len(checks)} self-checks passed.")
        passed = count == len(checks)
    print("\n".join(lines))
    if mode == "validate" and not passed:
        raise SelfCheckFailed("\n".join(lines))


def expect_no_solver(call: Callable[[], object]) -> None:
    """Fail if `call` runs a library's solver."""
    call()  # Gets any imports out of the way: importing a solver is not calling it.
    modules, previous = set(), sys.getprofile()
    sys.setprofile(lambda frame, *_: modules.add(str(frame.f_globals.get("__name__"))))
    try:
        call()
    finally:
        sys.setprofile(previous)
    used = [name for name in SOLVERS if any(module.startswith(name) for module in modules)]
    assert not used, f"Your function ran code from {', '.join(used)}. That earns no points."


def _hint(check: Check, answer: Answer) -> str | None:
    def call(*args: Any, **kwargs: Any) -> Any:
        result = answer(*args, **kwargs)
        if result is None:
            raise _NoResult
        return result

    silence = io.StringIO()
    try:
        with (
            contextlib.redirect_stdout(silence),
            contextlib.redirect_stderr(silence),
            warnings.catch_warnings(action="ignore"),
        ):
            check(call)
    except _NoResult:
        raise
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        file = getattr(getattr(answer, "__code__", None), "co_filename", None)
        own = [frame for frame in frames if frame.filename == file]
        problem = f"{type(error).__name__}: {error}"
        if own:
            return f"Your line `{own[-1].line}` raised {problem}"
        return str(error) if isinstance(error, AssertionError) else problem
    return None
