"""Train every model at its paper's size on a GPU, and compare its outputs there with the CPU's.

Usage: python benchmarks/gpu.py SPEECH_FOLDER [MODEL...]. Weights and ratings are random, and the
batches are the papers'. Every clip lasts 10 s.
"""

import argparse
import sys
import tempfile
import time
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile
import torch
from full_size import ENCODERS, untrained
from scoring import short_clips

from earmark.audio.frames import boundary_labels, frame_count
from earmark.audio.units import SAMPLE_RATE
from earmark.core.files import file_sha256
from earmark.corpora.manifest import Corpus, CorpusInfo
from earmark.inference.engine import Engine
from earmark.inference.windows import Clip
from earmark.models.shared.hardware import autocast
from earmark.training.loop import Trainer
from earmark.training.rating import rating_task
from earmark.training.tasks import Task

CLIPS, SAMPLES = 16, 10 * SAMPLE_RATE
WARM_UPDATES, TIMED_UPDATES = 3, 10


def rated_corpus(speech: Path, folder: Path) -> Corpus:
    rng, rows = np.random.default_rng(0), []
    for number, audio in enumerate(islice(short_clips(speech), 2 * CLIPS)):
        soundfile.write(path := folder / f"{number}.wav", np.resize(audio, SAMPLES), SAMPLE_RATE)
        clip = {"id": str(number), "path": path.name, "sha256": file_sha256(path)}
        clip |= {"num_samples": SAMPLES, "split": ("train", "val")[number % 2]}
        ratings = dict(zip(("mos", "sig", "bak"), rng.uniform(1, 5, 3), strict=True))
        rows.append(clip | ratings | {"system": str(number % 5)})
    return Corpus(CorpusInfo(title="Random", folder=str(folder), licence="CC0"), pd.DataFrame(rows))


def labelled_task(waves: list[np.ndarray]) -> Task:
    labels = (np.arange(frame_count(SAMPLES)) // 8 % 2).astype(np.uint8)
    frames = {"labels": labels, "boundaries": boundary_labels(labels)}
    return Task(CLIPS, lambda n: Clip(waves[n], frames), lambda *_: {"eer": 0.5, "f1": 0.5}, {})


def row(name: str, corpus: Corpus, folder: Path) -> str:
    torch.manual_seed(0)
    start = untrained(name)
    model, updates = start.model, WARM_UPDATES + TIMED_UPDATES + 1
    recipe = start.recipe.model_copy(update={"epochs": 1, "epoch_updates": updates})
    waves = [soundfile.read(path, dtype="float32")[0] for path in corpus.paths()]
    torch.cuda.reset_peak_memory_stats()
    task = labelled_task(waves) if name == "bam" else rating_task(corpus, model, recipe, folder)
    asked = []

    def clip(number: int) -> Clip:
        asked.append(time.perf_counter())
        return task.clip(number)

    Trainer(model, recipe, replace(task, clip=clip), 0).fit(folder / "progress")
    (folder / "progress").unlink()
    batch = recipe.batch_size * recipe.accumulate
    update = np.median(np.diff(asked[WARM_UPDATES * batch :: batch]))
    gigabytes = torch.cuda.max_memory_allocated() / 1e9

    engine, output = Engine(model), "frame_probability" if name == "bam" else "mos"

    def predict(count: int) -> np.ndarray:
        return np.array([engine.predict(Clip(w), recipe.window)[output] for w in waves[:count]])

    with autocast(engine.device, recipe.mixed_precision):  # As in validation.
        predict(2)
        started = time.perf_counter()
        predict(CLIPS)
        seconds = (time.perf_counter() - started) / CLIPS
    on_gpu, again = predict(2), predict(2)
    engine.device, engine.model = torch.device("cpu"), model.cpu()
    gaps = (f"{np.abs(on_gpu - other).max():.0e}" for other in (again, predict(2)))
    times = f"{1e3 * update:.0f} | {1e3 * seconds:.1f}"
    return f"| `{name}` | {batch} | {gigabytes:.1f} | {times} | {' | '.join(gaps)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", type=Path, help="a folder of speech to make the clips from")
    parser.add_argument("models", nargs="*", default=list(ENCODERS), help=", ".join(ENCODERS))
    arguments = parser.parse_args()
    if not torch.cuda.is_available():
        sys.exit("error: torch finds no GPU")
    print(f"{torch.cuda.get_device_name()}, torch {torch.__version__}\n")
    print("| Model | Batch | GB | Update, ms | Clip, ms | From a second run | From the CPU |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as temporary:
        corpus = rated_corpus(arguments.speech, folder := Path(temporary))
        for name in arguments.models:
            print(row(name, corpus, folder), flush=True)


if __name__ == "__main__":
    main()
