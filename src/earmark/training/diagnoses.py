"""What the diagnoser should say of each frame of a drawn clip, or of a taught one."""

import io
from collections.abc import Sequence
from typing import Any

import numpy as np
import soundfile
from numpy.typing import NDArray

from earmark.audio.frames import FRAME_SAMPLES, boundary_labels, frame_labels
from earmark.audio.units import Waveform, db_to_gain, rms
from earmark.inference.windows import Clip
from earmark.models.localizers.diagnoser import LINE, PROXIES, STEPS_PER_FRAME, TAUGHT_FRAMES
from earmark.synthesis.fresh.drawing import Drawn

UNKNOWN = -1
_CLOSENESS_DB = 6


def closeness(change_db: NDArray[Any]) -> NDArray[np.float32]:
    """A full-reference proxy from 1 to 5: 5 for no change, and 2.5 for a change of 6 dB."""
    return (1 + 4 * np.exp(-change_db / _CLOSENESS_DB)).astype(np.float32)


def taught_audio(row: Any) -> Waveform:
    return soundfile.read(io.BytesIO(row["flac"]), dtype="float32")[0]


def taught_proxies(row: Any) -> NDArray[np.float32]:
    """Frames x `PROXIES`."""
    proxies = np.tile(
        np.array([0, *(row[name] for name in PROXIES[1:])], np.float32), (TAUGHT_FRAMES, 1)
    )
    proxies[:, 0] = closeness(row["change_db"])
    return proxies


def labelled(drawn: Drawn, classes: list[str]) -> Clip:
    length = len(drawn.audio)
    beyond_line = frame_labels([span for span, _ in drawn.spans], length)
    named, inside = np.full(len(beyond_line), UNKNOWN), np.zeros(length, np.float32)
    for span, code in drawn.spans:
        named[frame_labels([span], length) == 1] = classes.index(code)
        inside[slice(*span)] = 1
    labels, boundaries = beyond_line.copy(), boundary_labels(beyond_line)
    steps = inside.reshape(len(labels), STEPS_PER_FRAME, -1).mean(2)
    if drawn.line:
        # The paper's recipe calls a narrow line damage. A wide one can be too faint to tell.
        labels[beyond_line == 0] = 1 if drawn.line.is_narrow else UNKNOWN
        named[(beyond_line == 0) & drawn.line.is_narrow] = classes.index(LINE)
        boundaries[:] = UNKNOWN
    elif any(
        end - start > length // 2 and code in _LIKE_A_LINE for (start, end), code in drawn.spans
    ):
        beyond_line = np.where(beyond_line == 1, UNKNOWN, 0).astype(np.int8)
    proxies = np.zeros((len(labels), len(PROXIES)), np.float32)
    proxies[:, 0] = closeness(drawn.change_db)
    return Clip(
        drawn.audio,
        {
            "labels": labels,
            "call_labels": beyond_line,
            "boundaries": boundaries,
            "steps": steps,
            "classes": named,
            "proxies": proxies,
        },
    )


_LIKE_A_LINE = ("A1", "A2", "A4", "C5")
"""Over most of a clip, these can be the same as a healthy call."""


def taught_clip(rows: Sequence[Any], rng: np.random.Generator) -> Clip:
    """Several end to end, so that a frame's score must come from near that frame."""
    level, pieces = db_to_gain(rng.uniform(-36, -22)), []
    for audio in map(taught_audio, rows):
        gain = rng.choice((-1, 1)) * level * db_to_gain(rng.normal(0, 1.5)) / max(rms(audio), 3e-3)
        shifted = np.roll(audio, rng.integers(-FRAME_SAMPLES // 8, FRAME_SAMPLES // 8))
        pieces.append(shifted * np.float32(gain))
    unknown = np.full(len(rows) * TAUGHT_FRAMES, UNKNOWN, np.int8)
    frames = dict.fromkeys(("labels", "call_labels", "boundaries"), unknown) | {
        "steps": np.full((len(unknown), STEPS_PER_FRAME), UNKNOWN, np.float32),
        "classes": unknown.astype(int),
        "proxies": np.concatenate([taught_proxies(row) for row in rows]),
    }
    return Clip(np.concatenate(pieces), frames)
