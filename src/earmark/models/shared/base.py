"""What the training loop and the inference engine ask of a model."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from earmark.core.errors import EarmarkError
from earmark.core.registry import is_plugin, member, plugin_class, source_file
from earmark.core.schema import Schema, parse
from earmark.models.shared.recipe import Recipe

type Kind = Literal["mos", "localizers"]
type Outputs = dict[str, Tensor]
"""A name that begins with `frame_` has a value per 160 ms frame; any other, one per clip.

In training mode there may be more, of any shape, for the loss.
"""
MEAN_LISTENER = 0


@dataclass(frozen=True)
class Batch:
    audio: Tensor
    """Clips x samples."""
    lengths: Tensor
    """Each clip's samples before it was padded with zeros."""
    frames: dict[str, Tensor] = field(default_factory=dict)
    """Clips x 160 ms frames x ...: labels, and whatever `Model.frozen_frames` gave."""
    targets: dict[str, Tensor] = field(default_factory=dict)
    """The ratings and, when they are single votes, the `listener` who cast each."""

    def real_steps(self, count: int, step_samples: int) -> Tensor:
        """Clips x steps: whether each step begins before its clip's padding does."""
        starts = torch.arange(count, device=self.lengths.device) * step_samples
        return starts < self.lengths[:, None]


class Model(nn.Module):
    """A module of `models/mos` or `models/localizers` names its subclass as `MODEL`."""

    Config: ClassVar[type[Schema]] = Schema
    paper_recipe: ClassVar[dict[str, Any]]
    localizes: ClassVar[bool] = False
    scales: ClassVar[tuple[str, ...]] = ("mos",)
    """The columns of a rated corpus that it learns, each an output of the same name."""
    calibrates: ClassVar[bool] = False
    config: Any

    def __init__(self, config: Any = None) -> None:
        super().__init__()
        self.config = config

    @property
    def classes(self) -> dict[str, str]:
        """The code and title of each column of `frame_class`, if it says what the damage is."""
        return {}

    @classmethod
    def listener_slots(cls, config: Any) -> int:
        """How many listeners it can tell apart, the mean listener included."""
        return 1

    @classmethod
    def takes_localizer(cls, config: Any) -> bool:
        return False

    @classmethod
    def create(cls, config: Any, localizer: Model | None = None) -> Self:
        """A model that is ready to be trained."""
        return cls(config)

    def frozen_parts(self) -> list[FrozenPart]:
        """What training cannot change, and so runs only once on each clip."""
        return []

    def frozen_frames(self, batch: Batch) -> dict[str, Tensor]:
        return {
            name: frames
            for part in self.frozen_parts()
            for name, frames in part.frozen_frames(batch).items()
        }

    def forward(self, batch: Batch) -> Outputs:
        raise NotImplementedError

    def loss(self, outputs: Outputs, batch: Batch) -> Tensor:
        raise NotImplementedError

    def pooled(self, frames: Mapping[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
        """A clip's scores, if they follow from the outputs for all of its frames."""
        return {}

    def teacher_loss(self, outputs: Outputs, teacher: Outputs) -> Tensor | float:
        """Added to the loss when the recipe has a teacher, which heard the same batch."""
        return 0

    def calibrate(
        self, outputs: Mapping[str, NDArray[Any]], ratings: Mapping[str, NDArray[Any]]
    ) -> None:
        """If `calibrates`, called once after training, with a row for each validation clip."""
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
        cls = type(self)
        if cls.__module__.startswith("earmark.models."):
            *_, kind, name = cls.__module__.split(".")
        else:
            kind = "localizers" if cls.localizes else "mos"
            name = f"{Path(inspect.getfile(cls)).name}:{cls.__name__}"
        return {"kind": kind, "name": name, "config": self.config.model_dump(mode="json")}


class FrozenPart(Model):
    """A view of a model's frozen weights, whose `frozen_frames` can be kept on disk.

    Models share those frames when their parts agree in weights, `config` (plain data) and `code`.
    """

    title: ClassVar[str]
    code: tuple[str, ...]
    """The modules that compute the frames."""


def model_source(kind: Kind, name: str, key: str = "model") -> Path:
    """The file that defines a run's model, found without importing it."""
    return source_file(f"earmark.models.{kind}", name, key)


def model_class(kind: Kind, name: str, key: str = "model") -> type[Model]:
    if not is_plugin(name):
        return member(f"earmark.models.{kind}", name, key).MODEL
    source = model_source(kind, name, key)
    cls = plugin_class(name, source.parent)
    if not (isinstance(cls, type) and issubclass(cls, Model) and hasattr(cls, "paper_recipe")):
        raise EarmarkError(f"{key}: '{name}' must be a subclass of Model, with a paper_recipe")
    if cls.__module__.startswith("earmark.") or not name.endswith(f":{cls.__name__}"):
        raise EarmarkError(f"{key}: '{name}' must be defined in {source}, under that name")
    parse(Recipe, cls.paper_recipe, f"{source}, paper_recipe")
    return cls


def from_blueprint(blueprint: dict[str, Any]) -> Model:
    if blueprint["kind"] not in ("mos", "localizers"):
        raise KeyError(blueprint["kind"])
    cls = model_class(blueprint["kind"], blueprint["name"])
    return cls(parse(cls.Config, blueprint["config"], "config"))
