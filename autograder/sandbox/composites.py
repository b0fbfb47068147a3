"""Sparse matrices, data frames and random generators, as plain parts that can cross the wire.

Parts may be forged, and compiled code believes the indices that it is given, so they are checked
before anything is built. SciPy and pandas are imported only when one of their values arrives.
"""

import json
import re
import sys
import zlib
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.random import Generator

MAX_SIDE = 10**7
# These formats keep a Python object for each row or entry.
MAX_SLOW_ENTRIES = 100_000
_COLUMN_DTYPE = re.compile(
    r"(u?int|U?Int|[fF]loat|complex)\d{1,3}|bool(ean)?|object|str(ing)?|(datetime|timedelta)64\[\w+\]"
)
_BIT_GENERATORS = ("PCG64", "PCG64DXSM", "MT19937", "Philox", "SFC64")


class Unsupported(Exception):
    """The message names the part that has no plain form."""


def kind_of(value: object) -> str:
    """Of a value that is copied through its parts. Otherwise, the empty string."""
    return kind_of_class(type(value))


def kind_of_class(kind: type) -> str:
    sparse, pandas = sys.modules.get("scipy.sparse"), sys.modules.get("pandas")
    if sparse and issubclass(kind, sparse.sparray | sparse.spmatrix):
        return "sparse"
    if pandas and issubclass(kind, pandas.DataFrame | pandas.Series):
        return "frame" if issubclass(kind, pandas.DataFrame) else "series"
    return "generator" if issubclass(kind, Generator) else ""


def take_apart(kind: str, value: Any) -> list[Any]:
    if kind == "sparse":
        return _sparse_parts(value)
    if kind == "series":
        return [value.name, _index_parts(value.index), _column_parts(value)]
    if kind == "frame":
        columns = [_column_parts(column) for _label, column in value.items()]
        return [_index_parts(value.columns), _index_parts(value.index), columns]
    state = value.bit_generator.state
    if state["bit_generator"] not in _BIT_GENERATORS:
        raise Unsupported(f"the bit generator {state['bit_generator']}")
    return [json.dumps(state, default=np.ndarray.tolist)]


def put_together(kind: str, parts: list[Any], spend: Callable[[int], None]) -> Any:
    """`spend` is told of the work that few bytes can cause, and raises when it is too much."""
    if kind == "sparse":
        return _sparse(spend, *parts)
    if kind == "generator":
        spend(100)
        return _generator(*parts)
    import pandas as pd

    labels, index, content = parts
    rows = _index(spend, *index)
    columns = [_column(spend, *column) for column in ([content] if kind == "series" else content)]
    if any(len(column) != len(rows) for column in columns):  # pandas would pad them.
        raise ValueError("columns of unequal lengths")
    if kind == "series":
        columns[0].index, columns[0].name = rows, labels
        return columns[0]
    frame = pd.DataFrame(dict(enumerate(columns)), index=range(len(rows)))
    frame.index, frame.columns = rows, _index(spend, *labels)
    return frame


def _sparse_parts(matrix: Any) -> list[Any]:
    from scipy import sparse

    slow = matrix.format in ("lil", "dok") and matrix.shape[0] + matrix.nnz > MAX_SLOW_ENTRIES
    if slow or max(matrix.shape) > MAX_SIDE:
        raise Unsupported("too many rows, columns or entries")
    if matrix.format in ("csr", "csc", "bsr"):
        arrays = [matrix.data, matrix.indices, matrix.indptr]
    elif matrix.format == "dia":
        arrays = [matrix.data, matrix.offsets]
    else:
        triplets = matrix.tocoo()
        arrays = [triplets.data, *triplets.coords]
    return [matrix.format, isinstance(matrix, sparse.sparray), matrix.shape, *arrays]


def _sparse(
    spend: Callable[[int], None], form: str, is_array: bool, shape: Any, data: Any, *indices: Any
) -> Any:
    from scipy import sparse

    spend(100)
    if data.dtype.kind not in "bifc" or not all(0 <= side <= MAX_SIDE for side in shape):
        raise ValueError("not a sparse matrix")
    # scikit-learn refuses 64-bit indices.
    indices = tuple(index.astype(np.int32, casting="same_kind") for index in indices)
    family = "array" if is_array else "matrix"
    if form in ("coo", "lil", "dok"):
        spend(0 if form == "coo" else shape[0] + data.size)
        return getattr(sparse, f"coo_{family}")((data, indices), shape=shape).asformat(form)
    if form not in ("csr", "csc", "bsr", "dia"):
        raise ValueError("unknown format")
    matrix = getattr(sparse, f"{form}_{family}")((data, *indices), shape=shape)
    if form != "dia":
        matrix.check_format(full_check=True)
        if (np.diff(matrix.indptr.astype(np.int64)) < 0).any():  # Unchecked when nnz is 0.
            raise ValueError("rows out of order")
    return matrix


def _index_parts(index: Any) -> list[Any]:
    levels = [_column_parts(index.get_level_values(n)) for n in range(index.nlevels)]
    return [list(index.names), levels]


def _index(spend: Callable[[int], None], names: list[Any], levels: list[Any]) -> Any:
    import pandas as pd

    columns = [_column(spend, *level) for level in levels]
    if len(columns) > 1:
        return pd.MultiIndex.from_arrays(columns, names=names)
    return pd.Index(columns[0], name=names[0], tupleize_cols=False)


def _column_parts(column: Any) -> list[Any]:
    dtype = str(column.dtype)
    if dtype == "category":
        values = column.array
        return [dtype, [values.codes, _column_parts(values.categories), values.ordered]]
    if not _COLUMN_DTYPE.fullmatch(dtype):
        raise Unsupported(f"a column of dtype {dtype}")
    if isinstance(column.dtype, np.dtype) and dtype != "object":
        values = column.to_numpy()
        return [dtype, values.view("int64") if values.dtype.kind in "mM" else values]
    return [dtype, column.to_numpy(dtype=object, na_value=None).tolist()]


def _column(spend: Callable[[int], None], dtype: str, values: Any) -> Any:
    import pandas as pd

    spend(100)
    if dtype == "category":
        codes, categories, ordered = values
        return pd.Series(pd.Categorical.from_codes(codes, _column(spend, *categories), ordered))
    if not _COLUMN_DTYPE.fullmatch(dtype) or not isinstance(values, list | np.ndarray):
        raise ValueError("not a column")
    return pd.Series(
        values.astype(dtype) if isinstance(values, np.ndarray) else values, dtype=dtype
    )


def _generator(text: str) -> Generator:
    state = json.loads(text)
    places = (state["state"].get("pos", 0), 624), (state.get("buffer_pos", 0), 4)
    if state["bit_generator"] not in _BIT_GENERATORS or any(not 0 <= i <= n for i, n in places):
        raise ValueError("not a generator's state")
    # The seed is all that `spawn` reads, so two copies spawn the same children.
    bits = getattr(np.random, state["bit_generator"])(zlib.crc32(text.encode()))
    bits.state = state
    return Generator(bits)
