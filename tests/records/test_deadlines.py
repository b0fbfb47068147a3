from datetime import datetime, timedelta

import pytest

from autograder.records.deadlines import apply_penalties
from autograder.records.groups import write_groups
from tests.records.classroom import Classroom, graded

FLAGGED = {"lms-late.txt": ""}
TWO_DAYS_LATE = "2027-01-17 12:00:00 UTC"


@pytest.fixture
def room(tmp_path):
    room = Classroom(tmp_path)
    room.run("deadline", "2027-01-15", "23:59")
    return room


def in_gradebook(room, student):
    apply_penalties(room.course, "lab")
    with room.course.gradebook() as book:
        submission = book.find_submission("lab", student)
        return submission.late_submission_penalty, submission.extension


def test_the_deadline_is_the_gradebooks_due_date(room):
    with room.course.gradebook() as book:
        assert book.find_assignment("lab").duedate == datetime(2027, 1, 15, 22, 59)
    assert "2027-01-15 23:59 (Europe/Paris)" in room.run("deadline")


def test_an_ambiguous_date_changes_nothing(room):
    assert "year-month-day" in room.run("deadline", "01/02/2027", fails=True)
    assert "2027-01-15 23:59" in room.run("deadline")


@pytest.mark.parametrize(
    ("at", "total"),
    [
        ("2027-01-15 23:14:00.9 UTC", 8),
        ("2027-01-15 23:14:01 UTC", 7.2),
        ("2027-01-16 23:14:00 UTC", 7.2),
        ("2027-01-16 23:14:01 UTC", 6.4),
        ("2027-02-15 12:00:00 UTC", 6),
        (None, 8),
    ],
)
def test_the_policy_has_a_grace_period_a_daily_share_and_a_cap(room, at, total):
    room.configure(late_grace_minutes=15, late_share_cap=0.25)
    room.add("s1", at=at)
    assert room.mark("s1").total == total


def test_days_and_extensions_follow_the_clocks_across_daylight_saving(room):
    room.run("deadline", "2027-03-27 23:59")
    room.add("s1", at="2027-03-28 22:29:00 UTC")
    assert room.mark("s1").lateness.days == 2
    assert "2027-03-28 23:59" in room.run("extend", "s1", "--days", "1")
    assert in_gradebook(room, "s1") == (0.8, timedelta(hours=23))


def test_the_penalty_follows_the_deadline_and_the_total(room):
    room.add("s1", graded(8, "An answer."), at=TWO_DAYS_LATE)
    assert in_gradebook(room, "s1")[0] == 1.6
    room.give("s1", "why", 2)
    assert (room.mark("s1").total, in_gradebook(room, "s1")[0]) == (8, 2)
    room.run("deadline", "2027-01-16 23:59")
    assert (room.mark("s1").total, in_gradebook(room, "s1")[0]) == (9, 1)
    room.run("deadline", "--clear")
    assert (room.mark("s1").total, in_gradebook(room, "s1")[0]) == (10, 0)


def test_an_extension_can_come_before_the_submission(room):
    assert "No student has the id" in room.run("extend", "s1", "--until", "2027-01-17 23:59")
    room.add("s1", at=TWO_DAYS_LATE)
    room.add("s2", at=TWO_DAYS_LATE)
    assert (room.mark("s1").total, room.mark("s2").total) == (8, 6.4)
    assert in_gradebook(room, "s1") == (0, timedelta(days=2))


def test_an_extension_can_come_after_the_submission_and_be_revoked(room):
    room.add("s1", at=TWO_DAYS_LATE)
    room.run("extend", "s1", "--days", "2")
    assert room.mark("s1").total == 8
    room.run("extend", "s1", "--revoke")
    assert in_gradebook(room, "s1") == (1.6, None)


def test_days_move_with_the_deadline_and_a_fixed_date_does_not(room):
    room.add("days")
    room.add("date")
    room.run("extend", "days", "--days", "2")
    room.run("extend", "date", "--until", "2027-01-17 23:59")
    shown = room.run("deadline", "2027-01-16 23:59")
    assert "days has until 2027-01-18 23:59" in shown
    assert "date has until 2027-01-17 23:59" in shown
    assert "date has until" not in room.run("deadline", "2027-01-20 23:59")


def test_an_extension_through_nbgraders_api_counts_and_the_latest_grant_wins(room):
    room.add("s1", at=TWO_DAYS_LATE)
    room.run("extend", "s1", "--days", "1")
    with room.course.gradebook() as book:
        book.grant_extension("lab", "s1", days=3)
    assert in_gradebook(room, "s1") == (0, timedelta(days=3))
    room.run("extend", "s1", "--days", "1")
    assert in_gradebook(room, "s1") == (0.8, timedelta(days=1))


def test_an_extension_that_extends_nothing_is_refused(room):
    assert "Give a later time" in room.run("extend", "s1", "--until", "2027-01-01", fails=True)
    room.run("deadline", "--clear")
    assert "no deadline yet" in room.run("extend", "s1", "--days", "1", fails=True)
    assert not (room.root / "deadlines").exists()


def test_work_flagged_late_without_a_time_waits_for_a_decision(room):
    room.add("s1", files=FLAGGED)
    assert (room.mark("s1").status, room.mark("s1").total) == ("unmarked", None)
    assert "s1: the LMS says late" in room.run("late")
    room.run("late", "s1", "--at", "2027-01-16 09:00")
    assert room.mark("s1").total == 7.2
    room.run("late", "s1", "--waive")
    assert room.mark("s1").total == 8
    room.run("late", "s1", "--undo")
    assert room.mark("s1").status == "unmarked"
    assert len(list(room.course.submitted("s1", "lab").iterdir())) == 2


def test_a_decision_covers_the_group_but_not_a_resubmission(room):
    room.add("s1", files=FLAGGED)
    room.add("s2", files=FLAGGED)
    write_groups(room.course, "lab", {"s1": "team", "s2": "team"})
    room.run("late", "s1", "--waive")
    assert room.mark("s2").total == 8
    room.add("s2", files={"sheet.ipynb": "newer", **FLAGGED})
    assert room.mark("s2").status == "unmarked"


def test_a_decision_needs_a_submission(room):
    assert "no submission" in room.run("late", "nobody", "--waive", fails=True)


@pytest.mark.parametrize(("content", "message"), [("{", "damaged"), ('{"format": 2}', "newer")])
def test_an_unusable_file_of_extensions_is_reported_and_kept(room, content, message):
    room.run("extend", "s1", "--days", "1")
    path = room.root / "deadlines/lab.json"
    path.write_text(content)
    assert message in room.run("extend", "s2", "--days", "1", fails=True)
    assert path.read_text() == content
