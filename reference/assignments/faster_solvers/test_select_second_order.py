from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np
import pytest

from autograder.checks import Instances, check, example
from autograder.checks.instances import draw_until
from reference.problems import make_moons_problem
from reference.rules import FROM_SCRATCH
from reference.solvers.smo import rbf_kernel
from reference.solvers.working_set import movable, select_first_order, smo_with

pytestmark = pytest.mark.exercise("select_second_order", rules=FROM_SCRATCH)
hidden = Instances("faster-solvers/selection")

TAU = 1e-12


def at(K, y, C, alpha):
    K, y, alpha = (np.array(values, dtype=float) for values in (K, y, alpha))
    return example(K, y, C, alpha, y - K @ (alpha * y))


def linear_kernel(*coordinates):
    """Of the points that have these first coordinates, these second ones, and so on."""
    return sum(np.outer(values, values) for values in coordinates)


UNEVEN = [
    [5, -6, 2, -3, -4],
    [-6, 8, -2, 4, 6],
    [2, -2, 1, -1, 2],
    [-3, 4, -1, 2, 3],
    [-4, 6, 2, 3, 5],
]
BENT = [[8, 0, 8, -4, 6], [0, 8, 0, 4, -2], [8, 0, 8, -4, 9], [-4, 4, -4, 4, -4], [6, -2, 9, -4, 5]]
EXAMPLES = [
    at(linear_kernel([2, 1, 2, 2], [2, 0, 0, 1]), [-1, 1, 1, -1], 0.5, [0, 0.5, 0, 0.5]),
    at(linear_kernel([2, -2, 1, 2], [0, 1, -1, -1]), [-1, -1, 1, -1], 0.5, [0.25, 0, 0.5, 0.25]),
    at(linear_kernel([1, -2, -1, 2], [0, 2, 0, -2]), [-1, -1, 1, 1], 0.5, [0.5, 0, 0.5, 0]),
    at(linear_kernel([-1, 1, 1, 2], [2, 0, -2, -1]), [1, 1, 1, -1], 0.5, [0, 0, 0.5, 0.5]),
    at(UNEVEN, [-1, -1, -1, 1, 1], 1.5, [0, 0.25, 1.5, 1.5, 0.25]),
    # Ties.
    at(linear_kernel([1, 1, 2, -1], [2, 0, 1, -2]), [1, -1, -1, 1], 1.5, [0, 0, 0, 0]),
    at(np.eye(4), [1, 1, -1, -1], 2.0, [0, 0, 0, 0]),
    # Curvatures that are null, negative or tiny.
    at(linear_kernel([2, 1, -2, 2], [1, 1, -2, 1]), [1, -1, -1, -1], 2.0, [0, 0, 0, 0]),
    at(BENT, [-1, -1, 1, 1, -1], 0.5, [0, 0, 0, 0.25, 0.25]),
    at(np.diag([1e-10, 5e-10, 2e-10]), [1, -1, -1], 2.0, [0, 0, 0]),
    # A hair away from a bound, and from the optimum.
    at(np.diag([3, 1, 2]), [1, 1, -1], 2.0, [0.5, 1e-13, 0.5 + 1e-13]),
    at(np.diag([1e-3, 1e-3]), [1, -1], 2.0, [2 - 1e-10, 2 - 1e-10]),
    at(np.diag([2, 2]), [1, -1], 2.0, [0.5 - 1e-11, 0.5 - 1e-11]),
]


@dataclass
class State:
    """A state of SMO, with the pair that it should pick."""

    K: np.ndarray
    y: np.ndarray
    C: float
    alpha: np.ndarray

    def __post_init__(self):
        # Row by row, so that equal rows of K give equal slopes to the last bit.
        self.slopes = self.y - (self.K * (self.alpha * self.y)).sum(axis=1)
        self.arguments = self.K, self.y, self.C, self.alpha, self.slopes
        self.can_rise, self.can_fall = movable(self.y, self.C, self.alpha)
        self.i, self.rival = select_first_order(*self.arguments)
        self.violations = self.slopes[self.i] - self.slopes
        self.curvatures = self.K[self.i, self.i] + np.diag(self.K) - 2 * self.K[self.i]
        self.j = int(self.gains().argmax())

    def gains(self, tau=TAU):
        """Each index's score as the partner of i. It is 0 for those that are no candidates."""
        curvatures = np.where(self.curvatures > 0, self.curvatures, tau)
        return self.can_fall * self.violations.clip(min=0) ** 2 / curvatures

    def best(self, factors):
        """The partner that would win if the gains were multiplied by these."""
        return int(np.where(self.gains() > 0, self.gains() * factors, -np.inf).argmax())

    def is_telling(self, ties=1):
        """First-order selection is wrong, and `ties` indices lead clearly in each choice."""
        rising, gains = self.slopes[self.can_rise], self.gains()
        return (
            gains.max() > 0
            and self.j != self.rival
            and np.sum(rising > rising.max() - 1e-11) == ties
            and np.sum(gains > 0.99 * gains.max()) == ties
            # The statement accepts max(η, τ), which differs from the rule only here.
            and not np.any((self.curvatures > 0) & (self.curvatures < 1.1 * TAU))
        )

    def labels_differ(self):
        return self.y[self.i] != self.y[self.j]


def rbf(X):
    return rbf_kernel(X, X, 0.7)


def sigmoid(X):
    """Not positive semi-definite: some pairs have η < 0."""
    return np.tanh(X @ X.T - 0.5)


def draw(rng, kernel=rbf, C=1.0, scale=1.0, hair=0.0, bounded=0.6):
    """A share `bounded` of α is at `hair`·C from a bound. Both classes hold the same values."""
    half = int(rng.integers(6, 10))
    ends = rng.choice([hair, 1 - hair], half)
    shares = np.where(rng.random(half) < bounded, ends, rng.uniform(0.1, 0.9, half))
    shares[0] = rng.uniform(0.1, 0.9)
    order = rng.permutation(2 * half)
    y, alpha = np.repeat([1.0, -1.0], half)[order], np.tile(C * shares, 2)[order]
    K = kernel(rng.standard_normal((2 * half, 2)))
    return State(scale * (K + K.T) / 2, y, C, alpha)


def shuffled(rng, C=1.0, hair=0.0):
    """Random slopes, with K bent to fit them: left alone, a point at a bound seldom stands out."""
    state = draw(rng, C=C, hair=hair)
    beta, wanted = state.y * state.alpha, state.y - rng.standard_normal(len(state.y))
    given = state.K @ beta
    bend = np.outer(wanted, wanted) / (wanted @ beta) - np.outer(given, given) / (given @ beta)
    return replace(state, K=state.K + bend)


def doubled(rng):
    """Every point occurs twice, with the same label and α."""
    state = draw(rng, bounded=0)
    rows = rng.permutation(2 * len(state.y)) // 2
    return State(state.K[np.ix_(rows, rows)], state.y[rows], state.C, state.alpha[rows])


def nearly_solved(rng):
    state = draw(rng, C=5.0)
    fit = smo_with(select_first_order, *state.arguments[:3], tol=1e-10, max_iter=400)
    return replace(state, alpha=fit.alpha)


def states(label, draw, *conditions, ties=1, **options):
    """The instance that holds one telling state for each condition."""

    def one(rng, holds):
        return draw_until(rng, partial(draw, **options), lambda s: s.is_telling(ties) and holds(s))

    return hidden.draw(label, lambda rng: [one(rng, holds) for holds in conditions])


def power_matters(power, s):
    return s.best((np.abs(s.violations) + TAU) ** (power - 2)) != s.j


def bound_matters(which, label, s):
    """Only its bound keeps a point with this label from being index `which` of the pair."""
    ratios = s.violations.clip(min=0) ** 2 / s.curvatures.clip(min=TAU)
    wins = s.violations < 0 if which == 0 else ratios > 1.01 * s.gains().max()
    return np.any(wins & (s.y == label))


def uphill_tempts(s):
    """An index that can fall, but whose slope is above that of i, has the best ratio."""
    ratios = s.can_fall * s.violations.clip(max=0) ** 2 / s.curvatures.clip(min=TAU)
    return ratios.max() > s.gains().max()


def diagonal_matters(s):
    etas = (s.curvatures - np.diag(s.K) + entry for entry in (s.K[s.i, s.i], 2 - s.K[s.i, s.i]))
    return all(s.best(s.curvatures / eta.clip(min=TAU)) != s.j for eta in etas)


def wins_on_its_slope(s):
    bent = np.flatnonzero((s.curvatures < 0) & (s.gains() > 0))
    return s.j in bent[1:] and s.best(1 / np.abs(s.curvatures).clip(min=TAU)) != s.j


def beats_a_twin(s):
    return s.gains()[s.curvatures == 0].any() and s.curvatures[s.j]


def needs_the_hair(which, at_C, s):
    t = (s.i, s.j)[which]
    return abs(s.alpha[t] - at_C) < 1e-9 and (s.y[t] > 0) == (at_C == (which == 0))


POWERS = [partial(power_matters, power) for power in (1, 1, 3, 4)]
BOUNDS = [partial(bound_matters, which, label) for which in (0, 1) for label in (1, -1)]
TAUS = [lambda s: s.gains(TAU / 2).argmax() != s.j, lambda s: s.gains(2 * TAU).argmax() != s.j]
HAIRS = [partial(needs_the_hair, which, at_C) for which in (0, 1) for at_C in (False, True)]
free = states("free", draw, *POWERS, State.labels_differ, bounded=0)
bounded = {C: states(f"bounded/{C}", shuffled, *BOUNDS, C=C) for C in (0.3, 1.0, 2.5, 7.0)}
uphill = states("uphill", shuffled, uphill_tempts, uphill_tempts)
linear = states("linear", draw, *[diagonal_matters] * 3, kernel=lambda X: X @ X.T, bounded=0)
tied = states("tied", doubled, State.labels_differ, State.labels_differ, ties=2)
# η = 0 for a point with both labels, η < 0 twice; both at once; then τ's value decides.
flat = [
    states("twins", draw, lambda s: s.curvatures[s.j] == 0, kernel=lambda X: rbf(X.round())),
    states("bent", draw, wins_on_its_slope, wins_on_its_slope, kernel=sigmoid),
    states("both", draw, beats_a_twin, kernel=lambda X: sigmoid(X.round())),
    states("tau", draw, *TAUS, kernel=sigmoid, scale=3e-12, C=1e12),
]
# α is a hair from its bounds; then the violation is tiny; then the kernel is.
delicate = [
    states("hair", shuffled, *HAIRS, hair=1e-13),
    # An argmax over no candidate gives 0, so j must not be 0.
    states("late", nearly_solved, lambda s: s.j > 0 and s.violations[s.j] < 1e-10),
    states("faint", draw, State.labels_differ, scale=1e-9, C=1e9),
]


@cache
def lesson():
    X, _, y, _ = make_moons_problem()
    K = rbf_kernel(X, X, 2.0)
    alphas = (smo_with(select_first_order, K, y, max_iter=k).alpha for k in range(10, 100, 7))
    return [state for alpha in alphas if (state := State(K, y, 1.0, alpha)).is_telling()][:3]


def select(answer, expect, state):
    i, j = expect.sequence(answer(*state.arguments), 2)
    return expect.integer(i, "The index i"), expect.integer(j, "The index j")


def picks(answer, expect, state):
    expect.equal("The pair", select(answer, expect, state), (state.i, state.j))


def fingerprint(answer, expect):
    probes = [
        s for one in (free, bounded[2.5], uphill, linear, tied, *flat[:2]) for s in one.fixed()
    ]
    pairs = [select(answer, expect, state) for state in probes]
    if pairs != [(state.i, state.j) for state in probes]:
        return pairs
    # What is left are tolerances. Their size varies, so only say where one shows.
    for place, group in enumerate([flat, delicate], 1):
        if any(select(answer, expect, s) != (s.i, s.j) for one in group for s in one()):
            return [place]
    return [0]


test_picks_the_pairs_on_the_moons = check(picks, lesson)
"""It picks the right pairs at several stages of a run on the lesson's moons."""


@pytest.mark.weight(0.5)
def test_picks_the_first_index(answer, expect):
    """Its first index has the largest slope among those that can rise."""
    for state in bounded[1.0]():
        expect.equal("The index i", select(answer, expect, state)[0], state.i)


@pytest.mark.weight(3)
def test_improves_on_first_order_selection(answer, expect):
    """On most problems, its pair promises a larger gain than the maximal violating pair."""
    states, better = free() + bounded[1.0](), 0
    for s in states:
        pair, gains = select(answer, expect, s), s.gains()
        # The order of the pair is paid for in the other checks.
        better += any(set(pair) == {s.i, j} for j in np.flatnonzero(gains > gains[s.rival]))
    message = f"Your pair promises more on {better} of {len(states)} problems."
    expect.that(2 * better > len(states), message)


test_maximises_the_gain = check(picks, free, weight=3)
"""When no variable is at a bound, its second index maximises the promised gain."""

test_respects_the_bounds = check(picks, bounded[1.0], weight=2)
"""It passes over the variables that a bound holds back, in both classes."""

test_uses_the_given_bound = check(picks, bounded[0.3], bounded[7.0])
"""It picks the right pairs for small and large values of C."""

test_needs_a_violating_partner = check(picks, uphill, weight=1.5)
"""Its second index has a smaller slope than its first."""

test_reads_the_diagonal = check(picks, linear, weight=2)
"""It picks the right pairs when the diagonal of K is not constant."""

test_breaks_ties = check(picks, tied, weight=1.5)
"""In both choices, a tie goes to the smallest index."""

test_applies_the_tau_rule = check(picks, *flat, weight=1.5)
"""It replaces a null or negative curvature by τ = 1e-12."""

test_adds_no_tolerance = check(picks, *delicate)
"""It is right a hair away from a bound, very near the optimum, and with a tiny kernel."""
