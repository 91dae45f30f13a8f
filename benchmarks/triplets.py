"""Compare the points that the DNSMOS-C paper leaves open, by short runs on the validation split.

Usage, in a workspace whose corpus stage has run: python benchmarks/triplets.py CORPUS.
"""

import argparse
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch

from earmark.core.parallel import parallel_map
from earmark.core.workspace import WORK, Workspace
from earmark.corpora.manifest import Corpus
from earmark.training.loop import Trainer
from earmark.training.rating import rating_task
from earmark.training.runs import RunSettings

SHORT_RUN = {
    "learning_rate": 0.002,
    "schedule": "cosine",
    "epochs": 3,
    "validate_every": 3,
    "batch_size": 16,
    "crop": {"seconds": 1, "anchor": "random"},
    "window": {"seconds": 4},
}


def trial(corpus: Corpus, network: dict[str, Any]) -> dict[str, float]:
    run = RunSettings(model="dnsmos_c", network=network, training=SHORT_RUN).resolve("mos", "run")
    torch.manual_seed(1)
    model = run.model.create(run.config)
    trainer = Trainer(model, run.recipe, rating_task(corpus, model, run.recipe, WORK / "cache"), 1)
    with TemporaryDirectory() as scratch:
        trainer.fit(Path(scratch, "progress"))
    return trainer.curves[-1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    corpus = Corpus.load(Workspace().data("corpora", parser.parse_args().corpus))
    choices = list(product(("mean_active", "mean", "sum"), (True, False)))
    networks = [{"reduction": reduction, "unit_embeddings": unit} for reduction, unit in choices]
    print("| `reduction` | `unit_embeddings` | Validation LCC | MSE |\n|---|---|--:|--:|")
    for choice, last in zip(choices, parallel_map(partial(trial, corpus), networks), strict=True):
        figures = f"{last['val_lcc'] or 0:.3f} | {last['val_mse']:.3f}"
        print(f"| `{choice[0]}` | {str(choice[1]).lower()} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
