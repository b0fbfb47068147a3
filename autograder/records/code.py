"""Reads what Python code does, as opposed to how it is laid out and commented."""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from autograder.course.digests import digest

# Any other decorator may register the function somewhere.
_INERT_DECORATORS = {"cache", "lru_cache", "dataclass", "contextmanager"}


@dataclass
class Code:
    # Equal for texts that differ only in layout, comments and docstrings. Empty if nothing runs.
    digest: str = ""
    # The name that it binds, if it is a statement that does nothing else.
    defines: str = ""
    docstrings: list[str] = field(default_factory=list)
    # The modules that it may import. A relative one starts with its dots.
    imports: set[str] = field(default_factory=set)
    # The names that it uses, other than in a plain `import name`.
    names: set[str] = field(default_factory=set)
    # Those that it may take from another module: attributes, and what it imports from one.
    borrowed: set[str] = field(default_factory=set)
    strings: set[str] = field(default_factory=set)


@lru_cache(maxsize=1024)
def read_code(text: str | bytes) -> Code:
    return joined(read_statements(text))


@lru_cache(maxsize=1024)
def read_statements(text: str | bytes) -> tuple[Code, ...]:
    """Each at the top level, and each imported name by itself."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
    except SyntaxError, ValueError, RuntimeError, MemoryError:  # As in a cell with magics.
        text = text.decode(errors="replace") if isinstance(text, bytes) else text
        lines = [line.rstrip() for line in text.splitlines() if line.strip()[:1] not in ("", "#")]
        text = "\n".join(lines)
        names, strings = (set(re.findall(word, text)) for word in (r"\w+", r"[\w.*-]+"))
        return (Code(digest(text), names=names, strings=strings),)
    return tuple(_read(single) for statement in tree.body for single in _singles(statement))


def joined(parts: Iterable[Code]) -> Code:
    whole = Code()
    for part in parts:
        whole.digest += part.digest
        whole.docstrings += part.docstrings
        whole.imports |= part.imports
        whole.names |= part.names
        whole.borrowed |= part.borrowed
        whole.strings |= part.strings
    whole.digest = whole.digest and digest(whole.digest)
    return whole


def _singles(statement: ast.stmt) -> Iterator[ast.stmt]:
    match statement:
        case ast.Import(names=aliases):
            yield from (ast.Import([alias]) for alias in aliases)
        case ast.ImportFrom(module=module, names=aliases, level=level):
            yield from (ast.ImportFrom(module, [alias], level) for alias in aliases)
        case _:
            yield statement


def _read(statement: ast.stmt) -> Code:
    """Not by `ast.dump`, which differs between Python versions: an upgrade would void all marks."""
    code, tokens = Code(defines=_defined(statement)), []
    pending: list[object] = [statement]
    while pending:
        node = pending.pop()
        if isinstance(node, str):
            tokens.append(node)
        elif isinstance(node, ast.Name):
            tokens.append(node.id)
            code.names.add(node.id)
        elif isinstance(node, ast.Constant):
            tokens.append(hex(node.value) if type(node.value) is int else ascii(node.value))
            if isinstance(node.value, str):
                code.strings.add(node.value)
        elif isinstance(node, list):
            pending += ("]", *node)
        elif not isinstance(node, ast.AST):
            tokens.append(str(node))
        elif isinstance(node, ast.JoinedStr):  # Python 3.12 pads some with empty strings.
            pending += ("f]", *(p for p in node.values if getattr(p, "value", 0) != ""), "f[")
        elif isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", 0), str):
            code.docstrings.append(node.value.value)  # type: ignore[attr-defined]
        else:
            tokens.append(f"<{type(node).__name__}")
            for name in node._fields:
                if name != "ctx" and (value := getattr(node, name, None)):
                    pending += (value, f".{name}")
            _note_uses(node, code)
    code.digest = digest(" ".join(tokens)) if tokens else ""
    return code


def _note_uses(node: ast.AST, code: Code) -> None:
    if isinstance(node, ast.Attribute):
        code.borrowed.add(node.attr)
    elif isinstance(node, ast.Import):
        code.imports.update(alias.name for alias in node.names)
        code.names.update(alias.name for alias in node.names if alias.asname)
    elif isinstance(node, ast.ImportFrom):
        start = "." * node.level + (f"{node.module}." if node.module else "")
        code.imports.update(start + alias.name for alias in node.names)
        code.names.add(node.module or "")
        code.borrowed.update(alias.name for alias in node.names)


def _defined(statement: ast.stmt) -> str:
    match statement:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            decorators = {ast.unparse(getattr(d, "func", d)) for d in statement.decorator_list}
            is_inert = decorators <= _INERT_DECORATORS and not name.startswith("__")
            return name if is_inert else ""
        case ast.Import(names=[alias]) | ast.ImportFrom(names=[alias]):
            return (alias.asname or alias.name).partition(".")[0].strip("*")
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return "" if any(isinstance(node, ast.Call) for node in ast.walk(statement)) else name
    return ""
