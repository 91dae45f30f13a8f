"""What the training loop and the inference engine ask of a model."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, Self, TypeAlias

import torch
from torch import Tensor, nn

from earmark.core.registry import member
from earmark.core.schema import Schema, parse

Kind: TypeAlias = Literal["mos", "localizers"]
Outputs: TypeAlias = dict[str, Tensor]
"""A name that begins with `frame_` has a value per 160 ms frame; any other, one per clip."""


@dataclass(frozen=True)
class Batch:
    audio: Tensor
    """Clips x samples."""
    lengths: Tensor
    """Each clip's samples before it was padded with zeros."""
    frames: dict[str, Tensor] = field(default_factory=dict)
    """Clips x 160 ms frames x ...: labels, and whatever `Model.frozen_frames` gave."""
    targets: dict[str, Tensor] = field(default_factory=dict)

    def real_steps(self, count: int, step_samples: int) -> Tensor:
        """Clips x steps: whether each step begins before its clip's padding does."""
        starts = torch.arange(count, device=self.lengths.device) * step_samples
        return starts < self.lengths[:, None]


class Model(nn.Module):
    """A module of `models/mos` or `models/localizers` names its subclass as `MODEL`."""

    Config: ClassVar[type[Schema]]
    paper_recipe: ClassVar[dict[str, Any]]
    localizes: ClassVar[bool] = False
    config: Any

    @classmethod
    def takes_localizer(cls, config: Any) -> bool:
        return False

    @classmethod
    def create(cls, config: Any, localizer: "Model | None" = None) -> Self:
        """A model that is ready to be trained."""
        return cls(config)

    def frozen_frames(self, batch: Batch) -> dict[str, Tensor]:
        """Per-frame inputs that training cannot change, and so computes once for each clip."""
        return {}

    def frozen_settings(self) -> dict[str, Any]:
        """The settings that `frozen_frames` depends on. Runs that agree share its results."""
        return self.blueprint()

    def forward(self, batch: Batch) -> Outputs:
        raise NotImplementedError

    def loss(self, outputs: Outputs, batch: Batch) -> Tensor:
        raise NotImplementedError

    def train(self, mode: bool = True) -> Self:
        """Frozen parts stay in evaluation mode, so that their dropout and statistics stay put."""
        super().train(mode)
        for part in self.children():
            parameters = list(part.parameters())
            if parameters and not any(parameter.requires_grad for parameter in parameters):
                part.eval()
        return self

    def blueprint(self) -> dict[str, Any]:
        """Enough to build this network again, with no download."""
        *_, kind, name = type(self).__module__.split(".")
        return {"kind": kind, "name": name, "config": self.config.model_dump(mode="json")}


def model_class(kind: Kind, name: str, key: str = "model") -> type[Model]:
    return member(f"earmark.models.{kind}", name, key).MODEL


def from_blueprint(blueprint: dict[str, Any]) -> Model:
    if blueprint["kind"] not in ("mos", "localizers"):
        raise KeyError(blueprint["kind"])
    cls = model_class(blueprint["kind"], blueprint["name"])
    return cls(parse(cls.Config, blueprint["config"], "config"))
