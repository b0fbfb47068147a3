"""Lays out a student's values beside the reference's, for an inline SVG.

matplotlib would take longer over one figure than grading takes over a submission.
"""

import math
from dataclasses import dataclass

from autograder.results import Plot

LEFT, RIGHT, TOP, BOTTOM = 52, 470, 10, 180
# Keeps the span of any two values finite.
_HUGE = 1e300


@dataclass(frozen=True)
class Drawing:
    """SVG paths, and the ticks as (position, label)."""

    yours: str
    reference: str
    dot: float
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    frame: tuple[int, int, int, int] = (LEFT, RIGHT, TOP, BOTTOM)


def draw(plot: Plot) -> Drawing:
    yours, reference = (
        [max(-_HUGE, min(_HUGE, value)) for value in series]
        for series in (plot.yours, plot.reference)
    )
    count = max(len(yours), len(reference), 1)
    low, high = min(yours + reference, default=0), max(yours + reference, default=0)
    margin = max(0.06 * (high - low), 1e-4 * abs(high), 1e-12)
    low, high = low - margin, high + margin

    def x(index: float) -> float:
        return round(LEFT + (RIGHT - LEFT) * (index + 0.5) / count, 1)

    def y(value: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * ((value - low) / (high - low)), 1)

    def dots(series: list[float]) -> str:
        # A segment of no length with round caps is a dot, and far shorter than a <circle>.
        return "".join(f"M{x(index)} {y(value)}h0" for index, value in enumerate(series))

    return Drawing(
        yours=dots(yours),
        reference=dots(reference),
        dot=5 if count <= 60 else 2.6,
        x_ticks=[(x(tick), f"{tick:g}") for tick in _ticks(0, count - 1, smallest_step=1)],
        y_ticks=[(y(tick), f"{tick:.5g}") for tick in _ticks(low, high, smallest_step=1e-13)],
    )


def _ticks(low: float, high: float, smallest_step: float) -> list[float]:
    rough = max((high - low) / 6, smallest_step)
    unit = 10.0 ** math.floor(math.log10(rough))
    step = next(unit * factor for factor in (1, 2, 5, 10, 20) if unit * factor >= rough)
    return [step * n for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
