"""The words that every table, page and figure of a rehearsal carries."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

REHEARSAL = "rehearsal"
"""The profile that `earmark rehearse` derives from `paper`."""
MARK: ContextVar[str] = ContextVar("mark", default="")
"""What is written on whatever is being drawn. It is empty for real results."""


def mark_of(profile: str) -> str:
    return "Rehearsal on stand-in data: not a result" if profile == REHEARSAL else ""


@contextmanager
def marked(profile: str) -> Iterator[None]:
    token = MARK.set(mark_of(profile))
    try:
        yield
    finally:
        MARK.reset(token)
