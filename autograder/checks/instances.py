"""Random instances that students cannot predict."""

import hashlib
import inspect
import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import resources
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Draw[T] = Callable[[np.random.Generator], T]
_ATTEMPTS = 20_000


class Unsuitable(Exception):
    """A draw does not meet a condition."""


def hidden_rng(label: str) -> np.random.Generator:
    """A generator fixed by `label` and the course's secret, in reference/secret.txt."""
    # `autograder audit --secret` tries the checks under another secret through this variable.
    secret = (
        os.environ.get("AUTOGRADER_SECRET")
        or resources.files("reference").joinpath("secret.txt").read_text()
    )
    digest = hashlib.sha256(f"{secret.strip()}/{label}".encode()).digest()
    return np.random.default_rng(int.from_bytes(digest))


def require(condition: object) -> None:
    """Within a draw: unless the condition holds, give this one up and draw again."""
    if not condition:
        raise Unsuitable


def draw_until[T](
    rng: np.random.Generator, draw: Draw[T], suits: Callable[[T], object] = lambda _: True
) -> T:
    """The first instance that `suits`, so that a check can do its job whatever the secret."""
    for _ in range(_ATTEMPTS):
        with suppress(Unsuitable):
            if suits(instance := draw(rng)):
                return instance
    raise RuntimeError(f"None of {_ATTEMPTS} draws meets the conditions. Loosen them.")


def hidden_instance[T](
    label: str, draw: Draw[T], suits: Callable[[T], object] = lambda _: True
) -> T:
    return draw_until(hidden_rng(label), draw, suits)


class Instance[T]:
    """Call it with the draw's parameters after `rng`. Each instance is drawn when first needed."""

    def __init__(self, label: str, draw: Callable[..., T], *conditions: Callable[[T], object]):
        self._label, self._draw, self._conditions = label, draw, conditions
        self._signature = inspect.signature(draw)
        self._drawn: dict[tuple[str, bool], T] = {}

    def __call__(self, /, *args: Any, **kwargs: Any) -> T:
        return self._get(args, kwargs, fixed=False)

    def at(self, /, *args: Any, **kwargs: Any) -> Callable[[], T]:
        """The same call, put off until a `check` runs."""
        return partial(self, *args, **kwargs)

    def fixed(self, /, *args: Any, **kwargs: Any) -> T:
        """One that no secret changes, so that a fingerprint tells the same mistakes apart."""
        return self._get(args, kwargs, fixed=True)

    def _get(self, args: tuple[Any, ...], kwargs: dict[str, Any], fixed: bool) -> T:
        bound = self._signature.bind(None, *args, **kwargs)
        bound.apply_defaults()
        key = repr(bound.arguments), fixed
        if key not in self._drawn:
            label = self._label.format(**bound.arguments)
            self._drawn[key] = draw_until(
                np.random.default_rng(0) if fixed else hidden_rng(label),
                lambda rng: self._draw(rng, *args, **kwargs),
                lambda one: all(holds(one) for holds in self._conditions),
            )
        return self._drawn[key]


class Instances:
    """Declares hidden instances. The prefix and a label choose each one's random stream."""

    def __init__(self, prefix: str = "") -> None:
        self._prefix = f"{prefix}/" if prefix else ""

    def __call__[T](self, draw: Callable[..., T]) -> Instance[T]:
        """A decorator. The label is the draw's name, then the values of its parameters."""
        fields = (f"{{{name}}}" for name in list(inspect.signature(draw).parameters)[1:])
        return self.draw("/".join([draw.__name__.replace("_", "-"), *fields]), draw)

    def labelled[T](self, label: str) -> Callable[[Callable[..., T]], Instance[T]]:
        """A decorator with a label of its own, in which `{name}` is a parameter's value."""
        return partial(self.draw, label)

    def draw[T](
        self, label: str, draw: Callable[..., T], *conditions: Callable[[T], object]
    ) -> Instance[T]:
        """The first draw that meets the conditions, for a draw that needs no `def` of its own."""
        return Instance(self._prefix + label, draw, *conditions)


def design(rng: np.random.Generator, n: int, p: int, correlation: float = 0.0) -> NDArray[Any]:
    """Gaussian columns of norm about 1, every two of them with this correlation."""
    return _correlated(rng, n, p, correlation) / np.sqrt(n)


def regression(
    rng: np.random.Generator, n: int, p: int, correlation: float = 0.0, spread: float = 1.0
) -> tuple[NDArray[Any], NDArray[Any]]:
    """A and b. The columns have norms between 1/spread and spread, and up to four explain b."""
    A = _correlated(rng, n, p, correlation)
    A /= np.linalg.norm(A, axis=0)
    b = A[:, rng.choice(p, min(p, 4), replace=False)] @ rng.standard_normal(min(p, 4))
    return A * spread ** rng.uniform(-1, 1, p), b + 0.05 * rng.standard_normal(n)


def _correlated(rng: np.random.Generator, n: int, p: int, correlation: float) -> NDArray[Any]:
    own, shared = rng.standard_normal((n, p)), rng.standard_normal((n, 1))
    return np.sqrt(1 - correlation) * own + np.sqrt(correlation) * shared
