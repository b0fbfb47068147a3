"""Skips pytest's set-up where it would do nothing, since it takes longer than most checks."""

import inspect
from typing import Any

from autograder.checks import markers, plugin
from autograder.checks.answer import Answer
from autograder.checks.expect import Expect

_INERT_MARKS = {"parametrize", *(line.split(":")[0].split("(")[0] for line in markers.MARKERS)}
_HOOKS = ("pytest_runtest", "pytest_pyfunc", "pytest_fixture")


def needs_no_set_up(item: Any) -> bool:
    """Whether pytest would only pass it the kit's `answer` and `expect`, and its parameters."""
    arguments = set(inspect.signature(item.function).parameters)
    fixtures = [each for some in item._fixtureinfo.name2fixturedefs.values() for each in some]
    plugins = filter(inspect.ismodule, item.config.pluginmanager.get_plugins())
    added = [module for module in plugins if not module.__name__.startswith("_pytest")]
    return (
        item.cls is None
        and arguments == set(item.fixturenames) - {"request"}
        and arguments <= {"answer", "expect", *_parameters(item)}
        # pytest passes a parameter by a fixture of its own.
        and all(each.func.__module__ in (plugin.__name__, "_pytest.python") for each in fixtures)
        and all(mark.name in _INERT_MARKS for mark in item.iter_markers())
        and not any(name.startswith(_HOOKS) for module in added for name in vars(module))
        and not inspect.iscoroutinefunction(item.function)
    )


def call(item: Any, answer: Answer, expect: Expect) -> BaseException | None:
    """What the check raised."""
    given = {"answer": answer, "expect": expect, **_parameters(item)}
    try:
        item.function(**{name: value for name, value in given.items() if name in item.fixturenames})
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        return error
    return None


def _parameters(item: Any) -> dict[str, Any]:
    return dict(item.callspec.params) if hasattr(item, "callspec") else {}
