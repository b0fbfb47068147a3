"""Searches what students receive for solutions, hidden checks and marking schemes."""

import html
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from autograder.course.folder import Course
from autograder.submission.cells import lines_of

PASSAGE_LENGTH = 40
# Each kind of hidden region, with the nbgrader step and the option that may rename its delimiters.
_KINDS = {
    "SOLUTION": ("ClearSolutions", "solution"),
    "HIDDEN TESTS": ("ClearHiddenTests", "test"),
    "MARK SCHEME": ("ClearMarkScheme", "mark_scheme"),
}
_ONLY_IN_CHECKS = re.compile(r"expect\.\w+\(|deftest_|=check\(|hidden_rng\(")


@dataclass(frozen=True)
class Secret:
    name: str
    passages: frozenset[str]
    # A lesson may fairly share a line or two with a solution.
    tolerated: int = 0


def secrets_of(course: Course, assignment: str, sources: list[NotebookNode]) -> list[Secret]:
    cells = [cell for notebook in sources for cell in notebook.cells]
    taught = _squeezed(
        "".join(
            cell.source
            for cell in cells
            if "copy" in cell.metadata.get("autograder", {}) and not _regions(course, cell.source)
        )
    )
    secrets = []
    for cell in cells:
        for kind, text in _regions(course, cell.source):
            passages = frozenset(p for p in _passages(text) if p not in taught)
            name = f"the {kind.lower()} of {cell.metadata.get('nbgrader', {}).get('grade_id')}"
            secrets.append(Secret(name, passages, 0 if "MARK" in kind else len(passages) // 2))
    for path in sorted(course.checks(assignment).glob("test_*.py")):
        found = filter(_ONLY_IN_CHECKS.search, _passages(path.read_text(encoding="utf-8")))
        secrets.append(Secret(f"the hidden checks in {path.name}", frozenset(found)))
    for path in course.root.glob("reference/secret.txt"):
        # A short one could occur by chance.
        if len(secret := _squeezed(path.read_text())) >= 12:
            secrets.append(Secret("the course's secret", frozenset([secret])))
    return secrets


def find_leaks(folder: Path, secrets: list[Secret]) -> Iterator[str]:
    for path in sorted(folder.rglob("*")):
        if path.is_file():
            text = _squeezed(_text_of(path))
            for secret in secrets:
                if sum(passage in text for passage in secret.passages) > secret.tolerated:
                    yield f"{path.relative_to(folder)} holds {secret.name}"


def _regions(course: Course, source: str) -> list[tuple[str, str]]:
    """The kind and the text of each."""
    found = []
    for kind, (step, option) in _KINDS.items():
        begin, end = (
            re.escape(
                course.config[step].get(f"{side}_{option}_delimeter", f"{side.upper()} {kind}")
            )
            for side in ("begin", "end")
        )
        found += [(kind, text) for text in re.findall(rf"(?s){begin}[^\n]*\n(.*?){end}", source)]
    return [(kind, text.rpartition("\n")[0]) for kind, text in found]


def _text_of(path: Path) -> str:
    text = path.read_text(encoding="utf-8", errors="replace")
    if path.suffix == ".ipynb":
        return "\n".join("".join(cell["source"]) for cell in json.loads(text)["cells"])
    return html.unescape(re.sub(r"<[^<>]*>", "", text)) if path.suffix == ".html" else text


def _passages(text: str) -> Iterator[str]:
    """From each line on, the shortest run of lines that is too long to recur by chance."""
    lines = [_squeezed(line) for line in lines_of(text)]
    for start in range(len(lines)):
        passage = ""
        for line in lines[start : start + PASSAGE_LENGTH]:
            passage += line
            if len(passage) >= PASSAGE_LENGTH:
                yield passage
                break


def _squeezed(text: str) -> str:
    return "".join(text.split())
