"""SSL-MOS (Cooper et al., 2022): a linear layer on the mean of a fine-tuned encoder."""

from typing import Any, ClassVar

import torch
from torch import Tensor, nn
from torch.nn import functional

from earmark.models.shared.base import Batch, Outputs
from earmark.models.shared.encoder_model import EncoderModel, EncoderModelConfig, Wav2Vec2Base
from earmark.models.shared.padding import masked_mean
from earmark.models.shared.recipe import WHOLE_CLIPS


class SslMosConfig(EncoderModelConfig):
    encoder: Wav2Vec2Base = Wav2Vec2Base()


class SslMos(EncoderModel):
    Config = SslMosConfig
    paper_recipe: ClassVar[dict[str, Any]] = WHOLE_CLIPS | {
        "optimizer": "sgd",
        "learning_rate": 1e-4,
        "epochs": 1000,
        "patience": 20,
        "batch_size": 4,
        "select_by": "l1",
    }

    def __init__(self, config: SslMosConfig) -> None:
        super().__init__(config)
        self.score = nn.Linear(self.encoder.width, 1)
        nn.init.constant_(self.score.bias, 3)

    def forward(self, batch: Batch) -> Outputs:
        embedding = masked_mean(*self.last_layer(batch))
        with torch.autocast(embedding.device.type, enabled=False):
            return {"mos": self.score(embedding)[:, 0], "embedding": embedding}

    def loss(self, outputs: Outputs, batch: Batch) -> Tensor:
        return functional.l1_loss(outputs["mos"], batch.targets["mos"])


MODEL = SslMos
