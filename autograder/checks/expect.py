"""The `expect` fixture: assertions whose failures are sentences for the student."""

import math
import sys
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from autograder.i18n import _
from autograder.results import Fault, Measure, Plot
from autograder.sandbox.wire import Opaque

MAX_PLOT_POINTS = 600


class CheckFailed(AssertionError):
    def __init__(self, fault: Fault, message: str) -> None:
        super().__init__(message)
        self.fault: Fault = fault


class Expect:
    """`what` names the value, as a noun phrase that can start a sentence."""

    def __init__(self) -> None:
        self.measures: list[Measure] = []
        self.plotted: Plot | None = None

    def array(self, value: object, shape: tuple[int, ...], what: str = "") -> NDArray[np.float64]:
        """The value as a finite float array of this shape. Lists and tuples are accepted."""
        array = _numeric(value)
        if array is None or array.shape != shape:
            wanted = _("an array of shape {shape}").format(shape=shape) if shape else _("a number")
            raise _wrong_form(what, wanted, value if array is None else array[()])
        if not np.isfinite(array).all():
            message = _("{what} holds NaN or infinity.").format(what=what or _("The result"))
            raise CheckFailed("value", message)
        return array.astype(float)

    def number(self, value: object, what: str = "") -> float:
        if isinstance(value, bool):
            raise _wrong_form(what, _("a number"), value)
        return float(self.array(value, (), what))

    def integer(self, value: object, what: str = "") -> int:
        """The value as an int. A float is accepted when it is a whole number."""
        number = self.number(value, what)
        if not number.is_integer():
            raise _wrong_form(what, _("a whole number"), value)
        return int(number)

    def mapping(self, value: object, keys: Iterable[str], what: str = "") -> dict[str, Any]:
        """The value as a dict that has these keys, and maybe others."""
        if not isinstance(value, dict):
            raise _wrong_form(what, _("a dict"), value)
        if missing := [repr(key) for key in keys if key not in value]:
            message = _("{what} lacks these keys: {keys}.")
            raise CheckFailed(
                "form", message.format(what=what or _("The result"), keys=", ".join(missing))
            )
        return value

    def sequence(self, value: object, length: int, what: str = "") -> list[Any]:
        """The value as a list of this length. Tuples and arrays are accepted."""
        if not isinstance(value, list | tuple | np.ndarray) or len(value) != length:
            raise _wrong_form(what, _("a list of length {length}").format(length=length), value)
        return list(value)

    def at_most(self, what: str, value: float, limit: float, hint: str = "") -> None:
        """A numeric tolerance. `autograder audit` reports its margin under the name `what`."""
        finite = float(value) if math.isfinite(value) else sys.float_info.max
        self.measures.append(Measure(what, finite, float(limit)))
        message = _("{what} is {value:.3g}; the limit is {limit:.3g}.")
        self.that(finite <= limit, f"{message.format(what=what, value=value, limit=limit)} {hint}")

    def equal(self, what: str, value: object, wanted: object, hint: str = "") -> None:
        message = _("{what} is {value}; it should be {wanted}.")
        text = message.format(what=what, value=str(value)[:80], wanted=wanted)
        self.that(value == wanted, f"{text} {hint}")

    def that(self, condition: object, message: str) -> None:
        if not condition:
            raise CheckFailed("value", message.strip())

    def plot(self, title: str, x_label: str, yours: ArrayLike, reference: ArrayLike) -> None:
        """Shown on the feedback page if this check goes on to fail."""
        series = (np.nan_to_num(np.ravel(y)[:MAX_PLOT_POINTS]) for y in (yours, reference))
        self.plotted = Plot(title, x_label, *(tuple(float(v) for v in y) for y in series))


def _numeric(value: Any) -> NDArray[Any] | None:
    # NumPy would pad every item to the length of the longest string, so refuse strings first.
    if _holds_text(value):
        return None
    try:
        array = np.asarray(value)
    except (ValueError, OverflowError):
        return None
    return array if array.dtype.kind in "biuf" else None


def _holds_text(value: object) -> bool:
    if isinstance(value, list | tuple):
        return any(map(_holds_text, value))
    return isinstance(value, str)


def _wrong_form(what: str, wanted: str, value: object) -> CheckFailed:
    message = _("{what} should be {wanted}, but it is {found}.")
    return CheckFailed(
        "form", message.format(what=what or _("The result"), wanted=wanted, found=_describe(value))
    )


def _describe(value: object) -> str:
    match value:
        case None | bool():
            return str(value)
        case int() | float() | np.number():
            return _("the number {value:.6g}").format(value=value)
        case np.ndarray():
            return _("an array of shape {shape}").format(shape=value.shape)
        case Sequence() if not isinstance(value, str):
            return _("a {type} of length {length}").format(
                type=type(value).__name__, length=len(value)
            )
    name = value.type_name if isinstance(value, Opaque) else type(value).__name__
    return _("of type {type}").format(type=name)
