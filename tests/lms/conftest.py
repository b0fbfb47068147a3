import shutil

import pytest

from tests.lms.desk import Desk, make_course


@pytest.fixture(scope="session")
def blank_lms_course(tmp_path_factory):
    root = tmp_path_factory.mktemp("blank")
    make_course(root)
    return root


@pytest.fixture
def desk(blank_lms_course, tmp_path):
    return Desk(shutil.copytree(blank_lms_course, tmp_path / "course"))
