"""Magnitude spectrograms, and convolutions over them that never hear a batch's padding."""

import torch
from torch import Tensor, nn

from earmark.core.schema import Schema
from earmark.models.shared.base import Batch
from earmark.models.shared.padding import on_real_steps

FFT_SIZE = 512
HOP = 256
BINS = FFT_SIZE // 2 + 1


class SpectralConfig(Schema):
    log_magnitude: bool = False
    """In no paper: quiet detail then counts from the start, which suits a short training."""


def compressed(values: Tensor) -> Tensor:
    """Speech's magnitudes on a log scale, from about -2 to 2."""
    return (values.abs() + 1e-4).log10() * 0.7 + 1


class Spectrogram(nn.Module):
    window: Tensor

    def __init__(self, window: Tensor, config: SpectralConfig) -> None:
        super().__init__()
        self.register_buffer("window", window, persistent=False)
        self.log_magnitude = config.log_magnitude

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Clips x 16 ms steps x 257, and which steps are real."""
        spectrum = torch.stft(
            batch.audio, FFT_SIZE, HOP, window=self.window, pad_mode="constant", return_complex=True
        )
        steps = -(-batch.audio.shape[1] // HOP)
        magnitude = spectrum.transpose(1, 2)[:, :steps].abs()
        features = compressed(magnitude) if self.log_magnitude else magnitude
        return features, batch.real_steps(steps, HOP)


class MaskedLayer(nn.Module):
    """Its `forward` takes maps of clips x channels x steps x bins, and which steps are real."""


class MaskedStack(MaskedLayer):
    """Layers in series. Past a clip's end a convolution sees zeros, and a batch norm nothing."""

    def __init__(self, *layers: nn.Module) -> None:
        super().__init__()
        self.layers = nn.ModuleList(layers)
        self.to(memory_format=torch.channels_last)

    def forward(self, maps: Tensor, real: Tensor) -> Tensor:
        padded = not real.all()
        for layer in self.layers:
            if isinstance(layer, MaskedLayer):
                maps = layer(maps, real)
            elif padded and isinstance(layer, nn.BatchNorm2d):
                maps = _normalize_real(layer, maps, real)
            elif padded and isinstance(layer, nn.Conv2d) and layer.kernel_size[0] > 1:
                maps = layer(maps * real[:, None, :, None])
            else:
                maps = layer(maps)
        return maps


def _normalize_real(norm: nn.BatchNorm2d, maps: Tensor, real: Tensor) -> Tensor:
    def as_one_clip(steps: Tensor) -> Tensor:
        return norm(steps[None].permute(0, 3, 1, 2)).permute(0, 2, 3, 1)[0]

    return on_real_steps(as_one_clip, maps.permute(0, 2, 3, 1), real).permute(0, 3, 1, 2)
