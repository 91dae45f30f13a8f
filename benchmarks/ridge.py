"""DAMOS beside ridge regression on its own frozen encoder's layers, on the validation split.

Usage, in a workspace where the run has been trained: python benchmarks/ridge.py RUN.
"""

import argparse

import numpy as np
from sklearn.linear_model import RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from earmark.analysis.predicting import predict_cells, seeds_of
from earmark.core.workspace import WORK, Workspace
from earmark.corpora.manifest import Corpus
from earmark.metrics.agreement import per_seed
from earmark.metrics.paired import Sample, paired_difference
from earmark.training.clips import cached_clips


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run")
    run, workspace = parser.parse_args().run, Workspace()
    corpus = Corpus.load(workspace.data("corpora", workspace.params["runs"][run]["corpus"]))
    train, val = corpus.split("train"), corpus.split("val")
    seeds = seeds_of(workspace, run)
    model, recipe = seeds[0].checkpoint.model, seeds[0].checkpoint.recipe
    pooled = []
    for part in (train, val):
        clips = map(
            cached_clips(part, model, recipe.mixed_precision, WORK / "cache"), part.clips.index
        )
        pooled.append(np.stack([clip.frames["layers"].mean((0, 1), np.float64) for clip in clips]))

    choices = {f"layer {n + 1}": [n] for n in range(pooled[0].shape[1])} | {
        "all layers": slice(None)
    }
    rated, ridges = val.clips["mos"], {}
    for name, layers in choices.items():
        known, unknown = (features[:, layers].reshape(len(features), -1) for features in pooled)
        # The penalty is chosen by leaving out one training clip at a time.
        ridge = make_pipeline(StandardScaler(), RidgeCV(np.logspace(1, 6, 11)))
        ridges[name] = ridge.fit(known, train.clips["mos"]).predict(unknown)
        print(f"ridge on {name}: LCC {per_seed('lcc', ridges[name], rated)[0]:.3f}")
    best = max(ridges, key=lambda name: per_seed("lcc", ridges[name], rated)[0])
    ours = predict_cells(run, seeds, {"val": val})[0].stacked("mos")
    gap = paired_difference("lcc", [Sample(ours, ridges[best], rated)])
    assert gap is not None
    print(f"{run}: LCC {', '.join(f'{lcc:.3f}' for lcc in per_seed('lcc', ours, rated))}")
    print(f"less ridge on {best}: {gap.value:+.3f} [{gap.low:+.3f}, {gap.high:+.3f}]")


if __name__ == "__main__":
    main()
