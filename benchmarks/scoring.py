"""Time one short file from a cold start, many short files and one long file, with peak memory.

Usage: python benchmarks/scoring.py SPEECH_FOLDER [CHECKPOINT...]. Each case is a new process,
through the command and through the API, so every time includes starting up.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

import numpy as np
import soundfile
from safetensors import safe_open

from earmark.audio.loading import find_audio, load_audio
from earmark.audio.units import SAMPLE_RATE, Waveform
from earmark.core.parallel import available_cores

SHORT_SECONDS = 5
COLD_STARTS = 3
EARMARK = str(Path(sys.executable).with_name("earmark"))
API = (
    "import sys, earmark; table = earmark.{function}(sys.argv[1], model=sys.argv[2]); "
    "sys.exit(int(table['error'].notna().any()))"
)


@dataclass(frozen=True)
class Measure:
    seconds: float
    processor_seconds: float
    megabytes: float
    """The most that any one process held."""
    finished: bool


def measure(command: list[str], limit: float = threading.TIMEOUT_MAX) -> Measure:
    """Linux counts this process's memory in the child's peak, so the caller must stay small."""
    started = time.perf_counter()
    with tempfile.TemporaryFile() as log, subprocess.Popen(command, stdout=log, stderr=log) as run:
        timer = threading.Timer(limit, run.terminate)
        timer.start()
        try:
            _, status, usage = os.wait4(run.pid, 0)
        finally:
            timer.cancel()
        seconds = time.perf_counter() - started
        if status and seconds < limit:
            log.seek(0)
            sys.exit(f"error: {subprocess.list2cmdline(command)} failed:\n{log.read().decode()}")
    busy = usage.ru_utime + usage.ru_stime
    return Measure(seconds, busy, usage.ru_maxrss * 1024 / 1e6, seconds < limit)


def short_clips(folder: Path) -> Iterator[Waveform]:
    """Of slightly different lengths, as real files are."""
    paths = find_audio(folder)
    if not paths:
        sys.exit(f"error: no audio files under {folder}")
    for number, path in enumerate(cycle(paths)):
        yield np.resize(load_audio(path), SHORT_SECONDS * SAMPLE_RATE + number % 100 * 64)


def write_long(path: Path, clips: Iterator[Waveform], minutes: float) -> None:
    with soundfile.SoundFile(path, "w", SAMPLE_RATE, 1) as file:
        while (left := round(minutes * 60 * SAMPLE_RATE) - file.frames) > 0:
            file.write(next(clips)[:left])


def write_cases(speech: Path, folder: Path, files: int, minutes: float) -> dict[str, Path]:
    cases = {
        f"One {SHORT_SECONDS} s file": folder / "one",
        f"{files:,} such files": folder / "many",
        f"One file of {minutes:g} min": folder / "long",
    }
    clips = short_clips(speech)
    for case, count in zip(cases.values(), (1, files, 0), strict=True):
        case.mkdir()
        for number in range(count):
            soundfile.write(case / f"{number:05}.wav", next(clips), SAMPLE_RATE)
    write_long(folder / "long" / "long.wav", clips, minutes)
    return cases


def is_localizer(checkpoint: Path) -> bool:
    with safe_open(checkpoint, "np") as file:
        header = (file.metadata() or {}).get("earmark")
    return header is not None and json.loads(header)["model"]["kind"] == "localizers"


def commands(checkpoints: list[Path], table: Path) -> Iterator[tuple[str, list[str]]]:
    """Each command, with {} in place of the audio."""
    yield "`earmark dnsmos`", [EARMARK, "dnsmos", "-t", "{}", "-o", str(table)]
    models = [("score", "earmark"), ("locate", "earmark"), ("score", "dnsmos-p835")]
    models += [("locate" if is_localizer(path) else "score", str(path)) for path in checkpoints]
    for function, model in models:
        name = "/".join(Path(model).parts[-2:])
        command = [EARMARK, function, "{}", "--model", model, "-o", str(table)]
        yield f"`earmark {function}`, {name}", command
        call = [sys.executable, "-c", API.format(function=function), "{}", model]
        yield f"`earmark.{function}()`, {name}", call


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", type=Path, help="a folder of speech to make the files from")
    parser.add_argument("checkpoints", nargs="*", type=Path, help=".safetensors files")
    parser.add_argument("--files", type=int, default=1000, help="how many short files")
    parser.add_argument("--minutes", type=float, default=60, help="of the long file")
    parser.add_argument("--limit", type=float, default=120, help="seconds before a case is stopped")
    parser.add_argument("--only", default="", help="time the rows whose name holds this text")
    arguments = parser.parse_args()

    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        cases = write_cases(arguments.speech, folder, arguments.files, arguments.minutes)
        # Numba compiles once, and caches.
        measure([EARMARK, "score", str(folder / "one"), "--model", "dnsmos-p835"], 600)
        print(f"{available_cores()} cores. Seconds, and the peak memory of the largest process.\n")
        print(f"| | {' | '.join(cases)} |\n|---|--:|--:|--:|")
        for name, command in commands(arguments.checkpoints, folder / "out" / "table.csv"):
            if arguments.only not in name:
                continue
            cells = []
            for case, repeats in zip(cases.values(), (COLD_STARTS, 1, 1), strict=True):
                runs = []
                for _ in range(repeats):
                    shutil.rmtree(folder / "out", ignore_errors=True)  # Nothing may be resumed.
                    filled = [str(case) if part == "{}" else part for part in command]
                    runs.append(measure(filled, arguments.limit))
                run = sorted(runs, key=lambda run: run.seconds)[repeats // 2]
                stopped = "" if run.finished else "stopped at "
                cells.append(f"{stopped}{run.seconds:.1f} s, {run.megabytes:,.0f} MB")
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
