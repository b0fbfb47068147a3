"""The process that holds an idle IPython shell, and forks a worker whenever it is asked.

It is started by exec and never sees a check, a model answer or a submission, so no fork inherits
any. On request it forks a second server, which runs the lesson before it serves. A server exits
when its first socket closes.
"""

import gc
import json
import os
import random
import select
import signal
import socket
import sys
import warnings
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import psutil

from autograder.sandbox.cells import Cells
from autograder.sandbox.errors import describe
from autograder.sandbox.guards import Guards
from autograder.sandbox.launch import leave
from autograder.sandbox.lesson import run_lesson
from autograder.sandbox.link import FORK, KILL, LESSON, LINK, NUMBER, READY, REQUEST, send
from autograder.sandbox.memory import use_huge_pages
from autograder.sandbox.scratch import remove
from autograder.sandbox.stand_ins import open_no_windows, use_threads_for_pools
from autograder.sandbox.worker import serve


class Server:
    def __init__(self, cells: Cells, orders: dict[str, Any]) -> None:
        self._cells, self._orders = cells, orders
        self._guards = Guards([Path(path) for path in orders["secrets"]])
        # Each link, with the workers that it has asked for.
        self._links: dict[socket.socket, set[int]] = {}
        self._lesson: tuple[socket.socket, int] | None = None
        self._faithful = True
        _import(orders["needed_modules"])

    def serve(self, owner: socket.socket) -> None:
        self._links = {owner: set()}
        while owner in self._links:
            link = select.select(list(self._links), [], [])[0][0]
            message, handles = b"", list[int]()
            with suppress(OSError):
                message, handles, _, _ = socket.recv_fds(link, REQUEST.size, 1)
            if not message:
                self._drop(link)
            elif (reply := self._answer(link, *REQUEST.unpack(message), *handles)) is not None:
                with suppress(OSError):
                    link.sendall(NUMBER.pack(reply))
        for link in list(self._links):
            self._drop(link)
        if self._lesson:
            self._lesson[0].close()
            with suppress(psutil.TimeoutExpired):  # Still in the lesson, so it has no workers.
                psutil.Process(self._lesson[1]).wait(0.5)
                return
            _kill(self._lesson[1])

    def _answer(
        self, link: socket.socket, request: bytes, pid: int, handle: int = -1
    ) -> int | None:
        if request == FORK:
            self._links[link].add(pid := self._fork_worker(handle))
            return pid
        if request == KILL:
            self._links[link].remove(pid)
            return _kill(pid)
        if request == LINK:
            self._links[socket.socket(fileno=handle)] = set()
        elif request == LESSON:
            with socket.socket(fileno=handle) as theirs, suppress(OSError):
                send(self._lesson_server(theirs), LINK, handle=handle)
        elif request == READY:
            return self._faithful
        return None

    def _fork_worker(self, channel: int) -> int:
        if pid := self._fork():
            # Set on both sides of the fork, so that the group exists before either goes on.
            with suppress(OSError):
                os.setpgid(pid, pid)
            os.close(channel)
            return pid
        try:
            os.setpgid(0, 0)
            os.dup2(1, 2)
            serve(socket.socket(fileno=channel), self._cells, self._guards)
        finally:
            os._exit(1)

    def _lesson_server(self, pending: socket.socket) -> socket.socket:
        if self._lesson:
            return self._lesson[0]
        orders = self._orders
        _import(orders["lesson_modules"])
        ours, theirs = socket.socketpair()
        if pid := self._fork():
            theirs.close()
            self._lesson = ours, pid
            return ours
        try:
            ours.close()
            pending.close()
            folder = Path(orders["scratch"], "lesson")
            self._faithful = run_lesson(self._cells, orders["lesson"], orders["may_raise"], folder)
            use_huge_pages()
            self.serve(theirs)
        except SystemExit as reason:
            print(reason, file=sys.__stderr__, flush=True)
        finally:
            os._exit(0)

    def _fork(self) -> int:
        # Keeps the collector from writing to, and so copying, every page in each fork.
        gc.freeze()
        state = random.getstate()
        if not (pid := os.fork()):
            random.setstate(state)  # Python reseeds it in a child.
            for link in [*self._links, *(self._lesson or ())[:1]]:
                link.close()
        return pid

    def _drop(self, link: socket.socket) -> None:
        for pid in self._links.pop(link):
            _kill(pid)
        link.close()


def _import(modules: list[str]) -> None:
    """Libraries only, since no released file is in reach. A failure is left for a cell to meet."""
    for module in modules:
        with suppress(Exception), warnings.catch_warnings(action="ignore"):
            import_module(module)
    if "matplotlib.pyplot" in modules:
        open_no_windows()


def _kill(pid: int) -> int:
    """End a worker and all that it started. Returns its exit code, or minus the fatal signal."""
    for kill in (os.killpg, os.kill):
        with suppress(OSError):
            kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def main(owner: socket.socket) -> None:
    use_threads_for_pools()
    size = NUMBER.unpack(owner.recv(NUMBER.size, socket.MSG_WAITALL))[0]
    orders = json.loads(owner.recv(size, socket.MSG_WAITALL))
    os.environ["IPYTHONDIR"] = str(Path(orders["scratch"], "ipython"))
    Path(os.environ["IPYTHONDIR"]).mkdir()
    os.chdir(os.environ["IPYTHONDIR"])
    Server(Cells(describe), orders).serve(owner)
    remove(Path(orders["scratch"]))  # A grader that was killed cannot remove its scratch folder.
    leave()
