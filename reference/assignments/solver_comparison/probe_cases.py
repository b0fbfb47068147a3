"""The calls on which `probe_fista_admm` is checked.

The call with no argument takes a second, so each default is proved by a cheaper call that leaves
it out: P1 for n, k and noise_level, small sizes for seed, and a few rows for p_list. Every size is
above the default k, so that an answer that ignores k gives results to diagnose, not an error.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from reference.assignments.solver_comparison.answers import probe_fista_admm
from reference.assignments.solver_comparison.results import Arguments
from reference.hidden import hidden_rng

FISTA_CAP, ADMM_CAP = 2000, 500


def lesson() -> Arguments:
    return Arguments(((500,),), {"seed": 42})


@cache
def default_seed() -> Arguments:
    """Two sizes, where a generator restarted for the second one changes both of its counts."""
    rng = hidden_rng("solver-comparison/default-seed")
    while True:
        sizes = (int(rng.integers(31, 50)), int(rng.integers(50, 80)))
        if _both_differ(_counts(sizes)[1], _counts(sizes[1:])[0]):
            return Arguments((sizes,), {})


@cache
def default_sizes() -> Arguments:
    """With few rows and much noise the solution is zero, and FISTA stops at once."""
    rng = hidden_rng("solver-comparison/default-sizes")
    while True:
        named = {"n": 8, "k": 10, "noise_level": 2.0, "seed": int(rng.integers(100, 10**6))}
        if all(fista == 1 for fista, _ in _counts(**named)):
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
    rng = hidden_rng("solver-comparison/all-arguments")
    while True:
        small, large = int(rng.integers(31, 38)), int(rng.integers(50, 60))
        n, k, seed = (
            int(rng.integers(42, 50)),
            int(rng.integers(7, 12)),
            int(rng.integers(100, 10**6)),
        )
        positional = ([large, small, large], n, k, int(rng.integers(6, 10)) / 100, seed)
        first, _, repeat = counts = _counts(*positional)
        if _both_differ(first, repeat) and all(50 < fista < 300 for fista, _ in counts):
            return Arguments(positional, {})


@cache
def capped() -> Arguments:
    """Both solvers run out of iterations."""
    rng = hidden_rng("solver-comparison/capped")
    while True:
        seed = int(rng.integers(100, 10**6))
        named = {"p_list": (90,), "n": 12, "k": 8, "noise_level": 5e-4, "seed": seed}
        if _counts(**named) == [(FISTA_CAP, ADMM_CAP)]:
            return Arguments((), named)


def _one_argument(name: str, value_for: Callable[[int], float]) -> Arguments:
    """One size, where both counts change if this argument is left at its default."""
    rng = hidden_rng(f"solver-comparison/{name}")
    while True:
        size = int(rng.integers(31, 60))
        named = {name: value_for(size)}
        if _both_differ(_counts([size], **named)[0], _counts([size])[0]):
            return Arguments(([size],), named)


def _counts(*positional: Any, **named: Any) -> list[tuple[int, int]]:
    return [(row["fista_iter"], row["admm_iter"]) for row in probe_fista_admm(*positional, **named)]


def _both_differ(one: tuple[int, int], other: tuple[int, int]) -> bool:
    # By more than one, or a count that is off by one could land on the other.
    return all(abs(a - b) > 1 for a, b in zip(one, other, strict=True))
