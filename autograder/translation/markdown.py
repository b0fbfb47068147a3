"""Finds the prose of a Markdown cell: each heading, paragraph, list item and table."""

import re
from collections.abc import Iterator

from autograder.translation.passages import Passage, has_words, unwrapped

_BLOCK = re.compile(
    r"""
      ^```(?s:.*?)^```            # Fenced code and
    | ^===.*===$                  # nbgrader's markers stay as they are.
    | ^(?P<table> \|.* (?:\n\|.*)* )
    | ^\#+[ ] (?P<heading> .+ )
    | ^[ ]* (?:-[ ] | \d+\.[ ])?
      (?P<paragraph> (?=\S) (?:
          \$\$(?s:.*?)\$\$        # A line of a formula may start with a minus sign.
        | .
        | \n (?! [ ]* (?:$ | -[ ] | \d+\.[ ]) | \#+[ ] | ``` | === )
      )+ )
    """,
    re.MULTILINE | re.VERBOSE,
)


def markdown_passages(text: str) -> Iterator[Passage]:
    for block in _BLOCK.finditer(text):
        if (kind := block.lastgroup) and has_words(block[kind]):
            message = block[kind] if kind == "table" else unwrapped(block[kind])
            yield Passage(*block.span(kind), message)
