"""The committed releases: current, self-sufficient, and free of secrets."""

import shutil
from importlib.metadata import version

import nbformat
import pytest
from nbclient import NotebookClient
from packaging.requirements import Requirement

from autograder.course.copies import refresh_files, refresh_notebook
from autograder.course.folder import Course
from autograder.course.sources import read_source
from autograder.workflows.build import write_release
from autograder.workflows.leaks import find_leaks, secrets_of
from tests.kit import ROOT, snapshot

COURSE = Course.find(ROOT)
pytestmark = pytest.mark.parametrize("assignment", COURSE.assignments())

WITHOUT_THE_KIT = """
import sys
sys.modules.update(autograder=None, reference=None, nbgrader=None, pytest=None)
"""


def source_of(assignment):
    return read_source(COURSE.source(assignment) / f"{assignment}.ipynb")


def contents(folder):
    return {path.relative_to(folder): data for path, data in snapshot(folder).items()}


def test_source_and_release_are_current(assignment, tmp_path):
    source = source_of(assignment)
    assert refresh_notebook(source, ROOT) == []
    assert source == source_of(assignment), "Run `autograder build`."
    folder = shutil.copytree(COURSE.source(assignment), tmp_path / "source")
    assert refresh_files(ROOT, folder) == []
    assert contents(folder) == contents(COURSE.source(assignment)), "Run `autograder build`."
    tmp_path /= "release"
    write_release(COURSE, assignment, {assignment: source}, tmp_path)
    assert contents(tmp_path) == contents(COURSE.release(assignment)), "Run `autograder build`."


def test_the_release_runs_by_itself_without_an_error_or_a_warning(assignment, tmp_path):
    folder = shutil.copytree(COURSE.release(assignment), tmp_path / assignment)
    notebook = nbformat.read(folder / f"{assignment}.ipynb", 4)
    notebook.cells.insert(0, nbformat.v4.new_code_cell(WITHOUT_THE_KIT))

    NotebookClient(notebook, timeout=300).execute(cwd=str(folder))

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    assert sum("Waiting for your answer" in output.get("text", "") for output in outputs) == 6
    # Three stubs and the written question.
    assert (
        "".join(output.text for output in notebook.cells[-1].outputs).count(
            "✗ There is no answer in cell"
        )
        >= 4
    )
    assert sum("image/png" in output.get("data", {}) for output in outputs) >= 3


def test_the_requirements_let_colab_keep_its_scikit_learn(assignment):
    lines = (COURSE.release(assignment) / "requirements.txt").read_text().splitlines()
    allowed = {requirement.name: requirement.specifier for requirement in map(Requirement, lines)}
    assert "1.6.1" in allowed["scikit-learn"]
    assert version("scikit-learn") in allowed["scikit-learn"]


def test_the_release_holds_no_secret_and_a_planted_one_is_found(assignment, tmp_path):
    source = source_of(assignment)
    secrets = secrets_of(COURSE, assignment, [source])
    assert list(find_leaks(COURSE.release(assignment), secrets)) == []

    nbformat.write(source, tmp_path / "planted.ipynb")
    for path in [*COURSE.checks(assignment).glob("test_*.py"), ROOT / "reference/secret.txt"]:
        shutil.copy(path, tmp_path)
    found = "\n".join(find_leaks(tmp_path, secrets))
    assert len(secrets) >= 8
    assert [secret.name for secret in secrets if secret.name not in found] == []
