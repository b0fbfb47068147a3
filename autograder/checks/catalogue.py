"""Reads the known right and wrong answers to an exercise."""

import ast
import re
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.course.copies import definition
from autograder.errors import UserError

_HEADING = re.compile(r"(right|wrong): ([\w-]+)((?:, [^,:]+)*)(?:: (return .+|.+ =>.*))?")
_CLAUSE = re.compile(r"(from|like|keeps|at most) ([\w.-]+)")
# An edit is `# old => new` or the lines `# - old`, and then any lines `# + new`.
_LINES = r"(?:# {}(?!.* =>)(?: .*)?\n)"
_EDIT = re.compile(rf"(?m)^(?:({_LINES.format('-')}+)|# (.+?) =>(.*)\n)({_LINES.format('[+]')}*)")
_OLD = "<old>"
_SOLUTION_LINE = re.compile(r"(?m)^ *#+ *(BEGIN|END) SOLUTION.*\n?")


@dataclass(frozen=True)
class KnownAnswer:
    name: str
    right: bool
    # The whole cell, also for an answer that is written as an edit of another.
    code: str
    # What a student who makes this mistake is told.
    sentence: str
    # The mistake that this answer should be diagnosed with, if any.
    mistake: str
    # The least share of the points that an answer with only this mistake earns.
    keeps: float | None = None
    # The greatest share that `autograder audit` lets this answer earn.
    at_most: float | None = None


def read_catalogue(path: Path) -> list[KnownAnswer]:
    _, *parts = _parts(path)
    answers: dict[str, KnownAnswer] = {}
    for heading, cell in zip(parts[::2], parts[1::2], strict=True):
        answer = _known(path, heading, cell, answers)
        if answer.name in answers:
            raise UserError(f"{path} has two answers named {answer.name}. Rename one.")
        answers[answer.name] = answer
    default = default_share(path)
    return [_with_share(path, answer, answers, default) for answer in answers.values()]


def default_share(path: Path) -> float | None:
    """What a named mistake keeps, unless its heading says otherwise."""
    return _setting(path, "KEEPS")


def constant_share(path: Path) -> float | None:
    """The most that a result keeps if it does not depend on the data."""
    return _setting(path, "CONSTANT_KEEPS")


def format_known(answer: KnownAnswer) -> str:
    """One entry, to append to a catalogue."""
    clauses = [f"{'right' if answer.right else 'wrong'}: {answer.name}"]
    if answer.mistake and not answer.sentence:
        clauses.append(f"like {answer.mistake}")
    for key, share in (("keeps", answer.keeps), ("at most", answer.at_most)):
        clauses += [] if share is None else [f"{key} {share:g}"]
    # Such a comment in the code would start another entry.
    code = re.sub(r"(?m)^# %%", "#  %%", re.sub(r"\r\n?", "\n", answer.code))
    return f"\n\n# %% {', '.join(clauses)}\n{answer.sentence!r}\n{code}\n"


def _setting(path: Path, name: str) -> float | None:
    line = re.search(rf"(?m)^{name} *=([^#\n]*)", _parts(path)[0])
    return _share(path, line[1].strip()) if line else None


def _parts(path: Path) -> list[str]:
    """The text above the first answer, then each answer's heading and cell."""
    return re.split(r"(?m)^# %%(.*)$", path.read_text(encoding="utf-8") if path.exists() else "")


def _known(path: Path, heading: str, cell: str, earlier: dict[str, KnownAnswer]) -> KnownAnswer:
    verdict, name, clauses, change = _heading(path, heading)
    where = f"In {path}, the answer {name}"
    tree = _parsed(cell, where)
    docstring = ast.get_docstring(tree)
    sentence = re.sub(r"\s+", " ", docstring or "", flags=re.ASCII).strip()
    code = cell if docstring is None else "\n".join(cell.split("\n")[tree.body[0].end_lineno :])
    if _is_return(change):
        code = f"{code.strip()}\n\n\n{_returning(path, change, where)}"
        _parsed(code, where)
    elif change or "from" in clauses:
        base = clauses.get("from") or next(iter(earlier), "model")
        if base not in earlier and base != "model":
            raise UserError(
                f"{where} is from {base}, but no answer above it has that name. Correct the name."
            )
        original = earlier[base].code if base in earlier else _model(path)
        code = _edited(original, f"# {change}\n\n{code}" if change else code, where)
        _parsed(code, f"{where}, once edited,")
    if verdict == "right":
        return KnownAnswer(name, True, code.strip(), "", "")
    mistake = name if sentence else clauses.get("like", "")
    keeps, at_most = (_share(path, clauses.get(key)) for key in ("keeps", "at most"))
    if keeps is not None and not mistake:
        raise UserError(f"{where} keeps a share, but only a named mistake can. Give it a sentence.")
    return KnownAnswer(name, False, code.strip(), sentence, mistake, keeps, at_most)


def _heading(path: Path, heading: str) -> tuple[str, str, dict[str, str], str]:
    if match := _HEADING.fullmatch(heading.strip()):
        written = match[3].split(", ")[1:]
        clauses = {found[1]: found[2] for found in map(_CLAUSE.fullmatch, written) if found}
        change = match[4] or ""
        if len(clauses) == len(written) and not (_is_return(change) and "from" in clauses):
            return match[1], match[2], clauses, change
    raise UserError(
        f"In {path}, `# %%{heading}` should read `# %% right: name` or `# %% wrong: name`, then "
        "any of `, from other-name`, `, like other-name`, `, keeps 0.5` and `, at most 0.1`. "
        "It may end in `: old => new`, or else, with no `from`, in `: return value`."
    )


def _is_return(change: str) -> bool:
    return bool(change) and " =>" not in change


def _parsed(code: str, where: str) -> ast.Module:
    try:
        return ast.parse(code)
    except SyntaxError as error:
        raise UserError(f"{where} is not valid Python: {error}.") from None


def _model(catalogue: Path) -> str:
    path = catalogue.parents[1] / "answers.py"
    code = definition(path, catalogue.stem, f"{catalogue} edits the model answer")
    return _SOLUTION_LINE.sub("", code)


def _returning(catalogue: Path, statement: str, where: str) -> str:
    """The function with the model's parameters and this one statement."""
    model = _parsed(_model(catalogue), where).body[0]
    if not isinstance(model, ast.FunctionDef):
        raise UserError(f"{where} is a `return`, but the model is no function. Write it out.")
    for node in ast.walk(model.args):
        if isinstance(node, ast.arg):
            node.annotation = None
    return f"def {model.name}({ast.unparse(model.args)}):\n    {statement}"


def _edited(code: str, cell: str, where: str) -> str:
    """`code` after the cell's edits, under any code that the cell has of its own."""
    cell += "\n"
    for removed, before, after, added in _EDIT.findall(cell):
        old, new = (re.sub(r"(?m)^# [-+] ?", "", lines) for lines in (removed, added))
        old, new = (f"{before}\n", f"{after.strip()}\n{new}") if before else (old, new)
        old, new = old[:-1], new[:-1].replace(_OLD, old[:-1])
        if (count := code.count(old)) != 1:
            raise UserError(
                f"{where} replaces `{old}`, which occurs {count} times in the answer that it is "
                "from. Quote a text that occurs once."
            )
        code = code.replace(old, new)
    own = _EDIT.sub("", cell).strip()
    if re.search(r"(?m)^# \+", own):
        raise UserError(f"{where} has a `# +` line with no `=>` or `# -` line above it. Add one.")
    return f"{own}\n\n\n{code}"


def _share(path: Path, text: str | None) -> float | None:
    if text is not None and not re.fullmatch(r"0|0?\.[0-9]+", text):
        raise UserError(f"In {path}, {text!r} is not a share. Write a number from 0 to 0.99.")
    return None if text is None else float(text)


def _with_share(
    path: Path, answer: KnownAnswer, answers: dict[str, KnownAnswer], default: float | None
) -> KnownAnswer:
    if not answer.mistake:
        return answer
    named = answers.get(answer.mistake)
    if not named or not named.sentence:
        raise UserError(
            f"In {path}, {answer.name} is like {answer.mistake}, but no answer of that name "
            "has a sentence. Correct the name."
        )
    shares = (answer.keeps, named.keeps, default)
    return replace(answer, keeps=next((share for share in shares if share is not None), None))
