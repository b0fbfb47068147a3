import socket

import psutil
import pytest

from autograder.authoring.new_course import init_course
from autograder.sources import load_masters
from tests.kit import configure, report_of, run, scores, snapshot
from tests.situations import ASSIGNMENT, SITUATIONS, Draft
from tests.situations.draft import FIRST, SECOND, THIRD, WRITTEN
from tests.situations.hostile import SECRET_VARIABLE


def test_every_situation_gets_its_fair_outcome_in_one_run(tmp_path, monkeypatch, subtests):
    course = configure(init_course(tmp_path / "course"), cpu_seconds=2, wall_seconds=2)
    (course.root / "exchange").mkdir(exist_ok=True)
    master = load_masters(course, ASSIGNMENT)[0]
    monkeypatch.setenv(SECRET_VARIABLE, "sample")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        for situation in SITUATIONS:
            folder = course.submitted(situation.name, ASSIGNMENT)
            draft = Draft(course, master, folder, listener.getsockname()[1])
            situation.edit(draft)
            draft.save()
        submitted = snapshot(course.root / "submitted")

        output = run("autograder", "grade", ASSIGNMENT, cwd=course.root, status=1)

        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert snapshot(course.root / "submitted") == submitted
    assert not (course.root / "escaped").exists()
    assert not [
        p for p in psutil.process_iter(["cmdline"]) if p.info["cmdline"] == ["sleep", "47.25"]
    ]

    gradebook = scores(course, ASSIGNMENT)
    for situation in SITUATIONS:
        with subtests.test(situation.name):
            report = report_of(course, situation.name, ASSIGNMENT)
            told = [report.problem, *report.repairs, *(e.diagnosis for e in report.exercises)]
            stored = tuple(
                gradebook[situation.name][f"check_{f}"][0] for f in (FIRST, SECOND, THIRD)
            )
            assert stored == (situation.points or (None, None, None)), told
            assert situation.says in "\n".join(told)
            assert all(f"{situation.name}: {note}" in output for note in report.repairs)
            if situation.points is None:
                assert f"Could not be graded, {situation.name}: {report.problem}" in output
            else:
                assert report.manual[0].text == WRITTEN
