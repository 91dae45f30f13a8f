"""The layers of the networks that train from scratch on a CPU.

Each one's weights are one matrix, which Muon needs.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

PATCH_HOPS, PATCH_BINS = 2, 4
PATCH_VALUES = PATCH_HOPS * PATCH_BINS


def patches(spectrum: Tensor) -> Tensor:
    """Clips x hops x bins become maps whose channels are a patch: one channel alone is slow."""
    hops = spectrum.unflatten(2, (-1, PATCH_BINS)).unflatten(1, (-1, PATCH_HOPS)).unbind(2)
    return torch.cat(hops, 3).permute(0, 3, 1, 2)


class Spectral(nn.Module):
    """A 3 x 3 convolution over time and frequency."""

    def __init__(self, inputs: int, outputs: int, stride: tuple[int, int] = (1, 1)) -> None:
        super().__init__()
        self.stride, self.norm = stride, nn.BatchNorm2d(outputs)
        self.weight = nn.Parameter(torch.randn(outputs, 9 * inputs) / (27 * inputs) ** 0.5)

    def forward(self, maps: Tensor) -> Tensor:
        kernel, norm = self.weight.unflatten(1, (3, 3, -1)).permute(0, 3, 1, 2), self.norm
        if self.training:
            return norm(functional.conv2d(maps, kernel, None, self.stride, 1)).relu_()
        assert norm.running_mean is not None and norm.running_var is not None
        # Scaling the kernel is less work than scaling the maps.
        kernel, bias = nn.utils.fuse_conv_bn_weights(
            kernel, None, norm.running_mean, norm.running_var, norm.eps, norm.weight, norm.bias
        )
        return functional.conv2d(maps, kernel, bias, self.stride, 1).relu_()


class Temporal(nn.Module):
    """A dilated convolution over three steps, as a product with one matrix."""

    def __init__(self, width: int, dilation: int) -> None:
        super().__init__()
        self.dilation = dilation
        self.norm, self.mix = nn.LayerNorm(width), nn.Linear(3 * width, width)

    def forward(self, steps: Tensor) -> Tensor:
        reach, count = self.dilation, steps.shape[1]
        padded = functional.pad(self.norm(steps), (0, 0, reach, reach))
        taps = torch.cat([padded[:, at : at + count] for at in (0, reach, 2 * reach)], 2)
        return steps + functional.gelu(self.mix(taps))
