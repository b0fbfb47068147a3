"""What crosses between the trusted side and a worker: size-limited JSON and numeric arrays.

A message is two lengths, a JSON document, and the bytes of the arrays that the document names.
"""

import json
import math
import numbers
import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

HEADER = struct.Struct("!II")
MAX_DEPTH = 12
MAX_ITEMS = 200_000
_DTYPES = {"b": "bool", "i": "int64", "u": "int64", "f": "float64"}


class BadMessage(Exception):
    """Bytes that are not a message."""


@dataclass(frozen=True)
class Opaque:
    """Stands for a value that is not plain data, or is too large to send."""

    type_name: str


def encode(value: object, array_bytes: float = math.inf) -> bytes:
    encoder = _Encoder(array_bytes)
    document = json.dumps(encoder.plain(value, 0)).encode()
    return HEADER.pack(len(document), len(encoder.arrays)) + document + encoder.arrays


def message_size(header: bytes | bytearray) -> int:
    return HEADER.size + sum(HEADER.unpack_from(header))


def decode(message: bytes | bytearray) -> Any:
    try:
        end = HEADER.size + HEADER.unpack_from(message)[0]
        return _Decoder(memoryview(message)[end:]).value(json.loads(message[HEADER.size : end]), 0)
    except (ValueError, TypeError, KeyError, OverflowError, RecursionError, struct.error) as error:
        raise BadMessage(type(error).__name__) from None


class _Encoder:
    def __init__(self, array_bytes: float) -> None:
        self.arrays = bytearray()
        self._array_bytes = array_bytes
        self._items = 0

    def plain(self, value: Any, depth: int) -> object:
        if value is None or isinstance(value, bool | str):
            return value
        if isinstance(value, np.bool_):
            return bool(value)
        if isinstance(value, numbers.Integral):
            return int(value) if abs(int(value)) < 2**63 else math.inf
        if isinstance(value, numbers.Real):
            return float(value)
        if isinstance(value, Mapping | Sequence) and self._has_room(len(value), depth):
            if isinstance(value, Mapping):
                return {"dict": {str(k): self.plain(v, depth + 1) for k, v in value.items()}}
            items = [self.plain(item, depth + 1) for item in value]
            return {"tuple": items} if isinstance(value, tuple) else items
        if hasattr(type(value), "__array__"):
            array = np.asarray(value)
            if array.dtype.kind == "O" and self._has_room(array.size, depth):
                return self.plain(array.tolist(), depth + 1)
            fits = len(self.arrays) + 8 * array.size <= self._array_bytes
            if array.dtype.kind in _DTYPES and fits:
                self.arrays += array.astype(_DTYPES[array.dtype.kind], copy=False).tobytes()
                return {"array": [array.dtype.kind, array.shape]}
        return {"opaque": type(value).__name__}

    def _has_room(self, items: int, depth: int) -> bool:
        if depth >= MAX_DEPTH or self._items + items > MAX_ITEMS:
            return False
        self._items += items
        return True


class _Decoder:
    def __init__(self, arrays: memoryview) -> None:
        self._arrays = arrays
        self._items = 0

    def value(self, node: object, depth: int) -> Any:
        self._items += 1
        if depth > MAX_DEPTH or self._items > MAX_ITEMS + 1:
            raise ValueError("too deep or too long")
        match node:
            case int() if abs(node) >= 2**63:
                raise ValueError("too large a number")
            case str():
                return node.encode(errors="replace").decode()
            case None | int() | float():
                return node
            case list():
                return [self.value(item, depth + 1) for item in node]
            case {"tuple": list(items)}:
                return tuple(self.value(item, depth + 1) for item in items)
            case {"dict": dict(pairs)}:
                return {key: self.value(item, depth + 1) for key, item in pairs.items()}
            case {"array": [str(kind), list(shape)]} if len(shape) <= MAX_DEPTH:
                return self._array(np.dtype(_DTYPES[kind]), [int(side) for side in shape])
            case {"opaque": str(name)}:
                return Opaque(name[:40] if name.isidentifier() else "object")
        raise ValueError("unknown node")

    def _array(self, dtype: np.dtype[Any], shape: list[int]) -> Any:
        # An empty array with a huge side costs no bytes here, and forever to iterate over.
        if any(side < 0 or side > max(len(self._arrays), MAX_ITEMS) for side in shape):
            raise ValueError("impossible shape")
        array = np.frombuffer(self._arrays, dtype, math.prod(shape)).reshape(shape)
        self._arrays = self._arrays[array.nbytes :]
        return array.copy() if shape else array.item()
