"""The calls on which `probe_fista_admm` is checked.

The call with no argument takes a second, so each default is proved by a cheaper call that leaves
it out: P1 for n, k and noise_level, small sizes for seed, and a few rows for p_list. Every size is
above the default k, so that an answer that ignores k gives results to diagnose, not an error.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from reference.assignments.solver_comparison.answers import probe_fista_admm
from reference.assignments.solver_comparison.results import Arguments
from reference.hidden import draw_until, hidden_rng

FISTA_CAP, ADMM_CAP = 2000, 500


def lesson() -> Arguments:
    return Arguments(((500,),), {"seed": 42})


@cache
def default_seed() -> Arguments:
    """Two sizes, where a generator restarted for the second one changes both of its counts."""
    sizes = draw_until(
        hidden_rng("solver-comparison/default-seed"),
        lambda rng: (int(rng.integers(31, 50)), int(rng.integers(50, 80))),
        lambda sizes: _both_differ(_counts(sizes)[1], _counts(sizes[1:])[0]),
    )
    return Arguments((sizes,), {})


@cache
def default_sizes() -> Arguments:
    """With few rows and much noise the solution is zero, and FISTA stops at once."""
    named = draw_until(
        hidden_rng("solver-comparison/default-sizes"),
        lambda rng: {"n": 8, "k": 10, "noise_level": 2.0, "seed": _seed(rng)},
        lambda named: all(fista == 1 for fista, _ in _counts(**named)),
    )
    return Arguments((), named)


@cache
def other_n() -> Arguments:
    return _one_argument("n", lambda size: 2 * size)


@cache
def other_k() -> Arguments:
    return _one_argument("k", lambda size: size // 6)


@cache
def other_noise_level() -> Arguments:
    return _one_argument("noise_level", lambda size: size / 200)


@cache
def all_arguments() -> Arguments:
    """No default is left, and the sizes are a list in no order, with a repeat."""

    def draw(rng: np.random.Generator) -> tuple[Any, ...]:
        small, large = int(rng.integers(31, 38)), int(rng.integers(50, 60))
        n, k, seed = int(rng.integers(42, 50)), int(rng.integers(7, 12)), _seed(rng)
        return [large, small, large], n, k, int(rng.integers(6, 10)) / 100, seed

    def suits(positional: tuple[Any, ...]) -> bool:
        first, _, repeat = counts = _counts(*positional)
        return _both_differ(first, repeat) and all(50 < fista < 300 for fista, _ in counts)

    return Arguments(draw_until(hidden_rng("solver-comparison/all-arguments"), draw, suits), {})


@cache
def capped() -> Arguments:
    """Both solvers run out of iterations."""
    named = draw_until(
        hidden_rng("solver-comparison/capped"),
        lambda rng: {"p_list": (90,), "n": 12, "k": 8, "noise_level": 5e-4, "seed": _seed(rng)},
        lambda named: _counts(**named) == [(FISTA_CAP, ADMM_CAP)],
    )
    return Arguments((), named)


def _one_argument(name: str, value_for: Callable[[int], float]) -> Arguments:
    """One size, where both counts change if this argument is left at its default."""
    size = draw_until(
        hidden_rng(f"solver-comparison/{name}"),
        lambda rng: int(rng.integers(31, 60)),
        lambda size: _both_differ(
            _counts([size], **{name: value_for(size)})[0], _counts([size])[0]
        ),
    )
    return Arguments(([size],), {name: value_for(size)})


def _seed(rng: np.random.Generator) -> int:
    return int(rng.integers(100, 10**6))


def _counts(*positional: Any, **named: Any) -> list[tuple[int, int]]:
    return [(row["fista_iter"], row["admm_iter"]) for row in probe_fista_admm(*positional, **named)]


def _both_differ(one: tuple[int, int], other: tuple[int, int]) -> bool:
    # By more than one, or a count that is off by one could land on the other.
    return all(abs(a - b) > 1 for a, b in zip(one, other, strict=True))
