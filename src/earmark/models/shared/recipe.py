"""How a model is trained, and which part of a clip it hears."""

from typing import Any, Literal

from pydantic import Field

from earmark.core.schema import Schema


class Window(Schema):
    seconds: float = Field(ge=0.32, le=30)
    anchor: Literal["start", "centre", "random", "all"]
    """'all' covers the whole clip with as many windows as it takes."""
    pad: Literal["zeros", "repeat"]


WHOLE_CLIPS: dict[str, Any] = {
    # 187 frames: the most that fit in Whisper's 30 s.
    "crop": {"seconds": 29.92, "anchor": "random", "pad": "zeros"},
    "pad_to": "longest",
    "window": {"seconds": 29.92, "anchor": "all", "pad": "zeros"},
}


class Teacher(Schema):
    """A moving average of the weights. It is what is validated and kept."""

    decay: float = Field(0.999, ge=0, le=1)
    early_decay: float = Field(0.99, ge=0, le=1)
    early_epochs: int = Field(5, ge=0)


class Recipe(Schema):
    optimizer: Literal["adam", "adamw", "sgd", "rmsprop", "muon"] = "adam"
    learning_rate: float = Field(gt=0, le=1)
    encoder_learning_rate: float | None = Field(None, gt=0, le=1)
    weight_decay: float = Field(0, ge=0, le=1)
    momentum: float = Field(0.9, ge=0, lt=1)
    """Of SGD and RMSprop."""
    smoothing: float = Field(0.99, ge=0, lt=1)
    """Of RMSprop."""
    epsilon: float = Field(1e-8, gt=0)
    schedule: Literal["constant", "step", "cosine", "linear", "plateau"] = "constant"
    step_epochs: int = Field(10, ge=1)
    """'step' lowers the rate this often, and 'plateau' after a longer stall of the loss."""
    step_factor: float = Field(0.1, gt=0, le=1)
    plateau_threshold: float = Field(0.003, ge=0, lt=1)
    warm_up_share: float = Field(0.05, ge=0, lt=1)
    """Of all updates, for 'cosine' and 'linear'."""
    epochs: int = Field(ge=1)
    epoch_updates: int | None = Field(None, ge=1)
    """Makes an epoch this many updates, whatever the size of the corpus."""
    patience: int | None = Field(None, ge=1)
    """Stop this many epochs after the best one."""
    batch_size: int = Field(ge=1)
    accumulate: int = Field(1, ge=1)
    """Batches for each update."""
    max_gradient_norm: float | None = Field(None, gt=0)
    examples: Literal["clips", "votes", "listeners"] = "clips"
    """'votes' repeats a clip for each vote; 'listeners' adds each vote, with who cast it."""
    remove_listener_bias: bool = False
    """In no paper: correct each training clip's MOS for how harsh its own listeners are."""
    teacher: Teacher | None = None
    max_pitch_cents: float = Field(0, ge=0, le=1200)
    max_tempo_change: float = Field(0, ge=0, le=0.5)
    crop: Window
    """For training."""
    pad_to: Literal["crop", "longest"] = "crop"
    window: Window
    """For validation and the papers' tables."""
    select_by: Literal["lcc", "srcc", "mse", "l1", "system_srcc", "eer", "f1"]
    validate_every: int = Field(1, ge=1)
    mixed_precision: bool = True
    """bfloat16, on processors that have it."""
