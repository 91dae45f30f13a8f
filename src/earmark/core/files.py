"""Files that are whole or absent, and hashes of their content."""

import hashlib
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from earmark.core.errors import EarmarkError

PARTIAL_SUFFIX = ".partial"


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a path to write to, which takes the name `path` only once it is complete."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}{PARTIAL_SUFFIX}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with atomic(path) as partial:
        partial.write_text(text, encoding="utf-8")


def write_json(path: Path, content: object) -> None:
    write_text(path, json.dumps(content, indent=2, allow_nan=False) + "\n")


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def fingerprint(*parts: object) -> str:
    """A short hash of values that JSON can hold."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def code_fingerprint(*packages: str) -> str:
    """A hash of the imported source under `packages`, so that saved work expires with its code."""
    files = {
        name: file_sha256(Path(source))
        for name, module in list(sys.modules.items())
        if name.startswith(packages) and (source := getattr(module, "__file__", None))
    }
    return fingerprint(files)


def require_format(path: Path, found: object, supported: int) -> None:
    if found != supported:
        raise EarmarkError(
            f"{path} has format version {found}, and this earmark reads version {supported}"
        )
