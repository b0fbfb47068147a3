"""Draws hidden instances, again and again until one tells right answers from wrong ones."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from reference.assignments.coordinate_descent.claims import (
    AMPLE_BUDGET,
    ITERATE_LIMIT,
    OPTIMUM_LIMIT,
    stop_limit,
)
from reference.assignments.coordinate_descent.descents import PERMITTED_TOL, Descent
from reference.hidden import draw_until, hidden_rng

T = TypeVar("T")


def hidden_instance(
    label: str, draw: Callable[[np.random.Generator], T], suits: Callable[[T], object]
) -> T:
    return draw_until(hidden_rng(f"coordinate-descent/{label}"), draw, suits)


def design(rng: np.random.Generator, n: int, p: int, correlation: float = 0.0) -> np.ndarray:
    """Gaussian columns of norm about 1, every two of them with this correlation."""
    own, shared = rng.standard_normal((n, p)), rng.standard_normal((n, 1))
    return (np.sqrt(1 - correlation) * own + np.sqrt(correlation) * shared) / np.sqrt(n)


def keeps_moving(descent: Descent, epochs: int) -> bool:
    """No permitted stop comes near firing within `epochs`, and the last epochs are distinct."""
    return (
        descent.stop(epochs + 1, tol=3 * PERMITTED_TOL) > epochs
        and descent.error(descent.iterate(epochs + 1), epochs) > 20 * ITERATE_LIMIT
    )


def spans_scales(descent: Descent) -> bool:
    """x₀ is tiny and x₁ is large, yet x₀ moves enough to pass a guard against null steps."""
    first, second = descent.iterate(1), descent.iterate(2)
    return 1e-7 < abs(first[0]) < 5e-7 and abs(second[0] - first[0]) > 2e-8 and abs(first[1]) > 15


def converges(descent: Descent) -> bool:
    """Every permitted stop is well within the limit, which the first epochs are not."""
    return (
        descent.stop(AMPLE_BUDGET) <= AMPLE_BUDGET / 4
        and descent.excess(descent.iterate(descent.permitted_stop)) < OPTIMUM_LIMIT / 30
        and descent.excess(descent.iterate(1)) > 10 * OPTIMUM_LIMIT
    )


def exposes(descent: Descent, epoch: int) -> bool:
    """An answer that stops after this epoch is well over the limit on early stops."""
    return descent.excess(descent.iterate(epoch)) > 3 * stop_limit(descent)
