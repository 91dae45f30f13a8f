"""A checkpoint from a user's file: one of ours, or DNSMOS Pro's published weights."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from torch.overrides import TorchFunctionMode

from earmark.core.errors import EarmarkError
from earmark.core.files import require_format
from earmark.models.shared.base import Model, from_blueprint, model_class
from earmark.models.shared.checkpoints import FORMAT_VERSION, Checkpoint
from earmark.models.shared.recipe import Recipe

_PUBLISHED_PREFIX = "_encoder.encoder"
_ENCODER_TYPES = ("wavlm", "wav2vec2", "hubert", "whisper")
_KEYS_THAT_NAME_CODE = ("auto_map", "_implementation", "quantization_config")


def load_checkpoint(path: Path) -> Checkpoint:
    """Nothing that the file names is downloaded or run."""
    try:
        with safe_open(path, "pt") as file:
            header, names = (file.metadata() or {}).get("earmark"), file.keys()
        if header is not None:
            return _ours(path, json.loads(header, object_hook=_self_contained), names)
        if not any(name.startswith(_PUBLISHED_PREFIX) for name in names):
            raise ValueError("it holds some other network")
        return _dnsmos_pro(path, names)
    except (SafetensorError, LookupError, TypeError, ValueError, RuntimeError) as error:
        raise EarmarkError(
            f"{path} is neither an earmark checkpoint nor DNSMOS Pro as safetensors: {error}"
        ) from None


def _ours(path: Path, header: dict[str, Any], names: list[str]) -> Checkpoint:
    require_format(path, header["format_version"], FORMAT_VERSION)
    with _WithoutRandomWeights():
        model = from_blueprint(header["model"])
    _fill(model, path, {name: name for name in names})
    return Checkpoint(model.eval(), Recipe.model_validate(header["recipe"]), header["training"])


def _dnsmos_pro(path: Path, names: list[str]) -> Checkpoint:
    cls = model_class("mos", "dnsmos_pro")
    model = cls(cls.Config())
    ours = (
        name.replace(_PUBLISHED_PREFIX, "convolutions").removeprefix("_head.") for name in names
    )
    _fill(model, path, dict(zip(ours, names, strict=True)))
    return Checkpoint(model.eval(), Recipe(**cls.paper_recipe), {"published": path.stem})


def _fill(model: Model, path: Path, stored_names: dict[str, str]) -> None:
    """A tensor at a time: with the whole file mapped, the weights would be in memory twice."""
    targets = model.state_dict()
    if differing := targets.keys() ^ stored_names.keys():
        raise ValueError(f"its tensors are not the network's, such as {min(differing)}")
    for name, target in targets.items():
        with safe_open(path, "pt") as file:
            target.copy_(file.get_tensor(stored_names[name]).view(target.shape))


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
