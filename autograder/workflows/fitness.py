"""What a source must be before anyone gets it, or is marked against it."""

import json
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, combinations
from pathlib import Path
from typing import Any

from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.errors import UserError
from autograder.grading.brief import Graded
from autograder.grading.pool import Examiners
from autograder.records.questions import questions_of
from autograder.results import Report
from autograder.workflows.samples import sample_notebook, write_submission

# As JupyterLab, macOS, Windows and browsers name them.
_COPY = re.compile(r"(.+?)(-Copy\d+| copy( \d+)?| - Copy| ?\(\d+\))")


def refuse_misplaced(course: Course, masters: list[Master]) -> None:
    """A stray copy would double the points, and missing checks would give everyone 0."""
    assignment, names = masters[0].assignment, [master.name for master in masters]
    source, package = course.source(assignment), course.checks(assignment)
    for name in names:
        if (copy := _COPY.fullmatch(name)) and copy[1] in names:
            raise UserError(
                f"{source / name}.ipynb is a copy of {copy[1]}.ipynb, and would count as more of "
                f"the assignment. Move it out of {source}."
            )
    for first, second in combinations(masters, 2):
        if shared := [name for name in first.functions if name in second.functions]:
            raise UserError(
                f"{first.name}.ipynb and {second.name}.ipynb both set the exercise {shared[0]}. "
                f"If one is a copy, move it out of {source}."
            )
    tests = [cell for master in masters for cell in master.having("test")]
    has_self_checks = any(re.search(r"\b(selfcheck|checklist)\.", cell.full) for cell in tests)
    if has_self_checks and (source / "checklist.py").exists() and not package.is_dir():
        owned = set(map(course.checks, course.assignments()))
        spare = [str(p) for p in package.parent.glob("[!._]*/") if p not in owned]
        raise UserError(
            f"{assignment} has self-checks, but its hidden checks are missing: there is no "
            f"{package}. Restore that folder, or the assignment's old name"
            + (f". If it was renamed, rename {' or '.join(spare)} to match." if spare else ".")
        )


def refuse_unreleased(course: Course, masters: list[Master]) -> None:
    """Nobody can have answered what is only in the source."""
    assignment = masters[0].assignment
    released = [_grade_ids(path) for path in course.release(assignment).glob("[!.]*.ipynb")]
    if not released or None in released:
        return
    known = {name for names in released for name in names or ()}
    counted = course.handed_out(assignment)
    for master in filter(questions_of, masters):
        cells = [cell.grade_id for cell in master.having("answer", "manual", "task")]
        new = [f"{name} in {master.name}.ipynb" for name in cells if name not in known]
        if master.name not in counted or new:
            raise UserError(
                f"{new[0] if master.name in counted else master.name + '.ipynb'} is in "
                f"{course.source(assignment)} but was never released, so nobody is marked on it. "
                f"Take it out, or run `autograder build {assignment}` and hand out the release."
            )


def model_answers(source: Mapping[str, Any]) -> dict[str, str]:
    labelled = [(cell["metadata"].get("nbgrader", {}), cell["source"]) for cell in source["cells"]]
    return {labels["grade_id"]: text for labels, text in labelled if labels.get("solution")}


def grade_samples(
    examiners: Examiners, master: Master, answers: Mapping[str, str], others: Iterable[Path] = ()
) -> tuple[Report, Report, Iterator[tuple[Path, Graded]]]:
    """The reports on the model answers and on the untouched release, then the `others` to come."""
    with tempfile.TemporaryDirectory() as scratch:
        samples = [
            write_submission(Path(scratch, name), master, sample_notebook(master, texts))
            for name, texts in (("model", answers), ("untouched", {}))
        ]
        results, graded = examiners.grade(others, samples), dict[Path, Graded]()
        while not graded.keys() >= set(samples):
            graded.update([next(results)])
    model, untouched = (graded.pop(sample).report for sample in samples)
    return model, untouched, chain(graded.items(), results)


def shortfalls(model: Report, untouched: Report) -> Iterator[str]:
    """Where the model answers miss a point, or a stub earns one."""
    yield from dict.fromkeys(report.problem for report in (model, untouched) if report.problem)
    for result in model.exercises:
        if result.points < result.max_points:
            score = f"{result.points:g} of {result.max_points:g}"
            yield f"the model answer to {result.name} earns {score}: {result.diagnosis}"
    for result in untouched.exercises:
        if result.points:
            yield f"the untouched release earns {result.points:g} points for {result.name}"


def _grade_ids(notebook: Path) -> list[str] | None:
    """None if it cannot be read, and so proves nothing."""
    try:
        cells = json.loads(notebook.read_bytes())["cells"]
        return [cell["metadata"].get("nbgrader", {}).get("grade_id") for cell in cells]
    except ValueError, LookupError, TypeError:
        return None
