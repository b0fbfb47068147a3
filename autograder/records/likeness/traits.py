"""Breaks an answer into traits that can be counted across a class."""

import ast
import re
import warnings
from collections import defaultdict
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Literal

# Shapes survive renaming and reordering. Names and phrases show a copy that was not disguised.
Kind = Literal["shape", "name", "phrase"]
KINDS: tuple[Kind, ...] = ("shape", "name", "phrase")
# The rest of a longer answer is not compared.
MAX_TEXT = 50_000
PHRASE_WORDS = 3

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_DECORATION = {"annotation", "returns", "type_comment", "ctx", "kind", "simple"}
_UNORDERED = (ast.Add, ast.Mult)


@dataclass(eq=False)
class Traits:
    # Each trait, and the shapes directly inside it if it is a shape.
    found: dict[Kind, dict[str, tuple[str, ...]]] = field(
        default_factory=lambda: {kind: {} for kind in KINDS}
    )
    # The lines, from 1, of each statement and phrase.
    lines: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))

    def has_shapes_of(self, other: Traits) -> bool:
        return self.found["shape"].keys() == other.found["shape"].keys()

    def lines_shared_with(self, other: Traits) -> set[int]:
        return {line for trait in self.lines.keys() & other.lines for line in self.lines[trait]}


def prose_traits(text: str) -> Traits:
    traits = Traits()
    _add_phrases(traits, list(enumerate(text[:MAX_TEXT].split("\n"), 1)))
    return traits


def code_traits(code: str) -> Traits:
    """Code that does not parse is compared as text."""
    code = re.sub(r"(?m)^([ \t]*)[%!]\w.*", r"\1pass", code[:MAX_TEXT])
    traits = Traits()
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(code)
        _Shapes(tree, traits).add_statements()
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return prose_traits(code)
    for number, line in enumerate(code.split("\n"), 1):
        _add_phrases(traits, [(number, line.partition("#")[2])])
    return traits


def _add_phrases(traits: Traits, lines: list[tuple[int, str]]) -> None:
    words = [(word, n) for n, line in lines for word in re.findall(r"\w+", line.casefold())]
    for start in range(len(words) - PHRASE_WORDS + 1):
        run = words[start : start + PHRASE_WORDS]
        phrase = " ".join(word for word, _ in run)
        traits.found["phrase"][phrase] = ()
        traits.lines[phrase].add(run[1][1])


class _Shapes:
    """Every expression and statement, with the names that the author chose left out."""

    def __init__(self, tree: ast.Module, traits: Traits) -> None:
        self._nodes, self._traits = list(ast.walk(tree)), traits
        self._own = {name for node in self._nodes if (name := _bound_by(node))}
        self._members = {n.name for n in self._nodes if isinstance(n, _DEFINITIONS)} | {
            n.attr for n in self._nodes if isinstance(n, ast.Attribute) and _is_stored(n)
        }
        # The lessons import NumPy under this name, so an answer need not.
        self._aliases = {
            node.asname: "np" if node.name == "numpy" else node.name
            for node in self._nodes
            if isinstance(node, ast.alias) and node.asname
        }

    def add_statements(self) -> None:
        self._traits.found["name"] = dict.fromkeys(self._own, ())
        for node in self._nodes:
            match node:
                case ast.Expr(value=ast.Constant(value=str(text))):
                    _add_phrases(self._traits, list(enumerate(text.split("\n"), node.lineno)))
                case ast.Import() | ast.ImportFrom() | ast.Pass():
                    pass
                case ast.stmt() if not isinstance(node, _DEFINITIONS):
                    last = node.lineno if hasattr(node, "body") else node.end_lineno or 0
                    self._traits.lines[self._shape(node)].update(range(node.lineno, last + 1))

    def _shape(self, node: object) -> str:
        match node:
            case ast.Name(id=name) | ast.arg(arg=name):
                return "_" if name in self._own else self._aliases.get(name, name)
            case ast.Constant(value=value):
                return repr(value)
            case ast.AnnAssign(target=target, value=ast.expr() as value):
                return self._shape(ast.Assign([target], value))
            case ast.Attribute(value=value, attr=name) if name in self._members:
                return self._shape(ast.Attribute(value, "", ast.Load()))
            case ast.AST() if node._fields:
                return self._compound(node)
        return type(node).__name__ if isinstance(node, ast.AST) else str(node)

    def _compound(self, node: ast.AST) -> str:
        parts: list[str] = []
        for name, value in ast.iter_fields(node):
            if name not in _DECORATION:
                values = value if isinstance(value, list) else [value]
                inner = [self._shape(v) for v in values if not isinstance(v, ast.stmt)]
                parts += sorted(inner) if name == "keywords" else inner
        if isinstance(node, ast.Dict) or isinstance(getattr(node, "op", None), _UNORDERED):
            parts.sort()
        text = "\0".join([type(node).__name__, *parts]).encode(errors="replace")
        shape, shapes = f"#{blake2b(text, digest_size=8).hexdigest()}", self._traits.found["shape"]
        shapes[shape] = tuple(sorted(part for part in parts if part in shapes))
        return shape


def _is_stored(node: ast.Name | ast.Attribute) -> bool:
    return isinstance(node.ctx, ast.Store)


def _bound_by(node: ast.AST) -> str:
    if isinstance(node, ast.Name) and _is_stored(node):
        return node.id
    if isinstance(node, _DEFINITIONS):
        return node.name
    return node.arg if isinstance(node, ast.arg) else ""
