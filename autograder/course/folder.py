"""A course folder: its settings, its assignments and where their files are."""

import glob
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from sqlalchemy import URL, make_url
from traitlets.config import Config, PyFileConfigLoader

from autograder.course.options import refuse_unsupported
from autograder.course.settings import read_settings
from autograder.errors import UserError
from autograder.i18n import use_language

CONFIG_FILE = "nbgrader_config.py"


class Course:
    def __init__(self, config: Config) -> None:
        refuse_unsupported(config)
        self.config = config
        self.folders = CourseDirectory(config=config)
        self.root = Path(self.folders.root)
        self._db_url = config.CourseDirectory.get("db_url") or default_db_url(self.root)
        self.settings = read_settings(config.Autograder)
        self._lock = FileLock(self.root / ".autograder.lock", timeout=0)
        use_language(self.settings.language)

    @classmethod
    def find(cls, start: Path | None = None) -> Course:
        """The course that holds `start`, by default the working directory."""
        start = (start or Path.cwd()).resolve()
        root = next((d for d in (start, *start.parents) if (d / CONFIG_FILE).is_file()), None)
        if root is None:
            raise UserError(
                f"{start} is not in a course: there is no {CONFIG_FILE} here or above. "
                "Change to a course's folder, or make one with `autograder init DIR`."
            )
        try:
            with importable(root):  # As under nbgrader, the file may import the course's modules.
                config = PyFileConfigLoader(CONFIG_FILE, path=str(root)).load_config()
        except Exception as error:
            raise UserError(f"{root / CONFIG_FILE} does not run: {error}. Correct it.") from None
        if "Autograder" not in config:
            raise UserError(
                f"{root / CONFIG_FILE} does not call plug_in(c, __file__), so this is not an "
                "autograder course. Make one with `autograder init DIR`."
            )
        return cls(config)

    def assignments(self) -> list[str]:
        names = _fillings(self.source("\0"))
        return [name for name in names if not name.startswith("_") and self.notebooks(name)]

    def require(self, assignment: str) -> str:
        """The assignment's name, also when it is typed as its folder's path."""
        name = Path(assignment).name
        if name not in (known := self.assignments()):
            raise UserError(
                f"There is no assignment {assignment!r} in {self.source('*')}. "
                f"Choose from: {', '.join(known) or 'none yet'}."
            )
        return name

    def notebooks(self, assignment: str) -> list[str]:
        return sorted(path.stem for path in self.source(assignment).glob("[!.]*.ipynb"))

    def handed_out(self, assignment: str) -> list[str]:
        """The notebooks that count. One that is missing beside released ones is only a draft."""
        names, release = self.notebooks(assignment), self.release(assignment)
        return [name for name in names if (release / f"{name}.ipynb").exists()] or names

    def students(self, assignment: str) -> list[str]:
        """Those who submitted the assignment."""
        names = _fillings(self.submitted("\0", assignment))
        return [name for name in names if not self.excludes(name)]

    def excludes(self, student: str) -> bool:
        return student in self.folders.student_id_exclude.split(",")

    def source(self, assignment: str) -> Path:
        return self._folder(self.folders.source_directory, ".", assignment)

    def release(self, assignment: str) -> Path:
        return self._folder(self.folders.release_directory, ".", assignment)

    def checks(self, assignment: str) -> Path:
        """The assignment's package in reference/. A plain nbgrader assignment has none."""
        return self.root / "reference" / "assignments" / re.sub(r"\W", "_", assignment)

    def submitted(self, student: str, assignment: str) -> Path:
        return self._folder(self.folders.submitted_directory, student, assignment)

    def autograded(self, student: str, assignment: str) -> Path:
        return self._folder(self.folders.autograded_directory, student, assignment)

    def feedback(self, student: str, assignment: str) -> Path:
        return self._folder(self.folders.feedback_directory, student, assignment)

    def report_file(self, student: str, assignment: str, notebook: str) -> Path:
        return self.autograded(student, assignment) / f"{notebook}.report.json"

    def gradebook(self) -> Gradebook:
        return Gradebook(self._db_url, self.folders.course_id)

    def has_gradebook(self) -> bool:
        """Opening one would create it."""
        url = make_url(self._db_url)
        return url.get_backend_name() != "sqlite" or Path(str(url.database)).exists()

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Held by whatever writes to the course. Re-entrant, and freed if its holder dies."""
        try:
            self._lock.acquire()
        except Timeout:
            raise UserError(
                f"Another autograder command is working on {self.root}. "
                "Wait for it to finish, then run this one again."
            ) from None
        try:
            yield
        finally:
            self._lock.release()

    def _folder(self, step: str, student: str, assignment: str) -> Path:
        return Path(self.folders.format_path(step, student, assignment))


def default_db_url(root: Path) -> str:
    """nbgrader pastes the path into a URL, where a % or a ? would lead to another file."""
    return URL.create("sqlite", database=str(root / "gradebook.db")).render_as_string()


@contextmanager
def importable(folder: Path) -> Iterator[None]:
    sys.path.insert(0, str(folder))
    try:
        yield
    finally:
        sys.path.remove(str(folder))


def _fillings(pattern: Path) -> list[str]:
    """The names that lead to a folder when put in place of the pattern's NUL."""
    before, after = str(pattern).split("\0")
    found = glob.glob(f"{glob.escape(before)}*{glob.escape(after)}/")  # noqa: PTH207
    return sorted(path[len(before) : -len(after) - 1] for path in found)
