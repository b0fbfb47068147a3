"""Runs the lesson once, and replays it around cells that a student has put inside it.

Each cell's bindings are recorded. In a fork, a lesson cell whose inputs the student has left alone
is replaced by its recorded bindings; any other runs again. The result is that of a run from top to
bottom, for the price of only the cells that the student has affected.
"""

import ast
import dis
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from types import CodeType, FunctionType
from typing import Any

import numpy as np
from IPython.core.interactiveshell import InteractiveShell

_MAX_DEPTH = 6


class LessonFailed(Exception):
    pass


class NeedsFullRun(Exception):
    """Code in mid-lesson uses an object that the recording holds in a later state."""


@dataclass(frozen=True)
class _Cell:
    source: str
    code: CodeType
    before: dict[str, Any]
    bound: dict[str, Any]
    deleted: set[str]


class Lesson:
    def __init__(self, shell: InteractiveShell, sources: list[str], may_raise: bool) -> None:
        """With `may_raise`, only a missing module or file is a failure."""
        self._fatal = (ImportError, OSError) if may_raise else (BaseException,)
        self._shell = shell
        self._names = shell.user_ns
        self._cells: list[_Cell] = []
        # By id(): each object's content when the lesson ends, and the last cell that changed it.
        self._final: dict[int, int] = {}
        self._last_changed: dict[int, int] = {}
        for source in sources:
            self._record(source)
        self._position = len(sources)
        self._recorded = True

    def rewind(self, position: int, recorded: bool) -> None:
        """Go back to before a cell. Unless `recorded`, every later cell will really run."""
        self._names.clear()
        self._names.update(self._cells[position].before)
        self._position, self._recorded = position, recorded

    def advance(self, may_run: bool) -> None:
        """Have the effect of the next lesson cell."""
        cell = self._cells[self._position]
        ran = False
        if may_run and not (self._recorded and self._inputs_intact(cell)):
            self.admit(cell.code)
            ran = self._shell.run_cell(cell.source, silent=True).success
        if not ran:
            self._names.update(cell.bound)
            for name in cell.deleted:
                self._names.pop(name, None)
        self._position += 1

    def admit(self, code: CodeType) -> None:
        """Raise unless the recording holds all that `code` reads in its state at this point."""
        if not self._recorded or self._position == len(self._cells):
            return
        for name in self._reads(code):
            if self._last_changed.get(id(self._names.get(name)), -1) >= self._position:
                raise NeedsFullRun

    def _record(self, source: str) -> None:
        before = dict(self._names)
        result = self._shell.run_cell(source, silent=True)
        error = result.error_before_exec or result.error_in_exec
        if isinstance(error, self._fatal):
            first_line = source.strip().partition("\n")[0]
            raise LessonFailed(f"the cell that starts `{first_line}` raised {error!r}")
        python = "" if result.error_before_exec else self._shell.transform_cell(source)
        code = compile(python, "<lesson>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        stored = {step.argval for step in dis.get_instructions(code) if step.opname == "STORE_NAME"}
        bound = {
            name: value
            for name, value in self._names.items()
            if name in stored or name not in before or before[name] is not value
        }
        used = [before[name] for name in self._reads(code) if name in before]
        for value in [*used, *bound.values()]:
            digest = _digest(value)
            if self._final.get(id(value), digest) != digest:
                self._last_changed[id(value)] = len(self._cells)
            self._final[id(value)] = digest
        self._cells.append(_Cell(source, code, before, bound, before.keys() - self._names.keys()))

    def _inputs_intact(self, cell: _Cell) -> bool:
        for name in self._reads(cell.code):
            if (name in self._names) != (name in cell.before):
                return False
            recorded = self._final.get(id(cell.before.get(name)))
            if name in cell.before and _digest(self._names[name]) != recorded:
                return False
        return True

    def _reads(self, code: CodeType) -> set[str]:
        """The global names that `code` may read, also through the notebook's functions."""
        found: set[str] = set()
        pending = list(_free_names(code))
        while pending:
            if (name := pending.pop()) not in found:
                found.add(name)
                for function in self._functions(self._names.get(name)):
                    pending += _free_names(function.__code__)
        return found

    def _functions(self, value: object) -> Iterator[FunctionType]:
        for member in vars(value).values() if isinstance(value, type) else [value]:
            if isinstance(member, FunctionType) and member.__globals__ is self._names:
                yield member


@cache
def _free_names(code: CodeType) -> frozenset[str]:
    """The globals that `code` loads before it has bound them itself."""
    free: set[str] = set()
    bound: set[str] = set()
    for step in dis.get_instructions(code):
        if step.opname == "STORE_NAME":
            bound.add(step.argval)
        elif step.opname in ("LOAD_NAME", "LOAD_GLOBAL"):
            free |= {step.argval} - bound
        elif isinstance(step.argval, CodeType):
            free |= _free_names(step.argval) - bound
    return frozenset(free)


def _digest(value: object, depth: int = 0) -> int:
    """Hashes data by its content, and anything else by its identity."""
    if depth > _MAX_DEPTH:
        return id(value)
    match value:
        case None | int() | float() | complex() | str() | bytes() | np.generic():
            return hash((type(value), repr(value)))
        case np.ndarray():
            return hash((value.shape, value.dtype.str, zlib.crc32(value.tobytes("A"))))
        case np.random.Generator():
            return _digest(value.bit_generator.state)
        case np.random.RandomState():
            return _digest(value.get_state())
        case dict():
            return _digest(list(value.items()), depth)
        case list() | tuple() | set():
            return hash((type(value), *(_digest(item, depth + 1) for item in value)))
    return id(value)
