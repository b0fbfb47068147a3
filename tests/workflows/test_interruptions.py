"""The grader itself: killed, interrupted, doubled, or out of disk."""

import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest

from autograder.course.folder import Course
from tests.kit import DOUBLED, HALF, RIGHT, autograder, mark, run, scores, submit

GRADE = [sys.executable, "-m", "autograder", "grade", "lab"]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def survivors(processes):
    return [p for p in processes if p.is_running() and p.status() != psutil.STATUS_ZOMBIE]


def reports_in(root):
    return {p.relative_to(root): p.read_bytes() for p in root.glob("autograded/*/*/[!.]*")}


def test_a_rerun_after_a_kill_matches_a_clean_run(course, tmp_path):
    """Each run has a regrade and first grades to do."""
    submit(course, "sample-0", ridge=HALF, written_answer="A first answer.")
    autograder("grade", "lab")
    mark(course, "sample-0", 1)
    for number, code in enumerate([RIGHT, HALF, DOUBLED] * 3):
        submit(course, f"sample-{number}", ridge=code, written_answer="Text.")
    start = shutil.copytree(course.root, tmp_path / "start", symlinks=True)
    autograder("grade", "lab")
    rng = random.Random(0)

    for attempt in range(4):
        root = shutil.copytree(start, tmp_path / f"killed-{attempt}", symlinks=True)
        grader = subprocess.Popen(GRADE, cwd=root, env=os.environ | {"TMPDIR": str(tmp_path)})
        # The moment is drawn from the progress made, so that a slow machine tests the same ones.
        written = rng.randrange(1, 8)
        wait_until(lambda: len(list(root.glob("autograded/*/*/*.json"))) >= written)  # noqa: B023
        time.sleep(rng.uniform(0, 0.03) if written > 1 else rng.uniform(0, 2))
        grader.kill()
        grader.wait()
        os.chdir(root)
        autograder("grade", "lab")

        assert scores(Course.find(root)) == scores(course)
        assert reports_in(root) == reports_in(course.root)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_stopping_leaves_no_process_and_a_second_grader_is_refused(course, tmp_path, stop):
    hangs = "import subprocess\nsubprocess.Popen(['sleep', '300'])\nwhile True: pass"
    submit(course, "sample-1", ridge=hangs)
    grader = subprocess.Popen(GRADE, env=os.environ | {"TMPDIR": str(tmp_path)})
    family = psutil.Process(grader.pid).children
    wait_until(lambda: len(family(recursive=True)) == 5)
    processes = family(recursive=True)

    assert "Another autograder command is working" in autograder("grade", "lab", status=1)
    grader.send_signal(stop)

    assert grader.wait(timeout=60) != 0
    wait_until(lambda: not survivors(processes))
    assert scores(course) == {}


def test_a_disk_that_takes_no_more_loses_no_mark(course):
    submit(course, "sample-1", ridge=HALF, written_answer="Text.")
    autograder("grade", "lab")
    mark(course, "sample-1", 2)
    before = scores(course)
    submit(course, "sample-1", ridge=RIGHT, written_answer="Text.")

    def refuse_writes():
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

    output = run("autograder", "grade", "lab", status=1, preexec_fn=refuse_writes)
    assert "run the command again" in output
    assert "Traceback" not in output
    assert scores(course) == before
    assert "3 -> 6" in autograder("grade", "lab")


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", disk]
    if subprocess.run(mount, capture_output=True, check=False).returncode:
        pytest.skip("Filling a real disk needs the right to mount a small one.")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


@pytest.mark.parametrize("room", [0, 60_000])
def test_a_full_disk_under_the_gradebook_loses_no_mark(course, small_disk, room):
    submit(course, "sample-0", ridge=HALF, written_answer="Text.")
    autograder("grade", "lab")
    mark(course, "sample-0", 2)
    course = Course.find(shutil.copytree(course.root, small_disk / "course", symlinks=True))
    os.chdir(course.root)
    before = scores(course)["sample-0"]
    for number in range(1, 10):
        submit(course, f"sample-{number}", ridge=RIGHT)
    filler = small_disk / "filler"
    filler.write_bytes(bytes(shutil.disk_usage(small_disk).free - room))

    assert "run the command again" in autograder("grade", "lab", status=1)
    assert scores(course)["sample-0"] == before

    filler.unlink()
    autograder("grade", "lab")
    assert [cells["check_ridge"][0] for _, cells in sorted(scores(course).items())] == [3] + [6] * 9
