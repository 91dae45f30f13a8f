"""The spectral classes, on frames of other sizes."""

from typing import Literal

from earmark.distortions.ranges import Weights
from earmark.distortions.spectral import (
    MelReconstruction,
    PhaseRandomization,
    Spectral,
    SpectralSmoothing,
)

type Size = Literal[256, 320, 400, 512, 800, 1024, 2048]


class Sized(Spectral):
    size: Size

    def frame_size(self) -> int:
        return self.size


class SizedPhase(Sized, PhaseRandomization):
    class Prior(PhaseRandomization.Prior):
        size: Weights[Size]


class SizedSmoothing(Sized, SpectralSmoothing):
    class Prior(SpectralSmoothing.Prior):
        size: Weights[Size]


class SizedMel(Sized, MelReconstruction):
    class Prior(MelReconstruction.Prior):
        size: Weights[Size]
