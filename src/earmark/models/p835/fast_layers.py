"""Stand-ins for the networks' layers that run faster on a CPU, and cannot be trained."""

from collections.abc import Sequence
from copy import deepcopy
from typing import Any, cast

import numpy as np
import torch
from torch import Tensor, nn

from earmark.models.p835 import sparse
from earmark.models.p835.networks import Body, ConvRelu

_WIDE = 64
"""From this many inputs, a layer waits on fetching its weights, so 16-bit ones are faster."""


def _packed(layer: ConvRelu, transposed: bool, reduced_precision: bool) -> sparse.Layer:
    """Lines are frames, or bins if `transposed`."""
    weights = layer.weight.permute(*((2, 1, 3, 0) if transposed else (3, 1, 2, 0)))
    if reduced_precision and layer.in_channels >= _WIDE:
        weights = weights.half().view(torch.int16)  # bfloat16 can move a score by over 0.01.
    bias = cast(Tensor, layer.bias)
    return sparse.Layer(weights.contiguous().numpy(), bias.numpy())


def _room(cells: int, channels: int) -> sparse.Entries:
    """For maps without any zero. Pages that are never reached cost nothing."""
    size = cells * channels
    return sparse.Entries(
        np.empty(size, np.float32), np.empty(size, np.int32), np.zeros(cells + 1, np.int32)
    )


def _entries(maps: Tensor) -> sparse.Entries:
    dense = maps.permute(0, 2, 3, 1).contiguous().numpy()
    batch, lines, cells, channels = dense.shape
    if channels == 1:  # A spectrogram, whose negative values count too.
        places = np.tile(np.arange(cells, dtype=np.int32), batch * lines)
        return sparse.Entries(dense.ravel(), places, np.arange(dense.size + 1, dtype=np.int32))
    entries = _room(batch * lines * cells, channels)
    sparse.list_positive(channels)(dense, *entries)
    return entries


class SparseConvolutions(nn.Module):
    """Layers in series and a max pool of side 1 or 2, with no dense maps between them."""

    def __init__(self, layers: Sequence[ConvRelu], pool: int, reduced_precision: bool) -> None:
        super().__init__()
        self._pool = pool
        self._layers = [
            _packed(layer, number % 2 == 1, reduced_precision)
            for number, layer in enumerate(layers)
        ]

    def __len__(self) -> int:
        return len(self._layers)

    def forward(self, maps: Tensor) -> Tensor:
        batch, _, lines, cells = maps.shape
        entries = _entries(maps)
        *inner, last = self._layers
        for layer in inner:
            new = _room(batch * lines * cells, len(layer.bias))
            sparse.convolution(len(layer.bias))((batch, lines, cells), *entries, *layer, 0, *new)
            entries, lines, cells = new, cells, lines
        pool = self._pool
        result = torch.zeros(batch, cells // pool, lines // pool, len(last.bias))
        target = _room(0, 0)._replace(values=result.numpy().ravel())
        sparse.convolution(len(last.bias))((batch, lines, cells), *entries, *last, pool, *target)
        return result.permute(0, 3, 2, 1) if len(self) % 2 else result.permute(0, 3, 1, 2)


class PoolWithoutIndices(nn.Module):
    """A 2x2 max pool. Torch's own also records where each maximum was, which doubles its time."""

    def forward(self, maps: Tensor) -> Tensor:
        rows = torch.maximum(maps[:, :, :-1:2], maps[:, :, 1::2])
        return torch.maximum(rows[..., :-1:2], rows[..., 1::2])


def for_inference(body: Body, reduced_precision: bool) -> Body:
    """A copy of `body` with fast layers."""
    fast: Any = deepcopy(body).requires_grad_(False)
    for stage in fast.stages:
        stage.convolutions = SparseConvolutions(stage.convolutions, stage.pool, reduced_precision)
        stage.pooling = nn.Identity()
    last = SparseConvolutions(fast.last[1:], 1, reduced_precision)
    fast.last = nn.Sequential(PoolWithoutIndices(), last)
    return fast
