"""Time what has no peer, so that a slow step, or one that grows too fast, shows.

python benchmarks/features.py sizes SPEECH NOISE    each job at a usual size, and at ten times that
python benchmarks/features.py workspace             the commands of the finished workspace here
python benchmarks/features.py models                training and scoring with each of its models
"""

import argparse
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import soundfile

import earmark
from earmark.analysis.latent import project, separate
from earmark.audio.loading import load_audio
from earmark.audio.units import SAMPLE_RATE
from earmark.core.workspace import CHECKPOINT, WORK, Workspace
from earmark.corpora.manifest import Corpus
from earmark.corpora.reading import Declared
from earmark.metrics.paired import Sample, paired_difference
from earmark.models.shared.checkpoints import Checkpoint
from earmark.training.loop import Trainer
from earmark.training.rating import rating_task

type Job = Callable[[], object]
FILES, UTTERANCES, RATINGS = 1_000, 300, 2_000


def command(program: str, *arguments: object) -> Job:
    line = [str(Path(sys.executable).with_name(program)), *map(str, arguments)]
    return partial(subprocess.run, line, check=True, capture_output=True)


def seconds(job: Job) -> float:
    started = time.perf_counter()
    job()
    return time.perf_counter() - started


def on_audio(speech: Path, noise: Path, folder: Path, scale: int) -> Iterator[tuple[str, Job]]:
    rng, files, made = np.random.default_rng(0), folder / "files", folder / "set"
    files.mkdir()
    for number in range(FILES * scale):
        soundfile.write(files / f"{number}.wav", rng.uniform(-1, 1, 3 * SAMPLE_RATE), SAMPLE_RATE)
    entry = {"reader": "folder", "path": str(files), "licence": "CC0"}
    yield f"A manifest of {FILES:,} files", Declared.parse(entry, "files").read
    shutil.rmtree(files)
    options = "--speech", speech, "--noise", noise, "--count", UTTERANCES * scale, "--out", made
    yield f"`earmark synth`, {UTTERANCES} utterances", command("earmark", "synth", *options)
    for form in ("wav", "lhotse", "huggingface"):
        options = made, "--format", form, "--out", folder / form
        yield f"`earmark export --format {form}`", command("earmark", "export", *options)


def on_ratings(folder: Path, scale: int) -> Iterator[tuple[str, Job]]:
    rng, count = np.random.default_rng(0), RATINGS * scale
    rated, systems = rng.integers(8, 41, count) / 8, rng.integers(50, size=count)
    first, second = rated + rng.normal(0, 0.5, (2, count))
    clips = pd.DataFrame({"file": [f"{number}.wav" for number in range(count)]})
    tables = folder / "predictions.csv", folder / "ratings.csv"
    clips.assign(prediction=first).to_csv(tables[0], index=False)
    clips.assign(mos=rated, system=systems).to_csv(tables[1], index=False)
    yield f"`earmark evaluate`, {RATINGS:,} clips", command("earmark", "evaluate", *tables)
    yield "A paired test", partial(paired_difference, "srcc", [Sample(first, second, rated)])
    embeddings = (rng.normal(size=(50, 64))[systems] + rng.normal(0, 2, (count, 64))).astype("f")
    yield (
        "PCA, neighbours and k-means",
        lambda: (project(embeddings), separate(embeddings, systems)),
    )


def sizes(speech: Path, noise: Path) -> None:
    times: dict[str, list[float]] = {}
    for scale in (1, 10):
        with TemporaryDirectory() as scratch:
            for jobs in (
                on_audio(speech, noise, Path(scratch), scale),
                on_ratings(Path(scratch), scale),
            ):
                for title, job in jobs:
                    times.setdefault(title, []).append(seconds(job))
    print("| Job | Seconds | At ten times the size |\n|---|--:|--:|")
    for title, (usual, tenfold) in times.items():
        print(f"| {title} | {usual:.1f} | {tenfold:.1f} |")


def workspace() -> None:
    first, second, *_ = Workspace().params["runs"]
    model = Workspace().data("models", first)
    print("| Command | Seconds |\n|---|--:|")
    for line in (
        "earmark --help",
        f"earmark compare {first} {second}",
        f"earmark lineage {model}",
        "earmark report",
        "earmark audit",
        "dvc repro",
        "snakemake --cores 2",
    ):
        print(f"| `{line}` | {seconds(command(*line.split())):.2f} |", flush=True)


def of_run(name: str, corpus: Corpus, scratch: Path) -> list[float]:
    """Loaded and warm. Training has the run's own recipe, and any frozen encoder's cache."""
    folder = Workspace().data("models", name)
    run, audio = Checkpoint.load(folder / CHECKPOINT), load_audio(corpus.paths()[0])
    task = rating_task(corpus, run.model, run.recipe, WORK / "cache")
    task = replace(task, validate=lambda *_: {run.recipe.select_by: 0})

    def train(updates: int) -> None:
        recipe = run.recipe.model_copy(update={"epochs": 1, "epoch_updates": updates})
        Trainer(run.model, recipe, task, 0).fit(scratch / f"{name}.{updates}")

    def score(length: int) -> None:
        earmark.score(np.resize(audio, length * SAMPLE_RATE), SAMPLE_RATE, model=folder)

    train(1), score(1)
    jobs = partial(train, 3), partial(train, 30), partial(score, 16), partial(score, 160)
    return list(map(seconds, jobs))


def models() -> None:
    first_runs = {
        run["model"]: (name, run) for name, run in [*Workspace().params["runs"].items()][::-1]
    }
    print("| Model | 3 updates | 30 | Scoring 16 s | 160 s |\n|---|--:|--:|--:|--:|")
    with TemporaryDirectory() as scratch:
        for model, (name, run) in sorted(first_runs.items()):
            corpus = Corpus.load(Workspace().data("corpora", run["corpus"]))
            cells = " | ".join(f"{one:.2f}" for one in of_run(name, corpus, Path(scratch)))
            print(f"| `{model}` | {cells} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parts = parser.add_subparsers(dest="part", required=True)
    parts.add_parser("workspace")
    parts.add_parser("models")
    parts.add_parser("sizes").add_argument("folders", nargs=2, type=Path, metavar="FOLDER")
    arguments = parser.parse_args()
    chosen = {"sizes": sizes, "workspace": workspace, "models": models}[arguments.part]
    chosen(*getattr(arguments, "folders", []))


if __name__ == "__main__":
    main()
