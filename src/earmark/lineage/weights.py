"""Naming a model by its weights."""

import re
from pathlib import Path

from earmark.core.files import file_sha256
from earmark.core.workspace import CHECKPOINT


def sought_hash(target: str) -> str | None:
    """The SHA-256 of a checkpoint or its folder, or the eight or more digits that were given."""
    file = Path(target, CHECKPOINT) if Path(target).is_dir() else Path(target)
    if file.suffix == ".safetensors" and file.is_file():
        return file_sha256(file)
    return target.lower() if re.fullmatch("[0-9a-fA-F]{8,64}", target) else None
