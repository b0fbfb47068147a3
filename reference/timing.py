"""The stopwatch of the lessons."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np


def median_time(fn: Callable[[], Any], repeats: int = 3) -> tuple[float, Any]:
    """Call fn() `repeats` times. Return the median duration in seconds and the last result."""
    if repeats < 1:
        raise ValueError("repeats must be at least 1.")
    durations = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = fn()
        durations.append(time.perf_counter() - start)
    return float(np.median(durations)), result
