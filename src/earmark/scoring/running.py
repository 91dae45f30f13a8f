"""Spreading a task over the cores: by file where there are several, or else within the file."""

import signal
from collections.abc import Generator, Sequence
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from functools import cache, partial

import numpy as np

from earmark.core.errors import EarmarkError
from earmark.core.memory import collect_seldom, keep_freed_memory
from earmark.core.parallel import available_cores, parallel_map
from earmark.scoring.sources import Source
from earmark.scoring.tasks import Outcome, Task


def run(task: Task, sources: Sequence[Source], jobs: int | None) -> Generator[Outcome]:
    """Each source's outcome, in order. No two are ever batched, so none affects another."""
    jobs = jobs or available_cores()
    processes = min(jobs, len(sources))
    if processes <= 1:
        yield from (task(source, jobs) for source in sources)
        return
    try:
        yield from parallel_map(partial(_in_worker, task, jobs // processes), sources, processes)
    except BrokenExecutor:
        raise EarmarkError(
            "a worker process was killed, perhaps for lack of memory: try fewer jobs"
        ) from None


def run_here(task: Task, sources: Sequence[Source], jobs: int | None) -> list[Outcome]:
    """The same with no worker to start, and with the model that this process has loaded."""
    from earmark.inference.threads import torch_threads

    _reuse_freed_arrays()
    jobs = jobs or available_cores()
    if not task.suits_threads or min(jobs, len(sources)) == 1:
        return [task(source, jobs) for source in sources]
    task.columns()  # Loads the model once, before the threads ask for it.
    with torch_threads(1), ThreadPoolExecutor(jobs) as pool:
        return list(pool.map(partial(task, threads=1), sources))


@cache
def _reuse_freed_arrays() -> None:
    """glibc keeps freed blocks up to the size of the largest one yet, or else faults them in anew.

    Unlike `tune_process`, this changes no setting of the caller's.
    """
    np.empty(30_000_000, np.uint8)


@cache
def tune_process() -> None:
    """For a process that does nothing but score, and so never for a caller of the API."""
    keep_freed_memory()
    collect_seldom()


def _in_worker(task: Task, threads: int, source: Source) -> Outcome:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    tune_process()
    return task(source, threads)
