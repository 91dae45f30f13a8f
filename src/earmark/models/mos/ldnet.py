"""LDNet (Huang et al., 2022) with a mean listener: MobileNetV3 and a feed-forward decoder."""

from typing import Any, ClassVar

import torch
from pydantic import Field
from torch import Tensor, nn

from earmark.models.shared.base import Batch, Model, Outputs
from earmark.models.shared.listeners import LISTENER_WIDTH, AppendListener, clipped_mse
from earmark.models.shared.padding import masked_mean
from earmark.models.shared.recipe import WHOLE_CLIPS
from earmark.models.shared.spectral import (
    FFT_SIZE,
    MaskedLayer,
    MaskedStack,
    SpectralConfig,
    Spectrogram,
)

_BLOCKS = (  # Kernel, expanded width, output width, stride in frequency, excited, activation.
    (3, 16, 16, 3, True, nn.ReLU),
    (3, 72, 24, 3, False, nn.ReLU),
    (3, 88, 24, 1, False, nn.ReLU),
    (5, 96, 40, 3, True, nn.Hardswish),
    (5, 240, 40, 1, True, nn.Hardswish),
    (5, 240, 40, 1, True, nn.Hardswish),
    (5, 120, 48, 1, True, nn.Hardswish),
    (5, 144, 48, 1, True, nn.Hardswish),
    (5, 288, 96, 3, True, nn.Hardswish),
    (5, 576, 96, 1, True, nn.Hardswish),
    (5, 576, 96, 1, True, nn.Hardswish),
)


class LdnetConfig(SpectralConfig):
    listener_slots: int = Field(289, ge=2)
    """BVCC's training listeners and the mean listener."""
    blocks: int = Field(len(_BLOCKS), ge=1, le=len(_BLOCKS))
    """In no paper: fewer keeps only the first ones."""
    dropout: float = Field(0.3, ge=0, lt=1)
    tolerance: float = Field(0.5, ge=0)


def _convolution(
    inputs: int, outputs: int, kernel: int = 1, stride: int = 1, groups: int = 1
) -> list[nn.Module]:
    layer = nn.Conv2d(inputs, outputs, kernel, (1, stride), kernel // 2, groups=groups, bias=False)
    nn.init.kaiming_normal_(layer.weight, mode="fan_out")
    return [layer, nn.BatchNorm2d(outputs)]


class SqueezeExcitation(MaskedLayer):
    def __init__(self, width: int) -> None:
        super().__init__()
        squeezed = max(8, (width // 4 + 4) // 8 * 8)
        reduce, expand = nn.Linear(width, squeezed), nn.Linear(squeezed, width)
        for layer in (reduce, expand):
            nn.init.kaiming_normal_(layer.weight, mode="fan_out")
            nn.init.zeros_(layer.bias)
        self.gate = nn.Sequential(reduce, nn.ReLU(), expand, nn.Hardsigmoid())

    def forward(self, maps: Tensor, real: Tensor) -> Tensor:
        return (
            maps * self.gate(masked_mean(maps.permute(0, 2, 3, 1).mean(2), real))[..., None, None]
        )


class InvertedResidual(MaskedLayer):
    def __init__(
        self,
        inputs: int,
        kernel: int,
        width: int,
        outputs: int,
        stride: int,
        excited: bool,
        activation: type[nn.Module],
    ) -> None:
        super().__init__()
        layers = [*_convolution(inputs, width), activation()] if width != inputs else []
        layers += [*_convolution(width, width, kernel, stride, groups=width), activation()]
        layers += [SqueezeExcitation(width)] if excited else []
        self.body = MaskedStack(*layers, *_convolution(width, outputs))
        self.residual = stride == 1 and inputs == outputs

    def forward(self, maps: Tensor, real: Tensor) -> Tensor:
        changed = self.body(maps, real)
        return maps + changed if self.residual else changed


class Ldnet(Model):
    Config = LdnetConfig
    paper_recipe: ClassVar[dict[str, Any]] = WHOLE_CLIPS | {
        "optimizer": "rmsprop",
        "learning_rate": 1e-3,
        "smoothing": 0.9,
        "epsilon": 0.0316,
        "weight_decay": 1e-5,
        "schedule": "step",
        "step_epochs": 1,
        "step_factor": 0.97,
        "epochs": 100,
        "epoch_updates": 1000,
        "batch_size": 30,
        "accumulate": 2,
        "max_gradient_norm": 1,
        "examples": "listeners",
        "select_by": "srcc",
    }

    def __init__(self, config: LdnetConfig) -> None:
        super().__init__(config)
        self.spectrogram = Spectrogram(torch.hamming_window(FFT_SIZE, periodic=False), config)
        width = 16
        layers = [*_convolution(1, width, 3, stride=3), nn.Hardswish()]
        for block in _BLOCKS[: config.blocks]:
            layers.append(InvertedResidual(width, *block))
            width = block[2]
        self.mobilenet = MaskedStack(*layers, *_convolution(width, 256), nn.Hardswish())
        self.listener = AppendListener(config.listener_slots)
        self.head = nn.Sequential(
            nn.Linear(256 + LISTENER_WIDTH, 64), nn.ReLU(), nn.Dropout(config.dropout)
        )
        self.score = nn.Linear(64, 1)

    @classmethod
    def listener_slots(cls, config: LdnetConfig) -> int:
        return config.listener_slots

    def forward(self, batch: Batch) -> Outputs:
        features, real = self.spectrogram(batch)
        steps = self.mobilenet(features[:, None], real).permute(0, 2, 3, 1).mean(2)
        scores = self.score(self.head(self.listener(steps, batch)))[..., 0]
        step_mos = 2 * scores.float().tanh() + 3
        outputs = {"mos": masked_mean(step_mos, real), "embedding": masked_mean(steps, real)}
        return outputs | {"step_mos": step_mos, "real": real} if self.training else outputs

    def loss(self, outputs: Outputs, batch: Batch) -> Tensor:
        errors = outputs["step_mos"] - batch.targets["mos"][:, None]
        return clipped_mse(errors[outputs["real"]], self.config.tolerance)


MODEL = Ldnet
