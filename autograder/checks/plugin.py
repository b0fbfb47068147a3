"""The pytest plugin behind hidden checks. By itself it runs them against the model answers."""

from collections.abc import Callable
from importlib import import_module
from types import ModuleType
from typing import Any

import pytest

from autograder.checks import Answer, Expect
from autograder.sandbox import wire
from autograder.sandbox.calls import Call, observe

# Set while grading: the answer under examination, in place of the model answer.
STUDENT_ANSWER = pytest.StashKey[Answer]()


def pytest_configure(config: pytest.Config) -> None:
    for marker in (
        "exercise(name): the function that this hidden check examines",
        "weight(w): this check's share of the exercise's points, relative to the other checks",
        "rule(keeps): earns nothing; when broken, the exercise keeps this share of its points",
    ):
        config.addinivalue_line("markers", marker)


def exercise_of(item: pytest.Item) -> str | None:
    marker = item.get_closest_marker("exercise")
    return marker.args[0] if marker else None


@pytest.fixture
def answer(request: pytest.FixtureRequest) -> Answer:
    if STUDENT_ANSWER in request.config.stash:
        return request.config.stash[STUDENT_ANSWER]
    return model_answer(request.module, str(exercise_of(request.node)))


def model_answer(checks: ModuleType, name: str) -> Answer:
    function: Callable[..., Any] = getattr(import_module(".answers", checks.__package__), name)

    def call(args: list[Any], kwargs: dict[str, Any], watch: bool) -> Call:
        args, kwargs = wire.decode(wire.encode([args, kwargs]))
        return Call(*wire.decode(wire.encode(observe(function, args, kwargs, watch))))

    return Answer(call)


@pytest.fixture
def expect() -> Expect:
    return Expect()
