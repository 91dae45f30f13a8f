"""Predictions on disk: a row for each cell, seed and clip."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from earmark.analysis.cells import Cell
from earmark.core.files import atomic

_PLACE = ["row", "trained_on", "test"]
_LABELS = ["id", "split", "system", "degradation", "mos", "sig", "bak"]
_OUTPUT = "predicted_"


def write_cells(path: Path, cells: Sequence[Cell]) -> None:
    tables = [
        cell.clips[_LABELS].assign(
            **cell.place, seed=seed, **{_OUTPUT + name: list(v) for name, v in outputs.items()}
        )
        for cell in cells
        for seed, outputs in cell.outputs.items()
    ]
    with atomic(path) as partial:
        pd.concat(tables).to_parquet(partial, index=False)


def read_cells(path: Path) -> list[Cell]:
    cells = []
    for (row, trained_on, test), rows in pd.read_parquet(path).groupby(_PLACE, sort=False):
        given = [name for name in rows if name.startswith(_OUTPUT) and rows[name].notna().all()]
        seeds = dict(list(rows.groupby("seed", sort=False)))
        outputs = {
            seed: {name.removeprefix(_OUTPUT): np.stack(part[name].tolist()) for name in given}
            for seed, part in seeds.items()
        }
        clips = next(iter(seeds.values()))[_LABELS].reset_index(drop=True)
        cells.append(Cell(row, trained_on, test, clips, outputs))
    return cells
