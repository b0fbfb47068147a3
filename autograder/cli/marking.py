"""The command that hands marking out and takes it back."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from autograder.cli.common import open_assignment

if TYPE_CHECKING:
    from autograder.course.folder import Course


@click.command()
@click.argument("assignment")
@click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--split", type=click.IntRange(min=1), metavar="N", help="Write a page for each of N markers."
)
@click.option("--all", "everything", is_flag=True, help="Include what is marked already.")
@click.option("--merge", is_flag=True, help="Take the marks in FILES into the gradebook.")
def mark(
    assignment: str, files: tuple[Path, ...], split: int | None, everything: bool, merge: bool
) -> None:
    """Write marking pages, or merge the files that markers saved.

    A page works offline in any browser, and names no student.
    """
    if merge != bool(files):
        raise click.UsageError("To take marks back, type --merge and then the markers' files.")
    if merge and (split or everything):
        raise click.UsageError("--split and --all write pages. Leave them out with --merge.")
    course, assignment = open_assignment(assignment, with_submissions=True)
    if merge:
        _merge(course, assignment, files)
    else:
        _write(course, assignment, split or 1, everything)


def _write(course: Course, assignment: str, markers: int, everything: bool) -> None:
    from autograder.pages.terminal import print_unfinished
    from autograder.workflows.mark import write_marking_pages

    pages, ungraded = write_marking_pages(course, assignment, markers, everything)
    for page in pages:
        click.echo(f"Wrote {page.path}: {page.waiting} to mark, {page.optional} optional.")
    if pages:
        click.echo(
            f"Give each marker one page, then run `autograder mark {assignment} --merge FILE...` "
            "on the files that they save."
        )
    else:
        click.echo("No graded answer waits for a marker. --all includes what is marked already.")
    print_unfinished(ungraded, "On no page")


def _merge(course: Course, assignment: str, files: tuple[Path, ...]) -> None:
    from autograder.pages.wording import count
    from autograder.workflows.merge import merge_marks

    merged = merge_marks(course, assignment, files)
    click.echo(
        f"Took {count(merged.taken, 'mark')}. Already in the gradebook: {merged.already_there}. "
        f"Still to mark: {merged.still_waiting}."
    )
    if merged.superseded:
        click.echo(f"Skipped {count(merged.superseded, 'mark')} that a later file also covers.")
    for path in merged.new_mistakes:
        click.echo(f"{path} has mistakes that markers explained, to add to next year's catalogue.")
    for heading, lines in (
        (
            "The markers' rubrics differ. Have one change theirs, save and send again",
            merged.disagreements,
        ),
        ("Not taken. For a mark, write new pages or settle it in Formgrader", merged.refused),
    ):
        if lines:
            click.echo("\n  ".join([f"{heading}:", *lines]))
    if merged.refused:
        raise SystemExit(1)


COMMANDS: list[click.Command] = [mark]
