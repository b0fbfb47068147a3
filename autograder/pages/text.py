"""Markdown and mathematics as inert HTML that needs no script, font or network."""

import html
import re
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element, tostring

import nh3
from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

# Neither parser is linear on every input, so what is longer than this is shown as typed.
MAX_TEXT = 20_000
MAX_FORMULA = 1_500
MAX_DISPLAYS = 100
# Deeper formulas are not written by hand, and can stall a browser.
MAX_DEPTH = 30

# A macro that calls itself twice expands without end.
_DEFINITION = re.compile(r"\\(\w*(command|environment)|[egx]?def|let|DeclareMathOperator)\b")
_TAGS = """
    a blockquote br code div em h1 h2 h3 h4 h5 h6 hr li ol p pre s span strong
    table tbody td th thead tr ul
    math menclose mfrac mi mn mo mover mpadded mphantom mroot mrow mspace msqrt mstyle
    msub msubsup msup mtable mtd mtext mtr munder munderover
"""
_MATH_ATTRIBUTES = """
    accent columnalign display displaystyle fence form linethickness mathvariant
    movablelimits scriptlevel stretchy
"""
_CLEANER = nh3.Cleaner(
    tags=set(_TAGS.split()),
    attributes={
        "*": set(_MATH_ATTRIBUTES.split()),
        "a": {"href"},
        "ol": {"start"},
        "mspace": {"width"},
    },
    url_schemes={"http", "https", "mailto"},
    url_relative="deny",
)


# The cache serves the questions, which are the same for the whole class.
@lru_cache(maxsize=64)
def render_markdown(text: str) -> Markup:
    """Safe for any text. Raw HTML is shown as typed, and an image becomes a link to it."""
    text = text.encode(errors="replace").decode()
    if len(text) > MAX_TEXT or text.count("$$") > 2 * MAX_DISPLAYS:
        return Markup("<pre>{}</pre>").format(text)
    return Markup(_CLEANER.clean(_PROSE.render(text)))


def render_sentence(text: str) -> Markup:
    """Plain text in which only `code` is special, so that x*y*z keeps its stars."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", html.escape(text)))


def split_heading(text: str) -> tuple[str, str]:
    """The heading that opens a Markdown text, if it has one without mathematics, and the rest."""
    heading = re.match(r"#+ ([^\n$]+)(\n|$)", text)
    return (heading[1].strip(), text[heading.end() :]) if heading else ("", text)


def _mathml(latex: str, options: dict[str, Any]) -> str:
    as_typed = f"<code>{html.escape(latex)}</code>"
    if len(latex) > MAX_FORMULA or _DEFINITION.search(latex):
        return as_typed
    # latex2mathml lays out `aligned` as one row, and knows the same layout as `align*`.
    latex = latex.replace("{aligned}", "{align*}")
    try:
        formula = convert_to_element(
            latex, display="block" if options["display_mode"] else "inline"
        )
        if _depth(formula) > MAX_DEPTH:
            return as_typed
        # Its text nodes hold character references, which serialising escapes a second time.
        return tostring(formula, encoding="unicode").replace("&amp;#x", "&#x")
    except Exception:  # Its errors have no common base, and bad input raises built-in ones too.
        return as_typed


def _depth(element: Element) -> int:
    return 1 + max(map(_depth, element), default=0)


_PROSE = (
    MarkdownIt("commonmark", {"html": False})
    .enable(["table", "strikethrough"])
    # An image would be fetched, and references to one long link can multiply the page's size.
    .disable(["image", "reference"])
    .use(dollarmath_plugin, allow_labels=False, double_inline=True, renderer=_mathml)
)
