"""Under Validate, the self-checks accept the known right answers and refuse the wrong ones."""

import runpy
import time
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import Lasso

from autograder.checks.catalogue import read_catalogue
from reference.assignments.solver_comparison import answers
from reference.problems import make_lasso_problem
from reference.solvers.admm import admm
from reference.solvers.lasso import lasso_objective
from reference.solvers.proximal import fista
from reference.timing import median_time

SOURCE = Path(__file__).parents[2] / "source"
KNOWN = Path(answers.__file__).with_name("known")
# Each exercise, with what its self-check takes after the answer.
EXERCISES = {
    "normalisation_cost": (),
    "tolerance_sweep": (),
    "probe_fista_admm": (make_lasso_problem, fista, admm),
}


@pytest.fixture
def validate(monkeypatch):
    """Runs one exercise's self-check, and tells whether Validate would pass."""
    monkeypatch.setenv("NBGRADER_EXECUTION", "validate")
    monkeypatch.syspath_prepend(SOURCE)
    selfcheck = runpy.run_path(str(SOURCE / "solver-comparison" / "selfcheck.py"))

    def passes(name, function):
        try:
            selfcheck[f"check_{name}"](function, *EXERCISES[name])
        except selfcheck["checklist"].SelfCheckFailed:
            return False
        return True

    return passes


def after_the_lesson(code, name):
    A, b, lam, _ = make_lasso_problem(np.random.default_rng(42))
    names = {"np": np, "time": time, "A": A, "b": b, "lam": lam, "n": 200, "p": 500}
    for tool in (Lasso, make_lasso_problem, lasso_objective, fista, admm, median_time):
        names[tool.__name__] = tool
    exec(code, names)
    return names[name]


@pytest.mark.parametrize("name", EXERCISES)
def test_the_model_answer_passes(validate, name):
    assert validate(name, getattr(answers, name))


@pytest.mark.parametrize("name", EXERCISES)
def test_a_stub_is_waited_for(validate, name, capsys):
    assert not validate(name, lambda *args, **kwargs: None)
    assert "Waiting for your answer" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "known"),
    [
        pytest.param(name, known, id=f"{name}-{known.name}")
        for name in EXERCISES
        for known in read_catalogue(KNOWN / f"{name}.py")
    ],
)
def test_a_known_answer_gets_its_verdict(validate, name, known, capsys):
    assert validate(name, after_the_lesson(known.code, name)) == known.right
    # A name missing from this test's stand-in for the lesson would fail any answer.
    assert "NameError" not in capsys.readouterr().out
