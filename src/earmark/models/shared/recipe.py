"""How a model is trained, and which part of a clip it hears."""

from typing import Literal

from pydantic import Field

from earmark.core.schema import Schema


class Window(Schema):
    seconds: float = Field(ge=0.32, le=30)
    anchor: Literal["start", "centre", "random", "all"]
    """'all' covers the whole clip with as many windows as it takes."""
    pad: Literal["zeros", "repeat"]


class Recipe(Schema):
    optimizer: Literal["adam", "adamw"] = "adam"
    learning_rate: float = Field(gt=0, le=1)
    encoder_learning_rate: float | None = Field(None, gt=0, le=1)
    weight_decay: float = Field(0, ge=0, le=1)
    schedule: Literal["constant", "step", "cosine"] = "constant"
    step_epochs: int = Field(10, ge=1)
    step_factor: float = Field(0.1, gt=0, le=1)
    epochs: int = Field(ge=1)
    batch_size: int = Field(ge=2)
    max_gradient_norm: float | None = Field(None, gt=0)
    crop: Window
    """For training."""
    window: Window
    """For validation and the papers' tables."""
    select_by: Literal["lcc", "srcc", "mse", "eer", "f1"]
    validate_every: int = Field(1, ge=1)
    mixed_precision: bool = True
    """bfloat16, on processors that have it."""
