"""Copying a trained diagnoser into the package."""

import shutil
from pathlib import Path

from earmark.core.errors import EarmarkError
from earmark.core.files import atomic
from earmark.core.workspace import CHECKPOINT, Workspace
from earmark.lineage.frozen import freeze

MOST_BYTES = 5_000_000


def copy_into_package(name: str, folder: Path) -> str:
    """Returns the weights' hash. Nothing is replaced unless the record can be made."""
    weights = Workspace().data("localizers", name, CHECKPOINT)
    if not weights.is_file():
        raise EarmarkError(f"there is no {weights}: run `dvc repro train_diagnoser@{name}` first")
    if (size := weights.stat().st_size) > MOST_BYTES:
        raise EarmarkError(f"{weights} has {size:,} bytes, and at most {MOST_BYTES:,} may ship")
    sha256 = freeze(name, folder / "lineage.json")
    with atomic(folder / "model" / CHECKPOINT) as partial:
        shutil.copyfile(weights, partial)
    return sha256
