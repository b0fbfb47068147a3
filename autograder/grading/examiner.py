"""A trusted process: loads the hidden checks, then forks an examiner whenever it is asked."""

import gc
import os
import socket
import traceback
import warnings
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from autograder.checks.session import CheckFault, Checks, with_checks
from autograder.grading.brief import Brief, Graded, Turn
from autograder.grading.grader import Grader
from autograder.grading.starts import NeedsTheLesson
from autograder.i18n import use_language
from autograder.results import Report
from autograder.sandbox.launch import leave
from autograder.sandbox.link import Link, SandboxBroken
from autograder.sandbox.process import Sandbox
from autograder.sandbox.selftest import REFUSAL, failed_guards


def main(channel: socket.socket) -> None:
    link = Link(socket.socket(fileno=socket.recv_fds(channel, 1, 1)[1][0]))
    owner = Connection(os.dup(channel.fileno()))
    brief, scratch, prepares = owner.recv()
    os.environ["AUTOGRADER_SECRET"] = brief.hidden_secret
    use_language(brief.language)
    warnings.simplefilter("ignore")

    def serve(checks: Checks) -> None:
        sandbox = Sandbox(link, brief.limits, brief.confined, brief.user)
        grader = Grader(brief, checks, sandbox, scratch)
        with suppress(ConnectionError):
            refusal = _broken(brief, checks)
            if prepares and not refusal:  # Meanwhile the lesson runs, on another core.
                grader.prepare()
            owner.send(refusal or _unconfined(brief, sandbox, scratch))
            gc.freeze()
            while handles := socket.recv_fds(channel, 1, 1)[1]:
                with Connection(handles[0]) as connection:
                    if not os.fork():
                        channel.close()
                        owner.close()
                        link.renew()
                        _examine(grader, brief, connection)
                        os._exit(0)
        leave()

    with_checks(brief.root, brief.checks, serve)


def _examine(grader: Grader, brief: Brief, owner: Connection) -> None:
    """Grade one folder after another."""
    with suppress(EOFError, ConnectionError):
        if cores := owner.recv():
            with suppress(OSError):
                os.sched_setaffinity(0, cores)
        while True:
            owner.send(_grade(grader, brief, *owner.recv()))


def _broken(brief: Brief, checks: Checks) -> str:
    problems = checks.problems or [
        f'no check in {brief.checks} is marked exercise("{name}")'
        for name in brief.master.functions
        if not checks.has(name)
    ]
    if not problems:
        return ""
    return (
        f"The hidden checks cannot run: {'; '.join(problems)}. "
        "No mark has changed. Run `pytest reference` to see the whole error."
    )


def _unconfined(brief: Brief, sandbox: Sandbox, scratch: Path) -> str:
    secrets = [brief.source / f"{brief.master.name}.ipynb", *brief.checks.glob("answers.py")]
    failures = failed_guards(sandbox, scratch, secrets) if brief.confined else []
    return REFUSAL.format(reason=failures[0]) if failures else ""


def _grade(grader: Grader, brief: Brief, folder: Path, turn: Turn) -> Graded | None:
    try:
        return grader.grade(folder, turn)
    except NeedsTheLesson:
        return None
    except (CheckFault, SandboxBroken) as fault:
        problem = str(fault)
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        problem = f"The grader failed: {error!r} at {Path(place.filename).name}:{place.lineno}."
    return Graded(Report(brief.master.name, problem=problem, grader_at_fault=True))
