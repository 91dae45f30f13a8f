"""DAMOS beside ridge regression on its own frozen encoder's layers. The test split is not read.

Usage, in a workspace where both are trained: python benchmarks/ridge.py RUN WHOLE [--folds N].
WHOLE is a run on every layer of the same encoder, so that ridge can choose among them all.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.linear_model import RidgeCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from earmark.analysis.predicting import predict_cells, seeds_of
from earmark.core.workspace import WORK, Workspace
from earmark.corpora.manifest import Corpus
from earmark.inference.windows import Clip
from earmark.metrics.agreement import per_seed
from earmark.metrics.paired import Sample, paired_difference
from earmark.models.shared.checkpoints import Checkpoint
from earmark.training.clips import cached_clips
from earmark.training.examples import training_examples
from earmark.training.loop import Trainer
from earmark.training.tasks import Task

type Array = NDArray[Any]


def ridges(run: Checkpoint, train: Corpus, known: Array, unknown: Array) -> dict[str, Array]:
    """For each choice of layers, clips x 2: from the plain ratings, and from the run's targets."""
    depth, read = known.shape[1], run.model.depth
    choices = {f"layer {n + 1}": slice(n, n + 1) for n in range(depth)}
    choices |= {f"layers 1 to {n}": slice(n) for n in (read, depth)}
    examples = training_examples(train, run.model, run.recipe).rows
    targets = np.column_stack([train.clips["mos"], [target["mos"] for _, target in examples]])
    predictions = {}
    for name, layers in choices.items():
        seen, unseen = (part[:, layers].reshape(len(part), -1) for part in (known, unknown))
        # The penalty is chosen by leaving out one training clip at a time.
        ridge = RidgeCV(np.logspace(1, 6, 11), alpha_per_target=True)
        predictions[name] = (
            make_pipeline(StandardScaler(), ridge).fit(seen, targets).predict(unseen)
        )
    return predictions


def retrained(run: Checkpoint, train: Corpus, known: list[Clip], unknown: list[Clip]) -> Array:
    """The last epoch is kept, so that the held-out clips choose nothing."""
    torch.manual_seed(1)
    model = type(run.model).create(run.model.config, getattr(run.model, "localizer", None))
    recipe = run.recipe.model_copy(update={"validate_every": run.recipe.epochs})
    examples = training_examples(train, model, recipe).rows
    clips = [replace(known[row], targets=targets) for row, targets in examples]
    task = Task(len(clips), clips.__getitem__, lambda *_: {recipe.select_by: None}, {})
    trainer = Trainer(model, recipe, task, 1)
    with TemporaryDirectory() as scratch:
        trainer.fit(Path(scratch, "progress"))
    return np.array([trainer.engine.predict(clip, recipe.window)["mos"] for clip in unknown])


def report(title: str, ours: Array, theirs: dict[str, Array], rated: Array) -> None:
    lccs = {name: per_seed("lcc", both.T, rated) for name, both in theirs.items()}
    print(f"\n{title}: LCC {', '.join(f'{lcc:.3f}' for lcc in per_seed('lcc', ours, rated))}\n")
    print("| Ridge on | Plain ratings | The run's targets |\n|---|--:|--:|")
    for name, (plain, same) in lccs.items():
        print(f"| {name} | {plain:.3f} | {same:.3f} |")
    for column, targets in enumerate(("plain ratings", "the run's targets")):
        best = list(lccs)[np.argmax([both[column] for both in lccs.values()])]
        gap = paired_difference("lcc", [Sample(ours, theirs[best][:, column], rated)])
        assert gap is not None
        interval = f"{gap.value:+.3f} [{gap.low:+.3f}, {gap.high:+.3f}]"
        print(f"\nLess ridge on {best}, the best from {targets}: {interval}", flush=True)


def cross_validate(
    run: Checkpoint, train: Corpus, clips: list[Clip], means: Array, folds: int
) -> None:
    fold = np.random.default_rng(0).permutation(len(clips)) % folds
    ours, theirs = [], []
    for number in range(folds):
        known, unknown = np.flatnonzero(fold != number), np.flatnonzero(fold == number)
        rest = replace(train, clips=train.clips.iloc[known].reset_index(drop=True))
        ours.append(retrained(run, rest, [clips[n] for n in known], [clips[n] for n in unknown]))
        theirs.append(ridges(run, rest, means[known], means[unknown]))
    joined = {name: np.concatenate([part[name] for part in theirs]) for name in theirs[0]}
    rated = train.clips["mos"].to_numpy()[np.argsort(fold, kind="stable")]
    report(f"{folds} folds of the training split", np.concatenate(ours), joined, rated)


def pooled(clips: list[Clip]) -> Array:
    return np.stack([clip.frames["layers"].mean((0, 1), np.float64) for clip in clips])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run")
    parser.add_argument("whole")
    parser.add_argument("--folds", type=int, choices=range(2, 11), help="also cross-validate")
    arguments, workspace = parser.parse_args(), Workspace()
    name = workspace.params["runs"][arguments.run]["corpus"]
    train, val = map(Corpus.load(workspace.data("corpora", name)).split, ("train", "val"))
    seeds = seeds_of(workspace, arguments.run)
    run, whole = seeds[0].checkpoint, seeds_of(workspace, arguments.whole)[0].checkpoint

    def clips(part: Corpus, of: Checkpoint) -> list[Clip]:
        clip = cached_clips(part, of.model, of.recipe.mixed_precision, WORK / "cache")
        return list(map(clip, part.clips.index))

    ours = predict_cells(arguments.run, seeds, {"val": val})[0].stacked("mos")
    known, unknown = (pooled(clips(part, whole)) for part in (train, val))
    theirs = ridges(run, train, known, unknown)
    report("Validation", ours, theirs, val.clips["mos"].to_numpy())
    if arguments.folds:
        cross_validate(run, train, clips(train, run), known, arguments.folds)


if __name__ == "__main__":
    main()
