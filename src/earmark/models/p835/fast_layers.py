"""Stand-ins for the networks' layers that run faster on a CPU, and cannot be trained."""

from collections.abc import Callable
from copy import deepcopy
from functools import partial
from typing import Any, cast

import torch
from torch import Tensor, nn

from earmark.models.p835 import winograd
from earmark.models.p835.networks import Body, ConvRelu

_BAND_TILES = 120
"""Tiles transformed at a time: enough to reuse the weights, few enough to stay in cache."""
_POINTS = winograd.TILE**2


class PackedConv(nn.Module):
    """oneDNN's convolution with its activation fused, and its weights laid out only once."""

    def __init__(
        self, weight: Tensor, bias: Tensor, typical_shape: list[int], activation: str
    ) -> None:
        super().__init__()
        groups = typical_shape[1] // weight.shape[1]
        self._geometry = ([weight.shape[2] // 2] * 2, [1, 1], [1, 1], groups)
        pack = torch.ops.mkldnn._reorder_convolution_weight
        self._weight = pack(weight, *self._geometry, typical_shape)
        self._bias, self._activation = bias, activation

    def forward(self, maps: Tensor) -> Tensor:
        maps = maps.to(self._bias.dtype, memory_format=torch.channels_last)
        return torch.ops.mkldnn._convolution_pointwise(
            maps, self._weight, self._bias, *self._geometry, self._activation, [], ""
        )


class WinogradConv(nn.Module):
    """A fifth of the multiplications. In float32 only, as the transforms magnify rounding."""

    def __init__(self, layer: ConvRelu) -> None:
        super().__init__()
        assert layer.bias is not None
        self._inputs, self._outputs = layer.in_channels, layer.out_channels
        transform = torch.from_numpy(winograd.KERNEL_TRANSFORM)
        weight = torch.einsum("ia,jb,ocab->ijoc", transform, transform, layer.weight.double())
        # Point (1, 1) of a tile is added once to each of its outputs, so it can carry the bias.
        bias = torch.zeros(weight.shape[:3])
        bias[1, 1] = layer.bias
        # A grouped 1x1 convolution is torch's one way to oneDNN's batched float32 products.
        self._multiply = PackedConv(
            weight.float().reshape(-1, self._inputs, 1, 1),
            bias.flatten(),
            [1, _POINTS * self._inputs, 1, _BAND_TILES],
            "none",
        )

    def forward(self, maps: Tensor) -> Tensor:
        batch, _, rows, bins = maps.shape
        fill = self._tile_filler(maps)
        result = torch.empty(batch, rows, bins, self._outputs)
        target = result.flatten(2).numpy()
        count = batch * winograd.tiles_over(rows) * winograd.tiles_over(bins)
        band = torch.empty(1, 1, _BAND_TILES, _POINTS * self._inputs)
        for first in range(0, count, _BAND_TILES):
            tiles = band[:, :, : count - first]
            fill(tiles.numpy()[0, 0], first)
            products = self._multiply.forward(tiles.permute(0, 3, 1, 2))
            winograd.output_transform(self._outputs)(products.numpy()[0, :, 0].T, target, first)
        return result.permute(0, 3, 1, 2)

    def _tile_filler(self, maps: Tensor) -> Callable[[winograd.Floats, int], None]:
        source = maps.permute(0, 2, 3, 1).float().contiguous().flatten(2).numpy()
        return partial(winograd.input_transform(self._inputs), source)


class StemAndWinogradConv(WinogradConv):
    """A network's first two layers in one, so that the maps between them are never stored."""

    def __init__(self, stem: ConvRelu, layer: ConvRelu) -> None:
        super().__init__(layer)
        assert stem.bias is not None
        self._stem = torch.vstack([stem.weight.flatten(1).T, stem.bias]).contiguous().numpy()

    def _tile_filler(self, maps: Tensor) -> Callable[[winograd.Floats, int], None]:
        images = nn.functional.pad(maps[:, 0], (1, 1, 1, 1)).numpy()
        return partial(winograd.stem_transform(self._inputs), self._stem, images)


class PoolWithoutIndices(nn.Module):
    """A 2x2 max pool. Torch's own also records where each maximum was, which doubles its time."""

    def forward(self, maps: Tensor) -> Tensor:
        rows = torch.maximum(maps[:, :, :-1:2], maps[:, :, 1::2])
        return torch.maximum(rows[..., :-1:2], rows[..., 1::2])


def _direct(layer: ConvRelu, dtype: torch.dtype) -> PackedConv:
    assert layer.bias is not None
    shape = [1, layer.in_channels, 100, 100]
    return PackedConv(layer.weight.to(dtype), layer.bias.to(dtype), shape, "relu")


def for_inference(body: Body, reduced_precision: bool) -> Body:
    """A copy of `body` with fast layers, if this build of torch has oneDNN.

    Only the second stage can take bfloat16: in the wide layers before it Winograd's float32 is
    faster, and the small ones after it would save little and bring the error close to 0.01.
    """
    fast = deepcopy(body).requires_grad_(False)
    if not torch.backends.mkldnn.is_available():
        return fast
    first, second = (cast(Any, stage).convolutions for stage in fast.stages[:2])
    if len(first) == 1:
        first[0] = _direct(first[0], torch.float32)
    else:
        first[0], first[1] = nn.Identity(), StemAndWinogradConv(first[0], first[1])
    if reduced_precision:
        second[0] = _direct(second[0], torch.bfloat16)
    for name, layer in list(fast.named_modules()):
        if isinstance(layer, ConvRelu):
            fast.set_submodule(name, WinogradConv(layer))
        elif isinstance(layer, nn.MaxPool2d):
            fast.set_submodule(name, PoolWithoutIndices())
    return fast
