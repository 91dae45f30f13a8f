"""Fixed measures of a waveform that show damage, so that a small network need not find them."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

HOP = 160
BINS = 256
QUICK_BANDS = 16
_QUICK_SIZE, _QUICK_HOP = 64, 32
_PACKET_LAGS = (160, 320, 480, 640)
MEASURES = 8 + len(_PACKET_LAGS)
QUIETEST_SPEECH = 2e-3
"""An RMS of -54 dBFS. Anything quieter is not raised further, so an empty room stays quiet."""


class Cues(NamedTuple):
    spectrum: Tensor
    """Clips x 10 ms steps x bins, on a log scale."""
    pulses: Tensor
    """Clips x bands x 2 ms steps: the envelope about its local mean, which lost phase flattens."""
    measures: Tensor
    """Clips x 10 ms steps x `MEASURES`."""


class CueExtractor(nn.Module):
    window: Tensor
    quick_window: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("window", torch.hann_window(2 * BINS), persistent=False)
        self.register_buffer("quick_window", torch.hann_window(_QUICK_SIZE), persistent=False)

    @torch.no_grad()
    def forward(self, audio: Tensor) -> Cues:
        with torch.autocast(audio.device.type, enabled=False):
            audio = _at_unit_level(audio)
            spectrum = _spectrum(audio, self.window, HOP)
            power = _power(spectrum) + 2e-5
            log_power = power.log()
            measures = [*_phase_and_pitch(spectrum, power, log_power), *_of_samples(audio)]
            return Cues(log_power[..., :BINS] / 4, self._pulses(audio), torch.stack(measures, -1))

    def _pulses(self, audio: Tensor) -> Tensor:
        power = _power(_spectrum(audio, self.quick_window, _QUICK_HOP))
        levels = (power[..., 1::2] + power[..., 2::2] + 1e-4).log().transpose(1, 2)
        return levels - functional.avg_pool1d(levels, 9, 1, 4, count_include_pad=False)


def _squared(values: Tensor) -> Tensor:
    return values * values  # Several times as fast as `square`.


def _mean_square(values: Tensor) -> Tensor:
    return _squared(torch.linalg.vector_norm(values, dim=-1)) / values.shape[-1]


def _at_unit_level(audio: Tensor) -> Tensor:
    """By the louder half of the sound, so that pauses count for little."""
    audio = audio - audio.mean(1, keepdim=True)
    energy = _mean_square(audio.unflatten(1, (-1, 4 * HOP)))
    loud = energy >= energy.mean(1, keepdim=True) / 10
    level = ((energy.sqrt() * loud).sum(1) / loud.sum(1)).clamp(min=QUIETEST_SPEECH)
    return audio / level[:, None]


def _spectrum(audio: Tensor, window: Tensor, hop: int) -> Tensor:
    margin = (len(window) - hop) // 2
    return torch.fft.rfft(
        functional.pad(audio, (margin, margin)).unfold(1, len(window), hop) * window
    )


def _power(spectrum: Tensor) -> Tensor:
    parts = _squared(torch.view_as_real(spectrum))
    return parts[..., 0] + parts[..., 1]


def _phase_and_pitch(spectrum: Tensor, power: Tensor, log_power: Tensor) -> list[Tensor]:
    """How peaked the whitened wave is under and over 4 kHz, and the cepstrum's peak."""
    gain = power.rsqrt()
    white = torch.complex(spectrum.real * gain, spectrum.imag * gain)
    halves = white[..., : BINS // 2 + 1], white[..., BINS // 2 :]
    energies = [_squared(torch.fft.irfft(half)) for half in halves]
    kurtosis = [
        ((_mean_square(e) + 1e-9) / (e.mean(2).square() + 1e-9)).log() - 1 for e in energies
    ]
    height, lag = torch.fft.irfft(log_power[..., : BINS // 2 + 1])[..., 18:128].max(2)
    return [*kurtosis, 2 * height, 4 * height * ((lag + 18) / 50).log()]


def _of_samples(audio: Tensor) -> list[Tensor]:
    """Flat tops, the crest, zeros, the level, and exact repeats of an earlier packet."""
    blocks = audio.unflatten(1, (-1, HOP))
    size, energy = blocks.abs(), _mean_square(blocks) + 1e-7
    peak = size.amax(2)
    near_top = (size > 0.96 * peak[..., None]).sum(2) / HOP
    still = (blocks.diff().abs() < 1e-4).sum(2) / HOP
    measures = [
        2 * near_top.sqrt(),
        (peak.square() / energy + 1).log() - 2,
        still.sqrt(),
        energy.log() / 5,
    ]
    for lag in _PACKET_LAGS:
        earlier = functional.pad(blocks, (0, 0, lag // HOP, 0))[:, : blocks.shape[1]]
        measures.append(
            ((_mean_square(blocks - earlier) + 1e-7) / energy).clamp(1e-3, 10).log() / 3
        )
    return measures
