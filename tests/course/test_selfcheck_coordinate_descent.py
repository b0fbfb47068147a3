"""Under Validate, the self-checks accept every known right answer and refuse the wrong ones."""

import runpy
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import Lasso

from autograder.checks.catalogue import read_catalogue
from reference.assignments.coordinate_descent import answers
from reference.problems import make_lasso_problem
from reference.solvers.coordinate import lasso_cd
from reference.solvers.lasso import lasso_objective, soft_threshold

SOURCE = Path(__file__).parents[2] / "source"
KNOWN = Path(answers.__file__).with_name("known")
# Each exercise, with what its self-check takes after the answer.
EXERCISES = {"logistic_cd": (), "elastic_net_cd": (), "warm_start_epochs": (lasso_cd,)}
# These show only on instances built for them, so they are left to the hidden checks.
TOO_SUBTLE = {
    ("logistic_cd", "backtracking"),
    ("logistic_cd", "stops-on-the-lasso-objective"),
    ("elastic_net_cd", "frozen-support"),
    ("elastic_net_cd", "stops-without-the-l1-term"),
    ("warm_start_epochs", "starts-from-cold-solutions"),
    ("warm_start_epochs", "rounds-the-alphas"),
}


@pytest.fixture
def validate(monkeypatch):
    """Runs one exercise's self-check, and tells whether Validate would pass."""
    monkeypatch.setenv("NBGRADER_EXECUTION", "validate")
    monkeypatch.syspath_prepend(SOURCE)
    selfcheck = runpy.run_path(str(SOURCE / "coordinate-descent" / "selfcheck.py"))

    def passes(name, function):
        try:
            selfcheck[f"check_{name}"](function, *EXERCISES[name])
        except selfcheck["checklist"].SelfCheckFailed:
            return False
        return True

    return passes


def after_the_lesson(code, name):
    A, b, lam, _ = make_lasso_problem(np.random.default_rng(42))
    names = {"np": np, "A": A, "b": b, "lam": lam, "n": 200, "p": 500}
    names |= {tool.__name__: tool for tool in (Lasso, soft_threshold, lasso_objective, lasso_cd)}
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
        if (name, known.name) not in TOO_SUBTLE
    ],
)
def test_a_known_answer_gets_its_verdict(validate, name, known, capsys):
    assert validate(name, after_the_lesson(known.code, name)) == known.right
    # A name missing from this test's stand-in for the lesson would fail any answer.
    assert "NameError" not in capsys.readouterr().out
