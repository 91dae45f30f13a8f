"""One stage under Snakemake: `python -m earmark.scheduling.job FILE`, where FILE holds a `Job`."""

import json
import os
import signal
import subprocess
import sys
import uuid
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import IO, Self

from earmark.core.errors import EarmarkError, exit_on_error
from earmark.core.progress import note
from earmark.scheduling import slurm
from earmark.scheduling.locks import hold, is_held

FOLDER = Path(".snakemake/earmark")
JOBS_LOCK = FOLDER / "jobs.lock"
"""Shared by all jobs, so that a new run can wait for those of a killed one."""
_THREAD_VARIABLES = (
    "OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS",
    "NUMBA_NUM_THREADS",
)  # fmt: skip


@dataclass(frozen=True)
class Job:
    stage: str
    lifeline: str
    """A file that Snakemake holds for as long as it wants its jobs to go on."""
    launcher: str
    threads: int = 1
    confined: bool = False
    """It starts more threads than it was given cores."""
    devices: list[str] = field(default_factory=list)
    """The GPUs from which it takes one."""
    srun: list[str] | None = None
    """Options, if it goes to Slurm. The rest is for that case too."""
    minutes: int = 0
    max_minutes: int = 0
    resubmissions: int = 0
    parts: int = 1
    outputs: list[str] = field(default_factory=list)

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self)))

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**json.loads(path.read_bytes()))


def _free_device(devices: list[str]) -> tuple[str, IO[str]]:
    for number, device in enumerate(devices):
        with suppress(BlockingIOError):
            return device, hold(FOLDER / f"gpu{number}.lock", wait=False)
    raise EarmarkError(f"the GPUs {', '.join(devices)} are all taken by other stages")


def _reproduce(stage: str, variables: dict[str, str], locks: list[IO[str]]) -> int:
    """In a session of its own, since DVC leaves dvc.lock cut short if it is killed writing it."""
    return subprocess.call(
        [sys.executable, "-m", "dvc", "--wait-for-lock", "repro", "--single-item", stage],
        env=os.environ | variables,
        stdin=subprocess.DEVNULL,
        start_new_session=True,
        pass_fds=[lock.fileno() for lock in locks],
    )


def run(path: Path) -> int:
    job, locks = Job.load(path), [hold(JOBS_LOCK, shared=True)]
    variables = dict.fromkeys(_THREAD_VARIABLES, str(job.threads)) | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "CUDA_VISIBLE_DEVICES": "",  # Slurm sets its own for a job that asks for a GPU.
        # DVC hands each command to $SHELL, so no command in dvc.yaml or dvc.lock names a launcher.
        "SHELL": job.launcher,
        "EARMARK_SHELL": os.environ.get("SHELL") or "/bin/sh",
        "EARMARK_JOB": str(path.absolute()),
    }
    if job.devices:
        variables["CUDA_VISIBLE_DEVICES"], lock = _free_device(job.devices)
        locks.append(lock)
    if job.confined and sys.platform == "linux":
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: job.threads])

    minutes, resubmitted = job.minutes, 0
    while is_held(Path(job.lifeline)):
        tag = f"{slurm.workspace_tag()}.{uuid.uuid4().hex[:6]}"
        attempt = {"EARMARK_TAG": tag, "EARMARK_MINUTES": str(minutes)}
        # Each attempt goes through DVC, which first deletes what the last one left of the outputs.
        status = _reproduce(job.stage, variables | attempt, locks)
        if not status or job.srun is None:
            return status
        slurm.wait_until_gone(tag)
        endings = {ended.state for ended in slurm.jobs(tag, ended_too=True)} - {"COMPLETED"}
        why = f"Slurm ended {job.stage} as {', '.join(sorted(endings))}"
        if not endings:
            return status
        if not endings <= slurm.WORTH_RESUBMITTING or resubmitted == job.resubmissions:
            raise EarmarkError(f"{why}, after {resubmitted} resubmissions")
        if slurm.TIMEOUT in endings:  # The limit may be shorter than one epoch.
            minutes = min(2 * minutes, job.max_minutes)
        resubmitted += 1
        note(f"{why}: resubmitting it for {minutes} min ({resubmitted} of {job.resubmissions})")
    return 1


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # On KeyboardInterrupt, Python would kill DVC.
    with exit_on_error():
        sys.exit(run(Path(sys.argv[1])))
