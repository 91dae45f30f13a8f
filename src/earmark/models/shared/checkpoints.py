"""Checkpoints: safetensors files that carry their own configuration."""

import inspect
import json
from collections.abc import Callable, Container
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch.overrides import TorchFunctionMode

from earmark.core.errors import EarmarkError
from earmark.core.files import atomic, file_sha256, require_format
from earmark.models.shared.base import Model, from_blueprint
from earmark.models.shared.recipe import Recipe
from earmark.models.shared.streaming import stream_layers

FORMAT_VERSION = 1
_ENCODER_TYPES = ("wavlm", "wav2vec2", "hubert", "whisper")
_KEYS_THAT_NAME_CODE = ("auto_map", "_implementation", "quantization_config")


def read_header(path: Path) -> dict[str, Any]:
    with safe_open(path, "pt") as file:
        text = (file.metadata() or {})["earmark"]
    header: dict[str, Any] = json.loads(text, object_hook=_self_contained)
    require_format(path, header["format_version"], FORMAT_VERSION)
    return header


@dataclass(frozen=True)
class Checkpoint:
    model: Model
    recipe: Recipe
    training: dict[str, Any]
    """What it was trained on, its seed, and the epoch that was kept."""
    hardware: dict[str, Any] | None = None
    """Of the machine that trained it."""

    def save(self, path: Path) -> None:
        header = {
            "format_version": FORMAT_VERSION,
            "model": self.model.blueprint(),
            # Whatever depends on this file then also depends on the model's code.
            "source_sha256": file_sha256(Path(inspect.getfile(type(self.model)))),
            "parameters": sum(parameter.numel() for parameter in self.model.parameters()),
            "recipe": self.recipe.model_dump(),
            "training": self.training,
            "hardware": self.hardware,
        }
        tensors = {
            name: value.cpu().contiguous() for name, value in self.model.state_dict().items()
        }
        with atomic(path) as partial:
            partial.touch()
            usual = partial.stat().st_mode
            save_file(tensors, partial, metadata={"earmark": json.dumps(header)})
            partial.chmod(usual)  # safetensors makes it private, which would shut out a team.

    @classmethod
    def load(cls, path: Path, streamed: bool = False) -> Checkpoint:
        """Nothing is downloaded, and no code is run but earmark's and the workspace's plugins.

        A `streamed` model can only predict, on the CPU, and holds one big layer at a time.
        """
        try:
            header = read_header(path)
            with _WithoutRandomWeights():
                model = from_blueprint(header["model"])
            with safe_open(path, "pt") as file:
                names = file.keys()
            later = stream_layers(model, path) if streamed else set()
            load_tensors(model, path, {name: name for name in names}, later)
            recipe = Recipe.model_validate(header["recipe"])
            return cls(model.eval(), recipe, header["training"], header.get("hardware"))
        except (SafetensorError, LookupError, TypeError, ValueError, RuntimeError) as error:
            raise EarmarkError(f"{path} is not an earmark checkpoint: {error}") from None


def load_tensors(
    model: Model, path: Path, stored_names: dict[str, str], later: Container[str] = ()
) -> None:
    """A tensor at a time: with the whole file mapped, the weights would be in memory twice."""
    targets = model.state_dict()
    if differing := targets.keys() ^ stored_names.keys():
        raise ValueError(f"its tensors are not the network's, such as {min(differing)}")
    for name, target in targets.items():
        with safe_open(path, "pt") as file:
            stored = file.get_tensor(stored_names[name]).view(target.shape)
            if name not in later:
                target.copy_(stored)


def _self_contained(part: dict[str, Any]) -> dict[str, Any]:
    """Refuse the settings that would send transformers to a folder or to the hub for code."""
    for key, value in part.items():
        if value and key.endswith(_KEYS_THAT_NAME_CODE):
            raise ValueError(f"its '{key}' names code outside earmark")
        if key.endswith("encoder") and isinstance(value, dict) and value.get("name") != "compact":
            architecture = dict(value.get("pretrained") or {}).get("architecture", {})
            if dict(architecture).get("model_type") not in _ENCODER_TYPES:
                raise ValueError(f"it does not hold its encoder, '{value.get('name')}'")
    return part


class _WithoutRandomWeights(TorchFunctionMode):
    """Skip initial values that the file replaces. Whisper's unused decoder then takes no memory."""

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        if getattr(func, "__name__", "").endswith(("uniform_", "normal_")):
            return args[0] if args else kwargs["tensor"]
        return func(*args, **kwargs or {})
