"""Under Validate, the self-checks accept every known right answer and refuse the wrong ones."""

import runpy
from pathlib import Path

import nbformat
import pytest

from autograder.checks.catalogue import read_catalogue
from reference.assignments.faster_solvers import answers
from reference.solvers.proximal import fista

SOURCE = Path(__file__).parents[2] / "source"
KNOWN = Path(answers.__file__).with_name("known")
# Each exercise, with what its self-check takes after the answer.
EXERCISES = {"fista_restart": (fista,), "gap_safe_screen": (), "select_second_order": ()}
# The cells, besides the copies from reference/, that bind names which the known answers use.
CELLS = {"imports", "p1", "periodic_code", "dual_point_code"}


@pytest.fixture(scope="module")
def lesson():
    notebook = nbformat.read(SOURCE / "faster-solvers" / "faster-solvers.ipynb", 4)
    names = {}
    for cell in notebook.cells:
        if cell.id in CELLS or ("autograder" in cell.metadata and cell.id not in EXERCISES):
            exec(cell.source.replace("import selfcheck", ""), names)
    return names


@pytest.fixture
def validate(monkeypatch):
    """Runs one exercise's self-check, and tells whether Validate would pass."""
    monkeypatch.setenv("NBGRADER_EXECUTION", "validate")
    monkeypatch.syspath_prepend(SOURCE)
    selfcheck = runpy.run_path(str(SOURCE / "faster-solvers" / "selfcheck.py"))

    def passes(name, function):
        try:
            selfcheck[f"check_{name}"](function, *EXERCISES[name])
        except selfcheck["checklist"].SelfCheckFailed:
            return False
        return True

    return passes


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
def test_a_known_answer_gets_its_verdict(validate, lesson, name, known, capsys):
    names = dict(lesson)
    exec(known.code, names)
    assert validate(name, names[name]) == known.right
    # A name missing from this test's part of the lesson would fail any answer.
    assert "NameError" not in capsys.readouterr().out
