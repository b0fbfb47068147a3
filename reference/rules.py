"""Rules that several exercises share, for checks marked `rule`."""

from contextlib import suppress
from typing import Any

from autograder.checks import Answer, Expect

# Not whole libraries: scipy.special, scipy.linalg and sklearn.metrics solve nothing for anyone.
SOLVER_PACKAGES = (
    "cvxpy",
    "scipy.optimize",
    "sklearn.kernel_ridge",
    "sklearn.linear_model",
    "sklearn.neural_network",
    "sklearn.svm",
)


def expect_no_library_solver(answer: Answer, expect: Expect, *args: Any, **kwargs: Any) -> None:
    """Call the answer with these arguments, and fail if it runs a library's solver."""
    modules: set[str] = set()
    # A call that fails costs the points of other checks; it is no evidence against this rule.
    with suppress(AssertionError):
        modules = answer.modules_used(*args, **kwargs)
    used = [
        package
        for package in SOLVER_PACKAGES
        if any(f"{module}.".startswith(f"{package}.") for module in modules)
    ]
    expect.that(
        not used, f"Your function ran code from {', '.join(used)}. Write the iterations yourself."
    )


def expect_unchanged_arguments(answer: Answer, expect: Expect) -> None:
    """Fail if any call so far has changed an argument in place."""
    names = ", ".join(f"`{name}`" for name in sorted(answer.changed_arguments))
    expect.that(not names, f"Your function changed {names} in place. Work on a copy.")
