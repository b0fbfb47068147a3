import os

import psutil

from autograder.course.sources import load_masters
from autograder.workflows.new_course import init_course
from tests.kit import configure, report_of, run, scores, snapshot
from tests.situations import ASSIGNMENT, SITUATIONS
from tests.situations.decoys import SECRET_ENVIRONMENT, set_up_decoys
from tests.situations.draft import FIRST, SECOND, THIRD


def test_every_situation_gets_its_fair_outcome_in_one_run(tmp_path, subtests):
    course = configure(init_course(tmp_path / "course"), cpu_seconds=2, wall_seconds=2)
    master = load_masters(course, ASSIGNMENT)[0]
    with set_up_decoys(tmp_path / "home") as decoys:
        for situation in SITUATIONS:
            decoys.submit(course, master, situation)
        submitted = snapshot(course.root / "submitted")
        environment = os.environ | SECRET_ENVIRONMENT | {"HOME": str(decoys.home)}

        output = run("autograder", "grade", ASSIGNMENT, cwd=course.root, env=environment, status=1)

    assert snapshot(course.root / "submitted") == submitted
    assert not (course.root / "escaped").exists()
    assert not [
        p for p in psutil.process_iter(["cmdline"]) if p.info["cmdline"] == ["sleep", "47.25"]
    ]

    gradebook = scores(course, ASSIGNMENT)
    for situation in SITUATIONS:
        with subtests.test(situation.name):
            report = report_of(course, situation.name, ASSIGNMENT)
            told = [report.problem, *(e.diagnosis for e in report.exercises)]
            stored = tuple(
                gradebook[situation.name][f"check_{f}"][0] for f in (FIRST, SECOND, THIRD)
            )
            fair = (6, 3, 6) if situation.is_a_slip else situation.points
            assert stored == (fair or (None, None, None)), told
            assert situation.says in "\n".join(told)
            assert len(report.repairs) == len(situation.repairs), report.repairs
            assert all(map(str.__contains__, report.repairs, situation.repairs, strict=True)), (
                report.repairs
            )
            held = [e.name for e in report.exercises if e.held]
            assert (*held, *(m.grade_id for m in report.manual if m.held)) == situation.held
            assert all(f"{situation.name}: {note}" in output for note in report.repairs)
            if situation.points is None:
                assert f"Could not be graded, {situation.name}: {report.problem}" in output
            else:
                assert situation.written in report.manual[0].text
                is_shown = bool(situation.written) or "written_answer" in situation.held
                assert report.manual[0].answered == is_shown
