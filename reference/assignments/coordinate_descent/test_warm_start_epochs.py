from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pytest

from autograder.checks import Instances, check, example, leaves_its_arguments_unchanged, require
from autograder.checks.instances import design
from reference.problems import p1
from reference.solvers.coordinate import lasso_cd

from .descents import TALL, WIDE

pytestmark = pytest.mark.exercise("warm_start_epochs", rules=[leaves_its_arguments_unchanged])
hidden = Instances("coordinate-descent/path")

CAP = 500
NAMES = {"warm": "The total with warm starts", "cold": "The total with cold starts"}
EXAMPLES = [
    example(TALL, np.array([3.0, 1.0, -4.0]), [0.1, 0.5, 0.02]),
    example(WIDE, np.array([4.0, -3.0]), np.array([5.0, 0.25, 1.0, 0.25])),
    example(TALL / 1000, np.array([3.0, 1.0, -4.0]), [2.5e-5, 1.4e-4, 1.2e-6]),
    # Its first fit zigzags between columns that are nearly parallel, and uses up the 500 epochs.
    example(np.array([[20.0, 20], [15, 16], [5, 5]]), np.array([1.0, 4.0, 0.0]), [0.004, 0.0035]),
    # Each cold fit is cut short, so it matters which solution the third fit starts from.
    example(np.array([[21.0, 19.0], [19.0, 21.0]]) / 10, np.array([2.0, -2.0]), [6e-5, 4e-5, 2e-5]),
    example(TALL / 10_000, np.array([3.0, 1.0, -4.0]), [1.04e-5, 1.02e-5, 1e-5]),
]


@dataclass(frozen=True)
class LassoPath:
    A: np.ndarray
    b: np.ndarray
    alphas: np.ndarray

    def walk(self, alphas, warm=True, tol=1e-6):
        """The epochs of each fit, when these alphas are visited in this order."""
        x, epochs = None, []
        for alpha in alphas:
            fit = lasso_cd(self.A, self.b, len(self.b) * alpha, x, CAP, tol)
            x = fit.x if warm else None
            epochs.append(fit.n_iter)
        return epochs

    @cached_property
    def descending(self):
        return np.sort(self.alphas)[::-1]

    @cached_property
    def epochs(self):
        return {key: self.walk(self.descending, key == "warm") for key in NAMES}

    def is_stable(self):
        """No count sits on the edge of the stopping rule, where rounding could change it."""
        return all(
            self.walk(self.descending, key == "warm", tol) == epochs
            for key, epochs in self.epochs.items()
            for tol in (0.999e-6, 1.001e-6)
        )

    def is_telling(self):
        """Warm starts pay, the direction of the walk matters, and every fit is short."""
        warm, cold = self.epochs["warm"], self.epochs["cold"]
        pays = max(warm + cold) <= 30 and sum(warm) < sum(cold)
        return pays and sum(warm) != sum(self.walk(self.descending[::-1])) and self.is_stable()


def path_of(A, b, shares):
    """The alphas are these shares of the smallest one whose solution is zero."""
    return LassoPath(A, b, np.asarray(shares) * abs(A.T @ b).max() / len(b))


def ordinary(rng, n, p, shares):
    A = design(rng, n, p, 0.4) * rng.uniform(0.7, 2, size=p)
    return path_of(A, 3 * rng.standard_normal(n), shares)


def zigzag(rng, gap, shares):
    """b follows the gap between two close columns, so a fit with a small α is very slow."""
    shared, apart = np.linalg.qr(rng.standard_normal((5, 2)))[0].T * rng.uniform(2, 3)
    return path_of(np.c_[shared + gap * apart, shared - gap * apart], 2 * apart, shares)


telling = LassoPath.is_telling
# Large penalties only: the lesson's own grid would cost seconds for each submission.
lesson = cache(lambda: path_of(p1().A, p1().b, [0.5, 0.45]))
# It starts above λ_max, where a fit still takes two epochs to find zero.
decreasing = hidden.draw("sorted", lambda rng: ordinary(rng, 6, 9, [1.5, 0.6, 0.3, 0.15]), telling)
# These two have one shape, which shows up anything remembered between calls.
increasing = hidden.draw("increasing", lambda rng: ordinary(rng, 11, 4, [0.02, 0.1, 0.4]), telling)
repeating = hidden.draw("repeating", lambda rng: ordinary(rng, 11, 4, [0.5, 0.1, 0.1]), telling)
single = hidden.draw(
    "single",
    lambda rng: ordinary(rng, 5, 7, [0.2]),
    lambda path: 5 < path.epochs["cold"][0] < 30 and path.is_stable(),
)


@hidden
def fine(rng):
    """Its warm total changes if the alphas are walked as they come, backwards, or rounded."""
    path = ordinary(rng, 6, 4, rng.permutation([0.3, 0.1002, 0.1001, 0.1, 0.09]))
    # Alphas this small do not survive being rounded.
    path = LassoPath(path.A / 5000, path.b, path.alphas / 5000)
    others = (path.alphas, path.alphas[::-1], path.descending.round(6))
    require(sum(path.epochs["warm"]) not in map(sum, map(path.walk, others)) and path.is_telling())
    return path


@hidden
def capped(rng):
    """The last fit runs into the cap, and is still far from done there."""
    path = zigzag(rng, 0.02, [1.1, 1e-4])
    require(all(first < 10 and last == CAP for first, last in path.epochs.values()))
    require(path.walk(path.descending[[0, 1, 1]])[-1] == CAP and path.is_stable())
    return path


@hidden
def resumed(rng):
    """The first fit runs into the cap, and the second finishes its work if it starts warm.

    Every cold fit is cut short, so the third warm fit also shows which solution it started from.
    """
    path = zigzag(rng, 0.05, [3e-4, 2e-4, 1e-4])
    first, second, third = path.epochs["warm"]
    require(first == CAP and 20 < second < 300 and third < second / 2 and path.is_stable())
    return path


@hidden
def probes(rng):
    """Counts are small integers, so it takes several grids to rule out a chance agreement."""
    slow = zigzag(rng, 0.04, [3e-4, 2e-4, 1e-4])
    shuffled = ordinary(rng, 6, 9, [0.1, 1.5, 0.3, 0.1002, 0.05, 0.1001])
    return slow, shuffled, ordinary(rng, 10, 4, [0.2, 0.5, 0.003, 0.2])


def totals(answer, expect, path, alphas):
    result = expect.mapping(answer(path.A, path.b, alphas), NAMES)
    return {key: expect.integer(result[key], name) for key, name in NAMES.items()}


def counts(answer, expect, path, keys=("cold", "warm"), kind=np.array):
    found = totals(answer, expect, path, kind(path.alphas.tolist()))
    for key in keys:
        expect.equal(NAMES[key], found[key], sum(path.epochs[key]))


def fingerprint(answer, expect):
    slow, *quick = probes.fixed()
    found = [totals(answer, expect, path, path.alphas) for path in quick]
    if found == [{key: sum(path.epochs[key]) for key in NAMES} for path in quick]:
        found.append(totals(answer, expect, slow, slow.alphas))
    return [count for result in found for count in result.values()]


test_counts_on_the_lesson_problem = check(counts, lesson)
"""Both totals are right on the lesson's problem."""


@pytest.mark.weight(2)
def test_has_consistent_totals(answer, expect):
    """Its totals agree with each other: cold fits add up, and only later fits can start warm."""
    path = increasing()
    whole = totals(answer, expect, path, path.alphas)
    singles = [totals(answer, expect, path, path.alphas[[i]]) for i in range(len(path.alphas))]
    adds_up = whole["cold"] == sum(one["cold"] for one in singles)
    expect.that(adds_up, "Your cold total is not the sum of your cold totals for each α alone.")
    agree = all(one["warm"] == one["cold"] for one in singles)
    expect.that(agree, "Your totals differ for a single α, where both walks are the same fit.")
    expect.that(whole["warm"] != whole["cold"], "Your totals are equal where warm starts pay.")


test_counts_cold_starts = check(counts, decreasing, keys=["cold"], weight=2)
"""The cold total is right on a decreasing grid, whose first α gives the null solution."""

test_counts_warm_starts = check(counts, decreasing, keys=["warm"], weight=2)
"""The warm total is right on a decreasing grid, whose first α gives the null solution."""

test_counts_a_single_fit = check(counts, single)
"""Both totals are right for a single α."""

test_walks_an_increasing_list_downwards = check(counts, increasing, kind=list)
"""Both totals are right when the alphas come as a list, in increasing order."""

test_counts_cold_starts_on_a_shuffled_grid = check(counts, fine, keys=["cold"])
"""The cold total is right on a fine grid in random order."""

test_counts_warm_starts_on_a_shuffled_grid = check(counts, fine, keys=["warm"], weight=2)
"""The warm total is right on a fine grid in random order."""

test_fits_a_repeated_value_twice = check(counts, repeating)
"""Both totals are right when an α appears twice in the grid."""

test_caps_each_fit = check(counts, capped)
"""Both totals are right when a fit uses up its 500 epochs."""

test_carries_on_after_a_capped_fit = check(counts, resumed)
"""Both totals are right when the first fit uses up its 500 epochs, and others follow."""
