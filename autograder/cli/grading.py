"""The commands that grade."""

from pathlib import Path

import click


@click.command()
@click.argument("assignment")
@click.option("--jobs", "-j", type=click.IntRange(min=1), help="Default: the cores available.")
@click.option("--student", "students", multiple=True, help="Only this student. May be repeated.")
@click.option("--force", is_flag=True, help="Also grade what is up to date.")
@click.option(
    "--new-secret",
    is_flag=True,
    help="Draw the hidden instances from reference/secret.txt as it is now, and regrade.",
)
def grade(
    assignment: str, jobs: int | None, students: tuple[str, ...], force: bool, new_secret: bool
) -> None:
    """Grade what is new or outdated, in parallel.

    Exits with status 1 if any submission could not be graded.
    """
    from autograder.grading.head_start import head_start
    from autograder.sandbox import launch

    head_start(assignment, everyone=not students)
    click.get_current_context().call_on_close(launch.stop_unused)

    from autograder.course.folder import Course
    from autograder.errors import UserError
    from autograder.workflows.grade import grade_class

    course = Course.find()
    assignment = course.require(assignment)
    if unknown := sorted(set(students).difference(course.students(assignment))):
        raise UserError(f"{unknown[0]} has not submitted {assignment}. Check the id in submitted/.")
    summary = grade_class(
        course,
        assignment,
        jobs,
        force,
        lambda s: not students or s in students,
        new_secret=new_secret,
    )
    for line in summary.lines():
        click.echo(line)
    if summary.problems:
        raise SystemExit(1)


@click.command()
@click.option(
    "--directory",
    type=click.Path(path_type=Path),
    help="A new folder for the scratch course. Default: a temporary one, which is kept.",
)
def demo(directory: Path | None) -> None:
    """Run the whole cycle on a sample class, in a scratch course."""
    from autograder.workflows.demo import run_demo

    run_demo(directory)


COMMANDS: list[click.Command] = [grade, demo]
