"""An example of a model of your own. docs/extending.md shows how a run names it."""

from typing import Any, ClassVar

import torch
from torch import Tensor, nn
from torch.nn import functional

from earmark.models.shared.base import Batch, Model, Outputs
from earmark.models.shared.padding import masked_mean
from earmark.models.shared.recipe import WHOLE_CLIPS
from earmark.models.shared.spectral import BINS, FFT_SIZE, SpectralConfig, Spectrogram


class MyConfig(SpectralConfig):
    log_magnitude: bool = True
    hidden: int = 64


class MyModel(Model):
    """A hidden layer on each column of the spectrogram, and a score from its mean."""

    Config = MyConfig
    paper_recipe: ClassVar[dict[str, Any]] = WHOLE_CLIPS | {
        "learning_rate": 0.003,
        "epochs": 10,
        "batch_size": 16,
        "select_by": "lcc",
    }

    def __init__(self, config: MyConfig) -> None:
        super().__init__(config)
        self.spectrogram = Spectrogram(torch.hann_window(FFT_SIZE), config)
        self.hidden = nn.Sequential(nn.Linear(BINS, config.hidden), nn.ReLU())
        self.score = nn.Linear(config.hidden, 1)

    def forward(self, batch: Batch) -> Outputs:
        columns, real = self.spectrogram(batch)
        embedding = masked_mean(self.hidden(columns), real)
        return {"mos": 3 + self.score(embedding)[:, 0].float(), "embedding": embedding}

    def loss(self, outputs: Outputs, batch: Batch) -> Tensor:
        return functional.mse_loss(outputs["mos"], batch.targets["mos"])
