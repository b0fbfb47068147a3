import os
import subprocess
import sys

import pyseccomp
import pytest

from autograder.errors import UserError
from autograder.sandbox import launch
from tests.kit import RIGHT, run, scores, submit

WITHOUT_UNIX = """
import importlib, pkgutil, sys
import filelock, nbgrader.apps, psutil, pytest  # They choose their own modules by platform.
sys.modules.update(dict.fromkeys(["fcntl", "termios", "resource", "pwd", "grp"]))
import autograder
for package in ("cli", "workflows", "lms", "nbgrader_plugin"):
    path = importlib.import_module(f"autograder.{package}").__path__
    for module in pkgutil.walk_packages(path, f"autograder.{package}."):
        importlib.import_module(module.name)
"""


def test_every_command_loads_without_the_modules_that_windows_lacks():
    done = subprocess.run([sys.executable, "-c", WITHOUT_UNIX], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


def test_windows_is_told_what_to_do(monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(UserError, match="WSL2"):
        patch.setattr(sys, "platform", "win32")
        launch.start([], [])


def test_another_seccomp_listener_does_not_stop_grading(course):
    def listen():
        pyseccomp.get_api()
        rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
        rules.add_rule(pyseccomp.NOTIFY, "acct")
        rules.load()
        os.dup2(pyseccomp._libseccomp.seccomp_notify_fd(rules._filter), 0)

    confined = "import socket\ntry:\n    socket.socket()\nexcept PermissionError:\n    "
    submit(course, "sample-1", ridge=confined + RIGHT.replace("\n", "\n    "))
    run("autograder", "grade", "lab", preexec_fn=listen)
    assert scores(course)["sample-1"]["check_ridge"][0] == 6
