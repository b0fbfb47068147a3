"""IPython, unattended. It differs from a kernel only where a person, a screen or a network would.

Its one addition is that a statement which cannot work on the grading machine does not end its cell.
"""

import ast
import re
import subprocess
import sys
from collections.abc import Callable
from contextlib import nullcontext, redirect_stderr
from typing import Any, ClassVar

from IPython.core.compilerop import CachingCompiler
from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

# On the student's own machine, the statement may well have worked.
_CANNOT_WORK_HERE = (
    *(ImportError, OSError, EOFError, SystemExit, KeyboardInterrupt),
    *(UsageError, subprocess.SubprocessError),
)
_INSTALLERS = ("pip", "conda", "mamba", "micromamba", "uv")
_FOR_A_SCREEN = ("autosave", "clear", "less", "more", "man")
_INSTALLS = re.compile(rf"\b({'|'.join(_INSTALLERS)}|pip3|apt)\b.*\binstall\b")


def cannot_work_here(error: BaseException) -> bool:
    """Or was raised in place of such an error, as by `%run` for a missing file."""
    return any(isinstance(e, _CANNOT_WORK_HERE) for e in (error, error.__context__))


class _Compiler(CachingCompiler):
    """Its state is the class's, since `%run` makes another compiler for a notebook."""

    # Saves the code, and returns its file's name and the line of the cell at which it starts.
    save: ClassVar[Callable[[str, str], tuple[str, int]]]
    latest, first_line = "", 1

    def cache(self, transformed_code: str, number: int = 0, raw_code: str | None = None) -> str:
        typed = raw_code or transformed_code
        _Compiler.latest, _Compiler.first_line = _Compiler.save(transformed_code, typed)
        return _Compiler.latest


class Shell(InteractiveShell):
    # Told the line of each top-level statement, before it runs.
    announce: Callable[[int], None]

    @classmethod
    def start(
        cls, save: Callable[[str, str], tuple[str, int]], announce: Callable[[int], None]
    ) -> Shell:
        config = Config({"HistoryManager": {"enabled": False}})
        shell = cls.instance(config=config, compiler_class=_Compiler)
        # The first cell loads a part of IPython, which each fork would otherwise load again.
        _Compiler.save, shell.announce = lambda *_: ("<start>", 1), lambda _: None
        shell.run_cell("%load_ext storemagic")
        _Compiler.save, shell.announce = save, announce
        return shell

    def run(self, source: str, is_test: bool) -> tuple[Any, list[tuple[int, BaseException]]]:
        """The value that the cell displays, and each error with the line of its statement."""
        self._errors: list[tuple[int, BaseException]] = []
        self._line, self._is_test = 0, is_test
        with redirect_stderr(_Complaints(self)) if is_test else nullcontext():
            value = self.run_cell(source, store_history=True).result
        errors, self._errors, self.last_execution_result = self._errors, [], None
        return value, errors

    async def run_ast_nodes(
        self,
        nodelist: list[ast.stmt],
        cell_name: str,
        interactivity: str = "last_expr",
        compiler: Any = compile,
        result: Any = None,
    ) -> bool:
        if shift := _Compiler.first_line - 1:
            nodelist = [ast.increment_lineno(node, shift) for node in nodelist]
        nodes, goes_on = [one for node in nodelist for one in _split(node)], False
        for node in nodes:
            self._line = node.lineno
            self.announce(node.lineno)
            shown = interactivity if node is nodes[-1] or interactivity == "all" else "none"
            if await super().run_ast_nodes([node], cell_name, shown, compiler, result):
                # Once one is left out, the errors that follow may be its doing.
                goes_on |= any(cannot_work_here(e) for _line, e in self._errors[-1:])
                if self._is_test or not goes_on:
                    return True
        return goes_on

    def should_run_async(self, raw_cell: str, **kwargs: Any) -> bool:
        """IPython's own compiles each cell once more, to find out."""
        may_await = "await" in raw_cell or "async" in raw_cell
        return may_await and super().should_run_async(raw_cell, **kwargs)

    def showtraceback(self, exc_tuple: Any = None, *args: Any, **kwargs: Any) -> None:
        """A kernel reports an error wherever this is called, from inside a magic too."""
        if error := (exc_tuple or sys.exc_info())[1]:
            self._errors.append((self._line, error))

    def showsyntaxerror(self, *args: Any, **kwargs: Any) -> None:
        self.showtraceback()

    showindentationerror = showsyntaxerror

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        if magic_name in _INSTALLERS + _FOR_A_SCREEN:
            return None
        return super().run_line_magic(magic_name, _once(magic_name, line), _stack_depth + 1)

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        return super().run_cell_magic(magic_name, _once(magic_name, line), cell)

    def system(self, cmd: str) -> None:
        """IPython's own needs a terminal device, which is outside the box."""
        command = self.var_expand(cmd, depth=1)
        if not _INSTALLS.search(command):
            options: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
            done = subprocess.run(command, shell=True, errors="replace", check=False, **options)
            sys.stdout.write(done.stdout.replace("\n", "\r\n"))
            self.user_ns["_exit_code"] = done.returncode

    def enable_matplotlib(self, gui: str | None = None) -> Any:
        return super().enable_matplotlib("agg" if gui == "agg" else "inline")

    def enable_gui(self, gui: str | None = None) -> None:
        pass

    def ask_exit(self) -> None:
        raise SystemExit

    # IPython 9 keeps all printed text and formats each traceback, for `%notebook` alone.
    def _tee(self, channel: str) -> Any:
        return nullcontext()

    def _format_exception_for_storage(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        return {}


class _Complaints:
    """A test's stderr. One that catches an error and reports it there has failed."""

    def __init__(self, shell: Shell) -> None:
        self._shell, self._stream = shell, sys.stderr

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        trace = sys.exc_info()[2]
        caught_by = trace.tb_frame.f_code.co_filename if trace else ""
        if sys.stderr is self and caught_by == _Compiler.latest:
            self._shell.showtraceback()
        return self._stream.write(text)


def _split(node: ast.stmt) -> list[ast.stmt]:
    """One missing module must not keep out the others."""
    if isinstance(node, ast.Import):
        return [ast.copy_location(ast.Import([alias]), node) for alias in node.names]
    return [node]


def _once(magic: str, line: str) -> str:
    """Left to choose its number of loops, `%timeit` takes seconds for any statement."""
    return f"-n1 {line}" if magic == "timeit" and not re.search(r"(^|\s)-\w*n", line) else line
