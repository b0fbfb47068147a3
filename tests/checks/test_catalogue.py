"""Reading known answers: edits, shares, and what an author is told about a slip."""

import random

import pytest

from autograder.checks.catalogue import (
    KnownAnswer,
    constant_share,
    default_share,
    format_known,
    read_catalogue,
)
from autograder.errors import UserError

BASE = "# %% right: plain\ndef f(x):\n    y = 2 * x\n    return y + 1\n"
MODEL = "def f(x):\n    ### BEGIN SOLUTION\n    return 2 * x + 1\n    ### END SOLUTION\n"


@pytest.fixture
def path(tmp_path):
    (tmp_path / "known").mkdir()
    (tmp_path / "answers.py").write_text(MODEL)
    return tmp_path / "known" / "f.py"


def read(path, text):
    path.write_text(text, encoding="utf-8")
    return {answer.name: answer for answer in read_catalogue(path)}


@pytest.mark.parametrize(
    ("base", "cell", "code"),
    [
        ("plain", "# - 2 *\n# + 3 *", "def f(x):\n    y = 3 * x\n    return y + 1"),
        ("plain", "# 2 * =>\n# + 1 => - 1", "def f(x):\n    y =  x\n    return y - 1"),
        ("plain", "# -  + 1\n\n# - 2 * x\n# + x", "def f(x):\n    y = x\n    return y"),
        (
            "plain",
            "# - y = 2 * x\n# -     return y + 1\n# + x += 1\n# +\n# +     return x",
            "def f(x):\n    x += 1\n\n    return x",
        ),
        ("plain: 2 * x => (<old>)", "# 1 => 3", "def f(x):\n    y = (2 * x)\n    return y + 3"),
        (
            "plain",
            "# 2 * x => <old>\n# +     y -= 1",
            "def f(x):\n    y = 2 * x\n    y -= 1\n    return y + 1",
        ),
        (
            "model",
            "import math\n# - 1\n# + math.e",
            "import math\n\n\ndef f(x):\n    return 2 * x + math.e",
        ),
    ],
)
def test_an_edit_gives_the_whole_cell(path, base, cell, code):
    text = f'{BASE}# %% wrong: slip, from {base}\n"""A slip."""\n{cell}'
    assert read(path, text)["slip"] == KnownAnswer("slip", False, code, "A slip.", "slip")


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ("y + 1 => {0: y, 1: y}[0]", "def f(x):\n    y = 2 * x\n    return {0: y, 1: y}[0]"),
        ("return y + 1 => return y", "def f(x):\n    y = 2 * x\n    return y"),
        ("return x, 0", "def f(x):\n    return x, 0"),
    ],
)
def test_a_heading_edits_the_first_answer_or_returns(path, change, code):
    text = f"{BASE}# %% right: other, from model\n# %% wrong: a, at most 0.5: {change}\n"
    assert read(path, text)["a"] == KnownAnswer("a", False, code, "", "", at_most=0.5)


def test_comments_stay_comments_in_an_answer_that_is_written_out(path):
    assert read(path, "# %% wrong: a\n# - note\n# + more\nf = 1")["a"].code.startswith("# - note")


def test_a_share_is_its_own_or_its_mistakes_or_the_default(path):
    text = (
        '# %% wrong: a\n"A."\n# %% wrong: b, keeps 0.25\n"B."\n# %% wrong: c, like b\n'
        "# %% wrong: d, like b, keeps 0\n# %% wrong: e, at most 0.1\n# %% right: f\n"
    )
    answers = read(path, f"KEEPS = 0.5\nCONSTANT_KEEPS = 0.1  # A tenth.\n{text}").values()
    assert [answer.keeps for answer in answers] == [0.5, 0.25, 0.25, 0, None, None]
    assert [answer.at_most for answer in answers] == [None] * 4 + [0.1, None]
    assert (default_share(path), constant_share(path)) == (0.5, 0.1)
    assert read(path, text)["a"].keeps is None
    assert (default_share(path), constant_share(path)) == (None, None)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("wrong: a, from nothing", "no answer above it has that name"),
        ("wrong: a, from plain\n# - y\n# + z", "`y`, which occurs 2 times"),
        ("wrong: a, from plain\n# + z", "no `=>` or `# -` line above it"),
        ("wrong: a, from plain\n# - (x):\n# + (x)", "once edited, is not valid Python"),
        ("wrong: a, keeps 50\n'A.'", "'50' is not a share"),
        ("wrong: a, keeps 0.5", "only a named mistake can"),
        ("wrong: a, keep 0.5", "should read"),
        ("wrong: a: 2 -> 3", "should read"),
        ("wrong: a, from plain: return 0", "should read"),
        ("wrong: a: return (", "is not valid Python"),
        ("wrong: a, like plain", "no answer of that name has a sentence"),
        ("wrong: plain", "two answers named plain"),
    ],
)
def test_a_slip_in_a_catalogue_is_named(path, entry, message):
    with pytest.raises(UserError, match=message):
        read(path, f"{BASE}# %% {entry}\n")


def test_a_written_entry_reads_back(path):
    rng = random.Random(0)
    pieces = ['"""', "'", "\\", "é", "# %% right: x", "word", "{", "\\n"]
    for _ in range(50):
        sentence = " ".join(rng.choices(pieces, k=rng.randrange(4)))
        code = rng.choice(["", '"""Mine."""\n', "# - note\n"]) + "f = 1"
        answer = KnownAnswer("a", False, code, sentence, "a" if sentence else "", at_most=0.5)
        assert read(path, BASE + format_known(answer))["a"] == answer
    cell = KnownAnswer("a", False, "# %% my cell\nf = 1", "Two\nlines.", "a")
    assert read(path, format_known(cell))["a"].sentence == "Two lines."
