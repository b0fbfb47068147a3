"""Grades folders in parallel: one fork server, and a fork of one examiner for each job."""

import json
import os
import socket
import tempfile
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from multiprocessing.connection import Connection, Pipe, wait
from pathlib import Path
from typing import Self, cast

import autograder
from autograder.errors import UserError
from autograder.grading.brief import Brief, Graded
from autograder.grading.head_start import likely_libraries
from autograder.grading.libraries import lesson_modules, needed_modules
from autograder.results import Report
from autograder.sandbox import launch
from autograder.sandbox.link import NUMBER, Link, SandboxBroken
from autograder.sandbox.scratch import files_in, make_scratch, remove


def _allowed_cores() -> list[int]:
    return sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []


def available_cores() -> int:
    """Those that CPU affinity and a container's quota really leave."""
    cores = len(_allowed_cores()) or os.cpu_count()
    with suppress(OSError, ValueError):  # No control group, or no quota.
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        cores = min(cores or 1, -(-int(quota) // int(period)))
    return cores or 1


class Examiners:
    """A context manager. It never forks or runs pytest in the calling process."""

    def __init__(self, brief: Brief, jobs: int) -> None:
        self._brief, self._jobs = brief, jobs
        self._cleanup = ExitStack()
        self._examiners: list[Connection] = []

    def __enter__(self) -> Self:
        with ExitStack() as cleanup:
            family = launch.start(*likely_libraries(self._brief.checks))
            self._server, self._head = family.server, family.examiner
            self._scratch = Path(tempfile.mkdtemp(prefix="autograder-")).resolve()
            cleanup.callback(remove, self._scratch)
            cleanup.callback(family.stop, patience=2)
            if self._brief.user:
                self._scratch.chmod(0o711)
            self._instruct_server()
            self._orders = cleanup.enter_context(Connection(os.dup(self._head.socket.fileno())))
            with self._link.branch().socket as link, suppress(ConnectionError):
                socket.send_fds(self._head.socket, [b"L"], [link.fileno()])
                self._orders.send((self._brief, self._scratch, self._jobs > 1))
            self._cleanup = cleanup.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._cleanup.close()

    def await_lesson(self) -> None:
        """Raises if it does not run, the checks do not load, or the guards do not hold."""
        self._await_examiners()
        try:
            self._link.after_lesson.is_faithful  # noqa: B018
        except SandboxBroken:
            notebook = self._brief.source / f"{self._brief.master.name}.ipynb"
            raise UserError(
                f"The lesson of {notebook} does not run: {self._server.last_words()}. "
                "Correct the notebook."
            ) from None

    def grade(self, folders: Iterable[Path]) -> Iterator[tuple[Path, Graded]]:
        """Each folder with its result, in the order in which they finish."""
        self._await_examiners()
        waiting, deaths = deque(folders), Counter[Path]()
        # So few gain nothing from sharing a run of the lesson, unless that has begun.
        alone = len(waiting) <= 2 and self._jobs == 1
        busy: dict[Connection, Path] = {}

        def assign(connection: Connection) -> None:
            if waiting:
                busy[connection] = waiting.popleft()
                with suppress(ConnectionError):  # The read that follows finds it dead.
                    connection.send((busy[connection].absolute(), alone))

        for connection in self._examiners:
            assign(connection)
        if not alone:
            self.await_lesson()
        while busy:
            connection = cast(Connection, wait(list(busy))[0])
            folder = busy.pop(connection)
            try:
                graded: Graded = connection.recv()
            except (EOFError, ConnectionError):
                problem = f"The grading process died: {self._head.last_words()}."
                report = Report(self._brief.master.name, problem=problem, grader_at_fault=True)
                job = self._examiners.index(connection)
                graded, connection = Graded(report), self._hire(job)
                self._examiners[job] = connection
                deaths[folder] += 1
                if deaths[folder] == 1:
                    waiting.appendleft(folder)
                    assign(connection)
                    continue
            if alone and graded.report.grader_at_fault:
                self.await_lesson()
            assign(connection)
            yield folder, graded

    def _instruct_server(self) -> None:
        brief, scratch = self._brief, self._scratch
        make_scratch(scratch / "lesson", files_in(brief.source, brief.ignored))
        orders = {
            "lesson": [cell.released for cell in brief.master.having("lesson")],
            # nbgrader lets a plain assignment show an error on purpose.
            "may_raise": not brief.master.functions,
            "scratch": str(scratch),
            "secrets": [str(path) for path in (*brief.secrets, scratch, *autograder.__path__)],
            "lesson_modules": lesson_modules(brief),
            "needed_modules": needed_modules(brief),
        }
        message = json.dumps(orders).encode()
        self._link = Link(self._server.socket)
        with suppress(ConnectionError):  # The first request will find that it has died.
            self._server.socket.sendall(NUMBER.pack(len(message)) + message)
        if self._jobs > 1:
            self._link.after_lesson  # noqa: B018

    def _await_examiners(self) -> None:
        if self._examiners:
            return
        try:
            refusal = self._orders.recv()
        except (EOFError, ConnectionError):
            reason = self._head.last_words()
            refusal = f"The hidden checks cannot run, because their process died: {reason}."
        if refusal:
            raise UserError(refusal)
        self._examiners = [self._hire(job) for job in range(self._jobs)]

    def _hire(self, job: int) -> Connection:
        ours, theirs = Pipe()
        cores = _allowed_cores()
        try:
            with theirs:
                socket.send_fds(self._head.socket, [b"H"], [theirs.fileno()])
            # An examiner and its worker take turns, which is quicker when no other core must wake.
            ours.send(cores[job : job + 1] if len(cores) == self._jobs else [])
        except ConnectionError:
            raise UserError(
                f"The hidden checks have stopped: {self._head.last_words()}. Run the command again."
            ) from None
        return self._cleanup.enter_context(ours)
