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
from autograder.grading.brief import Brief, Graded, Turn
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

    def grade(
        self, folders: Iterable[Path], samples: Iterable[Path] = ()
    ) -> Iterator[tuple[Path, Graded]]:
        """Each folder with its result, in the order in which they finish. `samples` start first."""
        self._await_examiners()
        waiting, deaths = deque(folders), Counter[Path]()
        # So few gain nothing from sharing a run of the lesson, unless that has begun.
        usual: Turn = "alone" if len(waiting) <= 2 and self._jobs == 1 else "in class"
        # While the first examiner awaits the lesson, the others try the end of the queue early.
        untried = len(waiting) - 1
        waiting.extendleft(reversed(list(samples)))
        busy: dict[Connection, tuple[Path, Turn]] = {}
        finished: list[tuple[Path, Graded]] = []

        def assign(connection: Connection) -> None:
            nonlocal untried
            if not waiting:
                return
            is_early = untried > 0 and bool(busy)
            untried -= is_early
            folder = waiting.pop() if is_early else waiting.popleft()
            busy[connection] = folder, "early" if is_early else usual
            with suppress(ConnectionError):  # The read that follows finds it dead.
                connection.send((folder.absolute(), busy[connection][1]))

        for connection in self._examiners:
            assign(connection)
        has_lesson = False
        while busy:
            connection = cast(Connection, wait(list(busy))[0])
            folder, turn = busy.pop(connection)
            try:
                graded: Graded | None = connection.recv()
            except EOFError, ConnectionError:
                deaths[folder] += 1
                graded = self._died() if deaths[folder] > 1 else None
                job = self._examiners.index(connection)
                connection = self._examiners[job] = self._hire(job)
            if turn == "in class" or (turn == "alone" and graded and graded.report.grader_at_fault):
                self.await_lesson()
                has_lesson, untried = True, 0
            if graded:
                finished.append((folder, graded))
            else:
                waiting.appendleft(folder)
            assign(connection)
            if has_lesson or usual == "alone":
                yield from finished
                finished.clear()

    def _died(self) -> Graded:
        problem = f"The grading process died: {self._head.last_words()}."
        return Graded(Report(self._brief.master.name, problem=problem, grader_at_fault=True))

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
        except EOFError, ConnectionError:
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
