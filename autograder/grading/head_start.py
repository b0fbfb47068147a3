"""Starts the grader's processes before the course is opened, which takes as long as they do.

One submission from cold is mostly the loading of libraries. Which ones is only a guess here, from
the text of the checks and the lesson, and a wrong guess costs nothing but time.
"""

import re
from collections.abc import Iterable
from pathlib import Path

from autograder.sandbox import launch

# A fixed list, so that no worker can inherit the course's own code.
_SLOW_TO_LOAD = ("scipy", "sklearn", "pandas", "cvxpy", "matplotlib")
# In a notebook's file, a line starts with a quote.
_IMPORT = re.compile(r'(?m)^(?: *")?(?:from|import) (\w[\w.]*)')


def head_start(assignment: str, everyone: bool) -> None:
    name = Path(assignment).name
    checks = Path("reference", "assignments", re.sub(r"\W", "_", name))
    for_answers, for_checks = likely_libraries(checks)
    for_lesson = _libraries(Path("source", name).glob("*.ipynb"))
    if everyone and sum((folder / name).is_dir() for folder in Path().glob("submitted/*")) > 1:
        for_answers += for_lesson
    elif for_checks and not for_answers:  # The fork server would sit idle while those load.
        for_answers = [library for library in for_lesson if library.startswith("matplotlib")]
    launch.start_early(for_answers, for_checks)


def likely_libraries(checks: Path) -> tuple[list[str], list[str]]:
    """Those that answers will need, and those that the checks will."""
    return _libraries(checks.glob("answers.py")), _libraries(checks.glob("*.py"), checks.parents[2])


def _libraries(files: Iterable[Path], root: Path | None = None) -> list[str]:
    """With a `root`, imports of the course's own modules are followed."""
    pending, seen = list(files), dict[str, None]()
    while pending:
        for name in _IMPORT.findall(pending.pop().read_text(errors="replace")):
            own = Path(*name.split(".")).with_suffix(".py")
            if root and name not in seen and (root / own).is_file():
                pending.append(root / own)
            seen[name] = None
    return [name for name in seen if name.split(".")[0] in _SLOW_TO_LOAD]
