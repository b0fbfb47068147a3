"""The untrusted side: a fork of the template that runs student code on request."""

import ast
import importlib
import linecache
import numbers
import os
import pwd
import resource
import signal
import socket
import sys
import tempfile
import threading
import traceback
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from IPython.core.interactiveshell import InteractiveShell

from autograder.sandbox import wire
from autograder.sandbox.calls import observe
from autograder.sandbox.guards import Guards
from autograder.sandbox.lesson import Lesson, NeedsFullRun

MB = 2**20
# Errors that say the grading machine differs from the student's, not that the code is wrong.
# A statement that parses can still fail to compile here, as Jupyter's top-level `await` does.
_ENVIRONMENTAL = (ImportError, OSError, EOFError, SystemExit, KeyboardInterrupt, SyntaxError)


def serve(channel: socket.socket, shell: InteractiveShell, lesson: Lesson, guards: Guards) -> None:
    requests = channel.makefile("rb")

    def receive() -> Any:
        header = requests.read(wire.HEADER.size)
        return wire.decode(header + requests.read(wire.message_size(header) - len(header)))

    terms = receive()
    worker = _Worker(shell, lesson, Path(terms["scratch"]))
    _set_limits(terms["limits"], terms["user"])
    missing, gate = guards.apply(Path(terms["scratch"]))
    if gate is None:
        channel.sendall(wire.encode(missing))
    else:
        socket.send_fds(channel, [wire.encode(missing)], [gate])
        os.close(gate)

    me = os.getpid()
    while True:
        action, *arguments = receive()
        try:
            value = getattr(worker, action)(*arguments)
            reply = wire.encode({"value": value}, terms["limits"]["output_mb"] * MB / 2)
        except BaseException as error:
            worker.tidy()
            reply = wire.encode({"error": _describe(error)})
        if os.getpid() != me:  # Student code forked, and the child has come back here too.
            return
        worker.tidy()
        channel.sendall(reply)


class _Worker:
    """One method for each request."""

    def __init__(self, shell: InteractiveShell, lesson: Lesson, scratch: Path) -> None:
        self._shell, self._lesson, self._scratch = shell, lesson, scratch
        self._recursion_limit = sys.getrecursionlimit()
        self._lesson_folder = str(Path.cwd())
        sys.path[sys.path.index(self._lesson_folder)] = str(scratch)
        os.chdir(scratch)
        os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(scratch)

    def tidy(self) -> None:
        """Undo what one piece of code could do to the next."""
        sys.setrecursionlimit(max(sys.getrecursionlimit(), self._recursion_limit))
        signal.setitimer(signal.ITIMER_REAL, 0)
        for name in ("stdout", "stderr"):
            if getattr(getattr(sys, name), "closed", True):
                setattr(sys, name, open(os.devnull, "w"))  # noqa: PTH123, SIM115

    def rewind(self, position: int, recorded: bool) -> None:
        self._lesson.rewind(position, recorded)
        if not recorded:
            for name, module in list(sys.modules.items()):
                if str(vars(module).get("__file__")).startswith(self._lesson_folder):
                    del sys.modules[name]

    def advance(self, may_run: bool) -> None:
        self._lesson.advance(may_run)

    def open_cell(self, number: int, source: str) -> None:
        name = _file_name(number)
        linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
        importlib.invalidate_caches()

    def run(self, number: int, line: int, code: str) -> bool:
        """Run one statement. Returns whether it left a thread running."""
        threads = threading.active_count()
        self._execute(number, ast.increment_lineno(ast.parse(code), line - 1), "exec")
        return threading.active_count() > threads

    def evaluate(self, number: int, line: int, code: str) -> float | None:
        """The value of an expression, if it is a number."""
        tree = ast.increment_lineno(ast.parse(code, mode="eval"), line - 1)
        value = self._execute(number, tree, "eval")
        if isinstance(value, bool | np.bool_):
            return None if value else 0.0
        return float(value) if isinstance(value, numbers.Real) else None

    def defines(self, name: str) -> bool:
        return name in self._shell.user_ns

    def call(self, name: str, args: list[Any], kwargs: dict[str, Any], watch: bool) -> object:
        with suppress(OSError):
            os.chdir(self._scratch)
        return observe(self._shell.user_ns[name], args, kwargs, watch)

    def _execute(self, number: int, tree: Any, mode: str) -> Any:
        code = self._shell.compile(tree, _file_name(number), mode)
        self._lesson.admit(code)
        with self._shell.builtin_trap:
            return eval(code, self._shell.user_ns)


def _file_name(number: int) -> str:
    return f"<cell {number}>"


def _describe(error: BaseException) -> dict[str, object]:
    cell = line = 0
    places = [(frame.f_code.co_filename, n) for frame, n in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((str(error.filename), error.lineno or 0))
    for file, number in places:
        if file.startswith("<cell "):
            cell, line = int(file[6:-1]), number
    traceback.clear_frames(error.__traceback__)
    kind = "code"
    if isinstance(error, NeedsFullRun):
        kind = "full-run"
    elif isinstance(error, MemoryError):
        kind = "memory"
    elif isinstance(error, _ENVIRONMENTAL):
        kind = "environment"
    message = ""
    with suppress(Exception):
        message = str(error.msg if isinstance(error, SyntaxError) else error)[:1000]
    name = "MemoryError" if kind == "memory" else type(error).__name__
    return {"kind": kind, "name": name, "message": message, "cell": cell, "line": line}


def _set_limits(limits: dict[str, float], user: str | None) -> None:
    memory = psutil.Process().memory_info().vms + limits["memory_mb"] * MB
    for kind, amount in (
        (resource.RLIMIT_AS, memory),
        (resource.RLIMIT_FSIZE, limits["file_mb"] * MB),
        (resource.RLIMIT_NOFILE, 256),
        (resource.RLIMIT_CORE, 0),
    ):
        with suppress(ValueError):  # Already lower, or not adjustable on this system.
            resource.setrlimit(kind, (int(amount), int(amount)))
    if user:
        account = pwd.getpwnam(user)
        for path in (Path.cwd(), *Path.cwd().rglob("*")):
            os.chown(path, account.pw_uid, account.pw_gid)
        os.setgroups([])
        os.setgid(account.pw_gid)
        os.setuid(account.pw_uid)
