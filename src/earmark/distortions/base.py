"""What every distortion is, and what it may use."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np

from earmark.audio.units import Waveform, to_samples
from earmark.core.schema import Schema
from earmark.distortions.ranges import draw_value


@dataclass(frozen=True)
class Library:
    """The recordings of one split, by their paths inside their folders."""

    noises: Sequence[tuple[str, int]] = ()
    """Each with its length in samples."""
    rooms: Sequence[str] = ()
    talkers: Sequence[tuple[str, int]] = ()
    """Speech to compete with, by absolute paths. A stored set has none."""


@dataclass(frozen=True)
class Scene:
    """What surrounds one application of a distortion."""

    span: slice
    """The part of the input that is kept. The rest is context."""
    speech_rms: float
    """The level of the whole utterance's active speech."""
    rng: np.random.Generator
    noise_folder: Path = Path()
    room_folder: Path = Path()


class Distortion(Schema):
    """One distortion with its drawn values as fields. A nested `Prior` holds their ranges."""

    class Prior(Schema):
        pass

    keeps_loudness: ClassVar[bool] = True
    """Whether the renderer restores the span's loudness afterwards."""
    costly: ClassVar[bool] = False
    """Slow, and alters any speech: the planner need not try each draw to see that it is heard."""

    @classmethod
    def draw(cls, prior: Any, rng: np.random.Generator, library: Library) -> Self:
        """By default, each field is drawn from the prior's field of the same name."""
        return cls(**{name: draw_value(getattr(prior, name), rng) for name in cls.model_fields})

    def context(self, span_length: int) -> tuple[int, int]:
        """The samples needed before and after a span, so that it has no start-up transient."""
        return to_samples(0.1), to_samples(0.1)

    def apply(self, speech: Waveform, scene: Scene) -> Waveform:
        """The damaged audio: as long as `speech`, and aligned with it."""
        raise NotImplementedError
