"""The kit works once installed: away from the checkout, with no environment activated."""

import os
import pwd
import shutil
import site
import subprocess
import sys
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest

from autograder.course.folder import Course
from tests.kit import RIGHT, ROOT, report_of, run, submit

ORDINARY = "nobody"
OFFLINE = ("--quiet", "--no-deps", "--no-index", "--no-build-isolation")
LITTER = (
    "gradebook.db",
    "submitted/sample-1/lab/lab.ipynb",
    "source/coordinate-descent/.ipynb_checkpoints/draft.ipynb",
    "reference/__pycache__/rules.pyc",
    "reference/.mypy_cache/rules.json",
)


@pytest.fixture(scope="module")
def place():
    """Unlike tmp_path, any user can reach it."""
    with tempfile.TemporaryDirectory(prefix="cours d'été ") as folder:
        Path(folder).chmod(0o755)
        yield Path(folder).resolve()


@pytest.fixture(scope="module")
def checkout(place):
    """A repository of what the package is built from, as it now stands."""
    copy = place / "dépôt"
    for name in ("autograder", "source", "reference", "translations"):
        ignored = shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / name, copy / name, symlinks=True, ignore=ignored)
    for file in filter(Path.is_file, ROOT.iterdir()):
        if file.name != ".git":
            shutil.copy(file, copy)
    identity = ("-c", "user.name=Sample", "-c", "user.email=sample@example.invalid")
    for arguments in (["init"], ["add", "."], [*identity, "commit", "--no-gpg-sign", "-m", "Copy"]):
        subprocess.run(["git", *arguments], cwd=copy, check=True, capture_output=True)
    return copy


@pytest.fixture(scope="module")
def wheel(checkout, place):
    for name in LITTER:
        (checkout / name).parent.mkdir(parents=True, exist_ok=True)
        (checkout / name).write_text("left by daily use")
    run("pip", "wheel", *OFFLINE, "--wheel-dir", place, checkout)
    return next(place.glob("*.whl"))


@pytest.fixture(scope="module")
def installed_course(wheel, place):
    """Made by the installed wheel, with the small assignment `lab`, around its own environment."""
    root = place / "mon cours"
    program = install(wheel, root / ".venv", shared_python() or sys.executable)
    call(program, "init", ".", cwd=root)
    call(program, "new", "lab", cwd=root)
    return Course.find(root)


def test_the_wheel_holds_one_package_and_no_litter(wheel):
    with zipfile.ZipFile(wheel) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert {name.split("/")[0] for name in files if ".dist-info/" not in name} == {"autograder"}
    assert [name for name, content in files.items() if content == b"left by daily use"] == []
    assert "autograder/starter/reference/secret.txt" in files


def test_a_french_course_is_made_from_a_git_url(checkout, place):
    program = install(f"git+{checkout.as_uri()}", place / "env")
    call(program, "init", "cours", "--language", "fr", cwd=place)
    releases = list(place.glob("cours/release/*/*.ipynb"))
    assert len(releases) == 4
    assert all("Exercice" in path.read_text() for path in releases)


@pytest.mark.skipif(sys.platform != "linux", reason="Confinement needs Linux.")
@pytest.mark.parametrize("user", [None, ORDINARY], ids=["present user", "ordinary user"])
def test_a_course_that_holds_its_environment_grades_in_confinement(user, installed_course):
    if user and not shared_python():
        pytest.skip(f"This needs root, and a Python and packages that the user `{user}` can read.")
    course, root = installed_course, installed_course.root
    starter = next(root.glob(".venv/lib/*/site-packages/autograder/starter"))
    hidden = [starter / "reference/scaffold/answers.py", root / "reference/secret.txt"]
    submit(course, f"sample-{user}", ridge=RIGHT)
    for number, file in enumerate(hidden):
        assert file.is_file()
        reader = f"def ridge(*_):\n    open({str(file)!r})"
        submit(course, f"sample-{user}-{number}", ridge=reader)
    for path in [root, *root.rglob("*")] if user else ():
        os.lchown(path, pwd.getpwnam(user).pw_uid, -1)

    call(root / ".venv/bin/autograder", "grade", "lab", "--jobs", "1", cwd=root, user=user)

    assert report_of(course, f"sample-{user}").points == 6
    for number in range(len(hidden)):
        result = report_of(course, f"sample-{user}-{number}").exercises[0]
        assert "PermissionError" in result.diagnosis


def install(source, environment, python=sys.executable):
    """Only the kit is installed. Its dependencies are borrowed from the running environment."""
    subprocess.run([python, "-m", "venv", "--without-pip", environment], check=True)
    packages = next(environment.glob("lib/*/site-packages"))
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()) + "\n")
    scripts = environment / "bin"
    (scripts / "alembic").write_text(f'#!/bin/sh\nexec "{scripts}/python" -m alembic "$@"\n')
    (scripts / "alembic").chmod(0o755)
    pip = (scripts / "python", "-m", "pip")
    call(*pip, "install", *OFFLINE, "--ignore-installed", "--no-compile", source, cwd=environment)
    return scripts / "autograder"


def call(*command, cwd, user=None):
    variables = {"PATH": os.defpath, "LANG": "C.UTF-8", "HOME": str(cwd), "TMPDIR": str(cwd)}
    account = {"user": user, "group": pwd.getpwnam(user).pw_gid, "extra_groups": []} if user else {}
    done = subprocess.run(
        command, cwd=cwd, env=variables, capture_output=True, text=True, check=False, **account
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def shared_python():
    """One that the ordinary user can run: this one, by its link or by its real path."""
    probe = f"import sys; sys.path += {site.getsitepackages()!r}; import venv, msgspec"
    for python in (sys.executable, Path(sys.executable).resolve()):
        with suppress(OSError, KeyError, AssertionError):
            call(python, "-c", probe, cwd="/", user=ORDINARY)
            return python
    return None
