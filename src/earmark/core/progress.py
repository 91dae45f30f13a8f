"""Progress on standard error: a bar on a terminal, a line now and then in a log."""

import sys
import time
from collections.abc import Iterable, Iterator

LOG_INTERVAL_SECONDS = 10


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def track[T](items: Iterable[T], description: str, total: int) -> Iterator[T]:
    if sys.stderr.isatty():
        from rich import console, progress

        terminal = console.Console(stderr=True)
        yield from progress.track(items, description, total, console=terminal, transient=True)
        return
    started = logged = time.monotonic()
    for done, item in enumerate(items, 1):
        yield item
        now = time.monotonic()
        if done == 1:
            started = now  # The first item also paid for starting up.
        elif now - logged >= LOG_INTERVAL_SECONDS:
            logged = now
            left = (now - started) / (done - 1) * (total - done)
            note(f"{description}: {done:,} of {total:,}, about {left:.0f} s left")
