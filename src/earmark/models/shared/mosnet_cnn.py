"""The twelve convolutions that DeePMOS and MOSA-Net+ both take from MOSNet."""

from itertools import pairwise

from pydantic import Field
from torch import Tensor, nn

from earmark.models.shared.dropout import ShiftedDropout
from earmark.models.shared.spectral import MaskedStack, SpectralConfig

_BINS_LEFT = 4


class MosnetCnnConfig(SpectralConfig):
    channels: int = Field(16, ge=1, le=128)
    """Of the first stage. Each of the other three doubles it."""
    dropout: float = Field(0.3, ge=0, lt=1)


class MosnetCnn(nn.Module):
    """Clips x steps x 257 to clips x steps x `width`."""

    def __init__(self, config: MosnetCnnConfig) -> None:
        super().__init__()
        channels = [1, *(config.channels * 2**stage for stage in range(4))]
        layers: list[nn.Module] = []
        for inputs, outputs in pairwise(channels):
            layers += [
                nn.Conv2d(inputs, outputs, 3, padding=1),
                nn.Conv2d(outputs, outputs, 3, padding=1),
                nn.Conv2d(outputs, outputs, 3, stride=(1, 3), padding=1),
                ShiftedDropout(config.dropout),
                nn.BatchNorm2d(outputs),
                nn.ReLU(),
            ]
        self.stages = MaskedStack(*layers)
        self.width = channels[-1] * _BINS_LEFT

    def forward(self, features: Tensor, real: Tensor) -> Tensor:
        # The references reshape without this transpose, so their steps are not moments in time.
        return self.stages(features[:, None], real).transpose(1, 2).flatten(2)
