"""Lists what the engine says at run time: the argument of each `_()`."""

import ast
from collections.abc import Iterator
from pathlib import Path

from jinja2 import Environment, nodes


def engine_messages(root: Path) -> Iterator[tuple[str, Path]]:
    """Each message, and the module or page template that it is in."""
    for pattern, find in (("*.py", _in_module), ("*.html", _in_template)):
        for path in sorted((root / "autograder").rglob(pattern)):
            for message in find(path.read_text(encoding="utf-8")):
                yield message, path.relative_to(root)


def _in_module(code: str) -> Iterator[str]:
    for node in ast.walk(ast.parse(code)) if "_(" in code else ():
        match node:
            case ast.Call(func=ast.Name(id="_"), args=[ast.Constant(value=str(message))]):
                yield message


def _in_template(template: str) -> Iterator[str]:
    for call in Environment().parse(template).find_all(nodes.Call):
        match call:
            case nodes.Call(node=nodes.Name(name="_"), args=[nodes.Const(value=str(message))]):
                yield message
