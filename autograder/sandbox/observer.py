"""Notes which Python functions run during a call, and whether something interfered with that.

It shares a process with the code that it observes, so it cannot be made proof against that code.
It is made hard to disturb unnoticed, and a disturbed observation goes to a person.
"""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import _bootstrap
from types import FrameType
from typing import Any, ClassVar

# A function's module and qualified name.
Function = tuple[str, str]
# An observation is whole only if it starts and ends with these.
SEALS = (__name__, "_opening"), (__name__, "_closing")
# Audit events that switch the tracer off, or start code that it cannot see.
_DISTURBANCES = frozenset(
    {"sys.settrace", "sys.setprofile", "sys.addaudithook", "sys.monitoring.register_callback"}
    | {"_thread.start_new_thread", "_thread.start_joinable_thread"}
)
# `sys.monitoring` numbers its tools from 0 to 5.
_MONITORS = 6


class Observer:
    _current: ClassVar[Observer | None] = None
    _listening: ClassVar[bool] = False

    def __init__(self, own_folder: str, listen: bool, calls: int) -> None:
        """`own_folder` holds the modules that are no library's. `listen` adds an audit hook,
        which lasts as long as the process. It looks at the first `calls` function calls."""
        self.functions: list[Function] = []
        self._own_folder, self._listen = own_folder, listen
        self._seen: set[tuple[object, int]] = set()
        self._noted, self._left = 0, calls
        self._disturbed = self._has_imported = False
        self._lock = threading.RLock()
        if listen and not Observer._listening:
            Observer._listening = True
            sys.addaudithook(_overhear)

    @contextmanager
    def watching(self) -> Iterator[None]:
        with unobserved():
            # No tracer sees what a profiler's or a monitor's function calls.
            rivals = [sys.getprofile(), *map(sys.monitoring.get_tool, range(_MONITORS))]
            self._disturbed = self._listen and any(each is not None for each in rivals)
            tracer, previous = self._note, threading.gettrace()
            threading.settrace(tracer)
            sys.settrace(tracer)
            outer, Observer._current = Observer._current, self
            try:
                _opening()
                yield
                if self._left <= 0:
                    sys.settrace(tracer)
                whole = len(self._seen) == len(self.functions) == self._noted
                if whole and not self._disturbed and threading.gettrace() is tracer:
                    _closing()
            finally:
                Observer._current = outer
                threading.settrace(previous)

    def _note(self, frame: FrameType, event: str, arg: object) -> None:
        # Reading `f_code` is an audit event, which would double the cost of each call.
        key = frame.f_globals.get("__name__"), frame.f_lineno
        if key in self._seen:
            self._left -= 1
            if self._left <= 0:
                sys.settrace(None)
        elif not self._importing(frame):
            with self._lock:
                if key not in self._seen:
                    self._seen.add(key)
                    self.functions.append((str(key[0]), frame.f_code.co_qualname))
                    self._noted += 1

    def _importing(self, frame: FrameType | None) -> bool:
        """To import a library is not to use it."""
        if not self._has_imported:  # Spares most calls the walk up the stack.
            self._has_imported = frame is not None and frame.f_globals is vars(_bootstrap)
            return False
        while frame is not None and frame.f_code.co_name != "<module>":
            frame = frame.f_back
        spec = frame and frame.f_globals.get("__spec__")
        if not frame or not spec or frame.f_globals.get("__name__") == "__main__":
            return False
        return not str(spec.origin).startswith(self._own_folder)


@contextmanager
def unobserved() -> Iterator[None]:
    """Suspend the observation, if there is one, as for the length of a callback."""
    tracer = sys.gettrace()
    sys.settrace(None)
    try:
        yield
    finally:
        sys.settrace(tracer)


def _overhear(event: str, arguments: tuple[Any, ...]) -> None:
    if event in _DISTURBANCES:
        observer, caller = Observer._current, sys._getframe(1).f_globals
        # A thread that `threading` starts installs the tracer for itself.
        if observer and caller is not vars(threading) and caller is not globals():
            observer._disturbed = True


def _opening() -> None:
    pass


def _closing() -> None:
    pass
