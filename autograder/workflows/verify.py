"""Proves a release right before it replaces the old one."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.course.folder import Course
from autograder.course.master import Master
from autograder.course.statements import statements_in
from autograder.grading.brief import make_brief
from autograder.grading.pool import Examiners
from autograder.records.basis import runs
from autograder.results import Report
from autograder.workflows.fitness import grade_samples, model_answers, shortfalls

if TYPE_CHECKING:
    from nbformat import NotebookNode

    from autograder.workflows.kernel_runs import Run

# Like those that start with an underscore, no student would build an answer on these.
_OWN_NAMES = ("try_it", "checklist")


def try_out(
    course: Course, master: Master, source: NotebookNode, release: Path, secret: str
) -> tuple[list[str], list[str]]:
    """Grades the model answers and the stubs, and runs both in a kernel meanwhile.

    Returns the faults, and the cells that nbgrader would score otherwise than the kit does.
    """
    from autograder.workflows.kernel_runs import run_in_kernels

    answers = model_answers(source)
    brief = replace(make_brief(course, master, confined=False), hidden_secret=secret)
    # A model answer that hangs is stopped by the kit's limits, and then never reaches a kernel.
    sound: Future[bool] = Future()
    with ThreadPoolExecutor() as threads:
        needs_kernel = master.having("check", "test")
        running = needs_kernel and threads.submit(
            run_in_kernels, master, answers, release, sound.result
        )
        faults = None
        try:
            with Examiners(brief, jobs=1) as examiners:
                model, untouched, _nobody = grade_samples(examiners, master, answers)
            faults = list(shortfalls(model, untouched))
        finally:
            sound.set_result(faults is not None and not (faults and master.functions))
        kernel_runs = running.result() if running else []
    if master.functions:
        faults += [run.error for run in kernel_runs if run.error]
    pairs = zip(kernel_runs, (untouched, model), strict=False)
    return faults, [note for run, report in pairs for note in _differences(run, report)]


def skipped_bindings(master: Master) -> Iterator[str]:
    """Grading skips these cells, so a name that they bind would exist only for the student."""
    running = [each for cell in master.cells if runs(cell) for each in statements_in(cell.full)]
    read = {name for statement in running for name in statement.reads}
    for cell in master.having("demo", "check"):
        names = {name for statement in statements_in(cell.released) for name in statement.binds}
        private = {name for name in names if name.startswith("_") or name in _OWN_NAMES} - read
        if bound := sorted(names - private - {"selfcheck"}):
            yield f"the cell {cell.grade_id} binds {', '.join(bound)}, but grading skips it"


def _differences(run: Run, report: Report) -> Iterator[str]:
    if run.error and not run.scores:
        yield f"{report.notebook}.ipynb was not compared with a Jupyter kernel: {run.error}"
    for result in report.exercises:
        score = run.scores.get(result.grade_id, result.points)
        if abs(score - result.points) >= 0.01:
            yield (
                f"in {run.label} of {report.notebook}.ipynb, the test cell {result.grade_id} earns "
                f"{result.points:g} when graded here, but {score:g} in a Jupyter kernel"
            )
