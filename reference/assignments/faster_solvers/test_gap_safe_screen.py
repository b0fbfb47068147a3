from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
import pytest

from autograder.checks import Instances, array_example, check, require
from autograder.checks.instances import draw_until, regression
from reference.certificates import certified_solution, lasso_duality_gap
from reference.problems import p1
from reference.rules import FROM_SCRATCH
from reference.solvers.coordinate import lasso_cd

pytestmark = pytest.mark.exercise("gap_safe_screen", rules=FROM_SCRATCH)
hidden = Instances("faster-solvers/screening")

FLOOR = 1e-12
# Masks agree easily by chance, so it takes many to tell two formulas apart.
POINTS = [
    ([[0, -2, 0, 1.5], [3.0, 3, 2, -1]], [1, -4], 15.5, [0.25, 0, 0, -0.25]),
    ([[-1, -1.5, 2, -2], [0, -1.5, 2, 2]], [5, -4], 9.0, [0.25, 0, 0, -1.5]),
    ([[1, 0.5, 0, 1], [-1, 1.5, -1, 3]], [3, 2], 5.0, [0, 0, -0.25, 0.5]),
    ([[2, 3, -1, -2, -2], [1, 0, 3, -3, 2]], [-4, -5], 10.0, [0, 0, 0, 1, -0.25]),
    ([[0, -3, 3, -0.5, 1], [2, 3, -3, 1.5, -1.5]], [-2, 2], 11.0, [0, 0, 0, -0.25, 0.25]),
    ([[0.5, 1.5, 1.5, -2, 3], [-1.5, 0.5, 1.5, 0, 0]], [5, 1], 11.0, [0, -0.25, 0, 0, 0.5]),
    ([[1, -1.5, -0.5, 3, 3], [-1.5, 1, 1, 0, -1]], [5, -3], 9.0, [0, 0, 0, 0, 1.25]),
    # A null column, and a null residual.
    ([[1, 0, 2], [1, 0, -1]], [0.25, 0.25], 3.0, [0.25, 0, 0]),
    # The gap is zero, so its floor sets the radius to √2·10⁻⁴, which lies between two margins.
    ([[1, 0.999999, 0.9999984, 0.999997]], [100], 50.0, [50, 0, 0, 0]),
    ([[1, 0.999999, 0.9999968, 0.99]], [0.01], 0.005, [0.005, 0, 0, 0]),
    # The gap equals its floor.
    ([[1, 0.9999975, 0]], [3000], 2000.0, [1000, 0, 4.5e-9]),
]
EXAMPLES = [array_example(*point) for point in POINTS]


@dataclass(frozen=True)
class Point:
    A: np.ndarray
    b: np.ndarray
    lam: float
    x: np.ndarray

    @cached_property
    def gap(self):
        return lasso_duality_gap(self.A, self.b, self.lam, self.x)

    @cached_property
    def overshoot(self):
        """‖Aᵀr‖∞ / λ: above 1, the residual must be scaled down."""
        return float(np.abs(self.A.T @ (self.b - self.A @ self.x)).max() / self.lam)

    def bounds(self, columns, stretch=1.0):
        """The left side of the test over λ, with the radius multiplied by `stretch`."""
        theta = (self.b - self.A @ self.x) / max(self.overshoot, 1.0)
        radius = np.sqrt(2 * max(self.gap, FLOOR * (self.b @ self.b)))
        reach = stretch * radius * np.linalg.norm(columns, axis=0)
        return (np.abs(theta @ columns) + reach) / self.lam

    @cached_property
    def discarded(self):
        return self.bounds(self.A) < 1

    @cached_property
    def support(self):
        return certified_solution(self.A, self.b, self.lam) != 0

    def is_decidable(self):
        """No verdict hangs on rounding, as the statement promises."""
        return np.abs(self.bounds(self.A) - 1).min() > 1e-9

    def is_telling(self):
        """Some columns go, and some stay although x is zero there."""
        undecided = ~self.discarded & (self.x == 0)
        return self.is_decidable() and self.discarded.sum() >= 4 and undecided.sum() >= 2

    def has_a_support(self):
        return self.is_decidable() and np.count_nonzero(self.x) >= 3

    def with_columns(self, columns):
        return replace(self, A=np.c_[self.A, columns], x=np.pad(self.x, (0, columns.shape[1])))

    def with_close_calls(self, rng, margins):
        """Add columns whose verdict flips if the radius is off by one of these shares.

        They meet the dual constraint and x is zero on them, so θ and the gap stay the same.
        """
        stretch = np.array([1 + side * margin for margin in margins for side in (-1, 1)])
        columns = rng.standard_normal((len(self.b), len(stretch)))
        return self.with_columns(columns / self.bounds(columns, stretch))


def on_the_way(rng, n, p, correlation=0.0, spread=1.0):
    A, b = regression(rng, n, p, correlation, spread)
    lam = rng.uniform(0.2, 0.6) * np.abs(A.T @ b).max()
    return Point(A, b, lam, lasso_cd(A, b, lam, max_iter=int(rng.integers(2, 8))).x)


def solved(rng, size=None):
    """A solution exact to rounding: the problem is built from its optimality conditions."""
    size = size or 10 ** rng.uniform(-1, 1)
    theta, A = rng.standard_normal(12), rng.standard_normal((12, 20))
    ratios = np.where(np.arange(20) < 6, 1.0, rng.uniform(0.2, 0.9, 20))
    A *= 3 * ratios / np.abs(theta @ A).clip(min=1.0)
    x = np.where(np.isclose(np.abs(theta @ A), 3), np.sign(theta @ A), 0) * rng.uniform(0.1, 1, 20)
    return Point(A, size * (A @ x + theta), 3 * size, size * x)


lesson = cache(lambda: Point(*p1()[:3], lasso_cd(*p1()[:3], max_iter=100, tol=0.0).x))
midway = hidden.draw(
    "{n}/{p}/{correlation}/{spread}",
    on_the_way,
    lambda point: point.is_telling() and not np.array_equal(point.discarded, point.x == 0),
)


@hidden
def incomplete(rng, spread):
    """x is the solution but for its smallest entry, so dropping the zeros of x is unsafe."""
    point = on_the_way(rng, 15, 30, 0.2, spread)
    x = certified_solution(point.A, point.b, point.lam)
    x[np.argmin(np.where(x == 0, np.inf, np.abs(x)))] = 0.0
    point = replace(point, x=x)
    # Half of what the rule discards also goes with a radius several times too large.
    require(point.is_telling() and 2 * np.sum(point.bounds(point.A, 4) < 1) > point.discarded.sum())
    return point


@hidden
def close(rng, shrunk, size=1.0):
    """The residual either needs scaling down, or is well inside the dual constraint."""
    A, b = regression(rng, 15, 20, spread=2.0)
    lam = 0.5 * np.abs(A.T @ b).max()
    x = certified_solution(A, b, lam * (1.15 if shrunk else 0.85))
    point = Point(A, size * b, size * lam, size * x)
    point = point.with_close_calls(rng, [1e-4, 1e-3, 0.01, 0.03, 0.1, 0.2, 0.35, 0.5, 0.7, 0.9])
    require(point.is_telling() and (point.overshoot > 1.1 if shrunk else point.overshoot < 0.99))
    return point


@hidden
def strays(rng):
    """x is dense, so the rule discards columns on which it is not zero."""
    point = on_the_way(rng, 15, 30)
    point = replace(point, x=point.x + 1e-3 * rng.standard_normal(30))
    require(point.is_decidable() and 4 <= point.discarded.sum() <= 22)
    return point


@hidden
def solutions(rng):
    """The computed gap is not positive. Several, since other sums of it round differently."""
    return [
        draw_until(rng, solved, lambda at: at.has_a_support() and at.gap <= 0) for _ in range(8)
    ]


@hidden
def floor(rng, size, floors=0.0):
    """The gap is about `floors` times the floor, and close calls measure the radius."""
    point = solved(rng, size)
    x, j = point.x.copy(), np.argmin(np.abs(point.x))
    x[j] = 1e-8 * size
    # So close to the solution, the gap is proportional to the stray entry.
    x[j] *= floors * FLOOR * (point.b @ point.b) / replace(point, x=x).gap
    point = replace(point, x=x).with_close_calls(rng, [0.05, 0.1, 0.3, 0.6, 0.9])
    require(point.has_a_support())
    return point


@cache
def degenerate():
    """A null column; x = 0 with λ above and just below λ_max; a residual of exactly zero."""
    point = midway(12, 30)
    lam_max = np.abs(point.A.T @ point.b).max()
    at_zero = [replace(point, lam=share * lam_max, x=np.zeros(30)) for share in (1.5, 0.9)]
    fitted = Point(np.diag([1.0, 2.0, 8.0]), np.array([0.5, 0.0, 0.0]), 9.0, np.array([0.5, 0, 0]))
    return [point.with_columns(np.zeros((12, 1))), *at_zero, fitted]


def screen(answer, expect, point):
    mask = expect.array(answer(point.A, point.b, point.lam, point.x), shape=point.x.shape)
    expect.that(np.isin(mask, (0, 1)).all(), "The result should hold only True and False.")
    return mask == 1


def rule(answer, expect, point):
    mask, wanted = screen(answer, expect, point), point.discarded
    expect.that(not np.any(mask & ~wanted), "You discard a column that the rule keeps.")
    expect.that(not np.any(wanted & ~mask), "You keep a column that the rule discards.")


def safe(answer, expect, point):
    # Where the gap is lost in rounding, x is the solution, and more exactly than a solver's.
    mask, support = screen(answer, expect, point), point.support if point.gap > 0 else point.x != 0
    expect.that(not np.any(mask & support), "You discard a column that the solution uses.")
    is_useful = 2 * mask.sum() >= point.discarded.sum()
    expect.that(is_useful, "You discard fewer than half as many columns as the rule does.")


def fingerprint(answer, expect):
    points = close.fixed(shrunk=True), close.fixed(shrunk=False), strays.fixed()
    masks = [screen(answer, expect, point) for point in points]
    # A floor that does not scale with b is too low for one of these, and too high for the other.
    floored = floor.fixed(100.0), floor.fixed(0.001)
    # With no floor, the verdict on the support of a solution is down to rounding.
    return masks + [screen(answer, expect, point)[point.x == 0] for point in floored]


test_screens_the_lesson_problem = check(rule, lesson)
"""On the lesson's problem, after 100 epochs, it discards exactly what the rule allows."""

test_is_safe_before_convergence = check(safe, incomplete.at(1.0), incomplete.at(2.0), weight=3)
"""It discards many columns, and none that the solution uses, even if x is zero there."""

# Without the incomplete point, `x == 0` would pass for a screening rule.
test_is_safe_at_a_solution = check(safe, solutions, incomplete.at(1.0), weight=2)
"""It stays safe and useful all the way to a solution, where the gap is lost in rounding."""

test_follows_the_rule_on_unit_columns = check(
    rule, midway.at(12, 30), midway.at(25, 14), midway.at(15, 25, correlation=0.5), weight=2
)
"""It follows the rule on columns of norm 1, in wide, tall and correlated designs."""

test_follows_the_rule_on_uneven_columns = check(
    rule, midway.at(12, 30, spread=3.0), midway.at(20, 20, spread=3.0), weight=2
)
"""It follows the rule when the columns have unequal norms."""

test_scales_an_infeasible_residual = check(rule, close.at(shrunk=True), weight=1.5)
"""It decides close calls rightly when the residual has to be scaled down."""

test_keeps_a_feasible_residual = check(rule, close.at(shrunk=False), weight=1.5)
"""It decides close calls rightly when the residual is feasible as it stands."""

test_follows_the_rule_at_any_scale = check(rule, close.at(True, 1e-8), close.at(True, 1e6))
"""It follows the rule when b, λ and x are all tiny, or all huge."""

test_discards_non_zero_coordinates = check(rule, strays)
"""It follows the rule on columns where x is not zero."""

test_applies_the_floor = check(
    rule, floor.at(100.0), floor.at(0.001), floor.at(1.0, 0.5), floor.at(1.0, 2.0), weight=1.5
)
"""It raises a gap below 1e-12·‖b‖² to that floor, and leaves a larger one alone."""

test_handles_degenerate_cases = check(rule, degenerate)
"""It follows the rule with a null column, at x = 0, and when the residual is zero."""
