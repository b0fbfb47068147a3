"""Uses an answer for a check, and observes what it did besides returning."""

import builtins
import itertools
import math
import operator
import os
import pkgutil
import sys
from collections.abc import Callable, MutableMapping, Sized
from contextlib import nullcontext, suppress
from pathlib import Path
from types import FunctionType
from typing import Any

import numpy as np

from autograder.sandbox import composites, wire
from autograder.sandbox.observer import Observer, unobserved

_ABSENT = object()


def _attribute(target: object, name: str) -> list[Any]:
    value = getattr(target, name, _ABSENT)
    return [] if value is _ABSENT else [value]


# What a check can do with an object that stays here. An empty list stands for "there is none".
_OPERATIONS: dict[str, Callable[..., Any]] = {
    "call": operator.call,
    "value": lambda target: target,
    "get": _attribute,
    "set": setattr,
    "item": operator.getitem,
    "length": lambda target: [len(target)] if isinstance(target, Sized) else [],
    "iterate": lambda target: (item for item in target),
    "next": lambda target: list(itertools.islice(target, 1)),
    "import": lambda _target, name: pkgutil.resolve_name(name),
}


class Calls:
    """A worker's requests that use an answer, and the objects that the check has handles on.

    `ask` sends a callback to the check and returns its reply.
    """

    def __init__(
        self,
        names: MutableMapping[str, Any],
        ask: Callable[[bytes], list[Any]],
        array_bytes: float = math.inf,
        confined: bool = True,
    ) -> None:
        self._names, self._ask, self._folder = names, ask, Path.cwd()
        self._array_bytes, self._confined = array_bytes, confined
        self._held: dict[int, object] = {}
        self._numbers: dict[int, int] = {}
        self._count = itertools.count()
        self._callbacks: dict[int, Callback] = {}
        self._last_error: BaseException = RuntimeError()

    def use(
        self, operation: str, target: Any, args: list[Any], kwargs: dict[str, Any], watch: int
    ) -> list[Any]:
        """The result, the positions and keywords of changed arguments, and what ran.

        `watch` is the number of function calls to look at.
        """
        if self._confined:
            with suppress(OSError):
                os.chdir(self._folder)
        target = self._names[target] if isinstance(target, str) else target
        arguments = [*enumerate(args), *kwargs.items()] if operation == "call" else []
        before = [_state(value) for _key, value in arguments]
        observer = Observer(str(self._folder), self._confined, watch) if watch else None
        try:
            with observer.watching() if observer else nullcontext():
                result = _OPERATIONS[operation](target, *args, **kwargs)
        except BaseException as error:
            self._last_error = error
            raise
        changed = [key for (key, v), old in zip(arguments, before, strict=True) if _state(v) != old]
        return [result, changed, "\n".join(map(" ".join, observer.functions if observer else ()))]

    def stand_in(self, models: dict[str, Any]) -> None:
        for name, model in models.items():
            own: Any = self._names.get(name)
            is_own = isinstance(own, FunctionType) and own.__globals__ is self._names
            if is_own and callable(model) and not own.__closure__:
                # An alias or a default argument may still hold the student's function.
                own.__code__, own.__defaults__ = _forward.__code__, None
                own.__kwdefaults__ = {"_model": model}
            self._names[name] = model

    def forget(self) -> None:
        self._held.clear()
        self._numbers.clear()
        self._callbacks.clear()

    def encode(self, message: object, handles: bool = True) -> bytes:
        return wire.encode(message, self._array_bytes, self._refer if handles else None)

    def decode(self, message: bytes) -> Any:
        return wire.decode(message, self._resolve)

    def _refer(self, value: object) -> wire.Reference:
        if isinstance(value, Callback):
            return wire.Reference("check", value._number)
        if id(value) not in self._numbers:
            number = self._numbers[id(value)] = next(self._count)
            self._held[number] = value
        return wire.Reference("answer", self._numbers[id(value)])

    def _resolve(self, reference: wire.Reference) -> object:
        if reference.owner == "answer":
            return self._held[reference.number]
        callback = Callback(reference.number, self._call_back)
        return self._callbacks.setdefault(reference.number, callback)

    def _call_back(self, number: int, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        with unobserved() if sys.gettrace() else nullcontext():
            match self._ask(self.encode({"callback": [number, list(args), kwargs]})):
                case ["returned", value]:
                    return value
                case ["raised", str(name), str(message)]:
                    raise getattr(builtins, name)(message)
        # The check's function called one of the student's, which raised.
        raise self._last_error


class Callback:
    """What student code gets for a function that stays with the check."""

    def __init__(self, number: int, call_back: Callable[..., Any]) -> None:
        self._number, self._call_back = number, call_back
        self.__name__ = "function"

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self._call_back(self._number, args, kwargs)

    def __deepcopy__(self, memo: object) -> Callback:
        """As for any function. scikit-learn's `clone` copies an estimator's parameters."""
        return self


def _forward(*args: Any, _model: Callable[..., Any], **kwargs: Any) -> Any:
    return _model(*args, **kwargs)


def _state(argument: Any) -> object:
    """Equal before and after a call, unless the call changed what the argument means."""
    if isinstance(argument, int | float | str | Callback | np.random.Generator):
        return None
    if isinstance(argument, np.ndarray) and not argument.dtype.hasobject:
        return argument.shape, argument.tobytes()
    if composites.kind_of(argument) == "sparse":
        # SciPy sorts and merges entries in place, as it sees fit.
        argument = argument.copy() if argument.format == "csr" else argument.tocoo(copy=True)
        argument.sum_duplicates()
        argument.eliminate_zeros()
    return wire.encode(argument)
