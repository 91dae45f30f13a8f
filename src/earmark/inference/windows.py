"""Cutting clips to what a model hears, for training and inference alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, Protocol

import numpy as np
import torch
from numpy.typing import NDArray

from earmark.audio.frames import FRAME_SAMPLES, frame_count
from earmark.audio.units import Span, Waveform, to_samples
from earmark.models.shared.base import Batch
from earmark.models.shared.recipe import Window


class Samples(Protocol):
    """A waveform, or something on disk that can be sliced like one."""

    def __len__(self) -> int: ...
    def __getitem__(self, part: slice, /) -> Waveform: ...


@dataclass(frozen=True)
class Clip:
    audio: Samples
    frames: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    """A row for each 160 ms frame."""
    targets: Mapping[str, float] = field(default_factory=dict)


def crop_span(clip: Clip, window: Window, rng: np.random.Generator | None = None) -> Span:
    """The one stretch that `window` takes. A clip with frames is cut on their grid."""
    length = to_samples(window.seconds)
    grid = FRAME_SAMPLES if clip.frames else 1
    spare = max(len(clip.audio) - length, 0)
    start = spare // 2 // grid * grid if window.anchor == "centre" else 0
    if window.anchor == "random" and rng is not None:
        start = int(rng.integers(-(-spare // grid) + 1)) * grid
    return start, min(start + length, len(clip.audio))


def covering_spans(num_samples: int, longest: int) -> list[Span]:
    """The fewest pieces of about equal length that cover a clip, cut on the frame grid."""
    if num_samples <= longest:
        return [(0, num_samples)]
    frames = frame_count(num_samples)
    pieces = -(-frames // (longest // FRAME_SAMPLES))
    cuts = [piece * frames // pieces * FRAME_SAMPLES for piece in range(pieces)]
    return list(pairwise([*cuts, num_samples]))


def collate(
    clips: Sequence[Clip], spans: Sequence[Span], length: int, pad: str, device: torch.device
) -> Batch:
    """Each clip's span, brought to `length` samples by repeating it or with zeros."""
    audio = np.zeros((len(clips), length), np.float32)
    count = frame_count(length)
    frames = {
        name: np.zeros((len(clips), count, *rows.shape[1:]), rows.dtype)
        for name, rows in clips[0].frames.items()
    }
    repeat = pad == "repeat"
    for index, (clip, (start, end)) in enumerate(zip(clips, spans, strict=True)):
        _fill(audio[index], clip.audio[start:end], repeat)
        for name, rows in clip.frames.items():
            _fill(frames[name][index], rows[start // FRAME_SAMPLES : frame_count(end)], repeat)
    return Batch(
        audio=torch.from_numpy(audio).to(device),
        lengths=torch.tensor([length if repeat else b - a for a, b in spans], device=device),
        frames={name: torch.from_numpy(rows).to(device) for name, rows in frames.items()},
        targets={
            name: torch.tensor([clip.targets[name] for clip in clips], device=device)
            for name in clips[0].targets
        },
    )


def _fill(target: NDArray[Any], source: NDArray[Any], repeat: bool) -> None:
    if repeat:
        target[:] = np.resize(source, target.shape)
    else:
        target[: len(source)] = source
