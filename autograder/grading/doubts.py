"""Finds where the grading machine, and not the student, may have lost an exercise its points."""

import ast
import builtins
import re
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import takewhile
from pathlib import Path

from autograder.course.master import MasterCell
from autograder.course.statements import Statement, needed
from autograder.grading.failures import line_of
from autograder.grading.kernel import Failure, Kernel
from autograder.i18n import _
from autograder.results import ExerciseResult
from autograder.sandbox.client import Raised
from autograder.submission.plan import Step

# A library of another version, the guards, and the three ways of finding no network.
_REFUSALS = ("ImportError", "PermissionError", "URLError", "gaierror", "ConnectionError")
# Errors of other types that only this machine raises. A misspelt name gets none of them.
_ONLY_HERE = re.compile(
    # An earlier NumPy, such as Colab's, has these names, and takes one entry for a number.
    r"was removed in|deprecated alias|no attribute '(trapz|in1d|row_stack|tostring)'"
    r"|only 0-dimensional arrays can be converted|^setting an array element with a sequence\.$"
    # Python 3.15 has these names.
    r"|name '(frozendict|sentinel)' is not defined|'math' has no attribute '(fmax|fmin|signbit)'"
    r"|no running event loop|attached to a different loop|'Shell' object has no attribute 'kernel'"
    r"|not allowed to raise maximum limit|getpwuid\(\)"
)
_UNPACKING = re.compile(r"unpacking cannot be used in (dict )?comprehension")
_UNDEFINED = re.compile(r"name '(\w+)' is not defined")
_BUILT_IN = {*dir(builtins), "get_ipython", "display"}
_MAX_HELPER_BYTES = 2**20


@dataclass(frozen=True)
class Doubt:
    reason: str
    package: str = ""
    statement: Statement | None = None


def find_doubt(
    cell: MasterCell,
    result: ExerciseResult,
    kernel: Kernel,
    raised: list[Raised],
    helpers: dict[Path, Path],
) -> Doubt | None:
    """`raised` holds the errors of the exercise's own calls."""
    if reason := next((check.doubt for check in result.checks if check.doubt), ""):
        return Doubt(reason)
    # A function that returns a wrong value has run. A test cell may read what was never updated.
    if result.fault != "error" and (cell.role, result.fault) != ("test", "value"):
        return None
    if cell.role == "test" and _follows_a_blank(cell, kernel):
        return None
    causes: list[tuple[Raised, Statement | None]] = [(error, None) for error in raised]
    for failure in _failures_behind(cell, kernel):
        if isinstance(failure.error, Raised):
            causes.append((failure.error, failure.statement))
        elif failure.step.is_lesson:
            return Doubt(_("The given code did not finish on the grading machine."))
    # A statement that the guards refused may have been there for its effect, and bind no name.
    lacks_a_file = any(error.name == "FileNotFoundError" for error, _statement in causes)
    causes += [
        (each.error, each.statement)
        for each in kernel.failures
        if isinstance(each.error, Raised) and each.error.name == "PermissionError"
        if lacks_a_file or each.step in _answer_cells(cell, kernel)
    ]
    undefined = {name for error, _statement in causes for name in _UNDEFINED.findall(error.message)}
    modules = [(error.module, statement) for error, statement in causes]
    for module, statement in [*modules, *_imports_of(undefined, kernel)]:
        package = module.partition(".")[0]
        if package and _is_written(package, kernel, helpers) and not _is_installed(package):
            reason = _(
                "This answer needs `{package}`, which is neither on the grading machine nor among "
                "the submitted files."
            )
            return Doubt(reason.format(package=package), package, statement)
    reason = _("This answer needs something that the grading machine lacks or refuses.")
    for error, statement in causes:
        brings_names = statement and "*" in statement.binds and error.kind == "environment"
        if (
            error.module
            or error.name in _REFUSALS
            or brings_names
            or _ONLY_HERE.search(error.message)
        ):
            return Doubt(reason, statement=statement)
    newer = "\n".join(step.source for step in kernel.steps if _needs_a_newer_python(step))
    return Doubt(reason) if {cell.function, *undefined} & {*re.findall(r"\w+", newer)} else None


def _imports_of(names: set[str], kernel: Kernel) -> Iterator[tuple[str, Statement]]:
    """An import under `try` fails in silence, and only its name is missed."""
    for statement in (each for step in kernel.steps for each in step.statements):
        for node in ast.walk(statement.node) if statement.binds & names else ():
            if isinstance(node, ast.Import | ast.ImportFrom):
                imported = Statement("", statement.line, node)
                yield (imported.module if imported.binds & names else ""), statement


def _needs_a_newer_python(step: Step) -> bool:
    """Python 3.15 has lazy imports, and unpacking in comprehensions."""
    if (error := step.syntax_error) is None:
        return False
    line = line_of(step.source, error.lineno or 0)
    return line.startswith(("lazy import ", "lazy from ")) or bool(_UNPACKING.search(error.msg))


def _answer_cells(cell: MasterCell, kernel: Kernel) -> list[Step]:
    """Those that define a checked function, or the student's last one above a test."""
    if cell.role == "check":
        return [s for s in kernel.steps if any(cell.function in e.binds for e in s.statements)]
    above = takewhile(lambda step: step.given is not cell, kernel.steps)
    return [step for step in above if step.given is None or step.given.role == "answer"][-1:]


def _follows_a_blank(test: MasterCell, kernel: Kernel) -> bool:
    return any(s.given and s.given.released == s.source for s in _answer_cells(test, kernel))


def _failures_behind(cell: MasterCell, kernel: Kernel) -> Iterator[Failure]:
    """Those that kept something which the exercise uses from being defined."""
    statements = [each for step in kernel.steps for each in step.statements]
    tests = [each for step in kernel.steps if step.given is cell for each in step.statements]
    names = {name for each in tests for name in each.reads} if tests else {cell.function}
    seen: set[Statement] = set()
    while True:
        used = needed(names, statements)
        # A star import or a magic can bind any name, so it is behind those that nothing binds.
        unbound = names.union(*(s.reads for s in used)).difference(*(s.binds for s in statements))
        used |= {each for each in statements if unbound - _BUILT_IN and "*" in each.binds}
        used.update(tests)
        failures = [failure for each, failure in kernel.missed.items() if each in used]
        if not (fresh := [failure for failure in failures if failure.statement not in seen]):
            return
        yield from fresh
        seen |= {failure.statement for failure in fresh}
        names = names.union(*(failure.statement.reads for failure in fresh))


def _is_written(name: str, kernel: Kernel, helpers: dict[Path, Path]) -> bool:
    """A name that code made up during a hidden call could carry that call's values to a page."""
    texts = [step.source for step in kernel.steps] + [
        path.read_text(errors="replace")
        for path in helpers.values()
        if path.suffix == ".py" and path.is_file() and path.stat().st_size < _MAX_HELPER_BYTES
    ]
    return name.isidentifier() and any(re.search(rf"\b{name}\b", text) for text in texts)


def _is_installed(package: str) -> bool:
    try:
        return find_spec(package) is not None
    except ValueError:  # It is loaded, as `__main__` is.
        return True
