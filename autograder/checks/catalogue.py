"""Reads the known right and wrong answers to an exercise."""

import ast
import re
from dataclasses import dataclass
from pathlib import Path

from autograder.errors import UserError

_HEADING = re.compile(r"(right|wrong): ([\w-]+)(?:, like ([\w-]+))?")


@dataclass(frozen=True)
class KnownAnswer:
    name: str
    right: bool
    code: str
    # What a student who makes this mistake is told.
    sentence: str
    # The mistake that this answer should be diagnosed with, if any.
    mistake: str


def read_catalogue(path: Path) -> list[KnownAnswer]:
    if not path.exists():
        return []
    _, *parts = re.split(r"(?m)^# %%(.*)$", path.read_text(encoding="utf-8"))
    answers = [_known(path, *pair) for pair in zip(parts[::2], parts[1::2], strict=True)]
    names = [answer.name for answer in answers]
    mistakes = {answer.name for answer in answers if answer.sentence}
    for answer in answers:
        if names.count(answer.name) > 1:
            raise UserError(f"{path} has two answers named {answer.name}. Rename one.")
        if answer.mistake and answer.mistake not in mistakes:
            raise UserError(
                f"In {path}, {answer.name} is like {answer.mistake}, but no answer of that name "
                "has a sentence. Correct the name."
            )
    return answers


def _known(path: Path, heading: str, code: str) -> KnownAnswer:
    if not (match := _HEADING.fullmatch(heading.strip())):
        raise UserError(
            f"In {path}, `# %%{heading}` should read `# %% right: name`, `# %% wrong: name` or "
            "`# %% wrong: name, like other-name`."
        )
    verdict, name, like = match.groups()
    try:
        tree = ast.parse(code)
    except SyntaxError as error:
        raise UserError(f"In {path}, the answer {name} is not valid Python: {error}.") from None
    sentence = re.sub(r"\s+", " ", ast.get_docstring(tree) or "", flags=re.ASCII).strip()
    if sentence:
        code = "\n".join(code.split("\n")[tree.body[0].end_lineno :])
    if verdict == "right":
        return KnownAnswer(name, True, code.strip(), "", "")
    return KnownAnswer(name, False, code.strip(), sentence, name if sentence else like or "")
