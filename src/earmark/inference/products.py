"""Float32 linear layers through oneDNN. PyTorch gives them to MKL, which is slow on AMD's cores."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from torch import Tensor, nn
from torch.utils._python_dispatch import TorchDispatchMode

_WIDE_WEIGHTS = 500_000
"""Of a model's largest linear layer. In a narrower model, watching each operation costs more."""


class _OneDnnProducts(TorchDispatchMode):
    """It works on operators, since WavLM's attention never calls its linear modules."""

    def __torch_dispatch__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        if func is torch.ops.aten.linear.default and args[0].dtype == torch.float32:
            return _product(*args)
        return func(*args, **kwargs or {})


def _product(inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Any:
    return torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "none", [], "")


def products_for(model: nn.Module) -> Callable[[], AbstractContextManager[Any]]:
    """The context to predict in."""
    gains = torch.backends.mkl.is_available() and any(
        layer.weight.is_cpu and layer.weight.numel() >= _WIDE_WEIGHTS
        for layer in model.modules()
        if isinstance(layer, nn.Linear)
    )
    return _OneDnnProducts if gains else nullcontext
