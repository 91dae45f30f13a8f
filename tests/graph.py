"""Building the whole graph at toy size, and running commands in it."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from earmark.cli.profile import profile_text
from tests.encoders import save_wavlm

ROOT = Path(__file__).parents[1]


def run(workspace, *command, status=0):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    scratch = {
        "DVC_SITE_CACHE_DIR": str(workspace.parent / "dvc"),
        "XDG_CACHE_HOME": str(workspace.parent),
    }
    environment = os.environ | scratch | {"PATH": path, "PYTHONPATH": str(workspace / "src")}
    done = subprocess.run(command, cwd=workspace, env=environment, capture_output=True, text=True)
    assert (done.returncode != 0) == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def build(folder, source_folders):
    for name in ("src", "pipeline"):
        shutil.copytree(ROOT / name, folder / name)
    (folder / ".dvc").mkdir()
    for name in (
        "dvc.yaml",
        "Snakefile",
        "requirements.lock",
        ".gitignore",
        ".dvcignore",
        ".dvc/config",
    ):
        shutil.copy(ROOT / name, folder / name)
    shutil.copytree(source_folders / "speech", folder / "my speech")
    save_wavlm(folder / "encoder")
    (folder / "params.yaml").write_text(profile_text(ROOT / "tests/stages/toy.yaml"))
    run(folder, "git", "init")
    run(folder, "dvc", "repro")
