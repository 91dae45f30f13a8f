"""DAMOS (Li, Dong and Yan): MOS from an encoder's layers, guided by a frozen localizer."""

from typing import Any, ClassVar, Literal, Self

import torch
from pydantic import Field, field_validator
from torch import Tensor, nn
from torch.nn import functional

from earmark.core.errors import EarmarkError
from earmark.core.schema import parse
from earmark.models.shared.base import Batch, FrozenPart, Model, Outputs, from_blueprint
from earmark.models.shared.encoder_model import EncoderModel, EncoderModelConfig
from earmark.models.shared.encoders import STEPS_PER_FRAME
from earmark.models.shared.padding import masked_mean


class DamosConfig(EncoderModelConfig):
    hidden: int = Field(256, ge=1)
    dropout: float = Field(0.1, ge=0, lt=1)
    layers: Literal["dsla", "mean", "last"] | int = "dsla"
    """A number is that layer alone, counted from 1."""
    film: bool = True
    mask: Literal["predicted", "zeros", "ones"] = "predicted"
    modulation_bias: float = Field(0, ge=0)
    """The m of equation 9."""
    lqr: bool = True
    localizer: dict[str, Any] | None = None
    """Filled in from the run's localizer, which the checkpoint then holds."""

    @field_validator("layers", mode="before")
    @classmethod
    def _check_layers(cls, layers: object) -> object:
        if layers not in ("dsla", "mean", "last") and not (type(layers) is int and layers >= 1):
            raise ValueError("must be 'dsla', 'mean' or 'last', or a layer's number from 1")
        return layers


class PredictedMask(FrozenPart):
    title = "Locating"

    def __init__(self, localizer: Model) -> None:
        super().__init__(localizer.blueprint())
        self.localizer = localizer
        self.code = (__name__, type(localizer).__module__, "earmark.models.shared.encoders")

    def frozen_frames(self, batch: Batch) -> dict[str, Tensor]:
        return {"mask": self.localizer(batch)["frame_probability"] > 0.5}  # Equation 1.


class Damos(EncoderModel):
    Config = DamosConfig
    reads_all_layers = True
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
        super().__init__(config)
        width, hidden = self.encoder.width, config.hidden
        if isinstance(config.layers, int) and config.layers > self.depth:
            raise EarmarkError(
                f"network.layers is {config.layers}, "
                f"and {config.encoder.name}, as it is read, has {self.depth} layers"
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

    def force_mask(self, mask: str) -> None:
        """From now on, modulate by a mask of all 'zeros' or 'ones', or the 'predicted' one."""
        if not self.config.film:
            raise EarmarkError("this DAMOS was trained with film: false, so it has no mask")
        self.config = parse(DamosConfig, dict(self.config) | {"mask": mask})

    def frozen_parts(self) -> list[FrozenPart]:
        guided = self.config.film and self.config.mask == "predicted"
        return super().frozen_parts() + ([PredictedMask(self.localizer)] if guided else [])

    def _mask(self, batch: Batch, frames: int) -> Tensor:
        if self.config.mask != "predicted":
            return batch.lengths.new_full((1, frames), self.config.mask == "ones", dtype=torch.bool)
        if "mask" in batch.frames:
            return batch.frames["mask"]
        return PredictedMask(self.localizer).frozen_frames(batch)["mask"]

    def forward(self, batch: Batch) -> Outputs:
        config = self.config
        layers, real = self.layers(batch)  # Equation 2.
        steps_per_frame = STEPS_PER_FRAME // config.pooled_steps
        if config.film:
            mask = self._mask(batch, layers.shape[1] // steps_per_frame)
        with torch.autocast(layers.device.type, enabled=False):
            weights = self._layer_weights(layers, real)
            features = (weights[:, None, None] @ layers)[:, :, 0]  # Equation 4.
            if config.film:
                mask = mask.repeat_interleave(steps_per_frame, 1)[..., None]
                clean, distorted = self.gate(layers.new_tensor([[0], [1]]))  # Equation 5.
                features = features * (config.modulation_bias + distorted.where(mask, clean))
            if not config.lqr:
                features = masked_mean(features, real)[:, None]
            hidden = self.head(features).expand(*real.shape, -1)
            step_mos = self.score(hidden)  # Equation 7.
            return {
                "mos": masked_mean(step_mos, real)[:, 0],  # Equation 8.
                "frame_mos": step_mos[..., 0].unflatten(1, (-1, steps_per_frame)).mean(2),
                "embedding": masked_mean(hidden, real),
                "layer_weights": weights,
            }

    def _layer_weights(self, layers: Tensor, real: Tensor) -> Tensor:
        clips, _, depth, _ = layers.shape
        if self.config.layers == "dsla":
            return self.layer_weight(masked_mean(layers, real))[..., 0].sigmoid()  # Equation 3.
        if self.config.layers == "mean":
            return layers.new_full((clips, depth), 1 / depth)
        chosen = depth if self.config.layers == "last" else self.config.layers
        return torch.eye(depth, device=layers.device)[chosen - 1].expand(clips, -1)

    def loss(self, outputs: Outputs, batch: Batch) -> Tensor:
        return functional.mse_loss(outputs["mos"], batch.targets["mos"])


MODEL = Damos
