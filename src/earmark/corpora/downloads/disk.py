"""Refusing work that would fill the disk."""

import shutil
from pathlib import Path

from rich.filesize import decimal

from earmark.core.errors import EarmarkError


class DiskFullError(EarmarkError):
    """Another mirror would not help."""


def require_space(folder: Path, size: int, purpose: str) -> None:
    if size > (free := shutil.disk_usage(folder).free):
        raise DiskFullError(
            f"{purpose} needs {decimal(size)} of disk in {folder}, and {decimal(free)} is free"
        )
