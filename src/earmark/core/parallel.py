"""Work spread over processes, with results that do not depend on how many there are."""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from itertools import islice
from typing import Any

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_CHUNKS_AHEAD_PER_JOB = 4
_worker_function: Callable[[Any], Any]


def available_cores() -> int:
    """The cores that this process may use: a scheduler's share, or else all of them."""
    import loky

    return int(os.environ.get("OMP_NUM_THREADS") or loky.cpu_count())


def _exit_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def _start_worker(function: Callable[[Any], Any], parent: int) -> None:
    global _worker_function
    _worker_function = function
    threading.Thread(target=_exit_with, args=(parent,), daemon=True).start()


def _run_chunk(chunk: list[Any]) -> list[Any]:
    return [_worker_function(item) for item in chunk]


def parallel_map[T, R](
    function: Callable[[T], R], items: Iterable[T], jobs: int | None = None, chunk_size: int = 1
) -> Iterator[R]:
    """Yield results in order. Each worker gets `function` once, and runs it on one thread.

    Only a few chunks are in flight, so memory does not grow with the number of items.
    """
    import loky
    from threadpoolctl import threadpool_limits

    jobs = jobs or available_cores()
    if jobs == 1:
        with threadpool_limits(1):
            yield from map(function, items)
        return
    remaining = iter(items)
    pending: deque[Future[list[R]]] = deque()
    pool = loky.ProcessPoolExecutor(
        jobs, initializer=_start_worker, initargs=(function, os.getpid()), env=_ONE_THREAD
    )
    try:
        while chunk := list(islice(remaining, chunk_size)):
            pending.append(pool.submit(_run_chunk, chunk))
            if len(pending) > _CHUNKS_AHEAD_PER_JOB * jobs:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    finally:
        pool.shutdown(kill_workers=True)
