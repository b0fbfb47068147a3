"""Splits a code cell into top-level statements, so that one can fail without the others."""

import ast
import re
import symtable
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache

# These only wrap the cell's code.
_WRAPPING_MAGIC = re.compile(r"\A(\s*)%%(time|capture|prun)\b.*")
_BINDING_MAGIC = re.compile(r"get_ipython\(\)\.run_\w+_magic\('(reset|pylab|run|load_ext)'")
_IPYTHON_LINE = re.compile(r"(?m)(^|=) *[%!?/,;]|\?$")
_MAX_REWRITING = 2_000_000
_ALIASING = (ast.Assign, ast.AnnAssign, ast.Name, ast.BinOp, ast.BitOr, ast.expr_context)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass(frozen=True, eq=False)
class Statement:
    code: str
    line: int
    node: ast.stmt

    @cached_property
    def key(self) -> tuple[str, ...]:
        """Equal for statements that differ only in layout and comments."""
        return tuple(_shape(node) for node in ast.walk(self.node))

    @cached_property
    def binds(self) -> frozenset[str]:
        """With "*" for a statement that can bind any name."""
        return frozenset([*_bound_names(self.node), *"*" * bool(_BINDING_MAGIC.match(self.code))])

    @cached_property
    def reads(self) -> frozenset[str]:
        """The notebook's names that it may look up, now or when its functions are called."""
        names: set[str] = set()
        with suppress(SyntaxError, RecursionError), warnings.catch_warnings(action="ignore"):
            pending = [symtable.symtable(self.code, "<cell>", "exec")]
            while pending:
                symbols = (table := pending.pop()).get_symbols()
                names |= {s.get_name() for s in symbols if s.is_global() and s.is_referenced()}
                pending += table.get_children()
        return frozenset(names)

    @property
    def module(self) -> str:
        """The one that it imports, if any."""
        match self.node:
            case ast.Import([ast.alias(name)]) | ast.ImportFrom(str(name), level=0):
                return name
        return ""

    @property
    def runs_nothing(self) -> bool:
        """An import, or a function whose definition evaluates constants and annotations alone."""
        if not isinstance(node := self.node, ast.FunctionDef):
            return self.is_import
        evaluated = [
            *node.decorator_list,
            *node.args.defaults,
            *filter(None, node.args.kw_defaults),
        ]
        return all(isinstance(part, ast.Constant) for part in evaluated)

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def is_expression(self) -> bool:
        return isinstance(self.node, ast.Expr)

    @property
    def called(self) -> str:
        """Such as `module.function`, if the statement is a call to that."""
        match self.node:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(module), function))):
                return f"{module}.{function}"
        return ""

    @property
    def defines_a_tool(self) -> bool:
        return self.is_import or isinstance(self.node, _DEFINITIONS)

    @property
    def is_alias(self) -> bool:
        """It only gives another name to something, or to a union of types."""
        reads = (n for n in ast.walk(self.node) if not isinstance(n, _ALIASING))
        return all(isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Load) for n in reads)

    def origin_of(self, name: str) -> tuple[str, ...]:
        """Where it imports the name from. Empty if it does not."""
        aliases = self.node.names if isinstance(self.node, ast.Import | ast.ImportFrom) else []
        found = [alias.name for alias in aliases if (alias.asname or alias.name) == name]
        return (type(self.node).__name__, self.module, *found) if found else ()

    @property
    def only_defines(self) -> bool:
        """An import, a definition, or an assignment that calls nothing."""
        if isinstance(self.node, ast.Assign | ast.AnnAssign):
            return not any(isinstance(node, ast.Call) for node in ast.walk(self.node))
        return self.defines_a_tool

    @property
    def is_stub(self) -> bool:
        return isinstance(self.node, ast.FunctionDef) and all(map(_does_nothing, self.node.body))


def needed(names: Iterable[str], statements: list[Statement]) -> set[Statement]:
    """The statements that bind these names, and those that bind what they read in turn."""
    binders = defaultdict(list)
    for statement in statements:
        for name in statement.binds:
            binders[name].append(statement)
    found: set[Statement] = set()
    pending = list(names)
    while pending:
        for statement in binders.pop(pending.pop(), ()):
            found.add(statement)
            pending += statement.reads
    return found


def defines(source: str, name: str) -> bool:
    """Whether a cell appears to define a function, even if the cell has a syntax error."""
    start = rf"(?m)^[ \t]*(def +{re.escape(name)}\b|{re.escape(name)} *=)"
    return name in source and bool(re.search(start, source))


@lru_cache(maxsize=1024)
def parse_cell(source: str) -> tuple[Statement, ...]:
    """Raises SyntaxError if the cell is neither Python nor IPython."""
    with warnings.catch_warnings(action="ignore"):
        try:
            try:
                tree = ast.parse(source)
            except SyntaxError:
                source = _as_python(source)
                tree = ast.parse(source)
        except (ValueError, RuntimeError, MemoryError) as error:
            raise SyntaxError(str(error)[:100] or "too complex") from None
    lines = source.encode().split(b"\n")
    return tuple(statement for node in tree.body for statement in _statements(node, lines))


def statements_in(source: str) -> tuple[Statement, ...]:
    """Nothing, if the cell does not parse."""
    try:
        return parse_cell(source)
    except SyntaxError:
        return ()


def parses(source: str) -> bool:
    try:
        parse_cell(source)
    except SyntaxError:
        return False
    return True


def _as_python(source: str) -> str:
    from IPython.core.inputtransformer2 import TransformerManager

    source = _WRAPPING_MAGIC.sub(r"\1", source)
    # IPython reads the whole cell again for each line that it rewrites.
    if len(source) * len(_IPYTHON_LINE.findall(source)) > _MAX_REWRITING:
        raise SyntaxError("too many magics in too long a cell")
    # IPython drops leading blank lines, which would shift every line number.
    blank = source[: len(source) - len(source.lstrip())].count("\n")
    return "\n" * blank + str(TransformerManager().transform_cell(source))


def _statements(node: ast.stmt, lines: list[bytes]) -> list[Statement]:
    if isinstance(node, ast.Import):  # One missing module must not keep out the others.
        singles = [ast.Import([alias]) for alias in node.names]
        return [Statement(ast.unparse(single), node.lineno, single) for single in singles]
    decorators = getattr(node, "decorator_list", [])
    first = decorators[0].lineno if decorators else node.lineno
    own = lines[first - 1 : node.end_lineno]
    own[-1] = own[-1][: node.end_col_offset]
    own[0] = own[0][node.col_offset :]
    return [Statement(b"\n".join(own).decode(), first, node)]


def _shape(node: ast.AST) -> str:
    leaves = [v for _name, v in ast.iter_fields(node) if not isinstance(v, ast.AST | list)]
    # In hexadecimal, since Python refuses to print a very long decimal.
    return f"{type(node).__name__}{[hex(v) if type(v) is int else v for v in leaves]}"


def _bound_names(statement: ast.AST) -> Iterator[str]:
    pending = [statement]
    while pending:
        match node := pending.pop():
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                yield node.name
            case ast.alias():
                yield (node.asname or node.name).partition(".")[0]
            case ast.Name(ctx=ast.Store() | ast.Del()):
                yield node.id
            case ast.Lambda() | ast.comprehension():
                pass
            case _:
                pending += ast.iter_child_nodes(node)


def _does_nothing(node: ast.stmt) -> bool:
    match node:
        case ast.Pass() | ast.Expr(ast.Constant()) | ast.Return(None | ast.Constant(None)):
            return True
        case ast.Raise(ast.Name(name) | ast.Call(ast.Name(name))):
            return name == "NotImplementedError"
    return False
