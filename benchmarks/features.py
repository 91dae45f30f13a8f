"""Time what has no peer, so that a slow step, or one that grows too fast, shows.

python benchmarks/features.py sizes SPEECH NOISE    each job at a usual size, and at ten times that
python benchmarks/features.py workspace             the commands of the finished workspace here
"""

import argparse
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeAlias

import numpy as np
import pandas as pd
import soundfile

from earmark.analysis.latent import project, separate
from earmark.audio.units import SAMPLE_RATE
from earmark.core.workspace import Workspace
from earmark.corpora.reading import Declared
from earmark.metrics.paired import Sample, paired_difference

Job: TypeAlias = Callable[[], object]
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parts = parser.add_subparsers(dest="part", required=True)
    parts.add_parser("workspace")
    parts.add_parser("sizes").add_argument("folders", nargs=2, type=Path, metavar="FOLDER")
    arguments = parser.parse_args()
    sizes(*arguments.folders) if arguments.part == "sizes" else workspace()


if __name__ == "__main__":
    main()
