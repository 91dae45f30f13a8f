"""Keeping a large model's memory from creeping up from one window to the next."""

from torch import nn

from earmark.core.memory import return_freed_memory

_LARGE_PARAMETERS = 50_000_000
"""From here the weights leave little room, and computing outweighs faulting pages in again."""


def trim_after_each_pass(model: nn.Module) -> None:
    """Give back the memory of its activations, if `model` is large."""
    is_large = sum(weights.numel() for weights in model.parameters()) > _LARGE_PARAMETERS
    if is_large:
        model.register_forward_hook(lambda *_: return_freed_memory())
