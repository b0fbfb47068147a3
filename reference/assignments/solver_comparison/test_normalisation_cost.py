import numpy as np
import pytest

from autograder.checks import array_example, check, leaves_its_arguments_unchanged

from . import lasso_cases as cases
from .answers import normalisation_cost
from .claims import figure, own_excess, same_counts, same_objective, wanted, yours
from .lasso_cases import lesson, tall, wide

pytestmark = pytest.mark.exercise("normalisation_cost", rules=[leaves_its_arguments_unchanged])

FITS = ("wrong", "right")
EACH_FIT = {"fit": FITS}
# Wide enough for a fit at another tol, which has a check of its own.
CONVERGED = 1e-5
SENSITIVE = "On this badly scaled problem, the objective depends strongly on where a fit stops."
EXAMPLES = [
    array_example(cases.TALL, [3, 1, -4], 0.75, 4.0),
    array_example(cases.WIDE, [4, -3], 1.25, 50.0),
    # Its coefficients lie on either side of the threshold of nnz.
    array_example(np.eye(5, 4), [1.5e-6, -3e-6, 5e-5, 2, 0], 1e-6, -1.5),
    array_example(cases.TALL, [3e-6, 1e-6, -4e-6], 7.5e-7, 0.0),
    array_example(cases.CLOSE_TWINS, [1, 4, 0], 0.002, 0.5),
]


def rows(answer, expect, call, only=None):
    """Each fit's name, its row, and the model's."""
    for fit in [only] if only else FITS:
        row = expect.mapping(yours(answer, call), [fit])[fit]
        yield fit, row, wanted(normalisation_cost, call)[fit]


def objective(answer, expect, call, fit=None, limit=CONVERGED, hint=""):
    for name, row, model_row in rows(answer, expect, call, fit):
        same_objective(expect, row, model_row, limit, f"This is the row {name!r}. {hint}")


def nnz(answer, expect, call, fit=None):
    for _, row, model_row in rows(answer, expect, call, fit):
        same_counts(expect, [row], [model_row], "nnz")


def excess(answer, expect, call):
    for _, row, _ in rows(answer, expect, call):
        own_excess(expect, row, f_star=call.args[3])


def fingerprint(answer, expect):
    stopped = cases.off_centre(), cases.stopped_by_tol(), cases.stopped_by_max_iter()
    probes = [(call, key) for call in (wide(), tall()) for key in ("objective", "nnz", "excess")]
    probes += [*((call, "objective") for call in stopped), (cases.tiny_coefficients(), "nnz")]
    return [
        figure(expect, r, key) for call, key in probes for _, r, _ in rows(answer, expect, call)
    ]


test_objective_on_the_lesson_problem = check(objective, lesson, each=EACH_FIT, weight=0.75)
"""On the lesson's problem, the row "{fit}" has the expected objective."""

test_nnz_on_the_lesson_problem = check(nnz, lesson)
"""On the lesson's problem, both rows have the expected nnz."""

test_objective_on_other_shapes = check(objective, wide, tall, each=EACH_FIT, weight=2)
"""On problems of other shapes, the row "{fit}" has the expected objective."""

test_nnz_on_other_shapes = check(nnz, wide, tall, each=EACH_FIT, weight=1.75)
"""On problems of other shapes, the row "{fit}" has the expected nnz."""

test_counts_from_the_threshold = check(nnz, cases.tiny_coefficients, weight=1.5)
"""nnz counts the coefficients larger than 1e-6 in absolute value, and no others."""

test_reports_a_tiny_objective = check(objective, cases.tiny_objective, weight=0.5)
"""The objectives are as expected when they are tiny."""

test_objective_on_data_that_are_not_centred = check(
    objective, cases.off_centre, hint=cases.NOT_CENTRED
)
"""The objectives are as expected on data that are not centred."""

test_stops_at_the_stated_tolerance = check(
    objective, cases.stopped_by_tol, limit=1e-3, hint=SENSITIVE
)
"""The objectives are those of fits that stop at tol=1e-8."""

test_stops_at_the_iteration_cap = check(
    objective, cases.stopped_by_max_iter, limit=1e-8, hint=cases.STILL_FALLING
)
"""When the fits do not converge, the objectives are those after 2000 iterations."""

test_excess_is_measured_from_f_star = check(excess, wide, tall, lesson, keeps=0.75)
"""The excess is the objective minus the f_star given, even one that is not the optimum."""
