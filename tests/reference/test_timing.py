"""The lessons' stopwatch, on a scripted clock."""

from types import SimpleNamespace

import pytest

from reference import timing


def test_returns_the_median_duration_and_the_last_result(monkeypatch):
    ticks = iter([0.0, 9.0, 10.0, 12.0, 20.0, 21.0])
    monkeypatch.setattr(timing, "time", SimpleNamespace(perf_counter=ticks.__next__))
    assert timing.median_time(iter("abc").__next__) == (2.0, "c")


def test_refuses_to_time_nothing():
    with pytest.raises(ValueError, match="at least 1"):
        timing.median_time(list, repeats=0)
