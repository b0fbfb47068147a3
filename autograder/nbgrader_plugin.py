"""Wires the engine into nbgrader's own commands and into Formgrader."""

import os
import sysconfig
from pathlib import Path

from traitlets.config import Config


def plug_in(c: Config, config_file: str) -> None:
    root = Path(config_file).resolve().parent
    c.CourseDirectory.root = str(root)
    c.Autograder.language = "en"
    os.environ["PATH"] += os.pathsep + sysconfig.get_path("scripts")
