"""Reads source notebooks into masters. nbgrader and nbformat are imported only on a change."""

import json
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from autograder.course.digests import digest
from autograder.course.folder import Course
from autograder.course.master import Master, MasterCell, Role
from autograder.course.statements import parses
from autograder.course.store import write_atomically
from autograder.errors import UserError
from autograder.i18n import _

if TYPE_CHECKING:
    from nbformat import NotebookNode

_STEP_SETTINGS = """
    Preprocessor NbGraderPreprocessor IncludeHeaderFooter InstantiateTests LockCells ClearSolutions
    ClearOutput ComputeChecksums ClearHiddenTests ClearMarkScheme
"""


def read_source(path: Path) -> NotebookNode:
    import nbformat
    from nbgrader.nbgraderformat import MetadataValidator, SchemaTooNewError, SchemaTooOldError

    try:
        if json.loads(path.read_bytes())["nbformat"] != 4:
            raise ValueError("its format version is not 4")
        notebook = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
        MetadataValidator().validate_nb(notebook)
    except SchemaTooOldError:
        raise UserError(
            f"{path} has the metadata of an older nbgrader. Run `nbgrader update {path}`."
        ) from None
    except SchemaTooNewError:
        raise UserError(f"{path} was made with a newer nbgrader. Upgrade nbgrader.") from None
    except Exception as error:
        raise UserError(
            f"{path} is not a valid nbgrader notebook: {_first_line(error)}. "
            "Repair it, or restore it from version control."
        ) from None
    language = notebook.metadata.get("kernelspec", {}).get("language", "python")
    if language != "python":
        raise UserError(f"{path} is written in {language}. Only Python notebooks can be graded.")
    return notebook


def release_versions(
    course: Course, assignment: str, name: str, source: NotebookNode, clearing: type | None = None
) -> tuple[NotebookNode, NotebookNode]:
    """The notebook without its solutions: for graders, and then as students get it.

    `clearing` is a step to run in place of ClearSolutions.
    """
    from autograder.course.release_steps import release

    try:
        return release(course, assignment, name, source, clearing)
    except UserError:
        raise
    except Exception as error:  # A step may be the course's own, and raise anything.
        raise UserError(
            f"{course.source(assignment) / name}.ipynb cannot be released: {_first_line(error)}. "
            "Check its BEGIN and END lines, its cell types, and the settings of the release steps."
        ) from None


def load_master(
    course: Course, assignment: str, name: str, source: NotebookNode | None = None
) -> Master:
    """Without `source`, from the stored notebook, by way of a cache that may be deleted."""
    if source:
        return _master(course, assignment, name, source)
    path = course.source(assignment) / f"{name}.ipynb"
    cache = course.root / "__pycache__" / "masters" / assignment / f"{name}.json"
    key = _cache_key(course, assignment, path)
    with suppress(OSError, msgspec.DecodeError):
        stored, master = msgspec.json.decode(cache.read_bytes(), type=tuple[str, Master])
        if key and stored == key:
            return master
    master = _master(course, assignment, name, read_source(path))
    with suppress(OSError):
        write_atomically(cache, msgspec.json.encode((key, master)))
    return master


def load_masters(course: Course, assignment: str) -> list[Master]:
    return [load_master(course, assignment, name) for name in course.notebooks(assignment)]


def _cache_key(course: Course, assignment: str, path: Path) -> str:
    """Covers all that the release steps read. Empty if the course has steps of its own."""
    config = course.config
    lists = ("GenerateAssignment", "Exporter", "NotebookExporter")
    if any("preprocessors" in config.get(section, {}) for section in lists) or not path.is_file():
        return ""
    settings = {name: values for name in _STEP_SETTINGS.split() if (values := config.get(name))}
    tests = settings.get("InstantiateTests", {})
    engine = Path(__file__).parent
    files = [path, *sorted(engine.glob("*.py"))]
    files += [course.root / str(end) for end in settings.get("IncludeHeaderFooter", {}).values()]
    if tests.get("autotest_delimiter", "AUTOTEST").encode() in path.read_bytes():
        # Its expected values come from running the notebook, which may read any file beside it.
        files += [course.root / tests.get("autotest_filename", "autotests.yml")]
        files += [f for f in sorted(path.parent.rglob("*")) if "__pycache__" not in f.parts]
    stubs = _("YOUR CODE HERE"), _("YOUR ANSWER HERE"), course.checks(assignment).is_dir()
    return digest(repr((settings, stubs)), *filter(Path.is_file, files))


def _master(course: Course, assignment: str, name: str, source: NotebookNode) -> Master:
    full, released = release_versions(course, assignment, name, source)
    checked = set()
    if course.checks(assignment).is_dir():
        checked = {
            f"check_{_grade_id(cell)}" for cell in full.cells if _labels(cell).get("solution")
        }
    cells = []
    in_lesson = True
    for whole, cell in zip(full.cells, released.cells, strict=True):
        role = _role(cell, checked)
        if role == "test" and not parses(whole.source):
            raise UserError(
                f"The test cell {_grade_id(cell)} of {course.source(assignment) / name}.ipynb is "
                "not valid Python. Correct it."
            )
        in_lesson = in_lesson and not (
            cell.cell_type == "code" and role in ("answer", "check", "test", "manual")
        )
        cells.append(
            MasterCell(
                role="lesson" if role == "given" and in_lesson else role,
                cell_type=cell.cell_type,
                id=cell.get("id", ""),
                grade_id=_grade_id(cell),
                points=float(_labels(cell).get("points", 0)),
                released=cell.source,
                full=whole.source,
                metadata=json.loads(json.dumps(cell.metadata)),
            )
        )
    return Master(assignment, name, tuple(cells), {"kernelspec": _kernelspec(released)})


def _role(cell: NotebookNode, checked: set[str]) -> Role:
    if _labels(cell).get("task"):
        return "task"
    if _labels(cell).get("solution"):
        return "manual" if _labels(cell).get("grade") else "answer"
    if _labels(cell).get("grade"):
        return "check" if _grade_id(cell) in checked else "test"
    if cell.cell_type != "code":
        return "text"
    return "demo" if "try-it" in cell.metadata.get("tags", []) else "given"


def _labels(cell: NotebookNode) -> dict[str, Any]:
    return cell.metadata.get("nbgrader", {})


def _grade_id(cell: NotebookNode) -> str:
    return str(_labels(cell).get("grade_id", ""))


def _kernelspec(notebook: NotebookNode) -> dict[str, str]:
    default = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return dict(notebook.metadata.get("kernelspec", default))


def _first_line(error: Exception) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[0][:200].rstrip(".")
