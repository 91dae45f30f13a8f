"""A model that reads a speech encoder's layers, which come from a cache when it is frozen."""

from typing import ClassVar, Literal

import torch
from pydantic import Field
from torch import Tensor, nn

from earmark.core.errors import EarmarkError
from earmark.core.schema import Schema
from earmark.models.shared.base import Batch, FrozenPart, Model
from earmark.models.shared.encoders import (
    STEP_SAMPLES,
    STEPS_PER_FRAME,
    Encoder,
    EncoderConfig,
    build_encoder,
)
from earmark.models.shared.padding import masked_mean, on_real_steps


class Wav2Vec2Base(EncoderConfig):
    name: str = "facebook/wav2vec2-base"


class EncoderModelConfig(Schema):
    encoder: EncoderConfig = EncoderConfig()
    pooled_steps: Literal[1, 2, 4, 8] = 1
    """In no paper: average this many 20 ms steps, which shrinks a frozen encoder's cache."""
    standardize: bool = False
    """In no paper: scale each feature of each layer, which a frozen encoder cannot learn."""
    first_layers: int | None = Field(None, ge=1)
    """In no paper: end the encoder at this layer."""


class PooledLayers(FrozenPart):
    title = "Encoding"
    code = (__name__, Encoder.__module__, masked_mean.__module__)

    def __init__(self, encoder: Encoder, pooled_steps: int, last_only: bool) -> None:
        super().__init__([encoder.config.model_dump(mode="json"), pooled_steps, last_only])
        self.encoder, self.pooled_steps, self.last_only = encoder, pooled_steps, last_only

    def frozen_frames(self, batch: Batch) -> dict[str, Tensor]:
        """`layers`: clips x frames x steps in a frame x layers x width."""
        outputs = self.encoder(batch.audio, batch.lengths)
        layers = torch.stack(outputs[-1:] if self.last_only else outputs, 2)
        if self.pooled_steps > 1:
            real = batch.real_steps(layers.shape[1], STEP_SAMPLES).view(-1, self.pooled_steps)
            real[:, 0] = True  # A group that is all padding is dropped later; this keeps it finite.
            layers = masked_mean(layers.view(*real.shape, *layers.shape[2:]), real)
        steps = STEPS_PER_FRAME // self.pooled_steps
        return {"layers": layers.view(len(batch.audio), -1, steps, *layers.shape[-2:])}


class EncoderModel(Model):
    reads_all_layers: ClassVar[bool] = False

    def __init__(self, config: EncoderModelConfig) -> None:
        encoder = build_encoder(config.encoder)
        super().__init__(config.model_copy(update={"encoder": encoder.config}))
        self.encoder = encoder
        self.depth = config.first_layers or encoder.depth
        if self.depth > encoder.depth:
            raise EarmarkError(
                f"network.first_layers is {self.depth}, "
                f"and {config.encoder.name} has {encoder.depth} layers"
            )
        if self.depth < encoder.depth:
            encoder.keep_first(self.depth)
        if config.standardize:
            features = encoder.width * (self.depth if self.reads_all_layers else 1)
            self.standardize = nn.BatchNorm1d(features, affine=False, momentum=0.02)

    def _pooled_layers(self) -> PooledLayers:
        # Pooled layers are small, so all are kept, and every model on the encoder shares them.
        pooled = self.config.pooled_steps
        last_only = pooled == 1 and not self.reads_all_layers
        return PooledLayers(self.encoder, pooled, last_only)

    def frozen_parts(self) -> list[FrozenPart]:
        return [self._pooled_layers()] if self.config.encoder.frozen else []

    def layers(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Clips x steps x layers (all, or just the last) x width, and which steps are real."""
        cached = "layers" in batch.frames
        layers = (batch.frames if cached else self._pooled_layers().frozen_frames(batch))["layers"]
        layers = layers[..., 0 if self.reads_all_layers else -1 :, :].flatten(1, 2).float()
        real = batch.real_steps(layers.shape[1], STEP_SAMPLES * self.config.pooled_steps)
        if self.config.standardize:
            layers = on_real_steps(self.standardize, layers.flatten(2), real).view(layers.shape)
        return layers, real

    def last_layer(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Clips x steps x width, and which steps are real."""
        layers, real = self.layers(batch)
        return layers[:, :, -1], real
