"""A checkpoint from a user's file: one of ours, or DNSMOS Pro's published weights."""

from pathlib import Path

from safetensors import SafetensorError, safe_open

from earmark.core.errors import EarmarkError
from earmark.models.shared.base import model_class
from earmark.models.shared.checkpoints import Checkpoint, load_tensors
from earmark.models.shared.hardware import best_device
from earmark.models.shared.recipe import Recipe

_PUBLISHED_PREFIX = "_encoder.encoder"
_LARGE_BYTES = 200_000_000


def load_checkpoint(path: Path, in_little_memory: bool = False) -> Checkpoint:
    try:
        with safe_open(path, "pt") as file:
            is_ours, names = "earmark" in (file.metadata() or {}), file.keys()
        if is_ours:
            is_large = path.stat().st_size > _LARGE_BYTES and best_device().type == "cpu"
            return Checkpoint.load(path, streamed=in_little_memory and is_large)
        if not any(name.startswith(_PUBLISHED_PREFIX) for name in names):
            raise ValueError("it holds some other network")
        return _dnsmos_pro(path, names)
    except (SafetensorError, ValueError, RuntimeError) as error:
        raise EarmarkError(
            f"{path} is neither an earmark checkpoint nor DNSMOS Pro as safetensors: {error}"
        ) from None


def _dnsmos_pro(path: Path, names: list[str]) -> Checkpoint:
    cls = model_class("mos", "dnsmos_pro")
    model = cls(cls.Config())
    ours = (
        name.replace(_PUBLISHED_PREFIX, "convolutions").removeprefix("_head.") for name in names
    )
    load_tensors(model, path, dict(zip(ours, names, strict=True)))
    return Checkpoint(model.eval(), Recipe(**cls.paper_recipe), {"published": path.stem})
