"""`earmark init`, and what a stage refuses to run on. tests/test_install.py does real installs."""

import json
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import version
from pathlib import Path

import pytest

from earmark.cli import init
from earmark.core import template
from earmark.core.errors import EarmarkError
from earmark.core.files import atomic
from earmark.stages.__main__ import main as stage
from tests.graph import ROOT, edit


@pytest.fixture
def package(tmp_path, monkeypatch):
    """A copy of the packaged files, which a test edits to play an upgrade."""
    folder = tmp_path / "package"
    for name in template.packaged():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    for module in (template, init):
        monkeypatch.setattr(module, "TEMPLATE", folder)
    return folder


@pytest.fixture
def workspace(package, earmark, tmp_path, monkeypatch):
    assert earmark("init", tmp_path / "my work")[0] == 0
    monkeypatch.chdir(tmp_path / "my work")
    return Path.cwd()


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def append(path, text="# changed\n"):
    Path(path).write_text(Path(path).read_text() + text)


def git(*arguments):
    command = ["git", "-c", "user.name=a", "-c", "user.email=a@a", *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def run_a_stage():
    stage("link", "params.yaml", "made")


def test_the_wheel_carries_what_init_copies():
    build = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["build"]
    carried = build["targets"]["wheel"]["force-include"]
    assert carried == {name: f"earmark_graph/{name}" for name in template.CONTENTS}


def test_a_workspace_needs_no_git_program_and_has_every_file_that_the_graph_names(
    earmark, tmp_path, monkeypatch
):
    from dvc.repo import Repo

    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("DVC_SITE_CACHE_DIR", str(tmp_path / "site"))
    status, printed = earmark("init", tmp_path / "new")
    assert status == 0 and f"export PATH={Path(sys.executable).parent}:" in printed
    with Repo(str(tmp_path / "new")) as repo:
        needed = {dep.def_path for one in repo.index.stages for dep in one.deps}
    given = {path for path in needed if not path.startswith(("data/", "reports/"))}
    assert len(given) > 100 and [p for p in given if not (tmp_path / "new" / p).exists()] == []


def test_what_a_stopped_write_leaves_does_not_change_a_folders_hash(workspace, monkeypatch):
    from dvc.repo import Repo
    from dvc_objects.fs.utils import tmp_fname

    monkeypatch.setenv("DVC_SITE_CACHE_DIR", str(workspace.with_name("site")))
    with atomic(Path("data/made")) as ours:
        ours.touch()
    for scrap in (ours, Path("data", tmp_fname())):
        scrap.touch()
    with Repo() as repo:
        hashed = repo.dvcignore.find(repo.fs, str(workspace / "data"))
        assert [Path(file).name for file in hashed] == ["made"]


def test_a_folder_may_hold_other_files_but_none_is_overwritten(earmark, tmp_path):
    for name in ("notes.txt", "params.yaml", "dvc.yaml"):
        (tmp_path / name).write_text("mine")
    before = files(tmp_path)
    status, printed = earmark("init", tmp_path)
    assert status == 1 and "dvc.yaml, params.yaml" in printed and files(tmp_path) == before
    for name in ("params.yaml", "dvc.yaml"):
        (tmp_path / name).unlink()
    assert earmark("init", tmp_path)[0] == 0 and (tmp_path / "notes.txt").read_text() == "mine"


def test_a_checkout_is_left_alone(earmark, tmp_path):
    (tmp_path / "src/earmark").mkdir(parents=True)
    status, printed = earmark("init", tmp_path)
    assert status == 1 and "make repro" in printed and files(tmp_path) == {}


def test_an_init_that_was_stopped_is_finished_by_the_next(workspace, earmark):
    before = files(workspace)
    for name in (".earmark.json", "src/earmark", "Snakefile"):
        Path(name).unlink()
    assert earmark("init", ".")[0] == 0 and files(workspace) == before


def test_an_upgrade_brings_the_new_graph_and_keeps_what_is_the_users(workspace, package, earmark):
    assert earmark("profile", "small")[0] == 0
    append("pipeline/tables.yaml")
    Path("pipeline/plugins/my_model.py").unlink()
    mine = {p: content for p, content in files(workspace).items() if p.name != ".earmark.json"}
    for name in ("dvc.yaml", "pipeline/plugins/hum.py"):
        append(package / name)
    (package / "pipeline/sources/pstn.yaml").rename(package / "pipeline/sources/phone.yaml")
    with pytest.raises(EarmarkError, match="run `earmark init"):
        run_a_stage()

    assert earmark("init", ".")[0] == 0
    now = files(workspace)
    changed = {path.name for path in mine.keys() | now.keys() if mine.get(path) != now.get(path)}
    assert changed == {".earmark.json", "dvc.yaml", "pstn.yaml", "phone.yaml"}
    assert Path("dvc.yaml").read_text() == (package / "dvc.yaml").read_text()
    run_a_stage()


def test_nothing_runs_until_a_file_that_both_changed_is_merged(workspace, package, earmark):
    append("dvc.yaml", "# mine\n")
    append(package / "dvc.yaml", "# theirs\n")
    for _ in range(2):
        status, printed = earmark("init", ".")
        assert status == 3 and "both changed dvc.yaml" in printed
    assert Path("dvc.yaml").read_text().endswith("# mine\n")
    assert Path("dvc.yaml.new").read_text().endswith("# theirs\n")
    with pytest.raises(EarmarkError, match="both changed"):
        run_a_stage()
    Path("dvc.yaml.new").unlink()
    run_a_stage()


def test_a_clone_links_to_its_own_environment_and_has_nothing_to_commit(workspace, earmark):
    Path("src/earmark").unlink()
    Path("src/earmark").symlink_to("/elsewhere/site-packages/earmark")
    git("add", "--all")
    git("commit", "--message", "A teammate's")
    git("clone", ".", "../clone")
    assert earmark("init", "../clone")[0] == 0
    assert Path("../clone/src/earmark").samefile(Path(init.__file__).parents[1])
    assert git("-C", "../clone", "status", "--short") == ""


def test_a_stage_runs_only_the_code_that_dvc_tracks(workspace):
    other = shutil.copytree("src/earmark", workspace.with_name("other"))
    Path("src/earmark").unlink()
    Path("src/earmark").symlink_to(other)
    run_a_stage()
    append(other / "training/loop.py")
    with pytest.raises(EarmarkError, match="DVC tracks the different one"):
        run_a_stage()


def test_other_libraries_are_used_only_once_they_are_accepted(workspace, earmark):
    lock, numpy = Path("requirements.lock"), f"numpy=={version('numpy')}\n"
    edit(lock, f"requests=={version('requests')}\n", "requests==1\n")
    run_a_stage()
    edit(lock, numpy, "numpy==1\n")
    status, printed = earmark("init", ".")
    assert status == 3 and f"numpy is {version('numpy')}, not 1" in printed
    with pytest.raises(EarmarkError, match="--repin"):
        stage("check")
    assert earmark("init", ".", "--repin")[0] == 0 and numpy in lock.read_text()


def test_no_stage_runs_on_other_libraries_than_its_lineage_would_name(workspace):
    Path(".earmark.json").unlink()  # As in a checkout.
    Path("data/demo").mkdir(parents=True)
    Path("data/demo/libraries.json").write_text(json.dumps({"torch": "1"}))
    with pytest.raises(EarmarkError, match=r"torch is .*, not 1"):
        run_a_stage()
