"""Time `earmark synth`, alone and beside audiomentations with ffmpeg, and measure its memory.

Usage: python benchmarks/synthesis.py SPEECH NOISE ROOMS [--parts speed peer large].
The peer needs ffmpeg on the PATH.
"""

import argparse
import contextlib
import shutil
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
import pyarrow.parquet as pq
import soundfile
from usual_synthesis import UsualRenderer

from earmark.audio.units import SAMPLE_RATE
from earmark.core.parallel import available_cores, parallel_map
from earmark.corpora.readers import folder as folder_reader
from earmark.synthesis.building import SetBuilder
from earmark.synthesis.priors import Priors
from earmark.synthesis.sources import gather
from earmark.synthesis.splits import Splitting
from earmark.synthesis.storage import PLAN, SHARDS

COUNT, PEER_COUNT, NOISE_FILES, SAMPLE_SHARDS = 15_000, 1_500, 60_000, 4


def synth(
    sources: list[Path], count: int, jobs: int, out: Path, stop: Callable[[], bool] = bool
) -> float:
    """Print a row for one run of the command, which is ended early once `stop` is true."""
    speech, noise, rooms = sources
    command = [Path(sys.executable).with_name("earmark"), "synth", "--out", out]
    command += ["--speech", speech, "--noise", noise, "--rir", rooms]
    started = time.perf_counter()
    parent = psutil.Popen([*command, "--count", str(count), "--jobs", str(jobs)])
    peaks: dict[int, int] = {}
    while parent.poll() is None and not stop():
        with contextlib.suppress(psutil.NoSuchProcess):
            for process in (parent, *parent.children(recursive=True)):
                peaks[process.pid] = max(peaks.get(process.pid, 0), process.memory_info().rss)
        # Seldom, since with every core busy each look is taken from the run being timed.
        with contextlib.suppress(psutil.TimeoutExpired):
            parent.wait(4)
    seconds = time.perf_counter() - started
    if parent.poll() is None:
        parent.terminate()
        parent.wait()
    elif parent.returncode:
        raise subprocess.CalledProcessError(parent.returncode, command)
    main = peaks.pop(parent.pid) / 1e6
    worker = f"{max(peaks.values()) / 1e6:.0f}" if jobs > 1 else "none"
    print(f"| {out.name} | {jobs} | {seconds:.0f} | {main:.0f} | {worker} |", flush=True)
    shutil.rmtree(out)
    return seconds


def speed(sources: list[Path], scratch: Path, cores: int) -> None:
    many, one = (synth(sources, COUNT, n, scratch / f"{COUNT:,} utterances") for n in (cores, 1))
    print(f"\n{cores} processes are {one / many:.2f}x as fast as one.\n")


def large(sources: list[Path], scratch: Path, cores: int) -> None:
    noise = scratch / "noise"
    noise.mkdir()
    rng = np.random.default_rng(0)
    for number in range(NOISE_FILES):
        soundfile.write(noise / f"{number}.wav", rng.uniform(-0.3, 0.3, SAMPLE_RATE), SAMPLE_RATE)
    name = f"{COUNT // 5:,} utterances, {NOISE_FILES:,} noise files of 1 s"
    synth([sources[0], noise, sources[2]], COUNT // 5, cores, scratch / name)
    out = scratch / f"{10 * COUNT:,} planned, {SAMPLE_SHARDS} shards rendered"
    synth(sources, 10 * COUNT, cores, out, (out / SHARDS / f"{SAMPLE_SHARDS - 1:05d}.tar").exists)


def peer(sources: list[Path], scratch: Path, cores: int) -> None:
    speech, noise, rooms = (
        folder_reader.read(folder_reader.Settings(reader="folder", path=str(path), licence=""))
        for path in sources
    )
    splitting, ours, theirs = Splitting(), scratch / "ours", scratch / "theirs"
    pools = gather(speech, noise, rooms, splitting)
    builder = SetBuilder(Priors({}), pools, splitting, PEER_COUNT, 0, cores)
    builder.plan(ours)
    rows = pq.read_table(ours / PLAN).to_pylist()
    theirs.mkdir()
    usual = UsualRenderer(builder.renderer, theirs)
    times = [time.perf_counter()]
    builder.render(ours, ours)
    times.append(time.perf_counter())
    deque(parallel_map(usual, rows, cores, 16), 0)
    our_seconds, their_seconds = np.diff([*times, time.perf_counter()])
    print(
        f"\nOne plan of {PEER_COUNT:,} on {cores} processes: earmark {our_seconds:.1f} s, "
        f"audiomentations and ffmpeg {their_seconds:.1f} s ({their_seconds / our_seconds:.1f}x).\n"
    )


def main() -> None:
    parts = {"peer": peer, "speed": speed, "large": large}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs=3, type=Path, metavar="FOLDER")
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    arguments = parser.parse_args()
    for name in arguments.parts:
        if name != "peer":
            print("| Run | Processes | Seconds | Main, MB | Worker, MB |\n|---|--:|--:|--:|--:|")
        with TemporaryDirectory() as scratch:
            parts[name](arguments.sources, Path(scratch), available_cores())


if __name__ == "__main__":
    main()
