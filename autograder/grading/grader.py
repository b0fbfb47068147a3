"""From one submitted folder to its Report. Every way of grading goes through here."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from autograder.checks.session import Checks
from autograder.course.master import MasterCell
from autograder.errors import Unreadable
from autograder.grading.account import graded_definition, left_out, with_outputs
from autograder.grading.brief import Brief, Graded, Turn
from autograder.grading.exercises import Exercises
from autograder.grading.kernel import Kernel
from autograder.grading.runs import Outcome, Runs
from autograder.grading.starts import Starts
from autograder.i18n import _
from autograder.results import ExerciseResult, Report
from autograder.sandbox.process import Sandbox
from autograder.sandbox.scratch import files_in
from autograder.submission.align import align
from autograder.submission.plan import make_plan, own_code
from autograder.submission.repair import Work, read_work
from autograder.submission.reruns import reruns

TRIES_AFTER_A_KILL = 3


class Grader:
    def __init__(self, brief: Brief, checks: Checks, sandbox: Sandbox, scratch: Path) -> None:
        self._brief, self._starts = brief, Starts(brief, sandbox, scratch)
        self._exercises = Exercises(brief, checks, self._kernel_for)
        self._released = {name.name for name in files_in(brief.source, ())}

    def prepare(self) -> None:
        self._exercises.prepare()

    def grade(self, folder: Path, turn: Turn) -> Graded:
        master = self._brief.master
        try:
            work = read_work(folder, master, self._brief.others, self._released)
            for _try in range(TRIES_AFTER_A_KILL):
                report, was_killed = self._report(work, turn)
                if not was_killed:
                    break
            else:
                report = _holding(report, _("Something outside the grader kept ending this run."))
            for rival in work.rivals if any(e.fault for e in report.exercises) else ():
                theirs = self._report(rival, turn)[0].exercises
                if any(b.points > a.points for a, b in zip(report.exercises, theirs, strict=True)):
                    raise Unreadable(work.ambiguity)
        except Unreadable as reason:
            report = Report(master.name, problem=_printable(str(reason)))
            return Graded(report, tuple(align([], master)))
        report = _holding(report, work.unread, work.elsewhere)
        file = _printable(str(work.file.relative_to(folder)))
        return Graded(replace(report, file=file), tuple(work.slots))

    def _report(self, work: Work, turn: Turn) -> tuple[Report, bool]:
        """And whether a worker was killed from outside on the way."""
        master = self._brief.master
        cells = master.having("check", "test")
        runs = Runs(self._starts, self._exercises, self._brief.limits, work.helpers, turn)
        steps, notes = make_plan(work.slots, master)
        outcomes, kernel = runs.mark(steps, cells), runs.kernels[-1]
        manual, failures = with_outputs(work.manual, kernel), kernel.failures
        is_final = all(outcome.is_final for outcome in outcomes.values())
        for rerun in () if is_final else reruns(work.slots, master, steps):
            lost = [c for c in rerun.cells if outcomes[c.grade_id].result.fault in rerun.faults]
            for key, other in runs.mark(rerun.steps, lost).items() if lost else ():
                if other.result.points > outcomes[key].result.points:
                    outcomes[key] = other
                    notes.append(rerun.note.format(name=other.result.name))
        doubts = [outcome.doubt for outcome in outcomes.values() if outcome.doubt]
        notes += left_out(failures, [doubt.statement for doubt in doubts])
        exercises = []
        for cell in cells:
            result, note = graded_definition(cell, outcomes[cell.grade_id], steps)
            exercises.append(self._diagnosed(cell, outcomes[cell.grade_id], result))
            notes += note
        report = Report(
            notebook=master.name,
            exercises=tuple(exercises),
            manual=tuple(manual),
            repairs=tuple(map(_printable, dict.fromkeys([*work.repairs, *notes]))),
            missing_packages=tuple(sorted({doubt.package for doubt in doubts} - {""})),
        )
        return report, any(kernel.was_killed for kernel in runs.kernels)

    def _diagnosed(
        self, cell: MasterCell, outcome: Outcome, result: ExerciseResult
    ) -> ExerciseResult:
        if cell.role == "test" or outcome.is_final or result.held:
            return result
        try:
            return self._exercises.diagnose(cell, outcome.kernel, result)
        finally:
            outcome.kernel.close()

    def _kernel_for(self, code: str) -> Kernel:
        master = self._brief.master
        given = make_plan(align([], master), master)[0]
        return self._starts.exact([*(step for step in given if not step.is_test), own_code(code)])


def _holding(report: Report, reason: str, reasons: Mapping[str, str] = {}) -> Report:
    """With each exercise that lost points waiting for a TA, if there is a reason for all or it."""
    exercises = [
        replace(e, held=e.held or _printable(reasons.get(e.name, reason))) if e.fault else e
        for e in report.exercises
    ]
    return replace(report, exercises=tuple(exercises))


def _printable(text: str) -> str:
    """File names need not be valid Unicode."""
    return text.encode(errors="replace").decode()
