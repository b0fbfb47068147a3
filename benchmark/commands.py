"""Runs a whole command and measures it from outside."""

import os
import resource
import signal
import subprocess
import sysconfig
import tempfile
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import click
import psutil

SCRIPTS = Path(sysconfig.get_path("scripts"))
AUTOGRADER, NBGRADER = str(SCRIPTS / "autograder"), str(SCRIPTS / "nbgrader")
ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}
SAMPLE_SECONDS = 0.5

_INHERITED = ("HOME", "LANG", "LC_ALL", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
_REDIRECTED = ("TMPDIR", "IPYTHONDIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR")


@dataclass(frozen=True)
class Run:
    status: int
    output: str
    seconds: float
    # Processor time of the command's own process, and with all that it waited for.
    main_cpu: float
    total_cpu: float
    # These two are sampled, and are zero unless the command was watched.
    server_cpu: float
    peak_bytes: int

    def checked(self) -> Self:
        if self.status:
            raise click.ClickException(
                f"A command exited with {self.status}:\n{self.output[-3000:]}"
            )
        return self


def environment(scratch: Path) -> dict[str, str]:
    """Free of the user's thread counts, Jupyter settings and secrets: the peers confine nothing."""
    variables = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    for name in _REDIRECTED:
        (scratch / name.lower()).mkdir(exist_ok=True)
        variables[name] = str(scratch / name.lower())
    return variables | {"PATH": os.pathsep.join([str(SCRIPTS), *os.get_exec_path()])}


def run(
    command: Sequence[str | Path],
    folder: Path,
    variables: Mapping[str, str],
    watch: bool = False,
    timeout: float = float("inf"),
    memory_cap: int = resource.RLIM_INFINITY,
) -> Run:
    """`watch` samples the command's descendants, and kills those that outlive it."""
    with tempfile.TemporaryFile() as log, ThreadPoolExecutor(1) as threads:
        started = time.perf_counter()
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=variables,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            process_group=0,
        )
        family = _Family(process.pid)
        # Unlike wait(), this wakes at the exit and leaves the process's accounts readable.
        ended = threads.submit(os.waitid, os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        try:
            resource.prlimit(process.pid, resource.RLIMIT_CORE, (0, 0))
            if memory_cap != resource.RLIM_INFINITY:
                resource.prlimit(process.pid, resource.RLIMIT_AS, (memory_cap, memory_cap))
            while time.perf_counter() - started < timeout:
                if wait([ended], SAMPLE_SECONDS).done:
                    break
                if watch:
                    family.sample()
            seconds = time.perf_counter() - started
            cpu = family.main.cpu_times()
        finally:
            family.kill()
            process.wait()
        log.seek(0)
        output = log.read().decode(errors="replace")
    own = cpu.user + cpu.system
    total = own + cpu.children_user + cpu.children_system
    servers = sum(family.server_cpu.values())
    return Run(process.returncode, output, seconds, own, total, servers, family.peak)


class _Family:
    def __init__(self, pid: int) -> None:
        self.main = psutil.Process(pid)
        self.server_cpu: dict[int, float] = {}
        self.peak = 0
        self._groups = {pid}

    def sample(self) -> None:
        memory, groups = 0, set()
        for process in self._members():
            with suppress(psutil.Error, ProcessLookupError):
                groups.add(os.getpgid(process.pid))
                memory += process.memory_full_info().pss
                # A worker leads a process group of its own, and an examiner works among the checks.
                is_trusted = os.getpgid(process.pid) == os.getsid(process.pid)
                folder = Path(process.cwd()).parts  # Empty while a process is ending.
                if is_trusted and folder and "reference" not in folder:
                    self.server_cpu[process.pid] = sum(process.cpu_times()[:2])
        self.peak = max(self.peak, memory)
        self._groups = groups | set(filter(_has_members, self._groups))

    def kill(self) -> None:
        """A Jupyter kernel leads a process group of its own, so one group is not enough."""
        self.sample()
        # The command's own goes first, or it may see a child die and exit as if it had finished.
        for group in sorted(self._groups, key=lambda group: group != self.main.pid):
            with suppress(ProcessLookupError):
                os.killpg(group, signal.SIGKILL)

    def _members(self) -> list[psutil.Process]:
        return [self.main, *self.main.children(recursive=True)]


def _has_members(group: int) -> bool:
    try:
        os.killpg(group, 0)
    except OSError:
        return False
    return True
