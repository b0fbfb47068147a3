"""The ways to start a submission's kernel: the plain one, and two shortcuts past the lesson."""

import builtins
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from autograder.course.statements import Statement, needed, statements_in
from autograder.grading.brief import Brief, Turn
from autograder.grading.kernel import Kernel
from autograder.sandbox.process import Sandbox
from autograder.sandbox.scratch import WORK, files_in
from autograder.submission.plan import Step

# "lean" runs only the lesson's statements that the work needs. "forked" starts where the lesson
# has ended.
Way = Literal["lean", "forked", "plain"]


class NeedsTheLesson(Exception):
    """The work cannot be graded early."""


class Starts:
    def __init__(self, brief: Brief, sandbox: Sandbox, scratch: Path) -> None:
        self._brief, self._sandbox, self._scratch = brief, sandbox, scratch
        self._lesson = [cell.released for cell in brief.master.having("lesson")]
        self._given = [each for source in self._lesson for each in statements_in(source)]
        self._taken = {*re.findall(r"\w+", "\n".join(self._lesson)), *dir(builtins), "*"}
        self._released = files_in(brief.source, brief.ignored)

    def kernels(
        self, steps: list[Step], helpers: dict[Path, Path], turn: Turn
    ) -> Iterator[tuple[Way, Kernel]]:
        """From the quickest to the plain way."""
        edited = {name: path for name, path in helpers.items() if str(name) in self._brief.editable}
        files = helpers | self._released | edited
        # A test cell can read any of the notebook's state, so nothing less than the same will do.
        has_tests = any(step.is_test for step in steps)
        if turn != "in class" and not has_tests:
            lean = _lean(steps)
            # Who is early depends on the clock, so that is for work which reads no lesson's data.
            if turn == "alone" or _holds_no_data(_of_the_lesson(lean)):
                yield "lean", Kernel(self._sandbox, self._scratch, lean, files)
        if turn == "early":
            raise NeedsTheLesson
        is_as_released = [step.source for step in steps if step.is_lesson] == self._lesson
        may_fork = not (edited or has_tests and (turn == "alone" or self._inside_the_lesson(steps)))
        if is_as_released and may_fork and self._sandbox.link.after_lesson.is_faithful:
            yield "forked", self._forked(steps, helpers)
        yield "plain", Kernel(self._sandbox, self._scratch, steps, files)

    def exact(self, steps: list[Step]) -> Kernel:
        """For steps that add nothing inside the lesson."""
        return next(self.kernels(steps, {}, "in class"))[1]

    def fork_is_exact(self, steps: list[Step], function: str) -> bool:
        """Whether the fork holds the very same state, in all that this function can reach.

        There, the student's code inside the lesson has run after it.
        """
        moved = {each for each in self._inside_the_lesson(steps) if not self._commutes(each)}
        if not moved:
            return True
        used = needed([function, "*"], [each for step in steps for each in step.statements])
        return _holds_no_data(used.intersection(_of_the_lesson(steps))) and moved.isdisjoint(used)

    def _forked(self, steps: list[Step], helpers: dict[Path, Path]) -> Kernel:
        sandbox = replace(self._sandbox, link=self._sandbox.link.after_lesson)
        rest = [replace(step, statements=()) if step.is_lesson else step for step in steps]
        return Kernel(sandbox, self._scratch, rest, helpers | self._left_by_the_lesson)

    @cached_property
    def _left_by_the_lesson(self) -> dict[Path, Path]:
        return files_in(self._scratch / "lesson" / WORK, ["__pycache__"])

    def _inside_the_lesson(self, steps: list[Step]) -> list[Statement]:
        end = max((index for index, step in enumerate(steps) if step.is_lesson), default=0)
        return [each for step in steps[:end] if not step.is_lesson for each in step.statements]

    def _commutes(self, statement: Statement) -> bool:
        """Whether it only defines names that the lesson never mentions, or imports as it does."""

        def repeats(name: str) -> bool:
            origins = {each.origin_of(name) for each in self._given if name in each.binds}
            return origins == {statement.origin_of(name)} != {()}

        return statement.runs_nothing and all(map(repeats, self._taken & statement.binds))


def _of_the_lesson(steps: list[Step]) -> list[Statement]:
    return [each for step in steps if step.is_lesson for each in step.statements]


def _holds_no_data(statements: Iterable[Statement]) -> bool:
    return all(each.defines_a_tool or each.is_alias for each in statements)


def _lean(steps: list[Step]) -> list[Step]:
    own = [each for step in steps if not step.is_lesson for each in step.statements]
    names = {name for each in own for name in each.reads}.difference(*(each.binds for each in own))
    kept = needed(names, _of_the_lesson(steps))
    return [
        replace(step, statements=tuple(each for each in step.statements if each in kept))
        if step.is_lesson
        else step
        for step in steps
    ]
