"""The `expect` fixture: assertions whose failures are sentences for the student.

On a hidden instance, a sentence holds no expected value and nothing that student code chose.
"""

import math
import sys
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from autograder.checks.distance import UNEQUAL, WrongForm, measure
from autograder.checks.failure import CheckFailed
from autograder.checks.forms import describe, items_of, kind_in_words, numeric
from autograder.i18n import _
from autograder.results import Fault, Measure, Plot
from autograder.sandbox.composites import kind_of

MAX_PLOT_POINTS = 600
MAX_QUOTE = 200
TOLERANCE = 1e-6
_SEQUENCES = list | tuple | np.ndarray


class Expect:
    """`what` names the value, as a noun phrase that can start a sentence."""

    def __init__(self, public: bool = False) -> None:
        self.measures: list[Measure] = []
        self.plotted: Plot | None = None
        self._public = public

    def array(
        self, value: object, shape: tuple[int, ...], what: str = "", dtype: type = float
    ) -> NDArray[Any]:
        """The value as a finite array of this shape, of floats or else of `dtype=complex`."""
        array = numeric(value, allow_complex=dtype is complex)
        if array is None or array.shape != shape:
            wanted = _("an array of shape {shape}").format(shape=shape) if shape else _("a number")
            raise self._wrong_form(what, wanted, value if array is None else array[()], "array")
        if not np.isfinite(array).all():
            message = _("{what} holds NaN or infinity.").format(what=what or _("The result"))
            raise CheckFailed("value", message)
        return array.astype(dtype)

    def number(self, value: object, what: str = "") -> float:
        if isinstance(value, bool):
            raise self._wrong_form(what, _("a number"), value)
        return float(self.array(value, (), what))

    def integer(self, value: object, what: str = "") -> int:
        """The value as an int. A float is accepted when it is a whole number."""
        number = self.number(value, what)
        if not number.is_integer():
            raise self._wrong_form(what, _("a whole number"), value, "number")
        return int(number)

    def mapping(self, value: object, keys: Iterable[Any], what: str = "") -> dict[Any, Any]:
        """The value as a dict that has these keys, and maybe others."""
        if not isinstance(value, dict):
            raise self._wrong_form(what, _("a dict"), value)
        self._has(value, keys, what)
        return value

    def sequence(self, value: object, length: int, what: str = "") -> list[Any]:
        """The value as a list of this length. Tuples and arrays are accepted."""
        items = items_of(value)
        if items is None or len(items) != length:
            wanted = _("a list of length {length}").format(length=length)
            raise self._wrong_form(what, wanted, value, "list")
        return list(items)

    def sparse(self, value: Any, shape: tuple[int, ...], what: str = "") -> Any:
        """The value as a finite sparse matrix of this shape, in the format that it has."""
        if kind_of(value) != "sparse" or value.shape != shape:
            wanted = _("a sparse matrix of shape {shape}").format(shape=shape)
            raise self._wrong_form(what, wanted, value, "sparse")
        self.array(value.tocoo().data, value.tocoo().data.shape, what, complex)
        return value

    def frame(self, value: Any, columns: Iterable[Any], what: str = "") -> Any:
        """The value as a data frame that has these columns once each, and maybe others."""
        if kind_of(value) != "frame" or not value.columns.is_unique:
            raise self._wrong_form(what, _("a data frame"), value, "frame")
        self._has(value.columns, columns, what)
        return value

    def close(
        self, what: str, value: object, wanted: object, tolerance: float = TOLERANCE, hint: str = ""
    ) -> None:
        """The value has the form of `wanted`, and each part is within this relative error."""
        what = what or _("The result")
        try:
            error = measure(value, wanted)
        except WrongForm as wrong:
            said = _form_in_words(f"{what} `{wrong.path}`" if wrong.path else what, wrong)
            raise self._failure("form", said, _quoting(what, value, wanted), hint) from None
        said = _("{what} is not the expected one.").format(what=what)
        if error != UNEQUAL:
            self.measures.append(Measure(what, _finite(error), tolerance))
            # One digit, since the error of a single number would give that number away.
            said = _("{what} has a relative error of about {value:.1g}; the limit is {limit:.3g}.")
            said = said if math.isfinite(error) else _("{what} holds NaN or infinity.")
            said = said.format(what=what, value=error, limit=tolerance)
        if error > tolerance:
            raise self._failure("value", said, f"{said} {_quoting(what, value, wanted)}", hint)

    def at_most(self, what: str, value: float, limit: float, hint: str = "") -> None:
        """A numeric tolerance. `autograder audit` reports its margin under the name `what`."""
        self.measures.append(Measure(what, _finite(value), float(limit)))
        message = _("{what} is {value:.3g}; the limit is {limit:.3g}.")
        text = message.format(what=what, value=value, limit=limit)
        self.that(_finite(value) <= limit, f"{text} {hint}")

    def equal(self, what: str, value: object, wanted: object, hint: str = "") -> None:
        if kind_of(value) in ("series", "frame"):
            value = items_of(value).tolist()
        try:
            same = bool(value == wanted)
        except ValueError, TypeError:  # An array was compared.
            found = numeric(value)
            same = found is not None and np.array_equal(found, np.asarray(wanted, dtype=object))
        if not same:
            said = _("{what} is not the expected one.").format(what=what)
            raise self._failure("value", said, _quoting(what, value, wanted), hint)

    def that(self, condition: object, message: str) -> None:
        if not condition:
            raise CheckFailed("value", message.strip())

    def plot(self, title: str, x_label: str, yours: ArrayLike, reference: ArrayLike) -> None:
        """Shown on the feedback page if this check is public, and goes on to fail."""
        if self._public:
            series = (np.nan_to_num(np.ravel(y)[:MAX_PLOT_POINTS]) for y in (yours, reference))
            self.plotted = Plot(title, x_label, *(tuple(float(v) for v in y) for y in series))

    def _has(self, present: Any, keys: Iterable[Any], what: str) -> None:
        if missing := [repr(key) for key in keys if key not in present]:
            message = _("{what} lacks these keys: {keys}.")
            raise CheckFailed(
                "form", message.format(what=what or _("The result"), keys=", ".join(missing))
            )

    def _wrong_form(self, what: str, wanted: str, value: object, kind: str = "") -> CheckFailed:
        """`kind` is that of the wanted value, in case the value has it and is wrong otherwise."""
        message = _("{what} should be {wanted}, but it is {found}.")
        said, detail = (
            message.format(what=what or _("The result"), wanted=wanted, found=found)
            for found in (kind_in_words(value, unlike=kind), describe(value))
        )
        return self._failure("form", said, detail)

    def _failure(self, fault: Fault, said: str, detail: str, hint: str = "") -> CheckFailed:
        said, detail = f"{said} {hint}".strip(), f"{detail} {hint}".strip()
        return CheckFailed(fault, detail if self._public else said, detail)


def _form_in_words(what: str, wrong: WrongForm) -> str:
    found, wanted = kind_in_words(wrong.value), kind_in_words(wrong.wanted)
    if found == wanted and isinstance(wrong.wanted, dict):
        return _("{what} lacks a key that it should have.").format(what=what)
    if found == wanted and kind_of(wrong.wanted) == "frame":
        return _("{what} does not have the right rows and columns.").format(what=what)
    if found == wanted or all(isinstance(v, _SEQUENCES) for v in (wrong.value, wrong.wanted)):
        return _("{what} does not have the right shape.").format(what=what)
    message = _("{what} should be {wanted}, but it is {found}.")
    return message.format(what=what, wanted=wanted, found=found)


def _finite(value: float) -> float:
    return float(value) if math.isfinite(value) else sys.float_info.max


def _quoting(what: str, value: object, wanted: object) -> str:
    with np.printoptions(threshold=12, precision=6):
        value, wanted = (" ".join(str(part)[:MAX_QUOTE].split()) for part in (value, wanted))
    return _("{what} is {value}; it should be {wanted}.").format(
        what=what, value=value, wanted=wanted
    )
