"""What crosses between the trusted side and a worker: size-limited JSON and the bytes of arrays.

A message is two lengths, a JSON document, and the bytes of the arrays that the document names.
Data crosses as a copy. Any other object stays where it is, and a `Reference` crosses for it.
"""

import math
import numbers
import struct
from collections import Counter, namedtuple
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cache, lru_cache
from types import NoneType
from typing import Any, Literal, NamedTuple

import msgspec
import numpy as np

from autograder.sandbox import composites

HEADER = struct.Struct("!II")
MAX_DEPTH = 12
MAX_ITEMS = 200_000
_MAX_EQUAL_HASHES = 64
_DTYPES = {kind: np.dtype(code) for kind, code in zip("biufc", "?qqdD", strict=True)}
# Read from the document as they stand.
_ATOMS = frozenset({NoneType, bool, float, str})


class BadMessage(Exception):
    """Bytes that are not a message."""


class CannotCross(Exception):
    """The message completes "It holds ..."."""


@dataclass(frozen=True)
class Opaque:
    """Stands for a value that could not be sent."""

    type_name: str


class Fields(dict[Any, Any]):
    """The copy of a dict whose keys are attributes too, such as SciPy's `OptimizeResult`."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self:
            raise AttributeError(name, name=name, obj=self)
        return self[name]


class Reference(NamedTuple):
    owner: Literal["check", "answer"]
    number: int


Refer = Callable[[Any], Reference | None]
Resolve = Callable[[Reference], Any]


def encode(
    value: object, array_bytes: float = math.inf, refer: Refer | None = None, strict: bool = False
) -> bytes:
    """What can be neither copied nor referred to becomes `Opaque`, or raises if `strict`."""
    encoder = _Encoder(array_bytes, refer, strict)
    document = msgspec.json.encode(encoder.plain(value, 0))
    return b"".join([HEADER.pack(len(document), len(encoder.arrays)), document, encoder.arrays])


def message_size(header: bytes | bytearray) -> int:
    return HEADER.size + sum(HEADER.unpack_from(header))


def decode(message: bytes | bytearray, resolve: Resolve | None = None) -> Any:
    try:
        end = HEADER.size + HEADER.unpack_from(message)[0]
        decoder = _Decoder(memoryview(message)[end:], resolve)
        return decoder.value(msgspec.json.decode(message[HEADER.size : end]), 0)
    except Exception as error:  # NumPy, SciPy and pandas each refuse a forgery in their own way.
        raise BadMessage(type(error).__name__) from None


@cache
def _family(kind: type) -> str:
    """Asked once for each class, since abstract classes are slow to answer."""
    if composite := composites.kind_of_class(kind):
        return composite
    families: dict[str, Any] = {
        "truth": bool | np.bool_,
        "text": str,
        "integer": numbers.Integral,
        "real": numbers.Real,
        "complex": numbers.Complex,
        "opaque": Opaque,
        "mapping": Mapping,
        "items": Sequence | Set,
    }
    other = "array" if hasattr(kind, "__array__") else "object"
    return next((name for name, bases in families.items() if issubclass(kind, bases)), other)


class _Encoder:
    def __init__(self, array_bytes: float, refer: Refer | None, strict: bool) -> None:
        self.arrays = bytearray()
        self._array_bytes, self._refer, self._strict = array_bytes, refer, strict
        self._items = 0

    def plain(self, value: Any, depth: int) -> object:
        if value is None:
            return None
        kind: type = type(value)
        match family := _family(kind):
            case "items" | "mapping":
                return self._container(value, family == "mapping", depth)
            case "array":
                return self._array(value, depth)
            case "text":
                return str.encode(value, errors="replace").decode()
            case "real":
                return real if math.isfinite(real := float(value)) else {"real": repr(real)}
            case "integer" if abs(int(value)) < 2**63:
                return int(value)
            case "integer":
                return self._left_out(value, "too large") if self._strict else {"real": "inf"}
            case "truth":
                return bool(value)
            case "complex":
                return {"complex": repr(complex(value))}
            case "opaque":
                return {"opaque": value.type_name}
            case "object":
                reference = self._refer(value) if self._refer else None
                return {"reference": reference} if reference else self._left_out(value)
        return self._composite(family, value, depth)

    def _container(self, value: Any, is_mapping: bool, depth: int) -> object:
        if not self._has_room(len(value), depth):
            return self._left_out(value, "too long or too deeply nested")
        if is_mapping:
            items = [self.plain(part, depth + 1) for pair in value.items() for part in pair]
            return {"fields" if hasattr(type(value), "__getattr__") else "dict": items}
        items = [self.plain(item, depth + 1) for item in value]
        if isinstance(value, list):
            return items
        if not isinstance(value, tuple):
            return {"set": items} if isinstance(value, Set) else items
        if len(items) == len(names := getattr(value, "_fields", ())) > 0:
            return {"named": [self.plain(list(names), 0), items]}
        return {"tuple": items}

    def _array(self, value: Any, depth: int) -> object:
        array = np.asarray(value)
        kind = array.dtype.kind
        if kind in "OT":
            if not self._has_room(0, depth) or array.size > MAX_ITEMS:
                return self._left_out(value, "too long or too deeply nested")
            return self.plain(array.tolist(), depth + 1)
        if kind not in _DTYPES and kind != "U":
            return self._left_out(value, f"of dtype {array.dtype}")
        dtype = _DTYPES[kind] if kind != "U" else np.dtype(f"U{max(array.itemsize // 4, 1)}")
        if len(self.arrays) + dtype.itemsize * array.size > self._array_bytes:
            return self._left_out(value, "too large")
        self.arrays += array.astype(dtype, copy=False).tobytes()
        return {"array": [dtype.itemsize // 4 if kind == "U" else kind, array.shape]}

    def _composite(self, kind: str, value: Any, depth: int) -> object:
        """Whole or not at all, since the other side could build nothing from some parts."""
        strict, refer, size, items = self._strict, self._refer, len(self.arrays), self._items
        self._strict, self._refer = True, None
        try:
            return {"composite": [kind, self.plain(composites.take_apart(kind, value), depth + 1)]}
        except (CannotCross, composites.Unsupported) as error:
            reason = f"made with {error}"
        finally:
            self._strict, self._refer = strict, refer
        self._items = items
        del self.arrays[size:]
        return self._left_out(value, reason)

    def _left_out(self, value: object, reason: str = "") -> object:
        name = type(value).__name__
        if self._strict:
            raise CannotCross(f"a value of type {name}" + (reason and f" that is {reason}"))
        return {"opaque": name}

    def _has_room(self, items: int, depth: int) -> bool:
        if depth >= MAX_DEPTH or self._items + items > MAX_ITEMS:
            return False
        self._items += items
        return True


class _Decoder:
    def __init__(self, arrays: memoryview, resolve: Resolve | None) -> None:
        self._arrays, self._resolve = arrays, resolve
        self._named: set[tuple[str, ...]] = set()
        self._items = 0

    def value(self, node: Any, depth: int) -> Any:
        if type(node) is list:
            self._spend(len(node))
            if node and depth >= MAX_DEPTH:
                raise ValueError("too deep")
            return [each if type(each) in _ATOMS else self.value(each, depth + 1) for each in node]
        if type(node) is dict:
            ((tag, content),) = node.items()
            return self._tagged(tag, content, depth)
        if type(node) is int and abs(node) >= 2**63:
            raise ValueError("too large a number")
        return node

    def _tagged(self, tag: str, content: object, depth: int) -> Any:
        match tag, content:
            case "array", [str(kind) | int(kind), list(shape)] if len(shape) <= MAX_DEPTH:
                dtype = _DTYPES[kind] if isinstance(kind, str) else np.dtype(f"U{max(kind, 1)}")
                return self._array(dtype, shape)
            case "dict" | "fields", list():
                items = self.value(content, depth)
                pairs = zip(_keys(items[::2]), items[1::2], strict=True)
                return dict(pairs) if tag == "dict" else Fields(pairs)
            case "tuple", list():
                return tuple(self.value(content, depth))
            case "reference", ["check" | "answer" as owner, int(number)]:
                reference = Reference(owner, number)
                return self._resolve(reference) if self._resolve else Opaque("object")
            case "named", [list(names), list(items)]:
                self._spend(0 if tuple(names) in self._named else 1000 + 100 * len(names))
                self._named.add(tuple(names))
                return _named_tuple(*names)(*self.value(items, depth))
            case "set", list():
                return set(_keys(self.value(content, depth)))
            case "real" | "complex", str(text):
                return float(text) if tag == "real" else complex(text)
            case "composite", [str(kind), list(parts)]:
                return composites.put_together(kind, self.value(parts, depth + 1), self._spend)
            case "opaque", str(name):
                return Opaque(name[:40] if name.isidentifier() else "object")
        raise ValueError("unknown node")

    def _spend(self, items: int) -> None:
        self._items += items
        # The encoder counts a key with its value, and no container twice.
        if self._items > 4 * MAX_ITEMS:
            raise ValueError("too long")

    def _array(self, dtype: np.dtype[Any], shape: list[int]) -> Any:
        # An empty array with a huge side costs no bytes here, and forever to iterate over.
        if shape and not 0 <= min(shape) <= max(shape) <= max(len(self._arrays), MAX_ITEMS):
            raise ValueError("impossible shape")
        array = np.frombuffer(self._arrays, dtype, math.prod(shape)).reshape(shape)
        if dtype.kind == "U" and array.reshape(-1).view("uint32").max(initial=0) > 0x10FFFF:
            raise ValueError("not text")
        self._arrays = self._arrays[array.nbytes :]
        return array.copy() if shape else array.item()


@lru_cache(maxsize=64)
def _named_tuple(*names: str) -> Any:
    return namedtuple("NamedTuple", names, rename=True)


def _keys(items: list[Any]) -> list[Any]:
    keys = [item if type(item) in _ATOMS else _hashable(item) for item in items]
    # Keys that were made to collide would take quadratic time to store.
    if len(keys) > _MAX_EQUAL_HASHES and max(Counter(map(hash, keys)).values()) > _MAX_EQUAL_HASHES:
        raise ValueError("colliding keys")
    return keys


def _hashable(key: Any) -> Any:
    if isinstance(key, list | tuple):
        return tuple(map(_hashable, key))
    return frozenset(key) if isinstance(key, set) else key
