"""Finds the prose of Python code: literals, docstrings and comments."""

import ast
import inspect
import io
import re
import textwrap
import tokenize
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise

from autograder.translation.literals import prose_literals
from autograder.translation.passages import PLACEHOLDER, Passage, has_words, unwrapped

WIDTH = 100
_DIRECTIVE = re.compile(r"#+ *(%%|BEGIN |END |AUTOTEST|type:|noqa|fmt:|ruff:|pragma)")


def shown_passages(code: str, in_lesson: bool = False) -> list[Passage]:
    """In code that students read."""
    tree = ast.parse(code)
    docstrings = [_docstring(code, node) for node, _owner in _bare_strings(tree)]
    return [*_literals(code, tree, in_lesson), *docstrings, *_comments(code)]


def hidden_passages(code: str) -> list[Passage]:
    """In checks and solvers. Students read their literals, and the docstring of a check."""
    tree = ast.parse(code)
    sentences = [
        after.value
        for row, after in pairwise(tree.body)
        if _is_row(row) and isinstance(after, ast.Expr)
    ]
    docstrings = [
        replace(_docstring(code, node), for_students=_is_check(owner) or node in sentences)
        for node, owner in _bare_strings(tree)
    ]
    comments = [replace(comment, for_students=False) for comment in _comments(code)]
    return [*_literals(code, tree, in_lesson=False), *docstrings, *comments]


def diagnosis_passages(code: str) -> list[Passage]:
    """In known answers, whose code must go on making exactly the same mistakes."""
    sentences = (
        _docstring(code, node.value)
        for node in ast.parse(code).body
        if isinstance(node, ast.Expr) and _is_string(node.value)
    )
    return [passage for passage in sentences if "# %%" in code[: passage.start]]


def _is_check(node: ast.AST) -> bool:
    """A rule is a check too, under whatever name."""
    return isinstance(node, ast.FunctionDef) and (
        node.name.startswith("test_")
        or any("mark.rule" in ast.unparse(decorator) for decorator in node.decorator_list)
    )


def _is_row(node: ast.AST) -> bool:
    """As `test_name = check(...)`, whose sentence is the string under it."""
    return isinstance(node, ast.Assign) and getattr(node.targets[0], "id", "").startswith("test_")


def _is_string(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def _bare_strings(tree: ast.AST) -> Iterator[tuple[ast.expr, ast.AST]]:
    """Each string that is a statement, and what holds it."""
    for owner in ast.walk(tree):
        for node in ast.iter_child_nodes(owner):
            if isinstance(node, ast.Expr) and _is_string(node.value):
                yield node.value, owner


def _docstring(code: str, node: ast.expr) -> Passage:
    text = inspect.cleandoc(ast.literal_eval(node))
    has_layout = "\n\n" in text
    indent = " " * node.col_offset

    def write(translation: str) -> str:
        body = re.sub(r'"(?=""|\Z)', r'\\"', translation.replace("\\", "\\\\"))
        if has_layout:
            return textwrap.indent(f'"""{body}\n"""', indent).lstrip()
        # A self-check prints its docstring as it stands, so one line must stay one line.
        if node.lineno == node.end_lineno and indent:
            return f'"""{body}"""'
        return f"\n{indent}".join(_fill(f'"""{body}"""', WIDTH - len(indent)))

    return Passage(*_span(code, node), text if has_layout else unwrapped(text), write)


def _literals(code: str, tree: ast.AST, in_lesson: bool) -> Iterator[Passage]:
    for node, message in prose_literals(tree, in_lesson):
        start, end = _span(code, node)
        # Adjacent literals on several lines are inside brackets, so they can be refilled.
        in_pieces = re.search(r"""["']\n +[a-zA-Z]?["']""", code[start:end])
        column = node.col_offset if in_pieces else None
        yield Passage(start, end, message, partial(_quote, isinstance(node, ast.JoinedStr), column))


def _quote(is_f_string: bool, column: int | None, text: str) -> str:
    # ast.unparse puts single quotes in placeholders, where Python 3.11 allows no backslash.
    text = text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n")
    prefix = "f" if is_f_string else ""
    if column is None:
        return f'{prefix}"{text}"'
    unbreakable = PLACEHOLDER.sub(lambda found: found[0].replace(" ", "\0"), text)
    lines = _fill(unbreakable, max(WIDTH - column - 4, 40), drop_whitespace=False)
    return f"\n{' ' * column}".join(f'{prefix}"{line}"' for line in lines).replace("\0", " ")


def _comments(code: str) -> Iterator[Passage]:
    """Comments on consecutive lines of their own form one passage."""
    blocks: list[list[tokenize.TokenInfo]] = []
    for token in tokenize.generate_tokens(io.StringIO(code).readline):
        if token.type == tokenize.COMMENT and not _DIRECTIVE.match(token.string):
            last = blocks[-1][-1] if blocks else None
            if last and last.start[0] + 1 == token.start[0] and _alone(last) and _alone(token):
                blocks[-1].append(token)
            else:
                blocks.append([token])
    for block in blocks:
        message = " ".join(token.string.lstrip("# ").rstrip() for token in block)
        if has_words(message):
            start = _line_start(code, block[0].start[0]) + block[0].start[1]
            end = _line_start(code, block[-1].start[0]) + block[-1].start[1] + len(block[-1].string)
            yield Passage(start, end, message, partial(_comment, block[0]))


def _alone(comment: tokenize.TokenInfo) -> bool:
    return comment.line.lstrip().startswith("#")


def _comment(first: tokenize.TokenInfo, text: str) -> str:
    column = first.start[1]
    lines = _fill(text, WIDTH - column - 2) if _alone(first) else [unwrapped(text)]
    return f"\n{' ' * column}".join(f"# {line}" for line in lines)


def _fill(text: str, width: int, drop_whitespace: bool = True) -> list[str]:
    return textwrap.wrap(
        text, width, break_long_words=False, break_on_hyphens=False, drop_whitespace=drop_whitespace
    )


def _span(code: str, node: ast.expr) -> tuple[int, int]:
    def offset(line: int, column: int) -> int:
        start = _line_start(code, line)
        # The tree counts columns in bytes.
        return start + len(code[start : start + column].encode()[:column].decode())

    return offset(node.lineno, node.col_offset), offset(
        node.end_lineno or 0, node.end_col_offset or 0
    )


def _line_start(code: str, line: int) -> int:
    return len(code) - len(code.split("\n", line - 1)[-1])
