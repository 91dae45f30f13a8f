"""The 160 ms frames that carry labels."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from earmark.audio.units import Span

FRAME_SAMPLES = 2560


def frame_count(num_samples: int) -> int:
    """A last, partial frame counts, so that every sample belongs to a frame."""
    return -(-num_samples // FRAME_SAMPLES)


def frame_labels(spans: Iterable[Span], num_samples: int) -> NDArray[np.int8]:
    """1 where more than half of a frame's 160 ms lies inside spans."""
    starts = np.arange(frame_count(num_samples)) * FRAME_SAMPLES
    overlap = np.zeros_like(starts)
    for start, end in spans:
        overlap += np.maximum(
            np.minimum(starts + FRAME_SAMPLES, end) - np.maximum(starts, start), 0
        )
    return (2 * overlap > FRAME_SAMPLES).astype(np.int8)


def boundary_labels(labels: NDArray[np.int8]) -> NDArray[np.int8]:
    """1 on the distorted side of each change of label. The clip's own ends are not changes."""
    padded = np.pad(labels, 1, mode="edge")
    return ((labels == 1) & ((padded[:-2] == 0) | (padded[2:] == 0))).astype(np.int8)


def runs(flags: NDArray[np.bool_]) -> list[tuple[int, int]]:
    """The start and exclusive end of each stretch of true values."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return list(zip(edges[::2].tolist(), edges[1::2].tolist(), strict=True))
