"""Marks one exercise by its hidden checks, and finds what to tell the student."""

from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cached_property, partial

from autograder.checks import Answer
from autograder.checks.session import Checks
from autograder.course.master import MasterCell
from autograder.grading.brief import Brief
from autograder.grading.diagnosis.code import OwnCode
from autograder.grading.diagnosis.inquiry import Inquiry
from autograder.grading.diagnosis.material import Material
from autograder.grading.diagnosis.subject import Subject
from autograder.grading.diagnosis.transcript import replay, run_with_transcript
from autograder.grading.failures import explain
from autograder.grading.kernel import Kernel
from autograder.grading.points import score_checks
from autograder.grading.remote import RemoteFunction
from autograder.results import ExerciseResult
from autograder.sandbox.client import Raised
from autograder.sandbox.process import Stopped
from autograder.sandbox.usage import Budget


class Exercises:
    """`kernel_for` gives the lesson's kernel with one more cell."""

    def __init__(self, brief: Brief, checks: Checks, kernel_for: Callable[[str], Kernel]) -> None:
        self._brief, self._checks, self._kernel_for = brief, checks, kernel_for
        self._materials: dict[str, Material] = {}

    def mark(self, cell: MasterCell, kernel: Kernel, wrong: Collection[str]) -> ExerciseResult:
        """It may be called for several runs of one notebook. `wrong` names failed exercises."""
        name, code = cell.function, self._brief.replay
        if code:
            blank = ExerciseResult(name, cell.grade_id, 0, 0, (), "")
            subject = Subject(partial(self._answer, name, kernel))
            return replay(self._material(name), subject, code, blank) if name in code else blank
        line = RemoteFunction(name, kernel, self._brief.limits)
        if self._brief.explain:
            return score_checks(cell, run_with_transcript(self._material(name), line), kernel.steps)
        return score_checks(cell, self._checks.run(name, Answer(line), wrong=wrong), kernel.steps)

    def prepare(self) -> None:
        """Work out what a class will share: the instances, and the model's results."""
        for name in self._brief.master.functions:
            with suppress(Exception):  # A fault is reported with the submission that meets it.
                self._material(name).hidden()
                self._material(name).examples  # noqa: B018
        if library := vars(self).pop("_library", None):  # Forks cannot share its worker.
            library.close()

    def diagnose(self, cell: MasterCell, kernel: Kernel, result: ExerciseResult) -> ExerciseResult:
        """Called once, for the run whose result stands, if an attempt has lost points in it."""
        if self._brief.replay:
            return result
        name, material = cell.function, self._material(cell.function)

        def restart() -> Answer:
            kernel.close()
            return self._answer(name, kernel)

        in_full = partial(explain, steps=kernel.steps, limits=self._brief.limits, speak=True)
        inquiry = Inquiry(material, Subject(restart), OwnCode(name, kernel.steps), in_full, result)
        return inquiry.run()

    def _material(self, name: str) -> Material:
        if name not in self._materials:
            known = partial(self._known_answer, name)
            self._materials[name] = Material(name, self._checks, self._brief.checks, known)
        return self._materials[name]

    @cached_property
    def _library(self) -> Kernel:
        """Where the known answers run, one after the other."""
        return self._kernel_for("")

    def _known_answer(self, name: str, code: str) -> Answer:
        with suppress(Raised, Stopped):  # It then fails on every call, and so matches nothing.
            self._library.request(Budget(), "swap", code)
        return self._answer(name, self._library)

    def _answer(self, name: str, kernel: Kernel) -> Answer:
        """With a budget of its own, and never blamed for an exercise that it builds on."""
        answer = Answer(RemoteFunction(name, kernel, self._brief.limits))
        self._checks.stand_in(name, answer)
        return answer
