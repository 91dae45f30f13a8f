"""A workspace's jobs in Slurm's queue, which are known by a tag in their names."""

import os
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

from earmark.core.errors import EarmarkError
from earmark.core.files import fingerprint

TIMEOUT, PREEMPTED = "TIMEOUT", "PREEMPTED"
WORTH_RESUBMITTING = {TIMEOUT, PREEMPTED, "NODE_FAIL", "BOOT_FAIL"}


class Queued(NamedTuple):
    id: str
    state: str


def workspace_tag() -> str:
    return fingerprint(str(Path.cwd()))[:8]


def environment() -> dict[str, str]:
    """Without an enclosing job's variables, under which srun would start a step of that job."""
    return {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("SLURM_") or name in ("SLURM_CONF", "SLURM_CONF_SERVER")
    }


def jobs(tag: str, ended_too: bool = False) -> list[Queued]:
    columns = "--Format=JobID:|,State:|,PreemptTime:|,Name:"
    command = ["squeue", "--me", "--noheader", columns, *["--states=all"] * ended_too]
    listed = subprocess.run(command, capture_output=True, text=True)
    if listed.returncode:
        raise EarmarkError(f"squeue failed: {listed.stderr.strip()}")
    rows = (line.split("|", 3) for line in listed.stdout.splitlines())
    # A job that ends within its grace time is listed as failed, and only the time shows why.
    return [
        Queued(number, PREEMPTED if preempted_at[:1].isdigit() and state != "COMPLETED" else state)
        for number, state, preempted_at, name in rows
        if f".{tag}" in name
    ]


def wait_until_gone(tag: str) -> None:
    while jobs(tag):
        time.sleep(1)


def cancel(tag: str) -> None:
    if queued := jobs(tag):
        subprocess.run(["scancel", "--quiet", *(job.id for job in queued)])
        wait_until_gone(tag)
