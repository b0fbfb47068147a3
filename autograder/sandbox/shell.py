"""An IPython shell for unattended use: what needs a person, a screen or a network does nothing."""

import concurrent.futures
import multiprocessing.context
import multiprocessing.pool
import sys
import threading
from importlib.util import find_spec
from typing import Any

import tqdm
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.text import SList
from traitlets.config import Config

# The magics that can bind a name or write a file that an answer needs. Others are skipped.
_USEFUL_MAGICS = {"time", "run", "writefile", "file", "env", "set_env"}


class UnattendedShell(InteractiveShell):
    def ask_exit(self) -> None:
        raise SystemExit

    def system(self, cmd: str) -> None:
        pass

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> SList:
        return SList()

    def run_line_magic(self, magic_name: str, line: str, _stack_depth: int = 1) -> Any:
        if magic_name in _USEFUL_MAGICS:
            return super().run_line_magic(magic_name, line, _stack_depth + 1)
        return None

    def run_cell_magic(self, magic_name: str, line: str, cell: str) -> Any:
        if magic_name in _USEFUL_MAGICS:
            return super().run_cell_magic(magic_name, line, cell)
        if magic_name in ("capture", "prun"):
            self.run_cell(cell, silent=True).raise_error()
        return None

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        pass


def start_shell(uses_plots: bool) -> InteractiveShell:
    if uses_plots and find_spec("matplotlib"):
        _without_windows()
    _pools_of_threads()
    # Students wrap loops in a progress bar, whose notebook form needs widgets.
    sys.modules["tqdm.notebook"] = vars(tqdm)["notebook"] = tqdm
    return UnattendedShell.instance(config=Config({"HistoryManager": {"enabled": False}}))


def _pools_of_threads() -> None:
    """Process pools need shared memory, which is outside the box. Threads give the same results."""
    for owner, name, stand_in in (
        (concurrent.futures, "ProcessPoolExecutor", concurrent.futures.ThreadPoolExecutor),
        (multiprocessing, "Pool", multiprocessing.pool.ThreadPool),
        (multiprocessing.context.BaseContext, "Lock", staticmethod(threading.Lock)),
    ):
        setattr(owner, name, stand_in)


def _without_windows() -> None:
    import matplotlib
    import matplotlib.pyplot as plt

    def nothing(*args: object, **kwargs: object) -> None:
        pass

    def close_figures(*args: object, **kwargs: object) -> None:
        plt.close("all")

    plt.switch_backend("agg")
    matplotlib.use = nothing
    for name in ("switch_backend", "ion", "pause", "ginput", "waitforbuttonpress"):
        setattr(plt, name, nothing)
    plt.show = close_figures
