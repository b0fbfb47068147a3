"""Public examples: small calls whose values, prints and errors a student may see."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True, eq=False)
class Example:
    """Named inputs, and either code that uses them or the arguments of a plain call."""

    args: tuple[Any, ...]
    inputs: Mapping[str, Any]
    code: str = ""


def example(*args: Any, **kwargs: Any) -> Example:
    """A call of the exercise's function with these arguments."""
    return Example(args, kwargs)


def array_example(*args: Any, **kwargs: Any) -> Example:
    """As `example`, with each positional list made an array of floats."""
    arrays = (np.array(one, dtype=float) if isinstance(one, list) else one for one in args)
    return Example(tuple(arrays), kwargs)


def example_code(code: str, /, **inputs: Any) -> Example:
    """Any other use of the answer: Python whose last line is the value to compare.

    It may use the exercise's name, `np` and the inputs, which the experiments vary.
    """
    return Example((), inputs, code)
