"""Element-wise dropout that costs one multiplication."""

import torch
from torch import Tensor, nn
from torch.nn import functional

_PERIOD = 1_000_003


class ShiftedDropout(nn.Module):
    """Each mask is a random stretch of one long random pattern.

    On a CPU, drawing a fresh number for every element of a large feature map takes longer than
    the convolution that made it. The period is prime, so it never lines up with rows or channels.
    """

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate
        self._pattern = torch.empty(0)

    def forward(self, hidden: Tensor) -> Tensor:
        if not self.training or hidden.device.type != "cpu":
            return functional.dropout(hidden, self.rate, self.training)
        repeats = hidden.numel() // _PERIOD + 2
        if len(self._pattern) < repeats * _PERIOD or self._pattern.dtype != hidden.dtype:
            kept = torch.rand(_PERIOD, generator=torch.Generator().manual_seed(0)) >= self.rate
            self._pattern = (kept / (1 - self.rate)).to(hidden.dtype).repeat(repeats)
        shift = int(torch.randint(_PERIOD, ()))
        return hidden * self._pattern.as_strided(hidden.shape, hidden.stride(), shift)
