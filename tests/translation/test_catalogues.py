"""Each way in which a catalogue can fall behind is reported, on a miniature kit."""

import nbformat
import polib
import pytest

from autograder.translation.catalogues import (
    course_translations,
    update_catalogues,
    wanted_messages,
)
from autograder.translation.faults import find_faults

LESSON = "Call `ista` until $x_{\\text{new}} = 0.5$."
FRENCH = {
    LESSON: "Appelez `ista` jusqu'à ce que $x_{\\text{nouv}} = 0{,}5$.",
    "It took {n} epochs.": "Il a fallu {n} époques.",
    "Your code {reason}.": "Votre code {reason}.",
    "Feedback": "Correction",
}


class Kit:
    def __init__(self, root):
        self.root, self.folder = root, root / "translations/fr"

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text, encoding="utf-8")

    def write_lesson(self, prose=LESSON, code='print(f"It took {n} epochs.")'):
        cells = [nbformat.v4.new_markdown_cell(prose), nbformat.v4.new_code_cell(code)]
        self.write("source/one/one.ipynb", nbformat.writes(nbformat.v4.new_notebook(cells=cells)))

    def update(self):
        update_catalogues(self.root, "fr", wanted_messages(self.root))

    def translate(self, translations):
        for path in self.root.rglob("*.po"):
            catalogue = polib.pofile(str(path))
            for entry in catalogue:
                entry.msgstr = translations.get(entry.msgid, entry.msgstr)
            catalogue.save()

    def faults(self):
        found = find_faults(self.root, "fr", wanted_messages(self.root))
        return [(fault.problem, fault.message) for fault in found]


@pytest.fixture
def kit(tmp_path):
    kit = Kit(tmp_path)
    kit.write_lesson()
    kit.write("autograder/explain.py", """text = f"# {_('Your code {reason}.')}" """)
    kit.write("autograder/page.html", '<h1>{{ _("Feedback") }}</h1>')
    kit.update()
    assert sorted(kit.faults()) == [("missing", message) for message in sorted(FRENCH)]
    kit.translate(FRENCH)
    assert kit.faults() == []
    return kit


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("source/one/selfcheck.py", 'assert ok, "Planted"'),
        ("reference/checklist.py", "# Planted"),
        ("reference/assignments/one/test_f.py", 'def test_f():\n    """Planted"""'),
        ("reference/assignments/one/test_f.py", 'test_f = check(f, 1)\n"""Planted"""'),
        ("reference/assignments/one/known/f.py", '# %% wrong: zeros\n"""Planted"""'),
        ("reference/rules.py", '@pytest.mark.rule(keeps=0)\ndef f():\n    """Planted"""'),
        ("reference/scaffold/answers.py", '"""Planted"""'),
        ("autograder/new.py", '_("Planted")'),
        ("autograder/new.html", '{{ x if y else _("Planted") }}'),
    ],
)
def test_planted_english_is_missing(kit, name, text):
    kit.write(name, text)
    assert kit.faults() == [("missing", "Planted")]


def test_changed_english_is_missing_and_obsolete_then_fuzzy_and_unused(kit):
    changed = LESSON.replace("Call", "Now call")
    kit.write_lesson(changed)
    assert kit.faults() == [("missing", changed), ("obsolete", LESSON)]
    kit.update()
    assert kit.faults() == [("fuzzy", changed)]
    entry = polib.pofile(str(kit.folder / "one.po")).find(changed)
    assert (entry.previous_msgid, entry.msgstr) == (LESSON, FRENCH[LESSON])
    assert changed not in course_translations(kit.folder)


def test_refilling_a_paragraph_changes_nothing(kit):
    before = (kit.folder / "one.po").read_bytes()
    kit.write_lesson(LESSON.replace(" until ", "\nuntil "))
    kit.update()
    assert (kit.folder / "one.po").read_bytes() == before


@pytest.mark.parametrize(
    ("english", "old", "new", "problem"),
    [
        (LESSON, "`ista`", "`fista`", "inline code changed"),
        (LESSON, "0{,}5", "0{,}6", "mathematics changed"),
        ("It took {n} epochs.", "{n}", "{m}", "placeholders changed"),
        ("Your code {reason}.", "{reason}", "{reason} }", "placeholders changed"),
    ],
)
def test_a_translation_may_change_words_only(kit, english, old, new, problem):
    kit.translate({english: FRENCH[english].replace(old, new)})
    ((found, message),) = kit.faults()
    assert found.startswith(problem) and message == english


def test_english_cannot_hide_in_a_placeholder(kit):
    message = "It is {'right' if ok else 'wrong'}."
    kit.write("source/one/selfcheck.py", f'print(f"{message}")')
    kit.update()
    kit.translate({message: message.replace("It is", "C'est")})
    assert kit.faults() == [("English inside a placeholder; move it to a variable", message)]


def test_a_message_that_becomes_shared_takes_its_translation_along(kit):
    kit.write("reference/assignments/two/test_g.py", 'hint = f"It took {n} epochs."')
    kit.update()
    assert kit.faults() == []
    shared = polib.pofile(str(kit.folder / "shared.po"))
    assert [entry.msgstr for entry in shared] == ["Il a fallu {n} époques."]
