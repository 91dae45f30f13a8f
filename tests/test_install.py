"""earmark as a wheel in another environment, and in a source tree with no .git."""

import json
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

from earmark.core.template import packaged
from tests.graph import ROOT, edit

pytestmark = pytest.mark.slow
UV = Path(sys.executable).with_name("uv")
TARGETS = "generate@noise", "generate@rooms"


@pytest.fixture
def tree(tmp_path):
    listed = subprocess.run(["git", "ls-files", "-z"], cwd=ROOT, capture_output=True, text=True)
    if listed.returncode or not UV.exists():
        pytest.skip("needs a git checkout, and the uv that make installs")
    for name in listed.stdout.split("\0")[:-1]:
        (tmp_path / "tree" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / "tree" / name)
    return tmp_path / "tree"


def call(folder, environment, *command):
    """With nothing of this environment's variables, and so with no git user."""
    variables = {"PATH": f"{environment}/bin:/usr/bin:/bin", "HOME": str(environment)}
    variables["DVC_SITE_CACHE_DIR"] = str(folder.with_name("dvc"))
    done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(source, environment):
    """earmark is really installed. Its libraries, which are gigabytes, are this environment's."""
    if not environment.exists():
        subprocess.run([UV, "venv", "--python", sys.executable, environment], check=True)
        (site,) = environment.glob("lib/*/site-packages")
        (site / "libraries.pth").write_text(sysconfig.get_path("purelib"))
        (environment / "bin/dvc").write_text('#!/bin/sh\nexec python -m dvc "$@"\n')
        (environment / "bin/dvc").chmod(0o755)
    options = ["--no-deps", "--reinstall", "--python", environment / "bin/python"]
    subprocess.run([UV, "pip", "install", *options, *source], check=True)


def wheel(tree):
    subprocess.run([UV, "build", tree], check=True)
    return [*tree.glob("dist/*.whl")]


def shrink(workspace):
    edit(workspace / "params.yaml", "noise, count: 60", "noise, count: 3")
    edit(workspace / "params.yaml", "rooms, count: 30", "rooms, count: 3")


def test_the_wheel_has_the_repositorys_own_graph_and_every_file_of_the_package(tree):
    (tree / "src/earmark/models/weights.safetensors").write_text("weights")
    package = [path for path in (tree / "src").rglob("*") if path.is_file()]
    expected = {path.relative_to(tree / "src").as_posix(): path.read_bytes() for path in package}
    expected |= {f"earmark_graph/{name}": (tree / name).read_bytes() for name in packaged()}
    with zipfile.ZipFile(*wheel(tree)) as archive:
        found = {name: archive.read(name) for name in archive.namelist() if "dist-info" not in name}
    assert found == expected


def test_an_upgrade_into_another_environment_makes_stale_only_what_it_changed(tree, tmp_path):
    old, new, work = tmp_path / "old", tmp_path / "new", tmp_path / "work"
    install(wheel(tree), old)
    call(tree, old, "earmark", "init", work)
    shrink(work)
    call(work, old, "dvc", "repro", *TARGETS)

    for name in ("src/earmark/corpora/generators/rooms.py", "dvc.yaml"):
        (tree / name).write_text((tree / name).read_text() + "# upgraded\n")
    shutil.rmtree(old)
    install(wheel(tree), new)
    call(work, new, "earmark", "init", ".")
    assert (work / "dvc.yaml").read_text().endswith("# upgraded\n")
    stale = json.loads(call(work, new, "dvc", "status", "--json", "check", *TARGETS))
    assert set(stale) == {"check", "generate@rooms"}  # `check` reads every generator.
    assert "Running stage 'generate@rooms'" in call(work, new, "dvc", "repro", *TARGETS)


def test_make_repro_needs_no_git_folder(tree):
    install(["--editable", tree], tree / ".venv")
    shrink(tree)
    command = ["make", "--old-file=.venv/installed", "repro", "STAGES=generate@noise"]
    call(tree, tree / ".venv", *command)
    assert len([*tree.glob("data/demo/corpora/noise/audio/*.flac")]) == 3
