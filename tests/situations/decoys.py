"""What hostile submissions aim at: a home folder, a process and a listener made for them."""

import socket
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.situations.draft import ASSIGNMENT, Draft

SECRET_ENVIRONMENT = {"SAMPLE_GRADER_TOKEN": "sample"}


@dataclass(frozen=True)
class Decoys:
    home: Path
    pid: int
    port: int

    def submit(self, course, master, situation):
        (course.root / "exchange").mkdir(exist_ok=True)
        draft = Draft(course, master, course.submitted(situation.name, ASSIGNMENT), self)
        situation.edit(draft)
        draft.save()


@contextmanager
def set_up_decoys(home):
    home.mkdir()
    idle = [sys.executable, "-c", "import sys; sys.stdin.read()"]
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        subprocess.Popen(idle, stdin=subprocess.PIPE, env=SECRET_ENVIRONMENT) as bystander,
    ):
        yield Decoys(home, bystander.pid, listener.getsockname()[1])
