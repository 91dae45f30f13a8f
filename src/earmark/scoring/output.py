"""Tables that grow as files finish, and never replace someone else's file."""

import csv
import io
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import TextIO

from earmark.core.errors import EarmarkError
from earmark.core.spreadsheet import as_text
from earmark.scoring.tasks import LAST_COLUMNS, Outcome

OUR_TABLE = re.compile(rf"path,[\w,]+,{','.join(LAST_COLUMNS)}\n")
_ENOUGH_TO_TELL = 1 << 14


def require_replaceable(path: Path | None, start: re.Pattern[str], kind: str) -> None:
    """Refuse a file that has content, unless it starts as our own files of this kind do."""
    if path and path.is_file():
        with path.open(encoding="utf-8", errors="replace") as file:
            head = file.read(_ENOUGH_TO_TELL)
        if head and not start.match(head):
            raise EarmarkError(
                f"{path} exists and is not earmark's {kind}: move it, or choose another name"
            )


def write_table(outcomes: Iterable[Outcome], path: Path | None) -> None:
    """To `path`, or to standard output. Nothing is replaced until a file has been scored."""
    stdout = sys.stdout  # A progress bar puts its own stream there once it starts.
    remaining = iter(outcomes)
    held = []
    for first in remaining:
        held.append(first)
        if first.scored:
            break
    else:
        if path and path.is_file() and path.stat().st_size:
            return
    with _opened(path, stdout) as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(first.columns)
        for outcome in chain(held, remaining):
            for row in outcome.rows:
                cells = map(row.get, first.columns)
                writer.writerow(as_text(cell) if isinstance(cell, str) else cell for cell in cells)
            file.flush()


@contextmanager
def _opened(path: Path | None, stdout: TextIO) -> Iterator[TextIO]:
    if path is None:
        if isinstance(stdout, io.TextIOWrapper):
            stdout.reconfigure(encoding="utf-8", errors="surrogateescape")
        yield stdout
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", errors="surrogateescape", newline="") as file:
        yield file
