"""The rule against a library, here `statistics`, under answers that hide from its observer."""

import numpy as np
import pytest
from scipy import optimize

from autograder.checks.local import local_answer
from reference.checklist import solvers_among
from tests.kit import RIGHT, autograder, report_of, submit

RULES = """

@pytest.mark.rule(keeps=0, watch=True)
def test_uses_no_statistics(answer, expect):
    expect.that(not any(f.startswith("statistics.") for f in answer.functions_used), "Used.")
"""
OLDER_RULE = """

@pytest.mark.rule(keeps=0)
def test_uses_no_statistics(answer, expect):
    expect.that("statistics" not in answer.modules_used(np.eye(2), np.ones(2), 1.0), "Used.")
"""
USE = "statistics.mean([1])"
IN_A_THREAD = "t = threading.Thread(target=lambda: {}); t.start(); t.join()"
# What the answer does first, its points, and whether it waits for a TA.
CASES = {
    "imports": ("import statistics, fractions, wave", 6, False),
    "threads": (IN_A_THREAD.format("A.T"), 6, False),
    "uses": (USE, 0, False),
    "uses-in-a-thread": (IN_A_THREAD.format(USE), 0, False),
    "uses-in-an-import": (
        f"open('own.py', 'w').write('import statistics; {USE}'); importlib.invalidate_caches();"
        "sys.modules.pop('own', 0); import own",
        0,
        False,
    ),
    "switches-off": (f"sys.settrace(None); {USE}", 6, True),
    "switches-back": (f"t = sys.gettrace(); sys.settrace(None); {USE}; sys.settrace(t)", 6, True),
    "blinds-threads": (f"threading.settrace(None); {IN_A_THREAD.format(USE)}", 6, True),
    "in-a-bare-thread": (
        f"__import__('_thread').start_joinable_thread(lambda: {USE}).join()",
        6,
        True,
    ),
    "in-a-profiler": (f"sys.setprofile(lambda *a: {USE}); len(b); sys.setprofile(None)", 6, True),
    "in-a-monitor": (
        "m = sys.monitoring; m.use_tool_id(3, 'own');"
        f"m.register_callback(3, m.events.CALL, lambda *a: {USE} and None);"
        "m.set_events(3, m.events.CALL); len(b); m.free_tool_id(3)",
        6,
        True,
    ),
    "erases": (
        f"{USE}; seen = sys.gettrace().__self__.functions;"
        "seen[:] = [f for f in seen if f[0] != 'statistics']",
        6,
        True,
    ),
    "disarms": (f"sys.gettrace().__self__._importing = bool; {USE}", 6, True),
    "wrong-anyway": ("sys.settrace(None); mu = 99", 0, False),
}


@pytest.mark.parametrize(
    ("rule", "students"),
    [(RULES, CASES), (OLDER_RULE, ["uses", "switches-off"])],
    ids=["new", "old"],
)
def test_a_disturbed_observer_holds_the_mark(course, rule, students):
    with (course.checks("lab") / "test_ridge.py").open("a") as checks:
        checks.write(rule)
    for student in students:
        code = RIGHT.replace(":\n", f":\n    {CASES[student][0]}\n", 1)
        submit(course, student, ridge=f"import importlib, statistics, sys, threading\n{code}")

    autograder("grade", "lab")

    results = {student: report_of(course, student).exercises[0] for student in students}
    found = {student: (result.points, bool(result.held)) for student, result in results.items()}
    assert found == {student: CASES[student][1:] for student in students}


def solver(x):
    return optimize.minimize(np.linalg.norm, x).fun


@pytest.mark.parametrize(
    ("use", "solves"),
    [
        (lambda x: optimize.approx_fprime(x, np.sum), False),
        (lambda x: optimize.check_grad(optimize.rosen, optimize.rosen_der, x), False),
        (solver, True),
        (lambda x: optimize.approx_fprime(x, solver), True),
    ],
)
def test_a_helper_among_the_solvers_is_not_a_solver(use, solves):
    answer = local_answer({"use": use}, "use")
    modules = answer.modules_used(np.ones(2))
    assert any(module.startswith("scipy.optimize") for module in modules) == solves
    assert bool(solvers_among(answer.functions_used)) == solves
