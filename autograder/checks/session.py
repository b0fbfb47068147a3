"""Collects an assignment's hidden checks once, then runs them for answer after answer."""

import inspect
import os
import sys
from collections.abc import Callable, Generator
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from autograder.checks import Answer, Expect
from autograder.checks.expect import CheckFailed
from autograder.checks.plugin import STUDENT_ANSWER, exercise_of
from autograder.i18n import _
from autograder.results import CheckResult, Fault


class CheckFault(Exception):
    """A check is broken. That is the grader's fault, and never a score."""


class Checks:
    """A pytest plugin that hands itself to `use` in place of pytest's own loop."""

    def __init__(self, use: Callable[["Checks"], None]) -> None:
        self._use = use
        self._items: dict[str | None, list[Any]] = {}
        self._error: BaseException | None = None
        self._expect = Expect()
        self.problems: list[str] = []

    def has(self, exercise: str) -> bool:
        return any(_keeps(item) is None for item in self._items.get(exercise, []))

    def modules(self, exercise: str) -> list[ModuleType]:
        return [item.module for item in self._items[exercise]]

    def run(self, exercise: str, answer: Answer) -> list[CheckResult]:
        items = self._items[exercise]
        items[0].config.stash[STUDENT_ANSWER] = answer
        results = []
        for item, following in zip(items, [*items[1:], None], strict=True):
            self._error, self._expect = None, Expect()
            item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
            results.append((item, self._error, self._expect))
        return [_result(*outcome) for outcome in results]

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            reason = str(report.longrepr).strip().splitlines()[-1].removeprefix("E").strip()
            self.problems.append(f"{report.nodeid} does not load: {reason}")

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        for item in sorted(session.items, key=lambda item: _keeps(item) is not None):
            self._items.setdefault(exercise_of(item), []).append(item)
        self._use(self)
        return True

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Function, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        if call.when == "call":
            expect = item.funcargs.get("expect")
            self._expect = expect if isinstance(expect, Expect) else self._expect
        if call.excinfo:
            self._error = self._error or call.excinfo.value
            call.excinfo = None  # Spares pytest the formatting of a traceback that nobody reads.
        return (yield)


def with_checks(root: Path, package: Path, use: Callable[[Checks], None]) -> None:
    checks = Checks(use)
    if not package.is_dir():
        use(checks)
        return
    sys.path.insert(0, str(root))
    os.chdir(package)  # pytest would read brackets in a path argument as a parameter.
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    options = ["-c", os.devnull, f"--rootdir={root}", f"--confcutdir={root}", "--assert=plain"]
    options += ["--import-mode=importlib", "-p", "autograder.checks.plugin"]
    for unused in ("cacheprovider", "capture", "faulthandler", "logging", "warnings"):
        options += ["-p", f"no:{unused}"]
    pytest.main(options, plugins=[checks])


def _keeps(item: pytest.Item) -> float | None:
    marker = item.get_closest_marker("rule")
    return None if marker is None else float(marker.kwargs.get("keeps", [*marker.args, 0][0]))


def _result(item: pytest.Function, error: BaseException | None, expect: Expect) -> CheckResult:
    fault: Fault | None = None
    if isinstance(error, CheckFailed):
        fault = error.fault
    elif isinstance(error, AssertionError | pytest.fail.Exception):
        fault = "value"
    elif error:
        raise CheckFault(f"The hidden check {item.name} raised {error!r}.") from error
    title = (inspect.getdoc(item.function) or item.name).split("\n\n")[0].replace("\n", " ")
    for name, value in getattr(getattr(item, "callspec", None), "params", {}).items():
        title = title.replace(f"{{{name}}}", str(value)) if f"{{{name}}}" in title else title
    weight = item.get_closest_marker("weight")
    keeps = _keeps(item)
    return CheckResult(
        name=item.name,
        title=title,
        weight=0.0 if keeps is not None else float(weight.args[0]) if weight else 1.0,
        fault=fault,
        message=(str(error) or _("The result is not the expected one.")) if error else "",
        keeps=keeps,
        measures=tuple(expect.measures),
        plot=expect.plotted if fault else None,
    )
