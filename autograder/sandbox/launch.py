"""Starts the grader's own processes, by exec and with a clean environment."""

import os
import signal
import socket
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import NoReturn

from autograder.errors import UserError

# All other variables are dropped, since any of them may hold a secret.
_INHERITED = (
    *("HOME", "LANG", "LC_ALL", "TZ", "XDG_CACHE_HOME", "MPLCONFIGDIR"),
    *("LD_LIBRARY_PATH", "PYTHONPATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"),
)
_ONE_THREAD = ("OMP", "OPENBLAS", "MKL", "RAYON", "NUMBA")
_FIXED = {
    "VECLIB_MAXIMUM_THREADS": "1",
    "USER": "student",  # A worker cannot look its name up.
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "PYTHONBREAKPOINT": "0",
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "MALLOC_ARENA_MAX": "1",
    # Or each array of a megabyte takes its pages from the system anew, at twenty times the cost.
    "MALLOC_TOP_PAD_": str(2**23),
    "MALLOC_MMAP_THRESHOLD_": str(2**22),
    "JOBLIB_MULTIPROCESSING": "0",
    "NBGRADER_EXECUTION": "autograde",
}
# Collecting garbage takes a quarter of the time of loading libraries, and finds none.
_START = """
import contextlib, gc, importlib, os, socket, sys
def load(libraries):
    for library in libraries.split():
        with contextlib.suppress(Exception):
            importlib.import_module(library)
gc.disable()
load(sys.argv[1])
mine, other, sys.argv = sys.argv[2:6], sys.argv[6:], [""]
if not os.fork():
    mine, other = other, mine
os.dup2(int(mine[1]), 2)
for handle in (mine[1], *other[:2]):
    os.close(int(handle))
module = importlib.import_module(mine[2])
load(mine[3])
gc.freeze()
gc.set_threshold(20_000)
gc.enable()
module.main(socket.socket(fileno=int(mine[0])))
"""

_early: list[Family] = []


class Member:
    """One process of a family, which waits for its orders on a socket."""

    def __init__(self) -> None:
        self.socket, self.theirs = socket.socketpair()
        self.log = tempfile.TemporaryFile()  # noqa: SIM115

    def last_words(self) -> str:
        size = os.fstat(self.log.fileno()).st_size
        tail = os.pread(self.log.fileno(), 4000, max(size - 4000, 0))
        lines = tail.decode(errors="replace").strip().splitlines()
        return lines[-1] if lines else "it stopped without a message"


class Family:
    """A fork server and a head examiner, in a new session.

    They are one process while it loads the libraries that both want, and part before either is
    told anything of the course.
    """

    def __init__(self, for_answers: Sequence[str], for_checks: Sequence[str]) -> None:
        if sys.platform == "win32":
            raise UserError(
                "Notebooks cannot be run by the grader on Windows itself. Install the kit inside "
                "WSL2 (`wsl --install`), and run this command there."
            )
        environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        environment |= {f"{library}_NUM_THREADS": "1" for library in _ONE_THREAD} | _FIXED
        environment["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
        self.server, self.examiner = Member(), Member()
        packages = {name.partition(".")[0] for name in for_answers}
        shared = [name for name in for_checks if name.partition(".")[0] in packages]
        command, handles = [sys.executable, "-P", "-c", _START, " ".join(["numpy", *shared])], []
        with ExitStack() as theirs:
            for member, module, libraries in (
                (self.server, "autograder.sandbox.forkserver", for_answers),
                (self.examiner, "autograder.grading.examiner", for_checks),
            ):
                handles += [theirs.enter_context(member.theirs).fileno(), member.log.fileno()]
                command += [*map(str, handles[-2:]), module, " ".join(libraries)]
            self._process = subprocess.Popen(
                command,
                env=environment,
                pass_fds=handles,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=self.server.log,
                start_new_session=True,
            )

    def stop(self, patience: float = 0) -> None:
        """`patience` is for the server to end its workers, which are in groups of their own."""
        for member in (self.examiner, self.server):
            member.socket.close()
            member.log.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(patience)
        with suppress(OSError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()


def leave() -> NoReturn:
    """How a member ends: after its children, and without the slow farewells of its libraries."""
    with suppress(ChildProcessError):
        while True:
            os.wait()
    os._exit(0)


def start(for_answers: Sequence[str], for_checks: Sequence[str]) -> Family:
    return _early.pop() if _early else Family(for_answers, for_checks)


def start_early(for_answers: Sequence[str], for_checks: Sequence[str]) -> None:
    """For the next `start` to find."""
    if not _early:
        _early.append(Family(for_answers, for_checks))


def stop_unused() -> None:
    while _early:
        _early.pop().stop()
