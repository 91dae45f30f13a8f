"""DeePMOS (Liang et al., 2023): a CNN and an LSTM that predict a Gaussian over the MOS."""

from typing import Any, ClassVar

import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn import functional

from earmark.models.shared.base import Batch, Model, Outputs
from earmark.models.shared.mosnet_cnn import MosnetCnn, MosnetCnnConfig
from earmark.models.shared.padding import masked_mean
from earmark.models.shared.recipe import WHOLE_CLIPS
from earmark.models.shared.recurrent import BiLstm
from earmark.models.shared.spectral import FFT_SIZE, Spectrogram


class DeepmosConfig(MosnetCnnConfig):
    target_noise: float = Field(0.1, ge=0)
    """The standard deviation of the noise added to each rating."""
    teacher_weight: float = Field(1, ge=0)


def _head(dropout: float, start: float) -> nn.Module:
    last = nn.Linear(128, 1)
    nn.init.constant_(last.bias, start)
    return nn.Sequential(nn.Linear(256, 128), nn.ReLU(), nn.Dropout(dropout), last, nn.Flatten())


class Deepmos(Model):
    Config = DeepmosConfig
    paper_recipe: ClassVar[dict[str, Any]] = WHOLE_CLIPS | {
        "learning_rate": 1e-4,
        "weight_decay": 1e-5,
        "epochs": 60,
        "batch_size": 64,
        "max_gradient_norm": 5,
        "examples": "votes",
        "teacher": {"decay": 0.999, "early_decay": 0.99, "early_epochs": 5},
        "select_by": "lcc",
    }

    def __init__(self, config: DeepmosConfig) -> None:
        super().__init__(config)
        self.spectrogram = Spectrogram(torch.hamming_window(FFT_SIZE, periodic=False), config)
        self.cnn = MosnetCnn(config)
        self.lstm = BiLstm(self.cnn.width, 128)
        self.mean = _head(config.dropout, start=3)
        self.variance = _head(config.dropout, start=1)  # From 0, its ReLU could be dead at once.

    def forward(self, batch: Batch) -> Outputs:
        features, real = self.spectrogram(batch)
        steps = self.lstm(self.cnn(features, real), real)
        with torch.autocast(steps.device.type, enabled=False):
            mean, variance = self.mean(steps), self.variance(steps).relu()
        outputs = {
            "mos": masked_mean(mean, real),
            "mos_std": masked_mean(variance, real).sqrt(),
            "embedding": masked_mean(steps, real),
        }
        per_step = {"step_mos": mean, "step_variance": variance, "real": real}
        return outputs | per_step if self.training else outputs

    def loss(self, outputs: Outputs, batch: Batch) -> Tensor:
        rated, real = batch.targets["mos"], outputs["real"]
        noisy = (rated + self.config.target_noise * torch.randn_like(rated)).clamp(1, 5)
        return functional.gaussian_nll_loss(
            outputs["step_mos"][real],
            noisy[:, None].expand_as(real)[real],
            outputs["step_variance"][real],
        )

    def teacher_loss(self, outputs: Outputs, teacher: Outputs) -> Tensor:
        real = outputs["real"]
        mean, variance = (
            functional.mse_loss(outputs[name][real], teacher[name][real])
            for name in ("step_mos", "step_variance")
        )
        return self.config.teacher_weight * (mean + variance)


MODEL = Deepmos
