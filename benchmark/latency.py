"""Times the commands that a TA waits for: one submission, a rerun, a build, and the help."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import click

from autograder.course.folder import Course
from autograder.course.master import Master
from benchmark.bench import Bench, note, points_by_checks, read_marks, require_same_marks, submit
from benchmark.commands import AUTOGRADER, NBGRADER, run
from benchmark.markdown import duration, table, verdict
from benchmark.stock import Stock

REPEATS = 3


def section(bench: Bench) -> Iterator[str]:
    rows = []
    for master in map(bench.master, bench.assignments):
        rows += [*_from_cold(bench, master), _rerun(bench, master), *_builds(bench, master)]
    runs = [bench.autograder(bench.course, "--help").checked() for _ in range(REPEATS)]
    seconds = median(done.seconds for done in runs)
    rows.append(["`autograder --help`", duration(seconds), "—", verdict("0.3 s", seconds < 0.3)])
    yield "## Waiting for one command"
    yield table(["command", "kit", "stock", "target"], rows)
    yield (
        "From cold is in a course that has released the assignment and graded nothing. Times are "
        f"medians of {REPEATS} runs, in which the kit and stock take turns. A build runs once."
    )


def _from_cold(bench: Bench, master: Master) -> Iterator[list[str]]:
    note(f"{master.assignment}: one submission from cold")
    stock, released = Stock(bench, master, lean=False), bench.new_course()
    bench.autograder(released, "build", master.assignment).checked()
    right, wrong = bench.make_class(master, 2)
    for one, commands in (
        (right, [(AUTOGRADER, "grade", 3), (NBGRADER, "autograde", 2)]),
        (wrong, [(AUTOGRADER, "grade", 1)]),
    ):
        times: dict[str, list[float]] = defaultdict(list)
        for _repeat in range(REPEATS):
            theirs = stock.new_course()
            submit(theirs, master, [one])
            times["stock"].append(stock.autograde(theirs).checked().seconds)
            for program, action, _target in commands:
                ours = Course.find(bench.copy(released.root))
                submit(ours, master, [one])
                done = run([program, action, master.assignment], ours.root, bench.variables)
                times[program].append(done.checked().seconds)
                marks = points_by_checks(ours, master)
                require_same_marks("stock", [one], read_marks(theirs, master), marks)
        for program, action, target in commands:
            what = f"`{Path(program).name} {action} {master.assignment}`, one {one.kind} from cold"
            own, peer = median(times[program]), median(times["stock"])
            against = f"{duration(peer)} ({peer / own:.1f}×)"
            yield [what, duration(own), against, verdict(f"{target}×", peer / own >= target)]


def _rerun(bench: Bench, master: Master) -> list[str]:
    course = bench.graded(master).course
    runs = [bench.autograder(course, "grade", master.assignment).checked() for _ in range(REPEATS)]
    if not all(f"{bench.students} already up to date" in done.output for done in runs):
        raise click.ClickException(f"A rerun found work to do:\n{runs[0].output}")
    seconds = median(done.seconds for done in runs)
    what = f"`autograder grade {master.assignment}` again, {bench.students} unchanged"
    return [what, duration(seconds), "—", verdict("3 s", seconds < 3)]


def _builds(bench: Bench, master: Master) -> Iterator[list[str]]:
    course = bench.new_course()
    for what, options in (("", ["--force"]), (" again, unchanged", [])):
        seconds = bench.autograder(course, "build", master.assignment, *options).checked().seconds
        yield [f"`autograder build {master.assignment}`{what}", duration(seconds), "—", "—"]
