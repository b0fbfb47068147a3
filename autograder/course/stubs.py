"""The code that stands where a solution was, in an assignment with hidden checks."""

import ast
import re
from typing import Any

from nbformat import NotebookNode
from nbgrader.preprocessors import ClearSolutions

from autograder.i18n import _

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


def code_stub() -> str:
    return f"# {_('YOUR CODE HERE')}\nreturn None"


class ClearSolutionsRunnably(ClearSolutions):
    """The untouched notebook must run, and `return None` does so only inside a function."""

    def preprocess_cell(self, cell: NotebookNode, *arguments: Any) -> tuple[NotebookNode, Any]:
        solved = cell.source
        cell, resources = super().preprocess_cell(cell, *arguments)
        if cell.cell_type == "code" and cell.source != solved:
            name = cell.metadata.get("nbgrader", {}).get("grade_id", "")
            fitting = (_statement(solved, name, *region) for region in self._regions(solved))
            comment = re.escape(code_stub().splitlines()[0])
            cell.source = re.sub(
                rf"({comment}\n\s*)(return None)",
                lambda stub: stub[1] + next(fitting, stub[2]),
                cell.source,
            )
        return cell, resources

    def _regions(self, code: str) -> list[tuple[int, int]]:
        """The numbers of the lines around each solution. With no marker, it is the whole cell."""
        lines = code.split("\n")
        begins, ends = (
            [number for number, line in enumerate(lines, 1) if marker in line]
            for marker in (self.begin_solution_delimeter, self.end_solution_delimeter)
        )
        return list(zip(begins, ends, strict=False)) or [(0, len(lines) + 1)]


def _statement(code: str, name: str, begin: int, end: int) -> str:
    try:
        tree = ast.parse(re.sub(r"(?m)^([ \t]*)[%!].*", r"\1pass", code))
    except SyntaxError:
        return "return None"
    scopes = [node for node in ast.walk(tree) if isinstance(node, _DEFINITIONS)]
    around = [node for node in scopes if node.lineno < begin < (node.end_lineno or 0)]
    if around:
        return "pass" if isinstance(around[-1], ast.ClassDef) else "return None"
    stored = [n for n in ast.walk(tree) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    bound = [(node.id, node.lineno) for node in stored] + [(n.name, n.lineno) for n in scopes]
    binds = any(found == name and begin < line < end for found, line in bound)
    return f"{name} = None" if binds else "pass"
