"""Looks for the one edit of the student's code that makes it right."""

import ast
import inspect
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from itertools import islice, permutations
from typing import Any

from autograder.grading.diagnosis import edits
from autograder.grading.diagnosis.changes import dimensions, is_number
from autograder.grading.diagnosis.code import Definition, OwnCode, numbers_in
from autograder.grading.diagnosis.edits import Edit
from autograder.grading.diagnosis.parts import NEAR, is_discrete
from autograder.grading.diagnosis.rewrites import (
    Vocabulary,
    additions,
    callee,
    corrections,
    wrappings,
)
from autograder.grading.diagnosis.study import Finding, Study
from autograder.grading.diagnosis.subject import COSTLY
from autograder.grading.diagnosis.trial import Trial, parameters
from autograder.i18n import _

BATCH = 16
MAX_VERIFICATIONS = 2
MAX_VARIABLES = 3
# A version is taken for endless once it has done this many times the work of the student's own.
SLOWER, MOST_EFFORT = 8, 100_000


def repair(
    study: Study,
    code: OwnCode,
    model: Any,
    variables: Sequence[str],
    passes_checks: Callable[[str], bool],
) -> Finding | None:
    """`passes_checks` runs the hidden checks on a version of the code."""
    candidates = _distinct(
        _of_the_interface(study, code, model, variables),
        _of_the_body(study, code, model) if study.failing else (),
    )
    for tried, edit in enumerate(_right_on_the_examples(study, candidates), 1):
        if passes_checks(edit.source):
            text = _("Your function passes the checks once {edit}.")
            return Finding("edit", text.format(edit=edit.clause), lambda: True)
        plain = [t for t in study.failing if study.errors[t] > NEAR]
        if len(plain) > 1 and not any(is_discrete(study.model.parts(t)) for t in plain):
            text = _(
                "Your function gets every example right once {edit}. It then still fails a check, "
                "so look further too."
            )
            return Finding("edit", text.format(edit=edit.clause))
        if tried == MAX_VERIFICATIONS:
            break
    return None


def _distinct(*groups: Iterable[Edit]) -> Iterator[Edit]:
    seen = set()
    for edit in (edit for group in groups for edit in group):
        if edit.source not in seen:
            seen.add(edit.source)
            yield edit


def _right_on_the_examples(study: Study, candidates: Iterator[Edit]) -> Iterator[Edit]:
    trials = list(dict.fromkeys([*study.failing, *study.outcomes]))

    @cache
    def effort(trial: Trial) -> int:
        """The student's own may end early, so it is no guide where the model's run is long."""
        (own,) = study.subject.run_versions([""], trial, MOST_EFFORT)
        is_guide = own.value is not None and trial not in study.model.costly
        return min(COSTLY + SLOWER * own.effort, MOST_EFFORT) if is_guide else MOST_EFFORT

    while batch := list(islice(candidates, BATCH)):
        for trial in trials:
            sources = [edit.source for edit in batch]
            outcomes = study.subject.run_versions(sources, trial, effort(trial))
            batch = [
                edit
                for edit, outcome in zip(batch, outcomes, strict=False)
                if outcome.value is not None and study.is_right(study.parts(outcome, trial), trial)
            ]
            if not batch:
                break
        yield from batch


def _of_the_interface(
    study: Study, code: OwnCode, model: Any, variables: Sequence[str]
) -> Iterator[Edit]:
    """These are few, and so likely that they are tried even where no example fails."""
    defaults = {k: v for k, v in parameters(model).items() if v is not inspect.Parameter.empty}
    for found in code.definitions[:1]:
        yield from edits.with_defaults(found, defaults)
        inputs = _inputs(study, found, model)
        names = [name for name in variables if name in found.globals][:MAX_VARIABLES]
        for choice in permutations([*dimensions(inputs), *inputs], len(names)) if names else ():
            yield edits.renamed(found, dict(zip(names, choice, strict=True)))


def _of_the_body(study: Study, code: OwnCode, model: Any) -> Iterator[Edit]:
    numbers, keywords = _words_of(model)

    def rewritten(rewriting: edits.Rewriting) -> Iterator[Edit]:
        for found in code.definitions:
            inputs = _inputs(study, code.definitions[0], model)
            scalars = [k for k, v in inputs.items() if is_number(v) and k in found.locals]
            stored = [n for n in ast.walk(found.tree) if isinstance(n, ast.Subscript)]
            entries = [ast.unparse(node) for node in stored if isinstance(node.ctx, ast.Store)]
            sizes = dimensions({k: v for k, v in inputs.items() if k in found.locals})
            words = Vocabulary(numbers, keywords, found.locals, scalars, entries[:1], sizes)
            yield from edits.rewritten(found, rewriting, words)

    moves = (edit for found in code.definitions for edit in edits.moved(found))
    if not study.returned:  # Most other edits would leave the statement that raises.
        yield from moves
    yield from rewritten(corrections)
    yield from moves
    yield from rewritten(additions)
    yield from rewritten(wrappings)


def _inputs(study: Study, found: Definition, model: Any) -> dict[str, Any]:
    """A value for each of the student's parameters, whose names need not be the statement's."""
    values = {name: value for trial in study.outcomes for name, value in trial.inputs.items()}
    pairs = zip(found.locals, parameters(model), strict=False)
    return {own: values[name] for own, name in pairs if name in values}


@cache
def _words_of(model: Any) -> tuple[list[float], dict[str, list[ast.keyword]]]:
    try:
        tree = ast.parse(inspect.getsource(model))
    except OSError, TypeError, SyntaxError:
        return [], {}
    keywords = defaultdict(list)
    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call) and node.keywords):
        keywords[callee(call)] = [k for k in call.keywords if isinstance(k.value, ast.Constant)]
    return numbers_in(tree), dict(keywords)
