"""Files that are whole or absent, and hashes of their content."""

import hashlib
import json
import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from earmark.core.errors import EarmarkError

PARTIAL_SUFFIX = ".partial"
_ABANDONED_AFTER_SECONDS = 3600


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which takes the name `path` only once it is complete."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}{PARTIAL_SUFFIX}")
    try:
        yield partial
        partial.replace(path)
    except OSError as error:
        if error.errno and not error.filename:  # A failed write does not say to which file.
            error.filename = str(path)
        raise
    finally:
        partial.unlink(missing_ok=True)


def remove_abandoned(folder: Path) -> None:
    """Free the space of what killed processes were writing. A live one has written lately."""
    for parent, folders, files in os.walk(folder):
        for path in (Path(parent, n) for n in folders + files if n.endswith(PARTIAL_SUFFIX)):
            with suppress(FileNotFoundError):  # Its writer finished, or another stage came first.
                written = max(part.stat().st_mtime for part in (path, *path.rglob("*")))
                if time.time() - written > _ABANDONED_AFTER_SECONDS:
                    shutil.rmtree(path) if path.is_dir() else path.unlink()


def write_bytes(path: Path, content: bytes) -> None:
    with atomic(path) as partial:
        partial.write_bytes(content)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


def write_json(path: Path, content: object) -> None:
    write_text(path, json.dumps(content, indent=2, allow_nan=False) + "\n")


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def stamp(path: Path) -> tuple[int, ...]:
    """Changes whenever the file does, even if its modification time is put back."""
    try:
        status = path.stat()
    except OSError:
        return ()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns


def fingerprint(*parts: object) -> str:
    """A short hash of values that JSON can hold."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def source_fingerprint(*places: Path) -> str:
    """A hash of these source files, and of those in these folders, imported or not."""
    files = [file for place in places for file in (place, *sorted(place.glob("*.py")))]
    return fingerprint([file_sha256(file) for file in files if file.is_file()])


def code_fingerprint(*packages: str) -> str:
    """A hash of the imported source under `packages`, so that saved work expires with its code."""
    files = (
        Path(source)
        for name, module in list(sys.modules.items())
        if name.startswith(packages) and (source := getattr(module, "__file__", None))
    )
    return source_fingerprint(*sorted(files))


def require_format(path: Path, found: object, supported: int) -> None:
    if found != supported:
        raise EarmarkError(
            f"{path} has format version {found}, and this earmark reads version {supported}"
        )
