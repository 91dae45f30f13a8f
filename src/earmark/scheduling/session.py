"""One run of Snakemake in a workspace: its files, and its hold on its jobs."""

import shlex
import shutil
import signal
import sys
import uuid
from pathlib import Path

from earmark.core.errors import EarmarkError
from earmark.core.progress import note
from earmark.scheduling.job import FOLDER, JOBS_LOCK
from earmark.scheduling.locks import hold

_RUNS = FOLDER / "runs"


class Session:
    def __init__(self) -> None:
        # With new names, no stamp is ever up to date, and no lock of a killed Snakemake covers one.
        self.folder = _RUNS / uuid.uuid4().hex
        self.lifeline = self.folder.absolute() / "lifeline"
        self.launcher = self.folder.absolute() / "launcher"

    def open(self) -> None:
        FOLDER.mkdir(parents=True, exist_ok=True)
        try:
            self._workspace = hold(FOLDER / "workspace.lock", wait=False)
        except BlockingIOError:
            raise EarmarkError("another snakemake is running in this workspace") from None
        try:
            hold(JOBS_LOCK, wait=False).close()
        except BlockingIOError:
            note("Waiting for the jobs of a stopped run to end")
            hold(JOBS_LOCK).close()
        shutil.rmtree(_RUNS, ignore_errors=True)
        self.folder.mkdir(parents=True)
        self._lifeline = hold(self.lifeline)
        python = shlex.quote(sys.executable)
        self.launcher.write_text(f'#!/bin/sh\nexec {python} -m earmark.scheduling.launcher "$@"\n')
        self.launcher.chmod(0o755)

    def stop_jobs_on_signal(self) -> None:
        """By itself, Snakemake answers SIGTERM by waiting for its jobs, which can take days."""

        def stop(*_: object) -> None:
            self._lifeline.close()
            raise KeyboardInterrupt

        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, stop)

    def file(self, kind: str, stage: str) -> Path:
        return self.folder / f"{stage.replace('/', ':')}.{kind}"
