"""Ordinary notebook idioms, each as a small plain nbgrader exercise.

`@` in a name stands for a suffix, so that several idioms can share a notebook.
"""

from typing import NamedTuple


class Idiom(NamedTuple):
    given: list[str]
    answer: str
    test: str
    # A cell that a student may add at any place from the first given cell to the test.
    added: str = ""
    # Given code between the answer and its test.
    between: str = ""


RELEASED = {
    "helpers/__init__.py": "K = 3\n",
    "helpers/more.py": "M = 4\n",
    "data/values.csv": "a,b\n1,2\n3,4\n",
    ".settings": "5",
    "script.py": "from_script = 6\n",
}
PLOT = "import matplotlib.pyplot as plt"

# Those that keep all their state in memory, so that a fork can carry it.
IN_MEMORY = {
    "random": Idiom(
        ["import random\nrandom.seed(1)"],
        "r@ = random.random()",
        "assert r@ == random.Random(1).random()",
        "random.random()",
    ),
    "numpy-seed": Idiom(
        ["import numpy as np\nnp.random.seed(2)", "first@ = np.random.rand()"],
        "second@ = np.random.rand()",
        "assert [first@, second@] == list(np.random.RandomState(2).rand(2))",
        "np.random.seed(2)",
    ),
    "attribute": Idiom(
        ["from types import SimpleNamespace\ncfg@ = SimpleNamespace(scale=2)", "v@ = cfg@.scale"],
        "w@ = 2 * v@",
        "assert w@ == 20",
        "cfg@.scale = 10",
    ),
    "same-text": Idiom(["v@ = 1", "v@ = v@ * 2"], "v@ = v@ * 2", "assert v@ == 4", "v@ = v@ * 2"),
    "generator": Idiom(
        ["numbers@ = iter(range(9))", "head@ = next(numbers@)"],
        "tail@ = next(numbers@)",
        "assert tail@ == 1",
        "next(numbers@)",
    ),
    "capture": Idiom([""], "%%capture said@\nprint('hi')", "assert said@.stdout == 'hi\\n'"),
    "captured-test": Idiom([], "c@ = 1", "%%capture\nassert c@ == 1"),
    "bash": Idiom([], "%%bash --out said@\necho hi", "assert said@ == 'hi\\n'"),
    "escape": Idiom(["word@ = 'hi'"], "w@ = !echo {word@}", "assert w@ == ['hi']", "word@ = 'ho'"),
    "escape-file": Idiom([], "!echo 7 > seven@", "assert open('seven@').read() == '7\\n'"),
    "timeit": Idiom([], "t@ = %timeit -o -n 3 -r 2 sum([1])", "assert t@.loops == 3"),
    "timed-test": Idiom([], "def f@():\n    return 1", "%%timeit -n1 -r1\nassert f@() == 1"),
    "time": Idiom([], "%%time\nx@ = 5\nx@", "%time assert x@ == 5"),
    "pylab": Idiom(["%pylab inline --no-import-all"], "z@ = np.ones(2)", "assert z@.sum() == 2"),
    "history": Idiom([], "6 * 7", "assert _ == 42", "43"),
    "older-history": Idiom(["'old@'"], "'new@'", "assert (__, _i) == ('old@', \"'new@'\")"),
    "silenced": Idiom([], "def f@(x):\n    return x", "f@(0);"),
    "partial": Idiom([], "half@ = 0.5", "half@", "half@ = 0.25"),
    "figures": Idiom(
        [f"{PLOT}\nplt.plot([1, 2]);"],
        "def draw@():\n    plt.plot([3, 4])\n    return plt.gca()",
        "assert len(draw@().lines) == 1",
        "plt.plot([0, 1])",
    ),
    "figure-file": Idiom(
        [f"%matplotlib inline\n{PLOT}"],
        "plt.figure(figsize=(1, 1))\nplt.savefig('f@.png')\nplt.show()",
        "assert open('f@.png', 'rb').read(4)[1:] == b'PNG' and not plt.get_fignums()",
    ),
    "package": Idiom(["from helpers import K"], "from helpers.more import M as m@", "K + m@ - 6"),
    "data": Idiom(
        ["import pandas as pd"],
        "frame@ = pd.read_csv('data/values.csv')",
        "assert frame@.b.sum() + int(open('.settings').read()) == 11",
    ),
    "run": Idiom([], "%run script.py\ns@ = from_script", "assert s@ == 6"),
    "writefile": Idiom(
        ["%%writefile given@.py\nG = 1"],
        "%%writefile mine@.py\nfrom given@ import G",
        "import mine@\nassert mine@.G == 1",
    ),
    "copy": Idiom(
        ["import os, shutil"],
        "shutil.copy('script.py', 'a@')\nshutil.copy2('a@', 'b@')\nshutil.copytree('data', 'd@');",
        "assert os.path.exists('b@') and os.listdir('d@') == ['values.csv']",
    ),
    "environment": Idiom(["%env E@=1"], "import os\ne@ = os.environ['E@']", "assert e@ == '1'"),
    "progress": Idiom(
        [],
        "from tqdm import tqdm\ndef f@():\n    return sum(tqdm([1, 2]"
        ", file=__import__('io').StringIO()))\n" + "print(f@())\n" * 21,
        "assert f@() == 3",
    ),
    "thread": Idiom(
        ["import threading, time\nbox@ = []"],
        "t@ = threading.Thread(target=lambda: (time.sleep(0.02), box@.append(1)))\nt@.start()",
        "assert box@ == [1]",
        between="t@.join()",
    ),
    "await": Idiom(
        ["import asyncio"],
        "a@ = await asyncio.sleep(0, 8)",
        "assert await asyncio.sleep(0, a@) == 8",
    ),
    "source": Idiom(
        ["import inspect, pickle"],
        "\n\ndef f@():\n    return 'mark'",
        "assert 'mark' in inspect.getsource(f@) and pickle.loads(pickle.dumps(f@)) is f@",
    ),
    "future": Idiom(
        ["from __future__ import annotations"], "def f@(x: Unknown):\n    pass", "f@(1)"
    ),
    "new-syntax": Idiom(
        ["type Pair@[T] = tuple[T, T]"],
        "def f@[T](x: T) -> Later@:\n    try:\n        return t'{f'{x!r}'}'\n"
        "    except KeyError, OSError:\n        pass",
        "assert f@(1).values == ('1',) and Pair@.__name__",
    ),
    "error-shown": Idiom(["g@ = 1\n1 / 0\ng@ = 2"], "h@ = g@", "assert h@ == 1", "g@ = 3"),
    "database": Idiom(
        ["import sqlite3"],
        "db@ = sqlite3.connect('x@.db')\ndb@.execute('create table t (a)')\ndb@.commit()",
        "assert db@.execute('select count(*) from t').fetchone() == (0,)",
    ),
    "subprocess": Idiom(
        ["import subprocess, sys"],
        "out@ = subprocess.check_output([sys.executable, '-c', 'print(2)'])",
        "assert int(out@) == 2",
    ),
    "deleted": Idiom(["u@ = 1", "%xdel u@"], "gone@ = 'u@' not in dir()", "assert gone@", "u@ = 2"),
    "stored": Idiom(["%autosave 0"], "s@ = 3\n%store s@\ndel s@\n%store -r s@", "assert s@ == 3"),
    "reported": Idiom(
        ["import traceback"],
        "k@ = 1",
        "try:\n    assert k@\nexcept Exception:\n    traceback.print_exc()",
    ),
    "mapped": Idiom(
        ["import getpass, mimetypes, numpy"],
        "m@ = numpy.memmap('m@', mode='w+', shape=3)\nm@.flush()",
        "assert m@.size and getpass.getuser() and mimetypes.guess_type('a.png')",
    ),
    "linked": Idiom(["import os"], "os.link('script.py', 'l@')", "assert open('l@').read()"),
    "alarm": Idiom(
        ["import signal, time\nsignal.signal(signal.SIGALRM, lambda *_: 1 / 0);"],
        "def slow@():\n    time.sleep(2)",
        "signal.setitimer(signal.ITIMER_REAL, 0.05)\n"
        "try:\n    slow@()\n    assert False\nexcept ZeroDivisionError:\n    pass\n"
        "finally:\n    signal.alarm(0)",
    ),
    "own-limit": Idiom(
        ["import resource"], "resource.setrlimit(resource.RLIMIT_CORE, (0, 0))\nk@ = 1", "assert k@"
    ),
    "rich-capture": Idiom(
        [f"{PLOT}\nfrom IPython.display import HTML"],
        "%%capture out@\ndisplay(HTML('a'))\nplt.figure(figsize=(1, 1)).gca()\nplt.show()",
        "assert 'text/html' in out@.outputs[0].data and 'image/png' in out@.outputs[1].data",
    ),
    "context-pool": Idiom(
        ["import multiprocessing"],
        "with multiprocessing.get_context('spawn').Pool(1) as pool@:\n"
        "    p@ = pool@.map(abs, [-1])",
        "assert p@ == [1]",
    ),
    "autoreload": Idiom(["%load_ext autoreload"], "k@ = 1\nlen?", "assert k@"),
}
# Those whose lesson leaves a thread, an open file or a path behind.
OUTSIDE_MEMORY = {
    "lesson-thread": Idiom(
        ["from concurrent.futures import ThreadPoolExecutor\npool@ = ThreadPoolExecutor(1)"]
        + ["pool@.submit(int).result()"],
        "p@ = pool@.submit(abs, -1).result()",
        "assert p@ == 1",
    ),
    "lesson-file": Idiom(
        ["file@ = open('data/values.csv', 'rb', buffering=0)", "file@.readline()"],
        "line@ = file@.readline()",
        "assert line@ == b'1,2\\n'",
        "file@.readline()",
    ),
    "lesson-database": Idiom(
        ["import sqlite3\ndb@ = sqlite3.connect('l@.db')\ndb@.execute('create table t (a)');"],
        "db@.execute('insert into t values (1)')\ndb@.commit()",
        "assert db@.execute('select count(*) from t').fetchone() == (1,)",
    ),
    "lesson-path": Idiom(
        ["from pathlib import Path\nhere@ = Path.cwd()"],
        "(here@ / 'o@').write_text('1');",
        "assert Path('o@').exists()",
    ),
    "held-path": Idiom(
        ["import os\npaths@ = {'data': os.path.abspath('data/values.csv')}"],
        "text@ = open(paths@['data']).read()",
        "assert text@[0] == 'a'",
    ),
    "lesson-cd": Idiom(
        ["%cd -q data"], "n@ = len(open('values.csv').read())", "%cd -q ..\nn@ - 11"
    ),
}
