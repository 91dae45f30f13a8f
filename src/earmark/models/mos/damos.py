"""DAMOS (Li, Dong and Yan): MOS from an encoder's layers, guided by a frozen localizer."""

from typing import Any, ClassVar, Literal, Self

import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn import functional

from earmark.core.schema import Schema
from earmark.models.shared.base import Batch, Model, Outputs, from_blueprint
from earmark.models.shared.encoders import (
    STEP_SAMPLES,
    STEPS_PER_FRAME,
    EncoderConfig,
    build_encoder,
)


class DamosConfig(Schema):
    encoder: EncoderConfig = EncoderConfig()
    hidden: int = Field(256, ge=1)
    dropout: float = Field(0.1, ge=0, lt=1)
    layers: Literal["dsla", "mean", "last"] = "dsla"
    film: bool = True
    modulation_bias: float = Field(0, ge=0)
    """The m of equation 9."""
    lqr: bool = True
    pooled_steps: Literal[1, 2, 4, 8] = 1
    """Not in the paper: average this many 20 ms steps, which shrinks a frozen encoder's cache."""
    standardize: bool = False
    """Not in the paper: scale each feature of each layer, which a frozen encoder cannot learn."""
    localizer: dict[str, Any] | None = None
    """Filled in from the run's localizer, which the checkpoint then holds."""


def _mean(values: Tensor, real: Tensor) -> Tensor:
    """Over the steps that are not padding."""
    weights = real / real.sum(1, keepdim=True)
    return (weights[:, None].to(values.dtype) @ values.flatten(2)).view_as(values[:, 0])


class Damos(Model):
    Config = DamosConfig
    paper_recipe: ClassVar[dict[str, Any]] = {
        "learning_rate": 1e-4,
        "encoder_learning_rate": 1e-6,
        "weight_decay": 1e-4,
        "schedule": "step",
        "epochs": 30,
        "batch_size": 16,
        "crop": {"seconds": 8, "anchor": "random", "pad": "zeros"},
        "window": {"seconds": 8, "anchor": "centre", "pad": "zeros"},
        "select_by": "srcc",
    }

    def __init__(self, config: DamosConfig) -> None:
        super().__init__()
        self.encoder = build_encoder(config.encoder)
        self.config = config.model_copy(update={"encoder": self.encoder.config})
        width, hidden = self.encoder.width, config.hidden
        if config.standardize:
            self.standardize = nn.BatchNorm1d(
                self.encoder.depth * width, affine=False, momentum=0.02
            )
        if config.layers == "dsla":
            self.layer_weight = nn.Linear(width, 1)
        if config.film:
            assert config.localizer is not None
            self.localizer = from_blueprint(config.localizer).requires_grad_(False)
            self.gate = nn.Sequential(
                nn.Linear(1, hidden), nn.ReLU(), nn.Linear(hidden, width), nn.Sigmoid()
            )
        self.head = nn.Sequential(nn.Linear(width, hidden), nn.ReLU(), nn.Dropout(config.dropout))
        self.score = nn.Linear(hidden, 1)
        nn.init.constant_(self.score.bias, 3)

    @classmethod
    def takes_localizer(cls, config: DamosConfig) -> bool:
        return config.film

    @classmethod
    def create(cls, config: DamosConfig, localizer: Model | None = None) -> Self:
        if localizer is None:
            return cls(config)
        model = cls(config.model_copy(update={"localizer": localizer.blueprint()}))
        model.localizer.load_state_dict(localizer.state_dict())
        return model

    def _encode(self, batch: Batch) -> Tensor:
        """Equation 2, as clips x frames x steps in a frame x layers x width."""
        layers = torch.stack(self.encoder(batch.audio, batch.lengths), 2)
        pooled = self.config.pooled_steps
        if pooled > 1:
            real = batch.real_steps(layers.shape[1], STEP_SAMPLES).view(-1, pooled)
            real[:, 0] = True  # A group that is all padding is dropped later; this keeps it finite.
            layers = _mean(layers.view(*real.shape, *layers.shape[2:]), real)
        return layers.view(len(batch.audio), -1, STEPS_PER_FRAME // pooled, *layers.shape[-2:])

    def frozen_frames(self, batch: Batch) -> dict[str, Tensor]:
        frames = {}
        if self.config.film:
            frames["mask"] = self.localizer(batch)["frame_probability"] > 0.5  # Equation 1.
        if self.config.encoder.frozen:
            frames["layers"] = self._encode(batch)
        return frames

    def frozen_settings(self) -> dict[str, Any]:
        return self.config.model_dump(mode="json", include={"encoder", "localizer", "pooled_steps"})

    def forward(self, batch: Batch) -> Outputs:
        config = self.config
        frames = batch.frames or self.frozen_frames(batch)
        layers = frames["layers"] if "layers" in frames else self._encode(batch)
        steps_per_frame = layers.shape[2]
        layers = layers.flatten(1, 2).float()
        real = batch.real_steps(layers.shape[1], STEP_SAMPLES * config.pooled_steps)
        with torch.autocast(layers.device.type, enabled=False):
            if config.standardize:
                scaled = self.standardize(layers[real].flatten(1)).view(-1, *layers.shape[2:])
                layers = torch.zeros_like(layers).index_put_((real,), scaled)
            weights = self._layer_weights(layers, real)
            features = (weights[:, None, None] @ layers)[:, :, 0]  # Equation 4.
            if config.film:
                mask = frames["mask"].repeat_interleave(steps_per_frame, 1)[..., None]
                clean, distorted = self.gate(layers.new_tensor([[0], [1]]))  # Equation 5.
                features = features * (config.modulation_bias + distorted.where(mask, clean))
            if not config.lqr:
                features = _mean(features, real)[:, None]
            hidden = self.head(features).expand(*real.shape, -1)
            step_mos = self.score(hidden)  # Equation 7.
            return {
                "mos": _mean(step_mos, real)[:, 0],  # Equation 8.
                "frame_mos": step_mos[..., 0].unflatten(1, (-1, steps_per_frame)).mean(2),
                "embedding": _mean(hidden, real),
                "layer_weights": weights,
            }

    def _layer_weights(self, layers: Tensor, real: Tensor) -> Tensor:
        clips, _, depth, _ = layers.shape
        if self.config.layers == "dsla":
            return self.layer_weight(_mean(layers, real))[..., 0].sigmoid()  # Equation 3.
        if self.config.layers == "mean":
            return layers.new_full((clips, depth), 1 / depth)
        return torch.eye(depth, device=layers.device)[-1].expand(clips, -1)

    def loss(self, outputs: Outputs, batch: Batch) -> Tensor:
        return functional.mse_loss(outputs["mos"], batch.targets["mos"])


MODEL = Damos
