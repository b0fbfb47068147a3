"""The pytest plugin behind hidden checks. By itself it runs them against the model answers."""

import math
from collections import defaultdict
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import pytest

from autograder.checks import markers, rows
from autograder.checks.answer import Answer
from autograder.checks.compare import Compare
from autograder.checks.expect import Expect
from autograder.checks.failure import Misuse
from autograder.checks.instances import hidden_rng
from autograder.checks.local import Replies, local_answer
from autograder.course.settings import Limits

# Set while grading: the answer under examination, and what the running check is to use.
STUDENT_ANSWER = pytest.StashKey[Answer]()
EXPECT = pytest.StashKey[Expect]()
# What is wrong with the markers.
PROBLEMS = pytest.StashKey[list[str]]()
_CHECKS = pytest.StashKey[dict[tuple[Path, str | None], list[Any]]]()
_MODELS = pytest.StashKey[dict[tuple[Path, str | None], Answer]]()


def pytest_configure(config: pytest.Config) -> None:
    config.stash[PROBLEMS], config.stash[_MODELS] = [], {}
    for marker in markers.MARKERS:
        config.addinivalue_line("markers", marker)


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makeitem(collector: pytest.Collector, name: str, obj: object) -> None:
    rows.give_sentence(obj, name, collector.path)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config: pytest.Config, items: list[Any]) -> None:
    """Add the rules that each exercise lists, after its own checks."""
    checks = config.stash[_CHECKS] = defaultdict(list)
    for item in items:
        checks[_key(item)].append(item)
    for (_folder, exercise), own in checks.items():
        try:
            markers.given(own)
            rules = [_as_check(rule, own[-1], exercise) for rule in markers.rules(own)]
        except Misuse as error:
            config.stash[PROBLEMS].append(str(error))
            continue
        after = items.index(own[-1]) + 1
        items[after:after] = rules
        own += rules


def _key(item: pytest.Item) -> tuple[Path, str | None]:
    return item.path.parent, markers.exercise_of(item)


def _as_check(rule: Any, beside: Any, exercise: str | None) -> pytest.Function:
    if not any(mark.name == "rule" for mark in getattr(rule, "pytestmark", ())):
        raise Misuse(f"{beside.path.name} lists {rule!r}, which lacks @pytest.mark.rule. Add it.")
    module = beside.getparent(pytest.Module)
    item = pytest.Function.from_parent(module, name=f"test_{rule.__name__}", callobj=rule)
    item.add_marker(pytest.mark.exercise(exercise))
    return item


@pytest.fixture
def answer(request: pytest.FixtureRequest) -> Answer:
    stash, key = request.config.stash, _key(request.node)
    if STUDENT_ANSWER in stash:
        return stash[STUDENT_ANSWER]
    if stash[PROBLEMS]:
        raise Misuse(" ".join(stash[PROBLEMS]))
    # One for all the exercise's checks, since its rules look back on their calls.
    if key not in stash[_MODELS]:
        names = markers.models_beside(request.module)
        stash[_MODELS][key] = local_answer(names, str(key[1]), _limits(request.config.rootpath))
        stash[_MODELS][key].watch = any(map(markers.watches, stash[_CHECKS][key]))
    stash[_MODELS][key].begin(request.node.name)
    return stash[_MODELS][key]


@pytest.fixture
def model(request: pytest.FixtureRequest) -> Answer:
    return model_answer(request.module, str(markers.exercise_of(request.node)))


@pytest.fixture
def expect(request: pytest.FixtureRequest) -> Expect:
    return request.config.stash.get(EXPECT, None) or Expect(public=True)


@pytest.fixture
def compare(answer: Answer, model: Answer, expect: Expect) -> Compare:
    return Compare(answer, model, expect)


@pytest.fixture
def rng(request: pytest.FixtureRequest) -> np.random.Generator:
    return hidden_rng(f"{markers.exercise_of(request.node)}/{request.node.name}")


def model_answer(checks: ModuleType, name: str) -> Answer:
    """It remembers its results for as long as the process lasts."""
    names = markers.models_beside(checks)
    return local_answer(names, name, Limits(output_mb=math.inf), _replies(names["__file__"]))


@cache
def _replies(_answers: str) -> Replies:
    return Replies()


@cache
def _limits(root: Path) -> Limits:
    if not (root / "nbgrader_config.py").exists():
        return Limits()
    from autograder.course.folder import Course  # It loads nbgrader, which grading does without.

    return Course.find(root).settings.limits
