import shutil

import pytest


@pytest.fixture
def workspace(built, tmp_path, monkeypatch):
    """A copy to tamper with, since the outputs of the original are hard links into DVC's cache."""
    folder = tmp_path / "workspace"
    skipped = shutil.ignore_patterns("__pycache__", ".work")
    shutil.copytree(
        built.with_name("untouched"), folder, copy_function=shutil.copyfile, ignore=skipped
    )
    monkeypatch.setenv("DVC_SITE_CACHE_DIR", str(tmp_path / "dvc"))
    monkeypatch.chdir(folder)
    return folder
