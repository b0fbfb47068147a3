"""Checks written as rows, the instances that they name, and the calls that they share."""

import pytest

from autograder.checks import Instances, check, once, require
from autograder.checks.failure import Misuse
from autograder.checks.instances import hidden_rng
from autograder.checks.local import local_answer
from autograder.checks.rows import give_sentence


def test_a_row_tries_its_claim_on_each_case():
    seen = []

    def claim(expect, case, limit, key):
        seen.append((expect, case, limit, key))

    row = check(claim, (1, 2), lambda: [3, 4], limit=9, each={"key": "ab"}, keeps=0, public=True)
    row(expect="fixture", key="a")
    assert seen == [("fixture", case, 9, "a") for case in [(1, 2), 3, 4]]
    assert [mark.name for mark in row.pytestmark] == ["rule", "public", "parametrize"]
    with pytest.raises(Misuse, match="no case"):
        check(claim)


def test_a_row_has_the_sentence_under_it(tmp_path):
    path, row = tmp_path / "test_f.py", check(lambda case: None, 1)
    path.write_text('test_a = check(f, 1)\ntest_b = check(\n    f, 2\n)\n"""It is ½."""', "utf-8")
    for name, sentence in [("test_a", None), ("test_b", "It is ½.")]:
        give_sentence(row, name, path)
        assert row.__doc__ == sentence


def test_an_instance_is_the_first_fit_draw_of_its_label(monkeypatch):
    hidden = Instances("lab")

    def high_one(rng, least=0.9):
        require((value := rng.random()) > least)
        return [value]

    def first(label, least):
        return [next(value for value in hidden_rng(label).random(999) if value > least)]

    named = hidden(high_one)
    assert named() == first("lab/high-one/0.9", 0.9)
    assert named.at(least=0.9)() is named()
    assert hidden.labelled("over {least}")(high_one)(0.5) == first("lab/over 0.5", 0.5)
    assert hidden.draw("x", high_one, lambda one: one[0] > 0.95)() == first("lab/x", 0.95)
    fixed = named.fixed()
    monkeypatch.setenv("AUTOGRADER_SECRET", "another")
    assert hidden(high_one).fixed() == fixed
    assert hidden(high_one)() != named()


def test_a_call_is_shared_within_one_run_of_the_checks():
    made, data = [], [1]
    answer = local_answer({"f": lambda x, k=0: made.append(x) or len(made)}, "f")
    results = [once(answer, data), once(answer, data, k=1), once(answer, [1]), once(answer, data)]
    assert results == [1, 2, 3, 1]
    answer.calls = []
    assert once(answer, data) == 4
