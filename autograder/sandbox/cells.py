"""A worker's requests that run the notebook's cells."""

import ctypes
import importlib
import linecache
import numbers
import os
import re
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import numpy as np

from autograder.sandbox.scratch import HOME, PROGRESS, WORK
from autograder.sandbox.screen import Screen
from autograder.sandbox.shell import Shell
from autograder.sandbox.visible import font_cache

_GLANCE_SECONDS = 0.02


def cell_number(file: str) -> int:
    """Which cell a code object's file name stands for, from 1. Otherwise 0."""
    found = re.search(r"/cell-(\d{1,6})\.py$", file)
    return int(found[1]) if found else 0


class Cells:
    """One method for each request. `describe` turns an exception into plain data."""

    def __init__(self, describe: Callable[[BaseException], dict[str, Any]]) -> None:
        self._shell, self._describe = Shell.start(self._save, self._announce), describe
        self._screen = Screen(self._shell)
        self.names: dict[str, Any] = self._shell.user_ns
        self._recursion_limit = sys.getrecursionlimit()
        self._progress, self._files = -1, 0
        sys.path.insert(0, "")
        # Each of these loads a module on first use, which every fork would otherwise load again.
        self._open_store = type(self._shell.db)
        importlib.invalidate_caches()

    def move_to(self, scratch: Path) -> None:
        """Work in a folder that `make_scratch` has laid out."""
        self._home = scratch / HOME
        os.chdir(scratch / WORK)
        os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(self._home)
        os.environ["XDG_CACHE_HOME"] = str(self._home)
        (self._home / "matplotlib").symlink_to(font_cache())
        self._shell.db = self._open_store(str(self._home / ".ipython"))
        self._progress = os.open(scratch / PROGRESS, os.O_WRONLY)

    def tidy(self) -> None:
        """Undo what one cell or call could do to the next."""
        sys.setrecursionlimit(max(sys.getrecursionlimit(), self._recursion_limit))
        signal.setitimer(signal.ITIMER_REAL, 0)
        for name in ("stdout", "stderr"):
            if getattr(getattr(sys, name), "closed", False) or getattr(sys, name) is None:
                setattr(sys, name, open(os.devnull, "w"))  # noqa: PTH123, SIM115

    def run_cell(self, number: int, source: str, is_test: bool, is_shown: bool) -> list[object]:
        """The number that the cell ends with, its errors, and what it showed if `is_shown`.

        Tracebacks are traced to the cell if `number` is not 0.
        """
        self._number, self._source = number, source
        self._announce(0)
        importlib.invalidate_caches()
        with ExitStack() as stack:
            shown = stack.enter_context(self._screen.recording()) if is_shown else []
            value, errors = self._shell.run(source, is_test)
        self.tidy()
        failures = [[line, self._describe(error)] for line, error in errors[:50]]
        return [_as_points(value), failures, shown]

    def stop_busy_threads(self) -> None:
        """One that never rests would spend each exercise's time. An idle pool is left alone."""
        others = [t.ident or 0 for t in threading.enumerate() if t is not threading.main_thread()]
        for thread in others:
            with suppress(OSError, AttributeError):  # It has ended, or this is not Linux.
                clock = time.pthread_getcpuclockid(thread)
                before = time.clock_gettime(clock)
                time.sleep(_GLANCE_SECONDS)
                if time.clock_gettime(clock) > before:
                    stop = ctypes.py_object(SystemExit)
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), stop)

    def _announce(self, line: int) -> None:
        """Leave the line where the examiner can find it, should this process not come back."""
        with suppress(OSError):
            os.pwrite(self._progress, b"%9d" % line, 0)

    def _save(self, code: str, typed: str) -> tuple[str, int]:
        """Tools such as numba's cache need a cell to be a real file."""
        start = self._source.find(typed.strip())
        above = self._source.count("\n", 0, max(start, 0))
        self._files += 1
        stem = f"cell-{self._number}" if self._number and start >= 0 else f"code-{self._files}"
        name, text = str(self._home / f"{stem}.py"), "\n" * above + code
        with suppress(OSError):
            Path(name).write_text(text)
        linecache.cache[name] = (len(text), None, text.splitlines(keepends=True), name)
        return name, above + 1


def _as_points(value: object) -> float | None:
    if isinstance(value, bool | np.bool_):
        return None if value else 0.0
    with suppress(OverflowError):
        return float(value) if isinstance(value, numbers.Real) else None
    return None
