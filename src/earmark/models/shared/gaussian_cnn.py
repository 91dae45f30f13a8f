"""The network, features and likelihood that DNSMOS Pro and DNSMOS-C share."""

from typing import Any, ClassVar

import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn import functional

from earmark.core.schema import Schema
from earmark.models.shared.base import Batch, Model, Outputs
from earmark.models.shared.dropout import ShiftedDropout


class GaussianCnnConfig(Schema):
    dropout: float = Field(0.3, ge=0, lt=1)


class GaussianCnn(Model):
    """Four convolutions and a global maximum give the embedding, and a head a Gaussian."""

    paper_recipe: ClassVar[dict[str, Any]] = {
        "learning_rate": 1e-4,
        "epochs": 500,
        "batch_size": 64,
        "max_gradient_norm": 5,
        "crop": {"seconds": 10, "anchor": "start", "pad": "repeat"},
        "window": {"seconds": 10, "anchor": "start", "pad": "repeat"},
        "select_by": "lcc",
    }
    hann: Tensor

    def __init__(self, config: GaussianCnnConfig) -> None:
        super().__init__()
        self.config = config
        self.register_buffer("hann", torch.hann_window(320), persistent=False)

        def block(inputs: int, outputs: int, *after: nn.Module) -> nn.Module:
            return nn.Sequential(
                nn.Conv2d(inputs, outputs, 3, padding=1), nn.BatchNorm2d(outputs), *after
            )

        # A maximum commutes with ReLU, so pooling first gives the same values for less work.
        self.convolutions = nn.Sequential(
            block(1, 32, nn.ReLU(inplace=True), ShiftedDropout(config.dropout)),
            block(32, 32, nn.MaxPool2d(3), nn.ReLU(), ShiftedDropout(config.dropout)),
            block(32, 64, nn.ReLU(inplace=True), ShiftedDropout(config.dropout)),
            block(64, 64, nn.AdaptiveMaxPool2d(1), nn.ReLU(), nn.Flatten()),
        ).to(memory_format=torch.channels_last)
        self.head = nn.Sequential(
            nn.Sequential(nn.Linear(64, 64), nn.ReLU()),
            nn.Sequential(nn.Linear(64, 64), nn.ReLU()),
            nn.Sequential(nn.Linear(64, 2)),
        )

    def features(self, audio: Tensor) -> Tensor:
        """Clips x 1 x time x 161: log10 of the magnitude, kept within -7 to 7."""
        spectrum = torch.stft(
            audio, 320, 160, window=self.hann, pad_mode="constant", return_complex=True
        )
        return spectrum.abs().clamp(1e-7, 1e7).log10().transpose(1, 2)[:, None]

    def forward(self, batch: Batch) -> Outputs:
        embedding = self.convolutions(self.features(batch.audio)).float()
        with torch.autocast(embedding.device.type, enabled=False):
            mean, spread = self.head(embedding).unbind(1)
        variance = (4 * functional.softplus(spread)).clamp(min=1e-6)
        return {"mos": 2 * mean + 3, "mos_std": variance.sqrt(), "embedding": embedding}

    def loss(self, outputs: Outputs, batch: Batch) -> Tensor:
        """Equation 4 of the DNSMOS-C paper, as a mean over the batch."""
        variance = outputs["mos_std"].square()
        return functional.gaussian_nll_loss(outputs["mos"], batch.targets["mos"], variance)
