"""Running a large model in little memory: each big layer is read from its file when its turn comes.

The system keeps the file in its cache, which every worker shares, so this costs little time.
"""

from pathlib import Path

import torch
from safetensors import safe_open
from torch import nn

from earmark.core.errors import EarmarkError
from earmark.core.files import stamp
from earmark.core.memory import return_freed_memory

_BIG_LAYER_WEIGHTS, _HUGE_MODEL_WEIGHTS = 1_000_000, 200_000_000


def _size(part: nn.Module) -> int:
    return sum(weights.numel() for weights in part.parameters())


def is_huge(model: nn.Module) -> bool:
    return _size(model) > _HUGE_MODEL_WEIGHTS


def stream_layers(model: nn.Module, path: Path) -> set[str]:
    """Returns the names of the weights that need no loading now."""
    names: set[str] = set()
    for prefix, stack in model.named_modules():
        for number, layer in stack.named_children() if isinstance(stack, nn.ModuleList) else ():
            weights = dict(layer.named_parameters(f"{prefix}.{number}"))
            if _size(layer) >= _BIG_LAYER_WEIGHTS and names.isdisjoint(weights):
                _stream(layer, weights, path)
                names.update(weights)
    _close_holes(model)
    return names


def _close_holes(model: nn.Module) -> None:
    """Freed activations add up from window to window, and to 0.5 GB in one pass of a huge model."""
    model.register_forward_hook(lambda *_: return_freed_memory())
    if is_huge(model):
        stacks = (m for m in model.modules() if isinstance(m, nn.ModuleList | nn.Sequential))
        for layer in (layer for stack in stacks for layer in stack.children()):
            if _size(layer) >= _BIG_LAYER_WEIGHTS:
                layer.register_forward_pre_hook(lambda *_: return_freed_memory())


def _stream(layer: nn.Module, weights: dict[str, nn.Parameter], path: Path) -> None:
    path, first_seen = path.absolute(), stamp(path)
    shapes = {name: weight.shape for name, weight in weights.items()}

    @torch.inference_mode(False)
    def read(*_: object) -> None:
        if stamp(path) != first_seen:
            raise EarmarkError(f"{path} changed while it was in use: run this again")
        with safe_open(path, "pt") as file:
            for name, weight in weights.items():
                weight.data = file.get_tensor(name).to(weight.dtype).view(shapes[name])

    @torch.inference_mode(False)
    def drop(*_: object) -> None:
        for name, weight in weights.items():
            weight.data = weight.new_full((), torch.nan).expand(shapes[name])

    drop()
    layer.register_forward_pre_hook(read)
    layer.register_forward_hook(drop)
