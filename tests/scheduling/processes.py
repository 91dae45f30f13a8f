"""Commands that run in the background of a test."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.graph import ROOT


def environment(workspace):
    return {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": str(ROOT / "src"),
        "DVC_SITE_CACHE_DIR": str(workspace.parent / "dvc"),
        "XDG_CACHE_HOME": str(workspace.parent),
        "CUDA_VISIBLE_DEVICES": "",
    }


def start(workspace, *command, **variables):
    """It leads a process group, and all that it prints goes to the file `log`."""
    with tempfile.NamedTemporaryFile(dir=workspace.parent, suffix=".log", delete=False) as log:
        process = subprocess.Popen(
            command,
            cwd=workspace,
            env=os.environ | environment(workspace) | variables,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    process.log = Path(log.name)
    return process


def finish(workspace, *command, **variables):
    process = start(workspace, *command, **variables)
    assert process.wait() == 0, process.log.read_text()
    return process.log.read_text()


def wait_for(condition, process=None, seconds=600):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert process is None or process.poll() is None, process.log.read_text()
        assert time.monotonic() < deadline, process and process.log.read_text()
        time.sleep(0.2)
    return found
