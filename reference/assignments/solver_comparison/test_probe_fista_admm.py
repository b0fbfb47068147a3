"""The call with no argument takes a second, so each default is proved by a cheaper call.

That call leaves it out: small sizes for n, k, noise_level and seed, and a few rows for
p_list. Every size is above the default k, so that an answer that ignores k gives results to
diagnose, not an error.
"""

import pytest

from autograder.checks import Instances, check, example, leaves_its_arguments_unchanged, require

from .answers import probe_fista_admm
from .claims import figure, measured, rows_of, same_counts, wanted, yours

pytestmark = pytest.mark.exercise("probe_fista_admm", rules=[leaves_its_arguments_unchanged])
hidden = Instances("solver-comparison")

FISTA_CAP, ADMM_CAP = 2000, 500
COUNTS = ("fista_iter", "admm_iter")
EACH_COUNT = {"key": COUNTS}
EXAMPLES = [
    example([3], n=12, k=2, noise_level=0.25, seed=7),
    example([4, 3, 4], n=10, k=1, noise_level=0.5, seed=5),
    example([31, 30], n=40, k=3, noise_level=0.3, seed=2),
    example([32]),
    # FISTA uses up its budget.
    example([12], n=3, k=2, noise_level=1e-5, seed=1),
]


def counts_of(call):
    return [tuple(row[key] for key in COUNTS) for row in wanted(probe_fista_admm, call)]


def both_differ(one, other):
    # By more than one, or a count that is off by one could land on the other.
    return all(abs(a - b) > 1 for a, b in zip(one, other, strict=True))


# At this size, both counts show an ignored seed, or another default n, k or noise_level.
lesson_seed = example((105,), seed=42)
# This seed draws so weak a signal that the solution is zero, and both solvers soon stop.
default_sizes = example(n=8, k=1, noise_level=0.02, seed=3601)


@hidden
def capped(rng):
    call = example(p_list=(90,), n=12, k=8, noise_level=5e-4, seed=int(rng.integers(100, 10**6)))
    require(counts_of(call) == [(FISTA_CAP, ADMM_CAP)])
    return call


@hidden
def default_seed(rng):
    """Two sizes, where a generator restarted for the second one changes both of its counts."""
    call = example(sizes := (int(rng.integers(31, 50)), int(rng.integers(50, 80))))
    require(both_differ(counts_of(call)[1], *counts_of(example(sizes[1:]))))
    return call


@hidden.labelled("{name}")
def one_argument(rng, name):
    """One size, where both counts change if this argument is left at its default."""
    size = int(rng.integers(31, 60))
    value = {"n": 2 * size, "k": size // 6, "noise_level": size / 200}[name]
    call = example([size], **{name: value})
    require(both_differ(*counts_of(call), *counts_of(example([size]))))
    return call


@hidden
def all_arguments(rng):
    """No default is left, and the sizes are a list in no order, with a repeat."""
    ranges = (31, 38), (50, 60), (90, 110), (7, 12), (100, 10**6), (6, 10)
    small, large, n, k, seed, noise = (int(rng.integers(*bounds)) for bounds in ranges)
    call = example([large, small, large], n, k, noise / 100, seed)
    first, _, repeat = found = counts_of(call)
    require(both_differ(first, repeat) and all(50 < fista < 300 for fista, _ in found))
    return call


def column(answer, expect, call, key):
    model_rows = wanted(probe_fista_admm, call)
    same_counts(expect, expect.sequence(yours(answer, call), len(model_rows)), model_rows, key)


def test_default_sizes(answer, expect):
    """Without p_list, it runs both solvers at p = 500 and p = 2000."""
    for key in ("p", *COUNTS):
        column(answer, expect, default_sizes, key)


test_counts_with_the_lesson_seed = check(column, lesson_seed, each=EACH_COUNT)
"""With p = 105 and the lesson's seed, 42, "{key}" is as expected."""

test_counts_with_the_default_seed = check(column, default_seed, each=EACH_COUNT, weight=2)
"""For two sizes drawn in turn with the default seed, "{key}" is as expected."""


@pytest.mark.parametrize("name", ["n", "k", "noise_level", "seed"])
def test_uses_the_argument(answer, expect, name):
    """Given another {name}, it runs on the expected problem."""
    call = lesson_seed if name == "seed" else one_argument(name)
    (row,), [(fista, admm)] = expect.sequence(yours(answer, call), 1), counts_of(call)
    counts = [figure(expect, row, key) for key in COUNTS if key in expect.mapping(row, [])]
    # One count is evidence enough, even misplaced or off by one: other checks judge the counts.
    found = any(abs(value - fista) <= 1 or value == admm for value in counts)
    expect.that(found, "Neither of your counts is the expected one.")


test_counts_with_every_argument_given = check(column, all_arguments, each=EACH_COUNT, weight=2)
"""With every argument given, and sizes unsorted and repeated, "{key}" is as expected."""

test_counts_at_the_iteration_cap = check(column, capped, lesson_seed, each=EACH_COUNT, weight=0.75)
"""The count "{key}" reaches the solver's default max_iter on a hard problem, and only then."""

test_rows_follow_the_sizes = check(column, all_arguments, key="p", keeps=0.75)
"""There is one row for each size, in the order given, with its "p"."""


@pytest.mark.rule(keeps=0.75)
def test_seconds_are_measured(answer, expect):
    """Each solver has its own measured time, finite and positive."""
    slow = rows_of(answer, expect, capped())[:1]
    quick = rows_of(answer, expect, all_arguments())
    for key in ("fista_seconds", "admm_seconds"):
        measured(expect, key, slow, quick)
    message = "In every row, 'fista_seconds' and 'admm_seconds' are exactly the same number."
    expect.that(any(row["fista_seconds"] != row["admm_seconds"] for row in slow + quick), message)
