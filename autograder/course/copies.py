"""Keeps current the notebook cells and the files that are copies of something in reference/."""

import ast
import hashlib
import re
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.course.store import write_atomically
from autograder.errors import UserError

if TYPE_CHECKING:
    from nbformat import NotebookNode

# A copied file says so in its first line, since a link would not survive Windows or a wheel.
_MARK = "# A copy of {original}, kept current by `autograder build`: {digest}\n"
_MARKED = re.compile(_MARK.format(original="(.+)", digest=r"(\w+)"))


def refresh_notebook(notebook: NotebookNode, root: Path) -> list[str]:
    """Bring the copied cells up to date, and return a note for each hand edit that is kept."""
    notes = []
    for cell in notebook.cells:
        request = cell.metadata.get("autograder", {})
        if not (names := request.get("copy")):
            continue
        original = "\n\n\n".join(_named(name, root) for name in names)
        what = f"the cell that copies {', '.join(names)}"
        mark = '"copy" from its metadata'
        if _keeps_an_edit(cell.source, original, request.get("digest"), what, mark):
            notes.append(f"Kept the hand edit in {what}.")
        else:
            cell.source = original
            request["digest"] = _digest(original)
    return notes


def refresh_files(root: Path, folder: Path) -> list[str]:
    """Bring the folder's copied files up to date, and return a note for each edit that is kept."""
    notes = []
    for path in filter(is_copy, sorted(folder.glob("*.py"))):
        first, _, text = path.read_text(encoding="utf-8").partition("\n")
        name, digest = _MARKED.findall(f"{first}\n")[0]
        original = _read(root / name, f"{path} is a copy")
        if _keeps_an_edit(text, original, digest, str(path), "its first line"):
            notes.append(f"Kept the hand edit in {path}.")
        else:
            copy_file(root, name, folder)
    return notes


def copy_file(root: Path, name: str, folder: Path) -> None:
    """Put the course's file `name` in the folder, marked as a copy."""
    path = folder / Path(name).name
    original = _read(root / name, f"{path} is a copy")
    text = _MARK.format(original=name, digest=_digest(original)) + original
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        write_atomically(path, text)


def is_copy(path: Path) -> bool:
    return path.is_file() and bool(_MARKED.match(path.read_text("utf-8", errors="replace")))


def definition(path: Path, name: str, user: str) -> str:
    """The text that defines `name` in a module. `user` says who wants it, for an error."""
    text = _read(path, user)
    try:
        tree = ast.parse(text, str(path))
    except SyntaxError as error:
        raise UserError(f"{user}, but: {error}") from None
    lines = text.split("\n")
    for node in tree.body:
        if name == _defined_name(node):
            start = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])]) - 1
            end = node.end_lineno or start
            # An indented comment after the last statement, such as END SOLUTION, belongs to it.
            for index in range(end, len(lines)):
                if lines[index].startswith(" "):
                    end = index + 1
                elif lines[index]:
                    break
            # A variable's solution region is marked around it, at the margin.
            if start and re.match("#+ *BEGIN SOLUTION", lines[start - 1]):
                closing = (i for i in range(end, len(lines)) if "END SOLUTION" in lines[i])
                start, end = start - 1, next(closing, end - 1) + 1
            return "\n".join(lines[start:end])
    raise UserError(f"{user}, but {path} defines no {name}. Correct the name.")


def _keeps_an_edit(copy: str, original: str, digest: str | None, what: str, mark: str) -> bool:
    """`digest` is that of the original when it was last copied."""
    if not copy.strip() or copy == original or _digest(copy) == digest:
        return False
    if _digest(original) != digest:
        raise UserError(
            f"In this course, {what} was edited by hand, and so was its original. Move the edit "
            f"to reference/ and clear the copy, or remove {mark} to keep it as it is."
        )
    return True


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _read(path: Path, user: str) -> str:
    try:
        return path.read_text(encoding="utf-8")
    except OSError as error:
        raise UserError(f"{user}, but: {error}") from None


def _named(dotted_name: str, root: Path) -> str:
    *module, name = dotted_name.split(".")
    path = root.joinpath(*module).with_suffix(".py")
    return definition(path, name, f'A notebook cell has {dotted_name} under "copy" in its metadata')


def _defined_name(node: ast.stmt) -> str | None:
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return name
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return name
    return None
