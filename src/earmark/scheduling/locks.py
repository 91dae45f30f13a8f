"""Locks on files, which the system releases however their holder dies."""

import fcntl
from pathlib import Path
from typing import IO


def hold(path: Path, shared: bool = False, wait: bool = True) -> IO[str]:
    """Held until the file is closed. Without `wait`, a taken lock is a BlockingIOError."""
    file = path.open("a+")
    try:
        fcntl.flock(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB * (not wait))
    except BlockingIOError:
        file.close()
        raise
    return file


def is_held(path: Path) -> bool:
    try:
        hold(path, shared=True, wait=False).close()
    except BlockingIOError:
        return True
    return False
