"""Checkpoints: safetensors files that carry their own configuration."""

import inspect
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file

from earmark.core.errors import EarmarkError
from earmark.core.files import atomic, file_sha256, require_format
from earmark.models.shared.base import Model, from_blueprint
from earmark.models.shared.recipe import Recipe

FORMAT_VERSION = 1
CHECKPOINT = "model.safetensors"


def read_header(path: Path) -> dict[str, Any]:
    with safe_open(path, "pt") as file:
        header: dict[str, Any] = json.loads((file.metadata() or {})["earmark"])
    require_format(path, header["format_version"], FORMAT_VERSION)
    return header


@dataclass(frozen=True)
class Checkpoint:
    model: Model
    recipe: Recipe
    training: dict[str, Any]
    """What it was trained on, its seed, and the epoch that was kept."""

    def save(self, path: Path) -> None:
        header = {
            "format_version": FORMAT_VERSION,
            "model": self.model.blueprint(),
            # Whatever depends on this file then also depends on the model's code.
            "source_sha256": file_sha256(Path(inspect.getfile(type(self.model)))),
            "parameters": sum(parameter.numel() for parameter in self.model.parameters()),
            "recipe": self.recipe.model_dump(),
            "training": self.training,
        }
        tensors = {
            name: value.cpu().contiguous() for name, value in self.model.state_dict().items()
        }
        with atomic(path) as partial:
            save_file(tensors, partial, metadata={"earmark": json.dumps(header)})

    @classmethod
    def load(cls, path: Path) -> "Checkpoint":
        try:
            header = read_header(path)
            model = from_blueprint(header["model"])
            model.load_state_dict(load_file(path))
        except (SafetensorError, KeyError, ValueError, RuntimeError) as error:
            raise EarmarkError(f"{path} is not an earmark checkpoint: {error!r}") from None
        return cls(model.eval(), Recipe.model_validate(header["recipe"]), header["training"])
