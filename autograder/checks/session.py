"""Collects an assignment's hidden checks once, then runs them for answer after answer."""

import math
import os
import sys
import traceback
from collections.abc import Callable, Collection
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import pytest

from autograder.checks import direct, markers
from autograder.checks.answer import Answer, Call
from autograder.checks.expect import Expect
from autograder.checks.observations import Observations
from autograder.checks.outcome import CheckFault, as_failure, result_of
from autograder.checks.plugin import EXPECT, PROBLEMS, STUDENT_ANSWER, model_answer
from autograder.i18n import _
from autograder.results import CheckResult

__all__ = ["CheckFault", "Checks", "with_checks"]

# Each would be called several times for each check of each student, and has nothing to do.
_UNUSED_PLUGINS = """cacheprovider capture faulthandler logging warnings terminal junitxml pastebin
stepwise doctest unittest setuponly setupplan unraisableexception threadexception"""


class _Run(NamedTuple):
    results: list[CheckResult]
    calls: list[Call]
    observed: Observations
    details: dict[str, str]


class Checks:
    """A pytest plugin that hands itself to `use` in place of pytest's own loop."""

    def __init__(self, use: Callable[[Checks], None]) -> None:
        self._use = use
        self._items: dict[str | None, list[Any]] = {}
        self._direct: set[Any] = set()
        self._error: BaseException | None = None
        self.problems: list[str] = []
        # For staff, by check: all that is known of each failure in the last run.
        self.details: dict[str, str] = {}

    def has(self, exercise: str) -> bool:
        return any(markers.keeps(item) is None for item in self._items.get(exercise, []))

    def exercises(self) -> list[str]:
        return [name for name in self._items if name]

    def modules(self, exercise: str) -> list[ModuleType]:
        return [item.module for item in self._items[exercise]]

    def public(self, exercise: str) -> set[str]:
        return {item.name for item in self._items[exercise] if markers.is_public(item)}

    def model(self, exercise: str) -> Answer:
        return model_answer(self.modules(exercise)[0], exercise)

    def stand_in(self, exercise: str, answer: Answer) -> None:
        """Put in place the model answers that the exercise is given, until its kernel closes."""
        self._introduce(exercise, answer)
        answer.stand_in(markers.given(self._items[exercise]))

    def run(
        self,
        exercise: str,
        answer: Answer,
        only: Collection[str] | None = None,
        speak: bool = False,
        wrong: Collection[str] = (),
    ) -> list[CheckResult]:
        """Run the checks, or `only` those. Public ones `speak` if the worker has seen no secret.

        An answer that builds on others gets the better of two runs: with the student's own, and
        with the models standing in. `wrong` names those that are known to fail, and may hang.
        """
        items = [item for item in self._items[exercise] if only is None or item.name in only]
        self._introduce(exercise, answer)
        given, helped = {} if answer.stand_ins else markers.given(self._items[exercise]), None
        if given.keys() & wrong:
            helped = self._helped(exercise, items, answer, speak)
            missed = [i for i, result in zip(items, helped.results, strict=True) if result.fault]
            if not any(result.passed for result in self._run(missed, answer, speak).results):
                return self._keep(helped, answer)
            answer.line.restart()
        own = self._run(items, answer, speak)
        faults = {result.fault for result in own.results}
        if given and faults - {None} and "stub" not in faults:
            helped = helped or self._helped(exercise, items, answer, speak)
            if _earned(helped.results) >= _earned(own.results):
                return self._keep(helped, answer)
        return self._keep(own, answer)

    def _helped(self, exercise: str, items: list[Any], answer: Answer, speak: bool) -> _Run:
        answer.line.restart()
        self.stand_in(exercise, answer)
        run = self._run(items, answer, speak)
        answer.stand_in({})
        answer.line.restart()  # No later call may find a model answer in the notebook.
        return run

    def _keep(self, run: _Run, answer: Answer) -> list[CheckResult]:
        results, answer.calls, answer.observed, self.details = run
        return results

    def _introduce(self, exercise: str, answer: Answer) -> None:
        answer.model = markers.models_beside(self.modules(exercise)[0]).get(exercise)

    def _run(self, items: list[Any], answer: Answer, speak: bool) -> _Run:
        answer.calls, answer.observed = [], Observations()
        answer.watch, self.details = any(map(markers.watches, items)), {}
        ended = []
        following = dict(pairwise(item for item in items if item not in self._direct))
        for item in items:
            public, disturbed = markers.is_public(item), answer.observed.disturbed
            expect = item.config.stash[EXPECT] = Expect(public and speak)
            item.config.stash[STUDENT_ANSWER], self._error = answer, None
            answer.begin(item.name, public)
            if item in self._direct:
                self._error = direct.call(item, answer, expect)
            else:
                item.ihook.pytest_runtest_protocol(item=item, nextitem=following.get(item))
            # A watching rule rests on all the calls so far, and any other check on its own.
            before = 0 if markers.watches(item) else math.inf if answer.watch else disturbed
            ended.append((item, self._error, expect, answer.observed.disturbed > before))
        answer.begin("")
        answer.watch = False
        results = [self._result(answer, *outcome) for outcome in ended]
        if not _earned(results):  # Work that earns nothing anyway need not wait for anyone.
            results = [replace(result, doubt="") for result in results]
        return _Run(results, answer.calls, answer.observed, self.details)

    def _result(
        self, answer: Answer, item: Any, error: BaseException | None, expect: Expect, unsure: bool
    ) -> CheckResult:
        if error is None:
            doubt = _("The code interfered with the observation of which libraries it calls.")
            return replace(result_of(item, None, expect), doubt=doubt if unsure else "")
        try:
            failure = as_failure(item, error, answer.calls)
        except CheckFault:
            self.details[item.name] = "".join(traceback.format_exception(error))
            raise
        self.details[item.name] = failure.detail
        return result_of(item, failure, expect)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            reason = str(report.longrepr).strip().splitlines()[-1].removeprefix("E").strip()
            self.problems.append(f"{report.nodeid} does not load: {reason}")

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        self.problems += session.config.stash[PROBLEMS]
        for item in sorted(session.items, key=lambda item: markers.keeps(item) is not None):
            self._items.setdefault(markers.exercise_of(item), []).append(item)
        self._direct = set(filter(direct.needs_no_set_up, session.items))
        self._use(self)
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> pytest.TestReport:
        """Spares pytest a report, with its traceback, that nobody reads."""
        if call.excinfo:
            self._error = self._error or call.excinfo.value
            call.excinfo = None
        return pytest.TestReport("", ("", None, ""), {}, "passed", None, "call")


def _earned(results: list[CheckResult]) -> float:
    kept = math.prod(r.keeps for r in results if r.keeps is not None and not r.passed)
    return kept * sum(result.weight for result in results if result.passed)


def with_checks(root: Path, package: Path, use: Callable[[Checks], None]) -> None:
    checks = Checks(use)
    if not package.is_dir():
        use(checks)
        return
    sys.path.insert(0, str(root))
    # Cached bytecode would outlive an edit that keeps a file's size and its time to the second.
    sys.dont_write_bytecode = True
    os.chdir(package)  # pytest would read brackets in a path argument as a parameter.
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    options = ["-c", os.devnull, f"--rootdir={root}", f"--confcutdir={root}", "--assert=plain"]
    options += ["--import-mode=importlib", "-p", "autograder.checks.plugin"]
    for unused in _UNUSED_PLUGINS.split():
        options += ["-p", f"no:{unused}"]
    pytest.main(options, plugins=[checks])
