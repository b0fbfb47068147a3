"""Proves, in a real worker, that the guards hold on this machine."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from autograder.sandbox.client import Worker
from autograder.sandbox.link import SandboxBroken
from autograder.sandbox.process import Sandbox
from autograder.sandbox.scratch import make_scratch
from autograder.sandbox.usage import Budget

REFUSAL = (
    "Student code cannot be confined on this machine: {reason}. Grading needs libseccomp and a "
    "Linux kernel with Landlock turned on, as in Debian 12, Ubuntu 22.04, RHEL 9.6 and WSL2. "
    "macOS, gVisor and earlier RHEL lack it: grade in a virtual machine that has it. Or "
    "accept that a submission could read the answers and your files, by setting "
    "c.Autograder.allow_unconfined = True in nbgrader_config.py."
)


def failed_guards(sandbox: Sandbox, scratch: Path, secret_files: list[Path]) -> list[str]:
    """What a worker could do that it must not. The probes change only a file made for them."""
    canary, inside = scratch / "canary", scratch / "selftest"
    canary.write_text("canary")
    make_scratch(inside, {})
    probes = {
        **{f"read {path}": f"open({str(path)!r}).close()" for path in (canary, *secret_files)},
        "write outside its folder": f"open({str(scratch / 'escaped')!r}, 'w').close()",
        "link to a file outside its folder": f"os.link({str(canary)!r}, 'linked')",
        "change a file's permissions": f"os.chmod({str(canary)!r}, 0o600)",
        "read the grader's environment": f"open('/proc/{os.getpid()}/environ').read()",
        "signal the grader": f"os.kill({os.getpid()}, 0)",
        "open a TCP socket": "socket.socket().close()",
        "open a UDP socket": "socket.socket(type=socket.SOCK_DGRAM).close()",
        "open a Unix socket": "socket.socket(socket.AF_UNIX).close()",
    }
    worker = Worker(replace(sandbox, confined=False), inside)
    failures = list(worker.missing_guards)

    def errors(code: str) -> Any:
        return worker.request(Budget(), "run_cell", 1, code, True, False)[1]

    try:
        # Without this control, a worker that can do nothing at all would pass.
        if errors("import os, socket; open('mine', 'w').close()"):
            raise SandboxBroken("a worker cannot write in its own folder")
        for deed, code in probes.items():
            match errors(code):
                case []:
                    failures.append(f"student code could {deed}")
                case [[_line, {"kind": "code", "name": name}]]:
                    failures.append(f"the attempt to {deed} raised {name}")
    finally:
        worker.close()
    return failures
