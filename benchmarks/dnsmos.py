"""Time `earmark dnsmos` beside speechmos and torchmetrics, and compare their four scores.

Usage: python benchmarks/dnsmos.py FOLDER... [--every N]. The audio must be 16 kHz mono.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile
from numpy.typing import NDArray

from earmark.audio.loading import find_audio
from earmark.audio.units import SAMPLE_RATE, Waveform
from earmark.core.parallel import available_cores, parallel_map
from earmark.core.progress import note, track

SCORES = ["P808_MOS", "SIG", "BAK", "OVRL"]
PROBE_FILES_PER_CORE = 4
Scorer = Callable[[Waveform], list[float]]


@dataclass(frozen=True)
class Run:
    name: str
    threading: str
    seconds: float
    scores: NDArray[np.float64]
    allowed_difference: float = 1e-3


def speechmos_scorer(models: Path, threads: int) -> Scorer:
    import onnxruntime
    from speechmos.dnsmos import DNSMOS

    files = [str(models / "DNSMOS" / name) for name in ("sig_bak_ovr.onnx", "model_v8.onnx")]
    model = DNSMOS(*files)
    # It has no setting for threads, so its sessions are replaced.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    sessions = [onnxruntime.InferenceSession(file, options) for file in files]
    model.onnx_sess, model.p808_onnx_sess = sessions

    def score(waveform: Waveform) -> list[float]:
        result = model(waveform, SAMPLE_RATE, False)
        return [result[f"{name}_mos"] for name in ("p808", "sig", "bak", "ovrl")]

    return score


def torchmetrics_scorer(models: Path, threads: int) -> Scorer:
    import torch
    from torchmetrics.functional.audio import dnsmos

    dnsmos.DNSMOS_DIR = str(models)  # It downloads only what it does not find here.
    return lambda waveform: dnsmos.deep_noise_suppression_mean_opinion_score(
        torch.from_numpy(waveform), SAMPLE_RATE, False, num_threads=threads
    ).tolist()


PEERS = {"speechmos": speechmos_scorer, "torchmetrics": torchmetrics_scorer}


@dataclass
class Peer:
    """Gives a file's scores and the seconds that they took, once loaded and warm."""

    name: str
    models: Path
    processes: int
    threads: int
    scorer: Scorer | None = None

    def __call__(self, path: Path) -> tuple[list[float], float]:
        if self.scorer is None:
            self.scorer = PEERS[self.name](self.models, self.threads)
            self.scorer(np.zeros(10 * SAMPLE_RATE, np.float32))
        started = time.perf_counter()
        return self.scorer(soundfile.read(path, dtype="float32")[0]), time.perf_counter() - started

    def over(self, paths: list[Path]) -> Iterator[tuple[list[float], float]]:
        if self.processes == 1:
            return map(self, paths)
        return parallel_map(self, paths, self.processes)


def run_peer(name: str, models: Path, paths: list[Path], cores: int) -> Run:
    """With a process per core or a thread per core, whichever is faster on a sample."""
    sample = paths[:: max(1, len(paths) // (PROBE_FILES_PER_CORE * cores))]
    peer = min(
        (Peer(name, models, cores, 1), Peer(name, models, 1, cores)),
        key=lambda peer: sum(seconds for _, seconds in peer.over(sample)) / peer.processes,
    )
    started = time.perf_counter()
    scores = [scores for scores, _ in track(peer.over(paths), name, len(paths))]
    seconds = time.perf_counter() - started
    threading = f"{peer.processes} x {peer.threads}"
    return Run(f"{name} {version(name)}", threading, seconds, np.array(scores))


def run_earmark(folder: Path, cores: int, reduced_precision: bool) -> Run:
    flags = ["--reduced-precision"] if reduced_precision else []
    table = folder / "scores.csv"
    command = [str(Path(sys.executable).with_name("earmark")), "dnsmos", *flags]
    started = time.perf_counter()
    subprocess.run([*command, "-t", folder, "-o", table, "--jobs", str(cores)], check=True)
    seconds = time.perf_counter() - started
    name = " ".join(["earmark dnsmos", *flags])
    scores = pd.read_csv(table)[SCORES].to_numpy()
    return Run(f"`{name}`", f"{cores} x 1", seconds, scores, 0.01 if reduced_precision else 1e-3)


def copy_models(folder: Path) -> None:
    """Lay speechmos' ONNX files out as torchmetrics' cache."""
    from earmark.models.p835.weights import p808_file, p835_file

    files = [(p835_file(False), "DNSMOS"), (p808_file(), "DNSMOS"), (p835_file(True), "pDNSMOS")]
    for file, subfolder in files:
        (folder / subfolder).mkdir(parents=True, exist_ok=True)
        shutil.copy(file, folder / subfolder)


def report(peers: list[Run], ours: list[Run], paths: list[Path]) -> bool:
    """Print the table, and say whether every run agrees with the first peer."""
    audio_seconds = sum(soundfile.info(path).duration for path in paths)
    fastest, agree = min(peer.seconds for peer in peers), True
    print(f"{len(paths):,} files, {audio_seconds:,.0f} s of audio. Times include start-up.\n")
    print(
        "| Scorer | Processes x threads | Seconds | x real time | x the faster peer "
        "| Largest difference from speechmos |\n|---|---|--:|--:|--:|--:|"
    )
    for run in peers + ours:
        difference = np.abs(run.scores - peers[0].scores).max()
        agree &= bool(difference <= run.allowed_difference)
        print(
            f"| {run.name} | {run.threading} | {run.seconds:.1f} "
            f"| {audio_seconds / run.seconds:.0f} | {fastest / run.seconds:.1f} "
            f"| {difference:.1e} |"
        )
    return agree


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth file")
    arguments = parser.parse_args()
    if arguments.every < 1:
        parser.error("--every must be at least 1")
    paths = [path for folder in arguments.folders for path in find_audio(folder)]
    paths, cores = paths[:: arguments.every], available_cores()
    if not paths:
        parser.error("no audio files in those folders")

    with tempfile.TemporaryDirectory() as temporary:
        links, models = Path(temporary, "audio"), Path(temporary, "models")
        links.mkdir()
        copy_models(models)
        for index, path in enumerate(paths):
            (links / f"{index:08}{path.suffix}").symlink_to(path.resolve())
            if index == 0:
                note("Scoring one file first, so that no timing includes compiling.")
                run_earmark(links, 1, False)
        ours = [run_earmark(links, cores, reduced) for reduced in (False, True)]
        peers = [run_peer(name, models, paths, cores) for name in PEERS]
    if not report(peers, ours, paths):
        sys.exit("error: the scores differ by more than is allowed")


if __name__ == "__main__":
    main()
