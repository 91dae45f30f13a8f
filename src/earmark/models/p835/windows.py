"""Where the 9.01 s windows lie in a clip."""

from collections.abc import Iterator, Sequence

import numpy as np

from earmark.audio.units import SAMPLE_RATE, Waveform, to_samples

WINDOW_SECONDS = 9.01
WINDOW = to_samples(WINDOW_SECONDS)
HOP = SAMPLE_RATE


def double_to_fill(waveform: Waveform) -> Waveform:
    """A clip that is not empty, appended to itself until it fills a window."""
    while len(waveform) < WINDOW:
        waveform = np.tile(waveform, 2)
    return waveform


def official_hops(length: int) -> int:
    """The windows that Microsoft's script counts in `length` samples, skipped ones included."""
    return max(1, length // HOP - WINDOW // HOP)


def official_starts(hops: int) -> list[int]:
    """The windows that it scores. Rounding leaves 7 to 23, among others, a sample short."""
    return [
        hop * HOP for hop in range(hops) if int((hop + WINDOW_SECONDS) * HOP) - hop * HOP >= WINDOW
    ]


def covering_starts(length: int, undoubled_length: int) -> list[int]:
    """A window every second, and one that ends with the clip if they leave some of it unheard."""
    starts = list(range(0, length - WINDOW + 1, HOP))
    if starts[-1] + WINDOW < undoubled_length:
        starts.append(length - WINDOW)
    return starts


def consecutive_runs(starts: Sequence[int], most: int) -> Iterator[slice]:
    """The samples under each run of at most `most` windows that are one hop apart."""
    for run in np.split(starts, np.flatnonzero(np.diff(starts) != HOP) + 1):
        for part in np.array_split(run, -(-len(run) // most)):
            yield slice(part[0], part[-1] + WINDOW)
