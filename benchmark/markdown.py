"""The pieces that the results are printed with."""

from collections.abc import Iterable, Sequence


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def duration(seconds: float) -> str:
    return f"{seconds:,.{2 if seconds < 10 else 1 if seconds < 100 else 0}f} s"


def verdict(target: str, met: bool) -> str:
    return f"{target}: {'met' if met else '**missed**'}"
