"""Time earmark's training beside plain PyTorch, and compare what the two learn.

Usage: python benchmarks/training.py BRSPEECHMOS_FOLDER [--parts speed accuracy damos].
"""

import argparse
import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import loky
import pandas as pd
import torch
from plain_training import Items, PlainTrainer
from triplets import SHORT_RUN

from earmark.corpora.manifest import Corpus
from earmark.corpora.reading import Declared
from earmark.inference.engine import Engine
from earmark.metrics.agreement import agreement
from earmark.metrics.paired import Sample, paired_difference
from earmark.models.localizers.bam import Bam, BamConfig
from earmark.training.clips import cached_clips
from earmark.training.loop import Trainer
from earmark.training.rating import rating_task
from earmark.training.runs import RunSettings

CNNS = ["dnsmos_pro", "dnsmos_c"]
WHISPER = {"name": "openai/whisper-tiny", "revision": "169d4a4341b33bc18d8881c4b69c2e104e1cc0af"}
LOCALIZER = BamConfig(encoder={"name": "compact"}, intra_channels=2)
FROZEN = {"encoder": WHISPER | {"frozen": True}}


@dataclass(frozen=True)
class Trial:
    """A whole run: decoding, caching, training and validation."""

    corpus: Corpus
    settings: dict[str, Any]
    guided: bool = False
    """By an untrained localizer, which costs the same as a trained one."""

    def __call__(self, ours: bool) -> tuple[float, list[float]]:
        resolved = RunSettings(**self.settings).resolve("mos", "run")
        recipe, val = resolved.recipe, self.corpus.split("val")
        localizer = Bam(LOCALIZER) if self.guided else None
        Items(val, recipe.window, spectrogram=True)[0]  # librosa loads lazily.
        torch.manual_seed(1)
        model = resolved.model.create(resolved.config, localizer)
        torch.optim.Adam(model.parameters())  # So does the optimizer.
        started = time.perf_counter()
        if not ours:
            trainer = PlainTrainer(model, recipe, self.corpus, spectrogram=localizer is None)
            history = []
            for epoch in range(1, recipe.epochs + 1):
                trainer.train_epoch()
                if epoch % recipe.validate_every == 0:
                    history.append(trainer.validate())
            best = max(history, key=lambda x: agreement(x, val.clips["mos"])[recipe.select_by] or 0)
            return time.perf_counter() - started, best
        with TemporaryDirectory() as scratch:
            task = rating_task(self.corpus, model, recipe, Path(scratch))
            engine = Engine(Trainer(model, recipe, task, 1).fit(Path(scratch, "progress")).model)
            seconds = time.perf_counter() - started
            clips = map(cached_clips(val, model, True, Path(scratch)), val.clips.index)
            return seconds, [float(engine.predict(clip, recipe.window)["mos"]) for clip in clips]


def some_clips(corpus: Corpus, train: int, val: int) -> Corpus:
    counts = {"train": train, "val": val}
    parts = [corpus.split(name).clips.sample(n, random_state=0) for name, n in counts.items()]
    return Corpus(corpus.info, pd.concat(parts, ignore_index=True))


def side_by_side(title: str, trial: Trial, learns: bool) -> None:
    """Each side has a fresh process, since ours changes the allocator's settings."""
    results = []
    for ours in (False, True):
        with loky.ProcessPoolExecutor(1) as pool:
            results.append(pool.submit(trial, ours).result())
    (plain_seconds, plain), (our_seconds, predicted) = results
    epochs = RunSettings(**trial.settings).resolve("mos", "run").recipe.epochs
    clips = len(trial.corpus.split("train").clips) * epochs
    accuracy = ""
    if learns:
        rated = trial.corpus.split("val").clips["mos"]
        gap = paired_difference("lcc", [Sample(predicted, plain, rated)])
        both = " and ".join(f"{agreement(x, rated)['lcc']:.3f}" for x in (plain, predicted))
        accuracy = f"{both}; {gap.value:+.3f} [{gap.low:+.3f}, {gap.high:+.3f}]" if gap else both
    rates = f"{clips / plain_seconds:.1f} | {clips / our_seconds:.1f}"
    print(f"| {title} | {rates} | {plain_seconds / our_seconds:.1f}x | {accuracy} |", flush=True)


def main() -> None:
    parts = ["speed", "accuracy", "damos"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", metavar="BRSPEECHMOS_FOLDER")
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--models", nargs="+", choices=CNNS, default=CNNS)
    arguments = parser.parse_args()
    corpus = Declared.parse({"reader": "brspeechmos", "path": arguments.folder}, "corpus").read()
    print("| Run | Plain, clips/s | earmark, clips/s | Ratio | Validation LCC: plain, earmark |")
    print("|---|--:|--:|--:|---|")
    for model in arguments.models:
        if "speed" in arguments.parts:
            settings = {"model": model, "training": {"epochs": 3, "validate_every": 3}}
            trial = Trial(some_clips(corpus, 64, 8), settings)
            side_by_side(f"{model}: 3 batches of 64 x 10 s", trial, learns=False)
        if "accuracy" in arguments.parts:
            trial = Trial(corpus, {"model": model, "training": SHORT_RUN})
            side_by_side(f"{model}: 3 epochs in batches of 16 x 1 s", trial, learns=True)
    if "damos" in arguments.parts:
        network = FROZEN | {"pooled_steps": 8}
        trial = Trial(some_clips(corpus, 48, 8), {"model": "damos", "network": network}, True)
        side_by_side("damos on frozen Whisper-tiny: 30 epochs of 48 clips", trial, learns=False)


if __name__ == "__main__":
    main()
