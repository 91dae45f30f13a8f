"""Keeping a large model's memory from creeping up from one window to the next."""

import ctypes
import platform

from torch import nn

_LARGE_PARAMETERS = 50_000_000
"""From here the weights leave little room, and computing outweighs faulting pages in again."""


def trim_after_each_pass(model: nn.Module) -> None:
    """Have glibc return the holes that activations leave in its heap, if `model` is large."""
    is_large = sum(weights.numel() for weights in model.parameters()) > _LARGE_PARAMETERS
    if is_large and platform.libc_ver()[0] == "glibc":
        model.register_forward_hook(_trim)


def _trim(*_: object) -> None:
    ctypes.CDLL(None).malloc_trim(0)
