"""Tables and figures of what models hold inside: embeddings, and DSLA's layer weights."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from earmark.analysis.cells import Cell, Findings
from earmark.analysis.comparisons import against_last, comparison_grid
from earmark.analysis.estimates import Record, estimate, over_seeds, pivot
from earmark.analysis.grids import Grid
from earmark.analysis.latent import Projection, Separation, project, separate
from earmark.analysis.settings import Definition
from earmark.core.errors import EarmarkError


@dataclass(frozen=True)
class EmbeddingPicture:
    clips: pd.DataFrame
    projection: Projection
    separation: Separation | None


@dataclass(frozen=True)
class WeightsPicture:
    weights: dict[str, NDArray[np.float64]]


def _output(cell: Cell, name: str) -> NDArray[Any]:
    if not cell.gives(name):
        raise EarmarkError(f"this table needs a model's {name}, and {cell.row} gives none")
    return cell.stacked(name)


def latent_table(cells: Sequence[Cell], definition: Definition) -> Findings:
    """R and LCC on a corpus with ratings; on one with classes alone, how well those separate."""
    records: list[Record] = []
    pictures, scored, fitted_cells = {}, [], []
    for cell in cells:
        embeddings = _output(cell, "embedding")
        projections = [project(seed) for seed in embeddings]
        figures, separation = {}, None
        if cell.clips["mos"].notna().all():
            mos = cell.clips["mos"].to_numpy()
            fitted = [projection.fitted(mos) for projection in projections]
            outputs = {seed: {"mos": fit} for seed, fit in zip(cell.outputs, fitted, strict=True)}
            fitted_cells.append(replace(cell, outputs=outputs))
            figures["R"] = estimate("lcc", fitted, mos)
            if definition.kind == "latent":
                figures["LCC"] = estimate("lcc", cell.stacked("mos"), mos)
                scored.append(cell)
        elif cell.clips["degradation"].notna().all():
            found = [separate(seed, cell.clips["degradation"].to_numpy(str)) for seed in embeddings]
            for label, name in (("15-NN accuracy", "accuracy"), ("NMI", "nmi"), ("ARI", "ari")):
                figures[label] = over_seeds([getattr(seed, name) for seed in found])
            separation = found[0]
        else:
            raise EarmarkError(f"{cell.test} has neither ratings nor classes")
        records += [cell.place | {"measure": name} | figure for name, figure in figures.items()]
        caption = f"{cell.row}, trained on {cell.trained_on}, on {cell.test} (first seed)"
        pictures[caption] = EmbeddingPicture(cell.clips, projections[0], separation)
    tests = [record | {"measure": "R"} for record in against_last(fitted_cells, ["lcc"], "mos")]
    tests += against_last(scored, ["lcc"], "mos")
    grids = [pivot(records), *([comparison_grid(tests)] if tests else [])]
    return Findings(grids, records + tests, pictures)


def layer_weight_table(cells: Sequence[Cell], definition: Definition) -> Findings:
    """Each clip's weights are scaled to sum to 1, then averaged over the clips and seeds."""
    shares: dict[str, dict[str, NDArray[np.float64]]] = {}
    records = []
    for cell in cells:
        weights = _output(cell, "layer_weights").astype(np.float64)
        mean = (weights / weights.sum(-1, keepdims=True)).mean((0, 1))
        shares.setdefault(f"{cell.row}, trained on {cell.trained_on}", {})[cell.test] = mean
        records += [
            cell.place | {"measure": f"layer {layer}", "value": share}
            for layer, share in enumerate(mean.tolist(), 1)
        ]
    grids = [
        Grid(
            caption,
            ["Layer", *tests],
            [
                [str(layer), *(f"{share:.3f}" for share in line)]
                for layer, line in enumerate(zip(*tests.values(), strict=True), 1)
            ],
        )
        for caption, tests in shares.items()
    ]
    return Findings(grids, records, {key: WeightsPicture(tests) for key, tests in shares.items()})
