"""Stand-ins for `ConvRelu` that run faster on a CPU, and cannot be trained."""

from copy import deepcopy

import torch
from torch import Tensor, nn

from earmark.models.p835 import winograd
from earmark.models.p835.networks import Body, ConvRelu

_BAND_TILES = 108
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
        source = maps.permute(0, 2, 3, 1).float().contiguous().flatten(2).numpy()
        result = torch.empty(batch, rows, bins, self._outputs)
        target = result.flatten(2).numpy()
        count = batch * winograd.tiles_over(rows) * winograd.tiles_over(bins)
        band = torch.empty(1, 1, _BAND_TILES, _POINTS * self._inputs)
        for first in range(0, count, _BAND_TILES):
            tiles = band[:, :, : count - first]
            winograd.input_transform(self._inputs)(source, tiles.numpy()[0, 0], first)
            products = self._multiply.forward(tiles.permute(0, 3, 1, 2))
            winograd.output_transform(self._outputs)(products.numpy()[0, :, 0].T, target, first)
        return result.permute(0, 3, 1, 2)


def _stand_in(layer: ConvRelu, reduced_precision: bool) -> nn.Module:
    assert layer.bias is not None
    reduced = reduced_precision and layer.in_channels <= 32 and layer.out_channels <= 64
    if layer.in_channels > 1 and not reduced:
        return WinogradConv(layer)
    dtype = torch.bfloat16 if reduced else torch.float32
    shape = [1, layer.in_channels, 100, 100]
    return PackedConv(layer.weight.to(dtype), layer.bias.to(dtype), shape, "relu")


def for_inference(body: Body, reduced_precision: bool) -> Body:
    """A copy of `body` with fast convolutions, if this build of torch has oneDNN."""
    fast = deepcopy(body).requires_grad_(False)
    if torch.backends.mkldnn.is_available():
        for name, layer in list(fast.named_modules()):
            if isinstance(layer, ConvRelu):
                fast.set_submodule(name, _stand_in(layer, reduced_precision))
    return fast
