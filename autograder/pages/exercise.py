"""One exercise's report, as the autograded notebook carries it into Formgrader."""

from autograder.pages.templating import render
from autograder.results import ExerciseResult


def exercise_html(result: ExerciseResult) -> str:
    """An inert fragment with its own styles, from the feedback page's template."""
    return render("fragment.html", result=result)
