"""Watches and removes the folders that student code writes in."""

import os
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

MAX_FILES = 5000


def overfull(folder: Path, limit: float) -> bool:
    """Whether a folder holds more than `limit` bytes or MAX_FILES entries."""
    entries = size = 0
    pending = [str(folder)]
    while pending:
        with suppress(OSError), os.scandir(pending.pop()) as listing:
            for entry in listing:
                entries += 1
                size += entry.stat(follow_symlinks=False).st_size
                if entries > MAX_FILES or size > limit:
                    return True
                if entry.is_dir(follow_symlinks=False):
                    pending.append(entry.path)
    return False


def remove(folder: Path) -> None:
    with suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
    if folder.exists():  # Too deep for Python, or made without permissions.
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([*command, folder], capture_output=True, check=False)
