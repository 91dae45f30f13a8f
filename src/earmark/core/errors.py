"""The error that users see as a message, without a traceback."""

import errno
import os
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_NO_ROOM = [os.strerror(code) for code in (errno.ENOSPC, errno.EDQUOT)]


class EarmarkError(Exception):
    """Something that the user can put right. The message names the cause."""


def _full_disk(error: BaseException | None) -> BaseException | None:
    """torch raises another error after the system's, and safetensors keeps only its words."""
    while error and not any(words in str(error) for words in _NO_ROOM):
        error = error.__cause__ or error.__context__
    return error


@contextmanager
def exit_on_error() -> Iterator[None]:
    """Turn a user's or the file system's fault into a message and exit status 1."""
    try:
        yield
    except Exception as error:
        if full := _full_disk(error):
            message = f"the disk is full: {full}. Make room, and run this again"
        elif isinstance(error, sqlite3.OperationalError):  # It hides the system's reason.
            message = f"DVC cannot use its database, whose disk may be full: {error}"
        elif isinstance(error, EarmarkError | OSError):
            message = str(error)
        else:
            raise
        print(f"error: {message}", file=sys.stderr)
        raise SystemExit(1) from None
