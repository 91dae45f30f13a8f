"""A run's metrics, and the PCA of its embeddings, from its stored predictions."""

import json

import numpy as np
import pandas as pd

from earmark.analysis.latent import project
from earmark.analysis.mos_results import mos_results
from earmark.analysis.records import write_headline, write_results
from earmark.core.files import atomic
from earmark.core.workspace import Workspace


def run(workspace: Workspace, name: str) -> None:
    folder = workspace.data("predictions", name)
    about = json.loads((folder / "about.json").read_bytes())
    corpora, held_out = about.pop("corpora"), about.pop("held_out")
    clips = pd.read_parquet(folder / "clips.parquet").assign(pc1=np.nan, pc2=np.nan)
    tests = []
    for (corpus, split), rows in clips.groupby(["corpus", "split"], sort=False):
        test = {
            "corpus": corpus,
            "split": split,
            **corpora[corpus],
            **mos_results(rows),
            "pca": None,
        }
        if corpus in held_out and split == "test":
            projection = project(np.stack(rows["embedding"].tolist()), rows["mos"].to_numpy())
            clips.loc[rows.index, ["pc1", "pc2"]] = projection.points
            test["pca"] = {
                "r": projection.multiple_correlation,
                "explained_variance": projection.explained_variance,
            }
        write_headline(
            workspace.reports("metrics", name, f"{corpus}.{split}.json"), test["utterance"]
        )
        tests.append(test)
    tests.sort(key=lambda test: (list(corpora).index(test["corpus"]), test["split"] == "test"))
    with atomic(workspace.data("points", f"{name}.parquet")) as partial:
        clips.drop(columns="embedding").to_parquet(partial, index=False)
    results = {"profile": workspace.params["profile"], **about, "tests": tests}
    write_results(workspace.reports("results", f"{name}.json"), results)
