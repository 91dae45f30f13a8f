"""The error that users see as a message, without a traceback."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


class EarmarkError(Exception):
    """Something that the user can put right. The message names the cause."""


@contextmanager
def exit_on_error() -> Iterator[None]:
    """Turn a user's or the file system's fault into a message and exit status 1."""
    try:
        yield
    except (EarmarkError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        raise SystemExit(1) from None
