"""Tells the string literals that people read from those that the code depends on."""

import ast
import inspect
import re
from collections.abc import Iterator, Sequence

from autograder.translation.passages import PLACEHOLDER, has_words

Literal = ast.Constant | ast.JoinedStr

# Calls and keywords whose strings are never prose, even with spaces in them.
_CODE_CALLS = {"hidden_rng", "exercise", "rc", "getattr", "hasattr", "filterwarnings", "_"}
_CODE_KEYWORDS = {"loc", "id", "ids", "match"}
# Where a lone word in lower case is prose for certain.
_TEXT_CALLS = {"print", "plot"}
_TEXT_KEYWORDS = {"label", "labels", "title", "xlabel", "ylabel", "x_label", "what", "hint"}
_HTML_TAG = re.compile(r"</?[a-z]+( [a-z]+=[^<>]*)?>")
_LONE_WORD = re.compile(r"\(?[A-Za-z][a-z]+([-–'][A-Za-z]+)*[).,:?!]*")


def prose_literals(tree: ast.AST, in_lesson: bool) -> Iterator[tuple[Literal, str]]:
    """Each literal to translate, and its message. Docstrings are left out.

    A lone word in lower case is the doubtful case. In checks and solvers it is a key unless its
    place shows otherwise. In a lesson, whose tables are built from tuples, it is a label.
    """

    def visit(node: ast.AST, takes_words: bool) -> Iterator[tuple[Literal, str]]:
        if isinstance(node, ast.Constant | ast.JoinedStr):
            if _is_prose(message := _message(node), takes_words):
                yield node, message
        else:
            for child, child_takes_words in _children(node, takes_words, in_lesson):
                yield from visit(child, child_takes_words)

    return visit(tree, in_lesson)


def _children(node: ast.AST, takes_words: bool, in_lesson: bool) -> Sequence[tuple[ast.AST, bool]]:
    """The parts that may hold prose, and whether a lone word in lower case counts in each."""
    match node:
        case ast.Expr(value=ast.Constant()):
            return []
        case ast.keyword(arg=name, value=value):
            return [] if name in _CODE_KEYWORDS else [(value, name in _TEXT_KEYWORDS)]
        case ast.Call(func=function, args=arguments, keywords=keywords):
            name = getattr(function, "attr", getattr(function, "id", ""))
            if name in _CODE_CALLS:
                return []
            if name == "parametrize":
                arguments = arguments[1:]
            shown = name in _TEXT_CALLS or (in_lesson and name != "get")
            return [(function, False), *((part, shown) for part in [*arguments, *keywords])]
        case ast.Dict(keys=keys, values=values):
            return [(key, False) for key in keys if key] + [(v, takes_words) for v in values]
        case ast.Subscript() | ast.Compare() | ast.MatchValue():
            takes_words = False
    return [(child, takes_words) for child in ast.iter_child_nodes(node)]


def _is_prose(message: str, takes_words: bool) -> bool:
    text = _HTML_TAG.sub("", PLACEHOLDER.sub("", message))
    if " " in text:
        return has_words(text) and not _is_code(message)
    return bool(_LONE_WORD.fullmatch(text)) and (takes_words or not text.islower())


def _is_code(text: str) -> bool:
    """Such as the call in an example. A label like "Time (ms)" would parse, but for its space."""
    if not re.search(r"\w\(", text):
        return False
    try:
        ast.parse(inspect.cleandoc(text))
    except SyntaxError:
        return False
    return True


def _message(node: Literal) -> str:
    if isinstance(node, ast.Constant):
        return node.value if isinstance(node.value, str) else ""
    message = ""
    for part in node.values:
        if isinstance(part, ast.FormattedValue):
            conversion = f"!{chr(part.conversion)}" if part.conversion > 0 else ""
            spec = f":{_message(part.format_spec)}" if isinstance(part.format_spec, Literal) else ""
            message += "{" + ast.unparse(part.value) + conversion + spec + "}"
        elif isinstance(part, ast.Constant):
            message += _message(part).replace("{", "{{").replace("}", "}}")
    return message
