import json
from collections import OrderedDict
from contextlib import suppress

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.checks import Expect
from autograder.checks.expect import CheckFailed
from autograder.sandbox import wire

scalars = st.none() | st.booleans() | st.integers(-(2**62), 2**62) | st.floats(allow_nan=False)
plain = st.recursive(
    scalars | st.text(),
    lambda inner: st.lists(inner) | st.tuples(inner) | st.dictionaries(st.text(), inner),
    max_leaves=10,
)
forged = st.recursive(
    scalars | st.integers() | st.floats() | st.sampled_from(["f", "i", "O", "\ud800"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["array", "dict", "tuple", "opaque"]), inner)
        | st.fixed_dictionaries({"array": st.tuples(st.just("f"), st.lists(st.integers(-2, 3)))})
    ),
    max_leaves=8,
)
quickly = settings(derandomize=True, deadline=None, max_examples=200, database=None)


@quickly
@given(plain)
def test_plain_data_survives(value):
    assert wire.decode(wire.encode(value)) == value


def test_numpy_values_and_subclasses_become_plain_data():
    loop = []
    loop.append(loop)
    sent = OrderedDict(
        a=np.arange(6.0).reshape(2, 3).T, b=np.int32(3), c=len, d=loop, e=np.ones(99)
    )
    got = wire.decode(wire.encode(sent, array_bytes=100))
    assert got["a"].tolist() == sent["a"].tolist()
    assert (got["b"], got["e"]) == (3, wire.Opaque("ndarray"))
    assert got["c"] == wire.Opaque("builtin_function_or_method")
    assert "Opaque" in repr(got["d"])


@quickly
@given(forged, st.binary(max_size=64))
def test_a_forged_result_is_refused_or_fails_a_check_cleanly(document, arrays):
    text = json.dumps(document).encode()
    with suppress(wire.BadMessage, CheckFailed):
        value = wire.decode(wire.HEADER.pack(len(text), len(arrays)) + text + arrays)
        assert np.isfinite(Expect().array(value, (2,))).all()
