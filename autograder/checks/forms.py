"""What form a result has. It came from student code, so nothing is assumed of it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from autograder.i18n import _
from autograder.sandbox.composites import kind_of
from autograder.sandbox.wire import Opaque


def numeric(value: Any, allow_complex: bool = False) -> NDArray[Any] | None:
    """The value as an array, if it is made of numbers alone."""
    if kind_of(value) in ("frame", "series"):
        value = value.to_numpy()
        value = value.tolist() if value.dtype.kind == "O" else value
    # NumPy would pad every item to the length of the longest string, so look before converting.
    if not _only_numbers(value):
        return None
    try:
        array = np.asarray(value)
    except ValueError, OverflowError:
        return None
    return array if array.dtype.kind in ("biufc" if allow_complex else "biuf") else None


def _only_numbers(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return all(map(_only_numbers, value))
    if isinstance(value, np.ndarray) or kind_of(value) == "series":
        return value.dtype.kind in "biufc"
    return isinstance(value, int | float | complex | np.number | np.bool_)


def items_of(value: Any) -> Any:
    """Something to take the length of and to iterate over, or None if the value is no sequence."""
    if kind_of(value) in ("frame", "series"):
        return value.to_numpy()
    return value if isinstance(value, list | tuple | np.ndarray) else None


def kind_in_words(value: object, unlike: str = "") -> str:
    """One of a few fixed phrases, so that student code can spell nothing with it.

    Where the value is of the kind `unlike`, the phrase says that it differs all the same.
    """
    match kind_of(value):
        case "sparse" if unlike == "sparse":
            return _("a sparse matrix of another shape")
        case "sparse":
            return _("a sparse matrix")
        case "frame" if unlike == "frame":
            return _("a data frame with a repeated column")
        case "frame":
            return _("a data frame")
        case "series":
            return _("a pandas series")
    match value:
        case None:
            return "None"
        case bool() | np.bool_():
            return _("a truth value")
        case complex():
            return _("a complex number")
        case int() | float() | np.number():
            return _("a number with a fractional part") if unlike == "number" else _("a number")
        case np.ndarray() | list() | tuple() if unlike == "list":
            return _("a sequence of another length")
        case np.ndarray(dtype=dtype) if unlike == "array" and dtype.kind in "biuf":
            return _("an array of another shape")
        case np.ndarray(dtype=dtype) if dtype.kind == "c":
            return _("an array of complex numbers")
        case np.ndarray():
            return _("an array")
        case list():
            return _("a list")
        case tuple():
            return _("a tuple")
        case dict():
            return _("a dict")
        case Opaque():
            return _("a value too large to be sent")
        case str():
            return _("text")
    return _("another kind of object")


def describe(value: Any) -> str:
    """With the shape or value that student code chose, so for a public call or for staff."""
    match value:
        case None | bool():
            return str(value)
        case int() | float() | np.number():
            return _("the number {value:.6g}").format(value=value)
        case np.ndarray(dtype=dtype) if dtype.kind in "biuf":
            return _("an array of shape {shape}").format(shape=value.shape)
        case Sequence() if not isinstance(value, str):
            return _("a {type} of length {length}").format(
                type=type(value).__name__, length=len(value)
            )
        case Opaque(name):
            return _("of type {type}").format(type=name)
    return f"{kind_in_words(value)} {getattr(value, 'shape', '') if kind_of(value) else ''}".strip()
