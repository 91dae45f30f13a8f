"""Tables and figures of what models hold inside: embeddings, and DSLA's layer weights."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from earmark.analysis.cells import Cell, Findings
from earmark.analysis.comparisons import claims, compare, comparison_grid
from earmark.analysis.estimates import Record, over_seeds, pivot
from earmark.analysis.grids import Grid
from earmark.analysis.latent import Projection, Separation, fitted_mos, project, separate
from earmark.analysis.settings import PUBLISHED, Definition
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


def _named(cell: Cell) -> str:
    return cell.row + f", trained on {cell.trained_on}" * (cell.trained_on != PUBLISHED)


def latent_table(cells: Sequence[Cell], definition: Definition) -> Findings:
    """R and LCC on a corpus with ratings; on one with classes alone, how well those separate."""
    records: list[Record] = []
    pictures = {}
    measured: dict[tuple[str, str], list[Cell]] = {}
    for cell in cells:
        embeddings, clips = _output(cell, "embedding"), cell.clips
        projections = [project(seed) for seed in embeddings]
        found: list[Separation] = []
        if clips["mos"].notna().all():
            scorings = {("R", "lcc"): fitted_mos(cell, projections)}
            scorings |= {("LCC", "lcc"): cell} if definition.kind == "latent" else {}
        elif clips["degradation"].notna().all():
            found = [separate(seed, clips["degradation"].to_numpy(str)) for seed in embeddings]
            held_out = pd.DataFrame({"mos": found[0].truth, "system": None})
            voted = cell.scoring([seed.votes for seed in found], held_out)
            scorings = {("15-NN accuracy", "accuracy"): voted}
        else:
            raise EarmarkError(f"{cell.test} has neither ratings nor classes")
        figures = {}
        for (label, measure), scoring in scorings.items():
            measured.setdefault((label, measure), []).append(scoring)
            figures[label] = scoring.estimate(measure)
        if found:
            figures["NMI"] = over_seeds([seed.nmi for seed in found])
            figures["ARI"] = over_seeds([seed.ari for seed in found])
        records += [cell.place | {"measure": name} | figure for name, figure in figures.items()]
        caption = f"{_named(cell)}, on {cell.test} (first seed)"
        pictures[caption] = EmbeddingPicture(clips, projections[0], found[0] if found else None)
    tests = [
        compare([pair], measure, label)
        for (label, measure), members in measured.items()
        for pair in claims(members)
    ]
    grids = [pivot(records), *([comparison_grid(tests)] if tests else [])]
    return Findings(grids, records + tests, pictures)


def layer_weight_table(cells: Sequence[Cell], definition: Definition) -> Findings:
    """Each clip's weights are scaled to sum to 1, then averaged over the clips and seeds."""
    shares: dict[str, dict[str, NDArray[np.float64]]] = {}
    records = []
    for cell in cells:
        weights = _output(cell, "layer_weights").astype(np.float64)
        mean = (weights / weights.sum(-1, keepdims=True)).mean((0, 1))
        shares.setdefault(_named(cell), {})[cell.test] = mean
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
