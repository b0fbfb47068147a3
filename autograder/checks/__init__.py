"""What hidden checks are written with, and what runs them."""

from importlib import import_module
from typing import Any

# Each is imported when it is asked for: commands that only read a catalogue need no pytest.
_HOMES = {
    "Answer": "answer",
    "Compare": "compare",
    "Expect": "expect",
    "Instances": "instances",
    "array_example": "examples",
    "check": "rows",
    "counted": "counting",
    "example": "examples",
    "example_code": "examples",
    "leaves_its_arguments_unchanged": "rules",
    "once": "compare",
    "require": "instances",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
