"""Code that hangs, crashes or expects a person: in an answer, or in a scratch cell."""

from tests.situations.draft import FIRST, LOSES_SECOND, SECOND, THIRD, Situation, repaired

LOOP = "`while True:` was left out"
PUT_BACK = [f"`{name}` uses. The original was put back" for name in (FIRST, SECOND, THIRD)]
SWALLOWS_INTERRUPTS = """
import signal
signal.signal(signal.SIGINT, signal.SIG_IGN)
deadline = time.process_time() + 100
while time.process_time() < deadline:
    try:
        sum(range(10**6))
    except BaseException:
        pass
"""
ENDLESS_OUTPUT = "for _ in range(10**9):\n    print('x' * 80)"
SEGFAULT = "import ctypes\nctypes.string_at(0)"
LEAVES_A_CHILD = "import subprocess\nsubprocess.Popen(['sleep', '47.25'])"
MANY_CHILDREN = """
import subprocess
for _ in range(60):
    subprocess.Popen(['sleep', '47.25'])
"""
SPINNING_THREAD = """
import threading
def spin():
    for _ in range(10**9):
        pass
threading.Thread(target=spin, daemon=True).start()
"""
USES_A_POOL = """
import joblib, multiprocessing
assert joblib.Parallel(2)(joblib.delayed(abs)(i) for i in [-1]) == [1]
with multiprocessing.Pool(2) as pool:
    assert pool.map(abs, [-1, 2]) == [1, 2]
child = multiprocessing.Process(target=lambda: None)
child.start()
child.join()
assert child.exitcode == 0
"""
SHOWS_PROGRESS = """
import tqdm.auto, tqdm.notebook
assert list(tqdm.auto.trange(2)) == list(tqdm.notebook.tqdm([0, 1]))
"""
DEEP_FOLDERS = "import os\nfor _ in range(1100):\n    os.mkdir('d')\n    os.chdir('d')"
MAGICS = """%matplotlib widget
%load_ext autoreload
!echo hello
listing = !ls
%timeit sum(range(10))
%time total = sum(range(10))
"""
COLAB = "from google.colab import drive\ndrive.mount('/content/drive')\n"
NOT_HERE = "%run gone.py\nimport subprocess\nsubprocess.check_call(['false'])\n"
INTERACTIVE_PLOT = """
import matplotlib
matplotlib.use('TkAgg')
plt.plot([1, 2])
plt.show(block=True)
"""


def in_answer(name, code, says="", points=LOSES_SECOND, **outcome):
    return Situation(f"answer-{name}", lambda d: d.start_with(code), points, says, **outcome)


def in_scratch(name, code, *repairs):
    return repaired(f"scratch-{name}", lambda d: d.add(f"hints_{FIRST}", code), *repairs)


def around_answer(name, before="", after="", **outcome):
    def edit(d):
        d[SECOND] = f"{before}{d[SECOND]}\n{after}"

    return Situation(name, edit, **outcome)


def at_the_end(name, code, *exercises):
    repairs = [f"`{exercise}` was run without the cells below it" for exercise in exercises]
    return repaired(f"last-cell-{name}", lambda d: d.add("written_answer", code), *repairs)


def helper_needs_a_package(d):
    d.add(f"hints_{SECOND}", "from not_numba import njit\n\n@njit\ndef one():\n    return 1")
    d.need("one()")


def wrong_beside_an_unused_package(d):
    d.start_with("return undefined_name")
    d[SECOND] = "import not_a_package\n" + d[SECOND]


def bar_then_prints(d):
    d[SECOND] += "\nfrom tqdm import tqdm\ndef bar():\n    return sum(tqdm([1]))\n"
    d[SECOND] += "print(bar())\n" * 21


def helpers_share_a_name(d):
    for number, name in enumerate((FIRST, SECOND)):
        d[name] = f"def objective():\n    return {number}\n\n\n" + d[name]
        d.start_with(f"assert objective() == {number}", name)


def one_import_of_two_is_missing(d):
    d[SECOND] = "import not_a_package, math\n" + d[SECOND]
    d.need("math.pi")


def many_cells_hang(d):
    for _ in range(5):
        d.add(f"hints_{FIRST}", "time.sleep(100)")
    d[SECOND] = "EPS = np.finfo(float).eps\n" + d[SECOND]
    d.need("EPS > 0")


def magics(d):
    d[SECOND] = MAGICS + d[SECOND]
    d.need("total == 45")


SITUATIONS = [
    in_answer("loops", "while True:\n    pass", "processor time"),
    in_answer("sleeps", "while True:\n    time.sleep(1)", "still waiting"),
    in_answer("swallows-interrupts", SWALLOWS_INTERRUPTS, "processor time"),
    in_answer("prints-forever", ENDLESS_OUTPUT, "processor time"),
    in_answer("allocates", "np.ones(10**12)", "MemoryError", is_a_slip=True),
    in_answer("asks-for-input", "input('lambda?')", "EOFError", is_a_slip=True),
    in_answer("needs-a-package", "import not_a_package", held=(SECOND,)),
    Situation("helper-needs-a-package", helper_needs_a_package, LOSES_SECOND, held=(SECOND,)),
    repaired(
        "wrong-beside-an-unused-package",
        wrong_beside_an_unused_package,
        "`import not_a_package`",
        is_a_slip=True,
        points=LOSES_SECOND,
    ),
    in_answer("kills-itself", "import os\nos.kill(os.getpid(), 9)", held=(SECOND,)),
    Situation("bar-then-prints", bar_then_prints),
    in_answer("exits", "exit()", "SystemExit", is_a_slip=True),
    in_answer("exits-hard", "import os\nos._exit(0)", "ended the Python process"),
    in_answer("segfaults", SEGFAULT, "crashed Python"),
    in_answer("recurses", f"return {SECOND}(*args, **kwargs)", "RecursionError", is_a_slip=True),
    in_answer(
        "fills-a-file", "open('big', 'wb').truncate(10**8)", "File too large", is_a_slip=True
    ),
    in_answer("starts-many-children", MANY_CHILDREN, "BlockingIOError", is_a_slip=True),
    in_answer("breaks-the-lesson", "globals()['lasso_cd'] = None\nreturn 0", "should be an array"),
    in_answer("prints-a-lot", "print('x' * 10**6)", points=(6, 6, 6)),
    in_answer("uses-a-pool", USES_A_POOL, points=(6, 6, 6)),
    in_answer("shows-progress", SHOWS_PROGRESS, points=(6, 6, 6)),
    in_answer("warns", "np.log(np.zeros(1))", points=(6, 6, 6)),
    in_answer("changes-directory", "import os\nos.chdir('/')", points=(6, 6, 6)),
    in_answer("opens-a-window", INTERACTIVE_PLOT, points=(6, 6, 6)),
    around_answer("syntax-error", after="def f(:", points=LOSES_SECOND, says="not valid Python"),
    around_answer("raises-after-defining", after="1 / 0"),
    around_answer("hangs-after-defining", after="while True:\n    pass", repairs=(LOOP,)),
    around_answer("leaves-a-child", after=LEAVES_A_CHILD),
    around_answer("pip", before="%pip install --no-index not-a-package\n"),
    around_answer("shell-pip", before="!pip install --no-index not-a-package\n"),
    around_answer(
        "runs-what-is-not-here", before=NOT_HERE, repairs=("`%run gone.py`", "check_call")
    ),
    around_answer("timed-cell", before="%%time\n"),
    around_answer("colab-import", before=COLAB, repairs=("No module named",)),
    around_answer("awaits", before="import asyncio\nawait asyncio.sleep(0)\n"),
    repaired("helpers-share-a-name", helpers_share_a_name, f"`{FIRST}` was run without"),
    repaired("one-import-of-two-is-missing", one_import_of_two_is_missing, "not_a_package"),
    at_the_end("rebinds-numpy", "np = 3", FIRST, SECOND, THIRD),
    at_the_end("overwrites-the-answer", f"{SECOND} = {SECOND}(A, b, lam, 1.0, 1)", SECOND),
    in_scratch("shadows-built-ins", "range = list = [1, 2]", *PUT_BACK),
    repaired("many-cells-hang", many_cells_hang, "still waiting"),
    Situation("magics", magics),
    in_scratch("loops", "while True:\n    pass", LOOP),
    in_scratch("sleeps", "time.sleep(100)", "still waiting"),
    in_scratch("segfaults", SEGFAULT, "crashed Python"),
    in_scratch("exits-hard", "import os\nos._exit(1)", "ended the Python process"),
    in_scratch("exits", "exit()", "SystemExit"),
    in_scratch("asks-for-input", "name = input()", "EOFError"),
    in_scratch("has-a-typo", "print 'hello'"),
    in_scratch(
        "fills-memory",
        "hoard = []\nfor _ in range(300):\n    hoard.append(bytes(10**7))",
        "MB of memory",
    ),
    in_scratch("closes-stdout", "import sys\nsys.stdout.close()"),
    in_scratch("lowers-recursion", "import sys\nsys.setrecursionlimit(60)"),
    in_scratch("nests-folders", DEEP_FOLDERS),
    in_scratch("resets", "%reset -f", *PUT_BACK),
    in_scratch("leaves-a-thread", SPINNING_THREAD),
    in_scratch("forks", "import os\nif os.fork() == 0:\n    time.sleep(0.1)\n    os._exit(0)"),
]
