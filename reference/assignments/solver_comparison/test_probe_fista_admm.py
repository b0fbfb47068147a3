"""Hidden checks of `probe_fista_admm`."""

import numpy as np
import pytest

from reference import rules
from reference.assignments.solver_comparison import probe_cases as cases
from reference.assignments.solver_comparison.answers import probe_fista_admm
from reference.assignments.solver_comparison.results import (
    count,
    expect_measured_seconds,
    expect_positive_seconds,
    figure,
    result_of,
    rows_of,
)

pytestmark = pytest.mark.exercise("probe_fista_admm")

COUNTS = ("fista_iter", "admm_iter")
SECONDS = ("fista_seconds", "admm_seconds")
ONE_ARGUMENT = {
    "n": cases.other_n,
    "k": cases.other_k,
    "noise_level": cases.other_noise_level,
    "seed": cases.lesson,
}


def call_text(case):
    positional, named = case()
    arguments = [*map(repr, positional), *(f"{name}={value}" for name, value in named.items())]
    return f"probe_fista_admm({', '.join(arguments)})"


def sized_rows(answer, expect, case):
    what = "The result of {call}"
    length = len(result_of(probe_fista_admm, case))
    return expect.sequence(result_of(answer, case), length, what.format(call=call_text(case)))


def compare(answer, expect, case, key):
    what = "The list of {key!r} values"
    hint = "The call was {call}."
    yours = [count(expect, row, key) for row in sized_rows(answer, expect, case)]
    wanted = [row[key] for row in result_of(probe_fista_admm, case)]
    expect.equal(what.format(key=key), yours, wanted, hint.format(call=call_text(case)))


def test_default_sizes(answer, expect):
    """Without p_list, it runs both solvers at p = 500 and p = 2000."""
    for key in ("p", *COUNTS):
        compare(answer, expect, cases.default_sizes, key)


@pytest.mark.parametrize("key", COUNTS)
def test_counts_on_the_lesson_problem(answer, expect, key):
    """With p = 500 and seed=42, "{key}" is the count on the lesson's problem."""
    compare(answer, expect, cases.lesson, key)


@pytest.mark.weight(2)
@pytest.mark.parametrize("key", COUNTS)
def test_counts_with_the_default_seed(answer, expect, key):
    """For two sizes drawn in turn with the default seed, "{key}" is as expected."""
    compare(answer, expect, cases.default_seed, key)


@pytest.mark.parametrize("name", ONE_ARGUMENT)
def test_uses_the_argument(answer, expect, name):
    """Given another {name}, it runs on the expected problem."""
    case = ONE_ARGUMENT[name]
    (row,) = sized_rows(answer, expect, case)
    fista, admm = (result_of(probe_fista_admm, case)[0][key] for key in COUNTS)
    yours = [count(expect, row, key) for key in COUNTS if key in expect.mapping(row, [])]
    # One count is evidence enough, even misplaced or off by one: other checks judge the counts.
    found = any(abs(value - fista) <= 1 or value == admm for value in yours)
    message = "For {call}, your counts are {yours}; they should be {wanted}."
    expect.that(found, message.format(call=call_text(case), yours=yours, wanted=[fista, admm]))


@pytest.mark.weight(2)
@pytest.mark.parametrize("key", COUNTS)
def test_counts_with_every_argument_given(answer, expect, key):
    """With every argument given, and sizes unsorted and repeated, "{key}" is as expected."""
    compare(answer, expect, cases.all_arguments, key)


@pytest.mark.weight(0.75)
@pytest.mark.parametrize("key", COUNTS)
def test_counts_at_the_iteration_cap(answer, expect, key):
    """The count "{key}" reaches the solver's default max_iter on a hard problem, and only then."""
    for case in (cases.capped, cases.lesson):
        compare(answer, expect, case, key)


@pytest.mark.rule(keeps=0.75)
def test_rows_follow_the_sizes(answer, expect):
    """There is one row for each size, in the order given, with its "p"."""
    compare(answer, expect, cases.all_arguments, "p")


@pytest.mark.rule(keeps=0.75)
def test_seconds_are_measured(answer, expect):
    """Each solver has its own measured time, finite and positive."""
    lesson, capped, quick = (
        rows_of(expect, result_of(answer, case))
        for case in (cases.lesson, cases.capped, cases.all_arguments)
    )
    rows = lesson + capped + quick
    for key in SECONDS:
        for slow in (lesson[0], capped[0]):
            expect_positive_seconds(expect, slow, key)
        expect_measured_seconds(expect, rows, key)
    expect.that(
        any(row["fista_seconds"] != row["admm_seconds"] for row in rows),
        "In every row, 'fista_seconds' and 'admm_seconds' are exactly the same number.",
    )


@pytest.mark.rule(keeps=0.75)
def test_leaves_its_arguments_unchanged(answer, expect):
    """It leaves its arguments unchanged."""
    result_of(answer, cases.lesson)
    rules.expect_unchanged_arguments(answer, expect)


def fingerprint(answer, expect):
    return [
        np.array([figure(expect, row, key) for row in rows_of(expect, result_of(answer, case))])
        for case in (cases.default_seed, cases.all_arguments)
        for key in ("p", *COUNTS)
    ]
