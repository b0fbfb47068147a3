"""How late each submission is, worked out afresh from the current deadline and policy."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from nbgrader import api

from autograder.course.bookkeeping import LATE_FLAG, TIMESTAMP
from autograder.course.dates import add_days, day_comes_first, days_started, read_time, to_utc
from autograder.course.digests import digest
from autograder.course.folder import Course
from autograder.records.allowances import Extension, read_allowances


@dataclass(frozen=True)
class Lateness:
    # The student's own deadline, extension included.
    due: datetime | None = None
    extended: bool = False
    submitted: datetime | None = None
    # Days started after the grace period, and the share of the mark that they cost.
    days: int = 0
    share: float = 0.0
    waived: bool = False
    # The LMS says that the work is late but not when it came, or its time cannot be read.
    undecided: bool = False
    # There is a timestamp.txt, and it gives no time beyond doubt.
    unreadable: bool = False
    # nbgrader's plug-in sets the penalty, in place of `share`.
    by_plugin: bool = False

    def penalty(self, points: float) -> float:
        return round(self.share * max(points, 0), 2)


def submission_time(course: Course, student: str, assignment: str) -> datetime | None:
    """None if it is absent or in doubt. As in nbgrader, a time without a zone is in UTC."""
    path = course.submitted(student, assignment) / TIMESTAMP
    try:
        if path.is_symlink() or not path.is_file() or path.stat().st_size > 100:
            return None
        text, home = path.read_text(encoding="utf-8-sig"), ZoneInfo(course.settings.timezone)
        return to_utc(read_time(text, ZoneInfo("UTC"), day_comes_first([text]), home=home))
    except ValueError, OSError:
        return None


def has_late_plugin(course: Course) -> bool:
    method = course.config.LateSubmissionPlugin.get("penalty_method", "none")
    return method != "none" or bool(course.config.AssignLatePenalties.get("plugin_class"))


def read_deadline(book: api.Gradebook, assignment: str) -> datetime | None:
    return book.db.query(api.Assignment.duedate).filter_by(name=assignment).scalar()


def submission_rows(book: api.Gradebook, assignment: str) -> dict[str, api.SubmittedAssignment]:
    query = book.db.query(api.SubmittedAssignment).join(api.Assignment)
    return {row.student_id: row for row in query.filter(api.Assignment.name == assignment)}


def extended_deadline(course: Course, due: datetime, extension: Extension) -> datetime:
    """Never before the class's deadline, which may have moved past the extension since."""
    if extension.until:
        return max(due, to_utc(extension.until))
    return add_days(due, extension.days, course.settings.timezone)


def set_through_api(stored: timedelta | None, extension: Extension | None) -> bool:
    """Whether the gradebook's extension is more than a copy of the one on file."""
    return stored is not None and (
        extension is None or stored.total_seconds() != extension.copied_seconds
    )


def attempt_key(course: Course, student: str, assignment: str) -> str:
    """Differs from one attempt to the next."""
    if when := submission_time(course, student, assignment):
        return when.isoformat()
    paths = sorted(course.submitted(student, assignment).rglob("*"))
    return digest(*(path for path in paths if path.is_file() and not path.is_symlink()))[:16]


def class_lateness(course: Course, book: api.Gradebook, assignment: str) -> dict[str, Lateness]:
    """For those who submitted, and those who have an extension."""
    settings, by_plugin = course.settings, has_late_plugin(course)
    grace = timedelta(minutes=settings.late_grace_minutes)
    deadline = read_deadline(book, assignment)
    allowances = read_allowances(course, assignment)
    in_gradebook = {name: row.extension for name, row in submission_rows(book, assignment).items()}

    def due_for(student: str) -> datetime | None:
        extension = allowances.extensions.get(student)
        if deadline and set_through_api(in_gradebook.get(student), extension):
            return deadline + in_gradebook[student]
        return (
            extended_deadline(course, deadline, extension) if deadline and extension else deadline
        )

    def assess(student: str) -> Lateness:
        due, when = due_for(student), submission_time(course, student, assignment)
        waived = False
        decision = allowances.decisions.get(student)
        if decision and decision.attempt == attempt_key(course, student, assignment):
            waived = decision.waived
            when = to_utc(decision.submitted) if decision.submitted else when
        # Clocks and deadlines show whole seconds, so a fraction of one is not late.
        when = when and when.replace(microsecond=0)
        days = days_started(due + grace, when, settings.timezone) if due and when else 0
        share = 0 if waived else min(days * settings.late_share_per_day, settings.late_share_cap)
        folder = course.submitted(student, assignment)
        unreadable = not when and (folder / TIMESTAMP).exists()
        in_doubt = (bool(due) and unreadable) or (folder / LATE_FLAG).exists()
        undecided = in_doubt and not (when or waived)
        extended = due != deadline
        return Lateness(due, extended, when, days, share, waived, undecided, unreadable, by_plugin)

    students = {*course.students(assignment), *allowances.extensions}
    return {student: assess(student) for student in sorted(students)}
