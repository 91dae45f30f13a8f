"""A checkpoint from a user's file: one of ours, or DNSMOS Pro's published weights."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file
from torch.overrides import TorchFunctionMode

from earmark.core.errors import EarmarkError
from earmark.models.shared.base import model_class
from earmark.models.shared.checkpoints import Checkpoint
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
            json.loads(header, object_hook=_self_contained)
            with _WithoutRandomWeights():
                return Checkpoint.load(path)
        if not any(name.startswith(_PUBLISHED_PREFIX) for name in names):
            raise ValueError("it holds some other network")
        return _dnsmos_pro(path)
    except (SafetensorError, LookupError, TypeError, ValueError, RuntimeError) as error:
        raise EarmarkError(
            f"{path} is neither an earmark checkpoint nor DNSMOS Pro as safetensors: {error}"
        ) from None


def _dnsmos_pro(path: Path) -> Checkpoint:
    cls = model_class("mos", "dnsmos_pro")
    model = cls(cls.Config())
    model.load_state_dict(
        {
            name.replace(_PUBLISHED_PREFIX, "convolutions").removeprefix("_head."): tensor
            for name, tensor in load_file(path).items()
        }
    )
    return Checkpoint(model.eval(), Recipe(**cls.paper_recipe), {"published": path.stem})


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
