"""Stand-ins for the few library calls that a confined process cannot make."""

import concurrent.futures
import multiprocessing.context
import multiprocessing.pool
import os
import sys
import threading
from pathlib import Path
from typing import Any


def use_threads_for_pools() -> None:
    """Process pools need shared memory, which is outside the box. Threads give the same results."""
    for owner, name, stand_in in (
        (concurrent.futures, "ProcessPoolExecutor", concurrent.futures.ThreadPoolExecutor),
        # The default way to start one needs a socket file.
        (multiprocessing, "Process", multiprocessing.get_context("fork").Process),
        (multiprocessing, "Pool", multiprocessing.pool.ThreadPool),
        (multiprocessing.context.BaseContext, "Pool", multiprocessing.pool.ThreadPool),
        (multiprocessing.context.BaseContext, "Lock", staticmethod(threading.Lock)),
    ):
        setattr(owner, name, stand_in)


def ignore_chmod_in(folder: Path) -> None:
    """The guards refuse `chmod` wherever it aims, and `shutil.copy` ends with one."""
    refused = os.chmod

    def chmod(path: Any, *args: Any, **kwargs: Any) -> None:
        if isinstance(path, int) or not Path(os.fsdecode(path)).resolve().is_relative_to(folder):
            refused(path, *args, **kwargs)

    vars(os)["chmod"] = chmod


def open_no_windows() -> None:
    """Does nothing until pyplot has been imported."""
    if (plt := sys.modules.get("matplotlib.pyplot")) is None:
        return
    use = plt.matplotlib.use
    plt.matplotlib.use = lambda name, **_: use(name) if name.lower() == "agg" else None
    for name in ("pause", "ginput", "waitforbuttonpress"):
        setattr(plt, name, lambda *args, **kwargs: None)
