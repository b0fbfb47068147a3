"""Takes a result apart along the model's, so that each part can be compared by itself."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

# By label, such as `result["nnz"]`: numbers as an array, other data as its repr, None if absent.
Parts = dict[str, Any]

WHOLE = "result"
# Rounding, single precision included, stays under this on a small example.
TOLERANCE = 1e-5
# What is left between two programs with the same mistake and different stopping rules.
NEAR = 5e-2


def split(value: Any, like: Any) -> Parts:
    return dict(_split(value, like, WHOLE))


def gap(yours: Parts, wanted: Parts, labels: Collection[str] | None = None) -> float:
    """The largest relative difference over the parts of `wanted`. Infinite if a form differs."""
    chosen = (label for label in wanted if labels is None or label in labels)
    return max((distance(yours.get(label), wanted[label]) for label in chosen), default=0.0)


def distance(yours: Any, wanted: Any) -> float:
    if not (isinstance(yours, np.ndarray) and isinstance(wanted, np.ndarray)):
        return 0.0 if type(yours) is type(wanted) and yours == wanted else math.inf
    if yours.shape != wanted.shape:
        return math.inf
    with np.errstate(all="ignore"):
        alike = (yours == wanted) | (np.isnan(yours) & np.isnan(wanted))
        if alike.all():
            return 0.0
        scale = np.abs(wanted[np.isfinite(wanted)]).max(initial=0) + 1e-7
        found = np.abs(yours - wanted)[~alike].max() / scale
    return math.inf if math.isnan(found) else float(found)


def rounded(parts: Parts) -> list[object]:
    """To four digits of each part's largest entry, which hides the rounding of any program."""

    def digits(part: np.ndarray) -> object:
        finite = np.nan_to_num(part, posinf=0, neginf=0)
        scale = np.abs(finite).max(initial=0) or 1
        # The odd unit keeps simple fractions away from the edge between two roundings.
        return f"{float(scale) * math.e:.4g}", (np.round(finite / scale * 3701.3) + 0).tolist()

    return [digits(part) if isinstance(part, np.ndarray) else part for part in parts.values()]


def is_discrete(parts: Parts, below: float = 10) -> bool:
    """Whole numbers. Small ones, like masks and indices, often agree by chance."""
    arrays = [part for part in parts.values() if isinstance(part, np.ndarray)]
    return all(((part == part.round()) & (np.abs(part) < below)).all() for part in arrays)


def is_telling(parts: Parts) -> bool:
    """Zeros and NaN come about in too many ways to prove anything."""
    arrays = [part for part in parts.values() if isinstance(part, np.ndarray)]
    return all(np.isfinite(a).all() for a in arrays) and (
        not arrays or any(a.any() for a in arrays)
    )


def last_key(label: str) -> str:
    return label.rpartition("[")[2]


def name_parts(labels: Sequence[str], among: Collection[str]) -> str:
    """Briefly: `result["right"]` for all its parts, and `"excess"` for that of every row."""

    def briefest(label: str) -> str:
        owner, _bracket, key = label.rpartition("[")
        for name, group in (
            (owner, [other for other in among if "[" in owner and other.startswith(owner)]),
            (key[:-1], [other for other in among if "[" in owner and other.endswith(f"[{key}")]),
        ):
            if len(group) > 1 and set(group) <= set(labels):
                return name
        return key[:-1] if owner == "row" else label

    return ", ".join(f"`{name}`" for name in dict.fromkeys(map(briefest, labels)))


def as_array(value: Any) -> np.ndarray | None:
    """None unless the value is a regular block of numbers."""
    if hasattr(value, "toarray"):
        value = value.toarray()
    if _holds_other_data(value):
        return None
    try:
        array = np.asarray(value)
    except ValueError, OverflowError:
        return None
    if array.dtype.kind not in "biufc":
        return None
    return array if array.dtype.kind == "c" else array.astype(float)


def _holds_other_data(value: Any) -> bool:
    # NumPy would pad every item to the length of the longest string.
    if isinstance(value, list | tuple):
        return any(map(_holds_other_data, value))
    return isinstance(value, str | Mapping)


def _split(value: Any, like: Any, label: str) -> Iterator[tuple[str, Any]]:
    if hasattr(like, "columns"):
        like = like.to_dict("list")
        value = value.to_dict("list") if hasattr(value, "columns") else value
    if _is_table(like):
        label, keys = "row", like[0].keys()
        value = {k: [row.get(k) for row in value] for k in keys} if _is_table(value) else None
        like = {key: [row.get(key) for row in like] for key in keys}
    if isinstance(like, Mapping) and like:
        for key, item in like.items():
            own = value.get(key) if isinstance(value, Mapping) else None
            yield from _split(own, item, f"{label}[{key!r}]".replace("'", '"'))
    elif _is_record(like):
        is_sequence = isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0
        fits = is_sequence and len(value) == len(like)
        for index, item in enumerate(like):
            name = like._fields[index] if hasattr(like, "_fields") else f"{label}[{index}]"
            yield from _split(value[index] if fits else None, item, name)
    elif value is None and like is not None:
        yield label, None
    elif (array := as_array(value)) is not None:
        yield label, array
    else:
        yield label, repr(sorted(map(repr, value)) if isinstance(value, set) else _plain(value))


def _plain(value: Any) -> Any:
    return list(value) if isinstance(value, tuple) else value


def _is_table(value: Any) -> bool:
    rows = value if isinstance(value, list | tuple) else ()
    return bool(rows) and all(isinstance(row, Mapping) for row in rows)


def _is_record(value: Any) -> bool:
    """A tuple, or a list whose items differ in shape."""
    if isinstance(value, list) and not all(isinstance(item, str) for item in value):
        return as_array(value) is None
    return isinstance(value, tuple) and bool(value)
