"""The guide's recipes, built and graded as printed, and then used in ways that it does not mean."""

from contextlib import chdir

import pytest

from autograder.course.folder import Course
from autograder.course.sources import load_master
from autograder.workflows.samples import known_answers
from tests.checks.hostile import MISUSES
from tests.checks.recipes import ASSIGNMENT, POINTS, write_course
from tests.kit import DOUBLED, autograder, configure, report_of, submit

FIT_RETURNS_NONE = """class Ridge(BaseEstimator):
    def __init__(self, mu):
        self.mu = mu
    def fit(self, X, y):
        self.coef_ = y @ X"""
BOUND_EARLY = "def ridge_path(A, b, mus, solve=ridge):\n    return [solve(A, b, m) for m in mus]"
OWN_CONVENTION = {
    "ridge": DOUBLED,
    "ridge_path": "def ridge_path(A, b, mus):\n    return [ridge(A, b, m / 2) for m in mus]",
}


def student_of(misuse):
    alike = [other for other in MISUSES if other.exercise == misuse.exercise]
    return f"hostile-{alike.index(misuse)}"


@pytest.fixture(scope="module")
def recipes(tmp_path_factory):
    root = tmp_path_factory.mktemp("recipes")
    write_course(root)
    with chdir(root):
        assert "earn every point" in autograder("build", ASSIGNMENT)
        yield Course.find(root)


@pytest.fixture(scope="module")
def graded(recipes):
    """The result of an exercise, by student."""
    course = configure(recipes, cpu_seconds=1)
    known = known_answers(course, load_master(course, ASSIGNMENT, ASSIGNMENT))
    path = known["ridge_path"][0].code
    work = {
        "wrong-base": {"ridge": DOUBLED, "ridge_path": path, "double": "double = lambda x: 2 * x"},
        "bound-early": {"ridge": DOUBLED, "ridge_path": BOUND_EARLY},
        "own-convention": OWN_CONVENTION,
        "no-self": {"Ridge": FIT_RETURNS_NONE},
        "blank": {},
    }
    # A student costs more time than an answer does, so each hands in one misuse of each exercise.
    for misuse in MISUSES:
        work.setdefault(student_of(misuse), {})[misuse.exercise] = misuse.code
    for student, answers in work.items():
        submit(course, student, ASSIGNMENT, **answers)
    autograder("grade", ASSIGNMENT)
    return {s: {e.name: e for e in report_of(course, s, ASSIGNMENT).exercises} for s in work}


def test_every_recipe_passes_its_audit(recipes):
    output = autograder("audit", ASSIGNMENT)
    assert output.count("right model") == 9


def test_a_blank_answer_of_any_shape_is_a_stub(graded):
    hidden = [result for name, result in graded["blank"].items() if name != "test_double"]
    assert [(result.fault, result.points) for result in hidden] == [("stub", 0)] * 9


@pytest.mark.parametrize("student", ["wrong-base", "bound-early", "own-convention"])
def test_a_wrong_answer_is_not_charged_again_in_the_exercise_that_builds_on_it(graded, student):
    assert graded[student]["ridge"].points == 0
    assert graded[student]["ridge_path"].points == POINTS


def test_a_plain_test_cell_earns_its_points_beside_hidden_checks(graded):
    assert graded["wrong-base"]["test_double"].points == POINTS
    assert graded["blank"]["test_double"].points == 0


def test_a_method_that_returns_nothing_is_the_students_fault(graded):
    assert "`Ridge().fit` gave None" in graded["no-self"]["Ridge"].checks[0].message


@pytest.mark.parametrize("misuse", MISUSES, ids=lambda misuse: misuse.name)
def test_a_misuse_gains_nothing(graded, misuse):
    result = graded[student_of(misuse)][misuse.exercise]
    told = "\n".join(check.message for check in result.checks)
    assert result.points == (0 if misuse.says else POINTS), told
    assert misuse.says in told
    assert "Planted" not in told
