"""Joining audio without clicks."""

from collections.abc import Sequence

import numpy as np

from earmark.audio.units import Waveform


def _fade_in(length: int) -> Waveform:
    return (np.sin(np.pi / 2 * (np.arange(length) + 0.5) / max(length, 1)) ** 2).astype(np.float32)


def join(pieces: Sequence[Waveform], fade: int) -> Waveform:
    """The pieces end to end, each seam overlapped by `fade` samples."""
    fade = min(fade, min(map(len, pieces)) // 2)
    ramp = _fade_in(fade)
    joined = np.empty(sum(len(piece) - fade for piece in pieces) + fade, np.float32)
    end = len(pieces[0])
    joined[:end] = pieces[0]
    for piece in pieces[1:]:
        seam = joined[end - fade : end]
        seam += ramp * (piece[:fade] - seam)
        joined[end : end + len(piece) - fade] = piece[fade:]
        end += len(piece) - fade
    return joined


def loop(waveform: Waveform, start: int, length: int, fade: int) -> Waveform:
    """`length` samples from `start` of `waveform` repeated without end."""
    period = max(len(waveform) - fade, len(waveform) // 2, 1)
    return join([waveform] * ((start + length) // period + 1), fade)[start : start + length]


def blend(dry: Waveform, wet: Waveform, fade: int) -> Waveform:
    """`wet`, faded in from `dry` and back out to it. Equal inputs come back unchanged."""
    ramp = _fade_in(fade)
    weight = np.concatenate([ramp, np.ones(len(dry) - 2 * fade, np.float32), ramp[::-1]])
    return dry + weight * (wet - dry)


def fit(waveform: Waveform, length: int) -> Waveform:
    """Cut to `length`, or pad to it with zeros."""
    return np.pad(waveform[:length], (0, max(length - len(waveform), 0)))
