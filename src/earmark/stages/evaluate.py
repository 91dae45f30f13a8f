"""A run's metrics, and the PCA of its embeddings, from its stored predictions."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from earmark.analysis.latent import FEWEST_CLIPS, fitted_mos, project
from earmark.analysis.mos_results import mos_results
from earmark.analysis.records import content_hash, write_headline, write_results
from earmark.analysis.stored import read_cells
from earmark.core.files import atomic
from earmark.core.workspace import Workspace
from earmark.corpora.manifest import Corpus


def _test_set(folder: Path, split: str) -> str:
    clips = Corpus.load(folder).split(split).clips
    return content_hash(clips[["audio_hash", "mos"]].itertuples(index=False))


def run(workspace: Workspace, name: str) -> None:
    """Figures are means over the seeds. The points to plot are the first seed's."""
    folder = workspace.data("predictions", name)
    about = json.loads((folder / "about.json").read_bytes())
    corpora, held_out = about.pop("tests"), about.pop("held_out")
    tests, points = [], []
    for cell in read_cells(folder / "clips.parquet"):
        corpus, split = cell.test.split(".")
        test = {"corpus": corpus, "split": split, **corpora[cell.test]}
        source = "held_out" if corpus in held_out and split == "test" else "corpora"
        test["test_set"] = _test_set(workspace.data(source, corpus), split)
        test |= mos_results(cell.stacked("mos"), cell.clips)
        test["pca"], components = None, {"pc1": np.nan, "pc2": np.nan}
        if corpus in held_out and split == "test" and len(cell.clips) >= FEWEST_CLIPS:
            projections = [project(seed) for seed in cell.stacked("embedding")]
            components = dict(zip(components, projections[0].points.T, strict=True))
            test["pca"] = {
                "r": fitted_mos(cell, projections).estimate("lcc"),
                "explained_variance": projections[0].explained_variance,
            }
        headline = {measure: figure["value"] for measure, figure in test["utterance"].items()}
        path = workspace.reports("metrics", name, f"{cell.test}.json")
        write_headline(path, headline, test["test_set"])
        tests.append(test)
        predicted = cell.stacked("mos")[0]
        points.append(cell.clips.assign(corpus=corpus, predicted=predicted, **components))
    with atomic(workspace.data("points", f"{name}.parquet")) as partial:
        pd.concat(points).to_parquet(partial, index=False)
    results = {"profile": workspace.params["profile"], **about, "tests": tests}
    write_results(workspace.reports("results", f"{name}.json"), results)
