"""The two networks as plain trainable modules. Maps are batch x channels x frames x bins."""

from itertools import pairwise

import torch
from torch import Tensor, nn

from earmark.audio.spectra import mel_filters
from earmark.models.p835.windows import HOP, WINDOW

FRAME_HOP = 160
FRAMES_PER_HOP = HOP // FRAME_HOP
FRAMES_PER_WINDOW = WINDOW // FRAME_HOP - 1


class ConvRelu(nn.Conv2d):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(inputs, outputs, 3, padding=1)

    def forward(self, input: Tensor) -> Tensor:
        return super().forward(input).relu()


class Stage(nn.Module):
    """3x3 convolutions through the given numbers of channels, then a max pool of side `pool`."""

    def __init__(self, *channels: int, pool: int = 2) -> None:
        super().__init__()
        self.convolutions = nn.Sequential(*(ConvRelu(*pair) for pair in pairwise(channels)))
        self.pooling = nn.MaxPool2d(pool) if pool > 1 else nn.Identity()
        self.pool = pool

    def forward(self, maps: Tensor) -> Tensor:
        return self.pooling(self.convolutions(maps))


class Body(nn.Module):
    """From a spectrogram to scores. The last pool is apart, as windows cannot share its rows."""

    def __init__(self, stages: list[Stage], hidden: int, outputs: int) -> None:
        super().__init__()
        self.stages = nn.Sequential(*stages)
        self.last = nn.Sequential(nn.MaxPool2d(2), ConvRelu(32, 64))
        self.dense = nn.Sequential(
            nn.Linear(64, hidden),
            nn.ReLU(),
            nn.Linear(hidden, 64),
            nn.ReLU(),
            nn.Linear(64, outputs),
        )

    def embed(self, maps: Tensor) -> Tensor:
        return self.last(maps).amax((2, 3))

    def head(self, maps: Tensor) -> Tensor:
        return self.dense(self.embed(maps))

    def forward(self, features: Tensor) -> Tensor:
        return self.head(self.stages(features))


def _power(frames: Tensor, transform: Tensor) -> Tensor:
    """`transform` has the rows of the real parts, then those of the imaginary parts."""
    real, imaginary = nn.functional.linear(frames.contiguous(), transform).square().chunk(2, -1)
    return real + imaginary


def _hann_dft(size: int) -> Tensor:
    basis = torch.fft.rfft(torch.hann_window(size, dtype=torch.float64).diag()).T
    return torch.cat([basis.real, basis.imag]).float()


class P835(nn.Module):
    """Batch x 144,160 samples to uncalibrated SIG, BAK and OVRL."""

    def __init__(self) -> None:
        super().__init__()
        # A parameter, because Microsoft's matrices were trained well away from a DFT.
        self.transform = nn.Parameter(_hann_dft(2 * FRAME_HOP))
        self.body = Body([Stage(1, 128, 64, 64, 32), Stage(32, 32), Stage(32, 32, pool=1)], 128, 3)

    def features(self, waveforms: Tensor) -> Tensor:
        frames = waveforms[:, None].unfold(-1, 2 * FRAME_HOP, FRAME_HOP)
        return _power(frames, self.transform).clamp(min=1e-12).log10()

    def forward(self, waveforms: Tensor) -> Tensor:
        return self.body(self.features(waveforms))


class P808(nn.Module):
    """Batch x 144,160 samples, of which the last 160 go unheard, to one overall score."""

    FFT_SIZE = 321
    transform: Tensor
    filters: Tensor

    def __init__(self) -> None:
        super().__init__()
        filters = torch.from_numpy(mel_filters(120, self.FFT_SIZE))
        self.register_buffer("transform", _hann_dft(self.FFT_SIZE), persistent=False)
        self.register_buffer("filters", filters, persistent=False)
        self.body = Body([Stage(1, 32), Stage(32, 32), Stage(32, 32, 32, pool=1)], 64, 1)

    def decibels(self, waveforms: Tensor) -> Tensor:
        """The mel spectrogram of centred frames, padded with zeros as current librosa does."""
        padded = nn.functional.pad(waveforms[:, None], (FRAME_HOP, FRAME_HOP))
        power = _power(padded.unfold(-1, self.FFT_SIZE, FRAME_HOP), self.transform)
        return 10 * nn.functional.linear(power, self.filters).clamp(min=1e-10).log10()

    @staticmethod
    def features(decibels: Tensor, peak: Tensor | float) -> Tensor:
        """The 80 dB below `peak`, mapped to [-1, 1]."""
        return (decibels - peak).clamp(min=-80) / 40 + 1

    def forward(self, waveforms: Tensor) -> Tensor:
        decibels = self.decibels(waveforms[:, :-FRAME_HOP])
        return self.body(self.features(decibels, decibels.amax((2, 3), keepdim=True)))
