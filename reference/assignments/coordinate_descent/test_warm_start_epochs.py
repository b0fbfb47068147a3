import pytest

from reference import rules
from reference.assignments.coordinate_descent import path_instances as instances

pytestmark = pytest.mark.exercise("warm_start_epochs")

NAMES = {"warm": "The total with warm starts", "cold": "The total with cold starts"}


def totals(answer, expect, path, alphas=None):
    alphas = path.alphas if alphas is None else alphas
    result = expect.mapping(answer(path.A, path.b, alphas), NAMES)
    return {key: expect.integer(result[key], name) for key, name in NAMES.items()}


def expect_totals(answer, expect, path, keys=("cold", "warm"), alphas=None):
    found = totals(answer, expect, path, alphas)
    n, p = path.A.shape
    hint = f"The check gave A of shape ({n}, {p}) and a grid of length {len(path.alphas)}."
    for key in keys:
        expect.equal(NAMES[key], found[key], sum(path.epochs[key]), hint)


def fingerprint(answer, expect):
    # Counts are small integers, so it takes several grids to rule out a chance agreement.
    return [n for path in instances.probes() for n in totals(answer, expect, path).values()]


def test_counts_on_the_lesson_problem(answer, expect):
    """Both totals are right on the lesson's problem."""
    expect_totals(answer, expect, instances.lesson())


@pytest.mark.weight(2)
def test_has_consistent_totals(answer, expect):
    """Its totals agree with each other: cold fits add up, and only later fits can start warm."""
    path = instances.increasing_grid()
    whole = totals(answer, expect, path)
    singles = [totals(answer, expect, path, path.alphas[[i]]) for i in range(len(path.alphas))]
    expect.equal(
        NAMES["cold"],
        whole["cold"],
        sum(single["cold"] for single in singles),
        "That is the sum of your own cold totals for each α taken alone.",
    )
    for single in singles:
        expect.equal(
            NAMES["warm"],
            single["warm"],
            single["cold"],
            "That is your own cold total: with a single α, both walks are the same fit.",
        )
    expect.that(
        whole["warm"] != whole["cold"],
        f"Both totals are {whole['cold']}, on a grid where warm starts save epochs.",
    )


@pytest.mark.weight(2)
def test_counts_cold_starts(answer, expect):
    """The cold total is right on a decreasing grid, whose first α gives the null solution."""
    expect_totals(answer, expect, instances.sorted_grid(), ["cold"])


@pytest.mark.weight(2)
def test_counts_warm_starts(answer, expect):
    """The warm total is right on a decreasing grid, whose first α gives the null solution."""
    expect_totals(answer, expect, instances.sorted_grid(), ["warm"])


def test_counts_a_single_fit(answer, expect):
    """Both totals are right for a single α."""
    expect_totals(answer, expect, instances.single_value())


def test_walks_an_increasing_list_downwards(answer, expect):
    """Both totals are right when the alphas come as a list, in increasing order."""
    path = instances.increasing_grid()
    expect_totals(answer, expect, path, alphas=path.alphas.tolist())


def test_counts_cold_starts_on_a_shuffled_grid(answer, expect):
    """The cold total is right on a fine grid in random order."""
    expect_totals(answer, expect, instances.fine_grid(), ["cold"])


@pytest.mark.weight(2)
def test_counts_warm_starts_on_a_shuffled_grid(answer, expect):
    """The warm total is right on a fine grid in random order."""
    expect_totals(answer, expect, instances.fine_grid(), ["warm"])


def test_fits_a_repeated_value_twice(answer, expect):
    """Both totals are right when an α appears twice in the grid."""
    expect_totals(answer, expect, instances.repeating_grid())


def test_caps_each_fit(answer, expect):
    """Both totals are right when a fit uses up its 500 epochs."""
    expect_totals(answer, expect, instances.capped())


def test_carries_on_after_a_capped_fit(answer, expect):
    """Both totals are right when the first fit uses up its 500 epochs, and others follow."""
    expect_totals(answer, expect, instances.resumed())


@pytest.mark.rule(keeps=0.75)
def test_leaves_its_arguments_unchanged(answer, expect):
    """It leaves its arguments unchanged."""
    rules.expect_unchanged_arguments(answer, expect)
