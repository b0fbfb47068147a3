import io
import stat
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.errors import UserError
from autograder.lms import download, unpack
from tests.lms.samples import moodle, zipped

QUICK = settings(max_examples=150, derandomize=True, deadline=None, database=None)
ADA, BO = moodle("Ada Exemple", 11, ""), moodle("Bo Sample", 12)
RELEASED = {"lab.ipynb", "part-1.ipynb", "part-2.ipynb", "data.zip"}


def parcels(content):
    return download.read_download(Path("class.zip"), io.BytesIO(content), RELEASED)[0]


def unpacked(entries):
    files, problems = unpack.unpack(parcels(zipped(entries))[0].uploads, RELEASED)
    return {"/".join(parts): data for parts, data in files.items()}, " ".join(problems)


@pytest.mark.parametrize(
    ("entry", "key", "label", "late", "file"),
    [
        ("Zoe\u0301 X_42_assignsubmission_file_/a_b/c.py", "moodle-42", "Zoé X", False, "a_b/c.py"),
        (
            "Lab-7/Ada X_42_assignsubmission_file_x_1_2_y.py",
            "moodle-42",
            "Ada X",
            False,
            "x_1_2_y.py",
        ),
        ("Ada X_42_assignsubmission_file\\lab.ipynb", "moodle-42", "Ada X", False, "lab.ipynb"),
        ("Ada X_42_assignsubmission_onlinetext/t.html", "moodle-42", "Ada X", False, "t.html"),
        ("Participant_42_assignsubmission_file/a.py", "moodle-42", "", False, "a.py"),
        ("Tous_assignsubmission_file/a.py", "moodle-default-group", "Tous", False, "a.py"),
        ("xada_5501_880012_1_2_lab.ipynb", "canvas-5501", "xada", False, "1_2_lab.ipynb"),
        ("de_x_zoé_LATE_5501_880012_lab-2.ipynb", "canvas-5501", "de_x_zoé", True, "lab.ipynb"),
        ("xada_late_5501_880012_part-1.ipynb", "canvas-5501", "xada", True, "part-1.ipynb"),
        ("xada_5501_880012_part-1-1.ipynb", "canvas-5501", "xada", False, "part-1.ipynb"),
        ("group_1_5501_880012_lab.ipynb", "canvas-5501", "group_1", False, "lab.ipynb"),
        ("xada_7_12_b_5502_13_a.py", "canvas-7", "xada", False, "b_5502_13_a.py"),
        ("xada_5501_88_anon_ab_1_a.py", "canvas-5501", "xada", False, "anon_ab_1_a.py"),
        ("LATE_anon_aB3dE_880012_a.py", "canvas-anonymous-aB3dE", "", True, "a.py"),
        ("anon_5501_880012_a.py", "canvas-anonymous-5501", "", False, "a.py"),
        ("xada_5501_text.html", "canvas-5501", "xada", False, "text.html"),
    ],
)
def test_an_entry_names_its_sender(entry, key, label, late, file):
    [parcel] = parcels(zipped({entry: "x"}))
    assert (parcel.key, parcel.label, parcel.late) == (key, label, late)
    assert "/".join(parcel.uploads[0].parts) == file


def test_a_file_name_cannot_claim_another_sender():
    entries = ["xada_5501_88_Bo_12_assignsubmission_file_a.py", ADA + moodle("Bo", 12, "a", "flat")]
    assert [p.key for p in parcels(zipped(dict.fromkeys(entries, "x")))] == [
        "canvas-5501",
        "moodle-11",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "cp850"])
def test_accents_survive_without_the_utf8_flag(encoding):
    name = "Zoé Exemple".encode(encoding)
    content = zipped({moodle("?" * len(name), 11): "x"}).replace(b"?" * len(name), name)
    assert parcels(content)[0].label == "Zoé Exemple"


def test_a_download_that_was_zipped_again_is_opened():
    content = zipped({"Downloads/lab.zip": zipped({BO: "x"}), "__MACOSX/Downloads/._lab.zip": "x"})
    assert parcels(content)[0].label == "Bo Sample"


def test_a_students_zip_is_opened_without_litter_or_forged_records():
    litter = ["__MACOSX/w/._lab.ipynb", "w/.DS_Store", "w/.ipynb_checkpoints/lab-checkpoint.ipynb"]
    forged = ["w/timestamp.txt", "w/LMS-late.txt", "w/submission\x01secret.txt"]
    inner = {"w/lab.ipynb": "work", "w/data.zip": "given", **dict.fromkeys(litter + forged, "x")}
    files, problems = unpacked({ADA + "w.zip": zipped(inner), ADA + "timestamp.txt": "2001"})
    assert (files, problems) == ({"lab.ipynb": b"work", "data.zip": b"given"}, "")


def test_a_symbolic_link_is_left_out():
    link = zipfile.ZipInfo(ADA + "answers.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    files, problems = unpacked({link: "../../reference/secret.txt", ADA + "lab.ipynb": "work"})
    assert list(files) == ["lab.ipynb"] and "answers.py is a symbolic link" in problems


def test_clashing_names_lose_no_file():
    names = ["a", "A", "a/b", "x" * 300 + ".py"]
    files, _ = unpacked({ADA + name: name for name in names})
    assert sorted(files.values()) == sorted(name.encode() for name in names)
    assert len({name.lower() for name in files} - {"a"}) == 4 and max(map(len, files)) < 256


@pytest.mark.parametrize(
    ("inner", "cause"),
    [
        (b"not a zip", "is not a zip file"),
        (zipped({"../../lab.ipynb": "x"}), "leads out of its folder"),
        (zipped({"zeros": bytes(2_000_000)}), "limit of 1 MB"),
        (zipped({str(n): "" for n in range(1001)}), "limit of 1,000 files"),
        (zipped({"a.zip": zipped({"b.zip": zipped({"lab.ipynb": "x"})})}), "limit of 3 zips"),
        (zipped({"a/" * 30 + "b": "x"}), "limit of 20 folders"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_inner_zip_stays_closed(monkeypatch, inner, cause):
    monkeypatch.setattr(unpack, "STUDENT_MB", 1)
    files, problems = unpacked({ADA + "work.zip": inner, ADA + "z.py": "kept", BO: "x"})
    assert files == {"work.zip": inner, "z.py": b"kept"} and cause in problems


def test_an_entry_that_understates_its_size_is_not_believed():
    content = zipped({ADA + "a.py": bytes(70_000)}).replace(
        (70_000).to_bytes(4, "little"), bytes(4)
    )
    files, problems = unpack.unpack(parcels(content)[0].uploads, set())
    assert not files and "a.py is damaged" in problems[0]


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ({BO: "x", ADA + "../../x": "x"}, "leads out"),
        ({BO: "x", "/tmp/x": "x"}, "leads out"),
        ({BO: "x", "C:\\x": "x"}, "leads out"),
        ({BO: bytes(2_000_000)}, "limit of 1 MB"),
        ({BO + str(n): "" for n in range(11)}, "limit of 10 files"),
        ({f".{n}" + "x" * 60_000: "" for n in range(40)}, "too many files"),
        ({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped({BO: "x"})})})}, "limit of 3 zips"),
        ({"lab.ipynb": "x"}, "no entry named as Moodle or Canvas"),
    ],
)
def test_a_bad_download_is_refused(monkeypatch, entries, cause):
    monkeypatch.setattr(download, "DOWNLOAD_MB", 1)
    monkeypatch.setattr(download, "DOWNLOAD_FILES", 10)
    with pytest.raises(UserError, match=cause):
        parcels(zipped(entries))


@QUICK
@given(st.integers(0, 560), st.integers(0, 4), st.binary(max_size=4))
def test_a_damaged_download_is_read_or_refused(start, length, noise):
    clean = zipped({ADA + "é.zip": zipped({"lab.ipynb": "work"}), BO: "work"})
    try:
        found = parcels(clean[:start] + noise + clean[start + length :])
    except UserError as error:
        assert "class.zip" in str(error)
    else:
        for parcel in found:
            for parts, data in unpack.unpack(parcel.uploads, set())[0].items():
                assert data == b"work" or not parts[-1].endswith(".ipynb")


@QUICK
@given(st.lists(st.text("aA./\\: é\x01", min_size=1, max_size=6), min_size=1, unique=True))
def test_any_names_unpack_inside_the_folder(names):
    files, _ = unpacked({ADA + "w.zip": zipped(dict.fromkeys(names, "x")), ADA + "a.py": "x"})
    assert "a.py" in files
    assert not any({"", ".", ".."} & set(name.split("/")) for name in files)
