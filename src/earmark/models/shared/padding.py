"""Keeping a batch's padding out of means. `real` is clips x steps, and false on padding."""

from collections.abc import Callable

import torch
from torch import Tensor


def masked_mean(values: Tensor, real: Tensor) -> Tensor:
    """Over the real steps of clips x steps x ..., in float32."""
    weights = real / real.sum(1, keepdim=True)
    with torch.autocast(values.device.type, enabled=False):
        means = weights[:, None] @ values.reshape(*real.shape, -1).float()
    return means.view(len(values), *values.shape[2:])


def on_real_steps(layer: Callable[[Tensor], Tensor], values: Tensor, real: Tensor) -> Tensor:
    """`layer`, such as a batch norm, on one batch of all the real steps. Padding becomes zero."""
    if real.all():
        return layer(values.flatten(0, 1)).unflatten(0, real.shape)
    results = layer(values[real])
    return results.new_zeros(*real.shape, *results.shape[1:]).index_put((real,), results)
