"""Whether the figures follow from the stored predictions, and those carry the true labels."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from earmark.analysis.cells import Cell
from earmark.analysis.estimates import over_seeds
from earmark.analysis.latent_tables import latent_table, layer_weight_table
from earmark.analysis.score_tables import score_table
from earmark.analysis.settings import Definition
from earmark.analysis.stored import read_cells
from earmark.core.schema import parse
from earmark.core.workspace import Workspace
from earmark.corpora.manifest import Corpus
from earmark.lineage.findings import Finding, some, verdict
from earmark.lineage.runs import Run
from earmark.metrics.agreement import MEASURES, per_seed
from earmark.synthesis.storage import StoredSet

_ROUNDING = 5.1e-4
"""Metrics files hold three decimals."""


def _compare(path: Path, reported: dict[str, Any], recomputed: dict[str, Any]) -> Finding:
    wrong = []
    for key, value in recomputed.items():
        pair = np.array([reported.get(key), value], np.float64)
        if not np.isclose(pair[0], pair[1], rtol=0, atol=_ROUNDING, equal_nan=True):
            wrong.append(f"{key} is {pair[0]:g}, and the predictions give {pair[1]:.4f}")
    return verdict(str(path), some(wrong))


def _ratings(workspace: Workspace, path: Path, cell: Cell) -> Finding:
    name, _, split = cell.test.partition(".")
    clips = Corpus.load(workspace.data("corpora", name)).split(split or "test").clips
    same = clips["id"].tolist() == cell.clips["id"].tolist() and np.array_equal(
        clips["mos"].to_numpy(float), cell.clips["mos"].to_numpy(float), equal_nan=True
    )
    return verdict(str(path), f"its clips or ratings are not those of {cell.test}" * (not same))


def mos_metrics(workspace: Workspace, run: Run) -> Iterator[Finding]:
    cells = read_cells(stored := workspace.data("predictions", run.name, "clips.parquet"))
    for cell in cells:
        values = {
            measure: over_seeds(per_seed(measure, cell.stacked("mos"), cell.clips["mos"]))["value"]
            for measure in MEASURES
        }
        path = run.output("metrics") / f"{cell.test}.json"
        yield _compare(path, json.loads(path.read_bytes()), values)
    yield from (_ratings(workspace, stored, cell) for cell in cells)


def localizer_metrics(workspace: Workspace, run: Run) -> Iterator[Finding]:
    from earmark.training.frame_scores import frame_metrics  # It imports torch.

    rows = pd.read_parquet(stored := run.output("predictions"))
    for split, part in rows.groupby("split"):
        frame = frame_metrics(part)["frame"]
        path = workspace.reports("metrics", f"{stored.stem}.{split}.json")
        yield _compare(path, json.loads(path.read_bytes()), {k: frame[k] for k in ("f1", "eer")})
    truth = StoredSet(workspace.data("sets", stored.stem.partition(".")[2])).manifest
    both = rows.merge(truth[["id", "labels"]], "left", on="id")
    pairs = zip(both["id"], both["labels_x"], both["labels_y"], strict=True)
    ids = some([name for name, used, true in pairs if not np.array_equal(used, true)])
    yield verdict(str(stored), ids and f"the labels of {ids} are not the set's")


def table_values(workspace: Workspace, run: Run) -> Iterator[Finding]:
    definition = parse(Definition, run.params[run.name])
    if definition.kind in ("set", "localization"):  # These have no predictions of their own.
        return
    analysis = {"scores": score_table, "layer_weights": layer_weight_table}
    cells = read_cells(stored := workspace.data("tables", run.name, "clips.parquet"))
    records = analysis.get(definition.kind, latent_table)(cells, definition).records
    path = workspace.reports("tables", run.name, "values.csv")
    reported, recomputed = (
        {f"the value on line {line}": value for line, value in enumerate(table["value"], 2)}
        for table in (pd.read_csv(path), pd.DataFrame(records))
    )
    yield _compare(path, reported, recomputed)
    yield from (_ratings(workspace, stored, cell) for cell in cells)
