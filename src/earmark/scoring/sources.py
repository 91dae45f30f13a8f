"""What there is to score, and whether it can be."""

import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from earmark.audio.loading import (
    AudioError,
    count_channels,
    decode_array,
    decode_file,
    find_audio,
    is_silent,
)
from earmark.audio.spool import Audio, spooled
from earmark.audio.units import SAMPLE_RATE
from earmark.core.errors import EarmarkError
from earmark.scoring.arrays import Array

type Source = Path | Array
MIN_SECONDS = 0.3
_LOUDEST_SAMPLE = 100
"""40 dB over full scale: integers that were stored as floats without being scaled."""


def expand(path: Path) -> list[Path]:
    """A folder's audio files. Any other path stands for itself, and gets a row even if missing."""
    if not os.path.isdir(path):
        return [path]
    if not (found := find_audio(path)):
        raise EarmarkError(f"no audio files under {path}")
    return found


def sorted_files(paths: Iterable[Path]) -> list[Path]:
    return sorted({file for path in paths for file in expand(path)}, key=str)


def listed_paths(content: bytes, name: str) -> list[Path]:
    """The paths in a list that has one on each line."""
    if b"\0" in content:
        raise EarmarkError(f"{name} must be UTF-8 text with a path on each line")
    lines = content.decode("utf-8-sig", "surrogateescape").replace("\r", "\n").split("\n")
    if not (paths := [Path(line.strip()) for line in lines if line.strip()]):
        raise EarmarkError(f"{name} lists no files")
    return paths


def describe(source: Source, channel: int | None) -> str:
    return str(source) if channel is None else f"{source}, channel {channel}"


def channels_of(source: Source) -> int:
    return count_channels(source) if isinstance(source, Path) else source.samples.shape[1]


def load_scorable(source: Source, channel: int | None) -> Audio:
    """Raises `AudioError` for audio that a model would give a meaningless number."""
    if isinstance(source, Path):
        waveform = spooled(partial(decode_file, source, channel))
    else:
        waveform = spooled(partial(decode_array, source.samples, source.rate, channel))
    seconds, peak = len(waveform) / SAMPLE_RATE, max(waveform.max(), -waveform.min())
    if seconds < MIN_SECONDS:
        raise AudioError(f"too short: {seconds:.3g} s, and the minimum is {MIN_SECONDS} s")
    if not peak <= _LOUDEST_SAMPLE:
        raise AudioError(f"out of range: samples reach {peak:.3g}, and full scale is 1")
    if is_silent(waveform):
        raise AudioError("silent")
    return waveform
