"""DVC's shell under Snakemake. It runs a command here or on Slurm, for as long as it is wanted."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from earmark.core.errors import EarmarkError, exit_on_error
from earmark.scheduling import slurm
from earmark.scheduling.job import Job
from earmark.scheduling.locks import is_held

_POLL_SECONDS = 0.1
_LATENCY_SECONDS = 60


def _run_together(job: Job, commands: list[list[str]], environment: dict[str, str]) -> int:
    running = [subprocess.Popen(words, env=environment, process_group=0) for words in commands]
    try:
        while any(process.poll() is None for process in running):
            if not is_held(Path(job.lifeline)):
                raise EarmarkError(f"stopping {job.stage}, since Snakemake has stopped")
            time.sleep(_POLL_SECONDS)
    finally:
        for process in running:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()
    return max(abs(process.returncode) for process in running)


def _wait_for(outputs: list[str]) -> None:
    """A network file system can be slow to show here what a node wrote."""
    deadline = time.monotonic() + _LATENCY_SECONDS
    while not all(map(os.path.exists, outputs)) and time.monotonic() < deadline:
        time.sleep(1)


def _on_slurm(job: Job, options: list[str], shell: str, command: str) -> int:
    tag = os.environ["EARMARK_TAG"]
    srun = [
        "srun", f"--job-name={job.stage}.{tag}", "--nodes=1", "--ntasks=1", "--export=ALL",
        f"--cpus-per-task={job.threads}", f"--time={os.environ['EARMARK_MINUTES']}", *options,
        shell, "-c",
    ]  # fmt: skip
    parts = [f"{command} {part} {job.parts}" for part in range(job.parts)] * (job.parts > 1)
    try:
        for commands in filter(None, (parts, [command])):
            if status := _run_together(job, [[*srun, c] for c in commands], slurm.environment()):
                return status
    except EarmarkError, KeyboardInterrupt:
        slurm.cancel(tag)
        raise
    _wait_for(job.outputs)
    return 0


def launch(command: str) -> int:
    job = Job.load(Path(os.environ["EARMARK_JOB"]))
    shell = os.environ["SHELL"] = os.environ["EARMARK_SHELL"]
    if job.srun is None:
        return _run_together(job, [[shell, "-c", command]], dict(os.environ))
    return _on_slurm(job, job.srun, shell, command)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with exit_on_error(), suppress(KeyboardInterrupt):
        sys.exit(launch(sys.argv[-1]))
    sys.exit(1)
