"""What a check's author is told, and what a student is not."""

from tests.kit import RIGHT, autograder, configure, report_of, run, submit

MORE_CHECKS = """

def test_with_numpys_assertion(answer):
    np.testing.assert_allclose(answer(np.eye(1), np.ones(1), 1.0), [0.5])


def test_with_a_slow_callback(answer):
    try:
        answer(np.eye(1), np.ones(1), lambda rounds: sum(1 for _ in range(rounds)))
    except Exception:
        answer(np.eye(1), np.ones(1), 1.0)
"""
RENAMES_AND_STALLS = RIGHT.replace(
    "(A, b, mu):\n",
    "(A, planted, mu):\n"
    "    b, planted[0] = planted + 731, 0\n"
    "    if callable(mu):\n"
    "        mu(10**15)\n",
)


def test_a_callback_spends_the_students_time_and_no_message_quotes_a_secret(course):
    configure(course, cpu_seconds=0.3)
    with (course.checks("lab") / "test_ridge.py").open("a") as checks:
        checks.write(MORE_CHECKS)
    submit(course, "sample-1", ridge=RENAMES_AND_STALLS)

    autograder("grade", "lab")

    assert [check.message for check in report_of(course, "sample-1").exercises[0].checks][2:] == [
        "The result is not the expected one.",
        "Your code was still running after 0.3 s of processor time.",
        "Your function changed `b` in place. Work on a copy.",
    ]


def test_plain_pytest_names_each_faulty_marker(course):
    options = ['given=["rigde"]', 'given="ridge"', "rules=[print]"]
    for number, option in enumerate(options):
        (course.checks("lab") / f"test_{number}.py").write_text(
            f"import pytest\n@pytest.mark.exercise('e{number}', {option})\ndef test(answer): ..."
        )
    output = run("pytest", "-q", "reference/assignments", status=1)
    assert "test_0.py is given `rigde`" in output
    assert "In test_1.py, pytest.mark.exercise takes a name, and the lists" in output
    assert "test_2.py lists <built-in function print>, which lacks @pytest.mark.rule" in output


HEAD = "import pytest\npytestmark = pytest.mark.exercise('ridge')\nSEEN = []\n"
# Each check fails unless pytest has prepared it.
PREPARED = {
    "override": "@pytest.fixture\ndef answer(answer): return 1\ndef test(answer): answer + 1",
    "autouse": "@pytest.fixture(autouse=True)\ndef note(): SEEN.append(1)\ndef test(): SEEN.pop()",
    "xunit": "def setup_function(): SEEN.append(1)\ndef test(answer): SEEN.pop()",
    "indirect": "@pytest.fixture\ndef twice(request): return 2 * request.param\n"
    "@pytest.mark.parametrize('twice', [3], indirect=True)\ndef test(twice): assert twice == 6",
    "method": "class Test:\n    def setup_method(self): self.n = 1\n    def test(self): self.n",
    "request": "def test(answer, request): assert request.node.name == 'test'",
}


def test_a_check_gets_all_that_pytest_would_prepare(course):
    for name, code in PREPARED.items():
        (course.checks("lab") / f"test_{name}.py").write_text(HEAD + code)
    submit(course, "sample-1", ridge=RIGHT)

    autograder("grade", "lab")

    (ridge,) = report_of(course, "sample-1").exercises
    assert ridge.points == 6
    assert sum(check.name in ("test", "test[3]") for check in ridge.checks) == len(PREPARED)


def test_a_conftests_hook_runs_before_each_check(course):
    hook = "def pytest_runtest_setup(item):\n    item.module.SEEN = [1]"
    (course.checks("lab") / "conftest.py").write_text(hook)
    (course.checks("lab") / "test_hook.py").write_text(HEAD + "def test(answer): SEEN.pop()")
    submit(course, "sample-1", ridge=RIGHT)

    autograder("grade", "lab")

    assert report_of(course, "sample-1").points == 6
