"""Time the shipped model beside Distill-MOS, through their Python interfaces.

Usage: python benchmarks/throughput.py SPEECH. Both are loaded and warm, and have every core.
"""

import argparse
import contextlib
import io
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import distillmos
import torch
from distillmos.sqa import SEQ_LEN

import earmark
from earmark.audio.loading import find_audio, load_audio
from earmark.audio.units import SAMPLE_RATE, Waveform
from earmark.core.parallel import available_cores
from earmark.inference.threads import torch_threads

CLIPS, LEAST_SECONDS = 24, 4


def speed(score: Callable[[list[Waveform]], object], clips: list[Waveform]) -> float:
    score(clips[:2])
    started, passes = time.perf_counter(), 0
    while (seconds := time.perf_counter() - started) < LEAST_SECONDS:
        score(clips)
        passes += 1
    return passes * sum(map(len, clips)) / SAMPLE_RATE / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", type=Path, metavar="SPEECH")
    files = [load_audio(path) for path in find_audio(parser.parse_args().speech)[:CLIPS]]
    cores = available_cores()
    with contextlib.redirect_stdout(io.StringIO()):
        network = distillmos.ConvTransformerSQAModel().eval()

    @torch.inference_mode()
    def peer(clip: Waveform) -> object:
        return network(torch.from_numpy(clip)[None])

    def in_turn(clips: list[Waveform]) -> object:
        with torch_threads(cores):
            return list(map(peer, clips))

    def at_once(clips: list[Waveform]) -> object:
        with torch_threads(1), ThreadPoolExecutor(cores) as pool:
            return list(pool.map(peer, clips))

    def singly(clips: list[Waveform]) -> object:
        return [earmark.score(clip, SAMPLE_RATE) for clip in clips]

    def as_a_list(clips: list[Waveform]) -> object:
        return earmark.score(clips, SAMPLE_RATE)

    print("| Audio | Calls | earmark, x real time | Distill-MOS | Ratio |\n|---|---|--:|--:|--:|")
    for title, clips in (
        ("Whole files", files),
        ("Their first 7.68 s", [clip[:SEQ_LEN] for clip in files]),
    ):
        alone = speed(in_turn, clips)
        for calls, ours, theirs in (
            ("One for all", speed(as_a_list, clips), max(alone, speed(at_once, clips))),
            ("One for each", speed(singly, clips), alone),
        ):
            print(f"| {title} | {calls} | {ours:.0f} | {theirs:.1f} | {ours / theirs:.1f}x |")


if __name__ == "__main__":
    main()
