"""Takes a class and a larger one from a Moodle download to exported marks."""

import json
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import click

from autograder.course.master import Master
from autograder.grading.pool import available_cores
from autograder.workflows.sample_marks import write_sample_marks
from benchmark.bench import Bench, note, read_marks
from benchmark.commands import SAMPLE_SECONDS, Run
from benchmark.markdown import duration, table, verdict

FORECAST = 10_000
MEMORY_TARGET = 2e9

# By the size of the class, then by command.
Runs = dict[int, dict[str, Run]]


@dataclass(frozen=True)
class Cost:
    """Seconds, as a straight line in the number of submissions."""

    fixed: float
    each: float

    @classmethod
    def through(cls, seconds: dict[int, float]) -> Cost:
        (few, short), (many, long) = seconds.items()
        each = (long - short) / (many - few)
        return cls(short - few * each, each)

    def at(self, submissions: int) -> float:
        return self.fixed + submissions * self.each


def section(bench: Bench) -> Iterator[str]:
    for assignment in bench.assignments if bench.named else bench.assignments[:1]:
        master = bench.master(assignment)
        runs = {size: _cycle(bench, master, size) for size in (bench.students, bench.large)}
        yield f"## Scale: {assignment}"
        yield _times(runs)
        yield _targets(runs)
        yield from _serial_share({size: cycle["grade"] for size, cycle in runs.items()})
    yield (
        "Memory is the proportional set size of all the command's processes together, sampled "
        f"every {SAMPLE_SECONDS} s. Fixed and marginal costs are the line through the two sizes."
    )


def _cycle(bench: Bench, master: Master, size: int) -> dict[str, Run]:
    course = bench.new_course()
    download = course.root / "download.zip"
    with zipfile.ZipFile(download, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, one in enumerate(bench.make_class(master, size), start=1):
            entry = f"{one.student}_{number}_assignsubmission_file/{master.name}.ipynb"
            archive.writestr(entry, json.dumps(one.notebook, indent=1))
    runs, name = {}, master.assignment

    def time(label: str, *arguments: str | Path) -> None:
        note(f"{name}: autograder {label}, {size} submissions")
        runs[label] = bench.autograder(course, *arguments, watch=True).checked()

    time("import", "import", name, download)
    time("grade", "grade", name)
    time("mark --split 3", "mark", name, "--split", "3")
    pages = sorted((course.root / "marking" / name).glob("*.html"))
    saved = [write_sample_marks(page, page.with_suffix(".json"), 1, "A sample.") for page in pages]
    time("mark --merge", "mark", name, "--merge", *saved)
    time("feedback", "feedback", name)
    time("report", "report", name)
    time("export", "export", name, "--output", course.root / "marks.csv")
    time("export (the term)", "export", "--output", course.root / "term.csv")
    time("explain", "explain", name, course.students(name)[1])
    time("solutions", "solutions", name)
    time("update", "update")
    marked = sum(None not in points for points in read_marks(course, master).values())
    if marked != size:
        raise click.ClickException(f"Only {marked} of {size} submissions have a mark.")
    time("import --undo", "import", name, "--undo")
    return runs


def _times(runs: Runs) -> str:
    rows = []
    for name in next(iter(runs.values())):
        for size, cycle in runs.items():
            done = cycle[name]
            each, memory = f"{1000 * done.seconds / size:,.1f} ms", _megabytes(done.peak_bytes)
            rows.append([f"`{name}`", f"{size:,}", duration(done.seconds), each, memory])
    return table(["command", "students", "time", "a submission", "peak memory"], rows)


def _targets(runs: Runs) -> str:
    (few, small), (many, large) = runs.items()
    growth = (large["grade"].seconds / many) / (small["grade"].seconds / few) - 1
    peak = max(done.peak_bytes for done in large.values())
    share = max(cycle["feedback"].seconds / cycle["grade"].seconds for cycle in runs.values())
    rows = [
        [
            f"time to grade a submission, at {many:,} against {few:,}",
            f"{growth:+.0%}",
            verdict("at most +10%", growth <= 0.1),
        ],
        [
            f"peak memory at {many:,}",
            _megabytes(peak),
            verdict(f"under {_megabytes(MEMORY_TARGET)}", peak < MEMORY_TARGET),
        ],
        ["`feedback` as a share of `grade`", f"{share:.0%}", verdict("at most 100%", share <= 1)],
    ]
    return table(["measure", "result", "target"], rows)


def _serial_share(grading: dict[int, Run]) -> Iterator[str]:
    def cost(seconds: Callable[[Run], float]) -> Cost:
        return Cost.through({size: seconds(done) for size, done in grading.items()})

    serial, total = cost(lambda r: r.main_cpu + r.server_cpu), cost(lambda r: r.total_cpu)
    parts = {
        "main process": cost(lambda r: r.main_cpu),
        "fork servers": cost(lambda r: r.server_cpu),
        "serial: those two": serial,
        "all processes": total,
    }
    yield table(
        ["processor time of `grade`", "fixed", "each submission"],
        ([name, duration(c.fixed), f"{1000 * c.each:,.1f} ms"] for name, c in parts.items()),
    )
    wall = cost(lambda r: r.seconds)
    if min(serial.each, total.each, wall.each) <= 0:
        yield "The two classes are too close in size to give a serial share. Raise --large."
        return
    yield (
        f"The serial share of a further submission is {serial.each / total.each:.1%}, which lets "
        f"the kit use about {total.each / serial.each:.0f} cores. By extrapolation, {FORECAST:,} "
        f"submissions take {wall.at(FORECAST) / 60:.0f} min on these {available_cores()} cores, "
        f"and the serial part of that is {serial.at(FORECAST) / 60:.1f} min."
    )


def _megabytes(count: float) -> str:
    return f"{count / 1e6:,.0f} MB"
