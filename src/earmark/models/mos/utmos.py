"""UTMOS's strong learner (Saeki et al., 2022), in its configuration without phonemes."""

from typing import Any, ClassVar

import torch
from pydantic import Field
from torch import Tensor, nn

from earmark.models.shared.base import Batch, Outputs
from earmark.models.shared.encoder_model import EncoderModel, EncoderModelConfig, Wav2Vec2Base
from earmark.models.shared.listeners import LISTENER_WIDTH, AppendListener, clipped_mse
from earmark.models.shared.padding import masked_mean
from earmark.models.shared.recurrent import BiLstm

_DOMAIN_WIDTH = 128


class UtmosConfig(EncoderModelConfig):
    encoder: Wav2Vec2Base = Wav2Vec2Base()
    listener_slots: int = Field(3000, ge=2)
    hidden: int = Field(512, ge=1)
    """Of each direction of the LSTM. The layer after it is four times as wide."""
    dropout: float = Field(0.3, ge=0, lt=1)
    tolerance: float = Field(0.25, ge=0)
    """Like `margin`, on the training scale of -1 to 1."""
    margin: float = Field(0.1, ge=0)
    contrastive_weight: float = Field(0.5, ge=0)


class Utmos(EncoderModel):
    Config = UtmosConfig
    paper_recipe: ClassVar[dict[str, Any]] = {
        "learning_rate": 2e-5,
        "schedule": "linear",
        "warm_up_share": 4000 / 15_000,
        "epochs": 15,
        "epoch_updates": 1000,
        "batch_size": 12,
        "accumulate": 2,
        "max_gradient_norm": 1,
        "examples": "listeners",
        "max_pitch_cents": 300,
        "max_tempo_change": 0.1,
        "crop": {"seconds": 10, "anchor": "start", "pad": "zeros"},
        "pad_to": "longest",
        "window": {"seconds": 10, "anchor": "start", "pad": "zeros"},
        "select_by": "system_srcc",
    }

    def __init__(self, config: UtmosConfig) -> None:
        super().__init__(config)
        self.domain = nn.Parameter(torch.randn(_DOMAIN_WIDTH))  # A run has one corpus.
        self.listener = AppendListener(config.listener_slots)
        self.lstm = BiLstm(self.encoder.width + _DOMAIN_WIDTH + LISTENER_WIDTH, config.hidden)
        self.head = nn.Sequential(
            nn.Linear(2 * config.hidden, 4 * config.hidden), nn.ReLU(), nn.Dropout(config.dropout)
        )
        self.score = nn.Linear(4 * config.hidden, 1)

    @classmethod
    def listener_slots(cls, config: UtmosConfig) -> int:
        return config.listener_slots

    def forward(self, batch: Batch) -> Outputs:
        steps, real = self.last_layer(batch)
        steps = torch.cat([steps, self.domain.expand(*real.shape, -1)], 2)
        hidden = self.head(self.lstm(self.listener(steps, batch), real))
        step_mos = 2 * self.score(hidden)[..., 0].float() + 3
        outputs = {"mos": masked_mean(step_mos, real), "embedding": masked_mean(hidden, real)}
        return outputs | {"step_mos": step_mos, "real": real} if self.training else outputs

    def loss(self, outputs: Outputs, batch: Batch) -> Tensor:
        config, rated = self.config, batch.targets["mos"]
        step_errors = (outputs["step_mos"] - rated[:, None])[outputs["real"]] / 2
        errors = (outputs["mos"] - rated) / 2
        contrastive = ((errors[:, None] - errors).abs() - config.margin).relu().mean() / 2
        return clipped_mse(step_errors, config.tolerance) + config.contrastive_weight * contrastive


MODEL = Utmos
