"""NISQA (Mittag et al., 2021) for MOS alone: a CNN on mel patches, then self-attention."""

import warnings
from typing import Any, ClassVar

import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence
from transformers.audio_utils import mel_filter_bank

from earmark.audio.units import SAMPLE_RATE
from earmark.core.schema import Schema
from earmark.models.shared.base import Batch, Model, Outputs
from earmark.models.shared.recipe import WHOLE_CLIPS

_FFT_SIZE, _HOP = 4096, 160
_PATCH_COLUMNS = 15
_WIDTH = 64


class NisqaConfig(Schema):
    patch_hop: int = Field(4, ge=1)
    """In columns of 10 ms."""
    channel_dropout: float = Field(0.2, ge=0, lt=1)
    dropout: float = Field(0.1, ge=0, lt=1)


def _convolution(inputs: int, outputs: int, padding: tuple[int, int] = (1, 1)) -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, 3, padding=padding), nn.BatchNorm2d(outputs), nn.ReLU()
    )


def _mel_filters() -> Tensor:
    """48 bands up to 20 kHz, as published. Those above 8 kHz are empty, which the library notes."""
    with warnings.catch_warnings(action="ignore"):
        bank = mel_filter_bank(_FFT_SIZE // 2 + 1, 48, 0, 20_000, SAMPLE_RATE, "slaney", "slaney")
    return torch.from_numpy(bank).float()


class Nisqa(Model):
    Config = NisqaConfig
    paper_recipe: ClassVar[dict[str, Any]] = WHOLE_CLIPS | {
        "learning_rate": 1e-3,
        "schedule": "plateau",
        "step_epochs": 15,
        "epochs": 500,
        "patience": 20,
        "batch_size": 40,
        "select_by": "lcc",
    }
    window: Tensor
    filters: Tensor

    def __init__(self, config: NisqaConfig) -> None:
        super().__init__(config)
        self.register_buffer("window", torch.hann_window(2 * _HOP), persistent=False)
        self.register_buffer("filters", _mel_filters(), persistent=False)
        drop = nn.Dropout2d(config.channel_dropout)
        self.cnn = nn.Sequential(
            *(_convolution(1, 16), nn.AdaptiveMaxPool2d((24, 7))),
            *(_convolution(16, 32), nn.AdaptiveMaxPool2d((12, 5)), drop),
            *(_convolution(32, 64), drop),
            *(_convolution(64, 64), nn.AdaptiveMaxPool2d((6, 3)), drop),
            *(_convolution(64, 64), drop),
            *(_convolution(64, 64, padding=(1, 0)), nn.Flatten()),
        ).to(memory_format=torch.channels_last)
        self.project = nn.Sequential(nn.Linear(64 * 6, _WIDTH), nn.LayerNorm(_WIDTH))
        layer = nn.TransformerEncoderLayer(_WIDTH, 1, _WIDTH, config.dropout, batch_first=True)
        self.attention = nn.TransformerEncoder(layer, 2, enable_nested_tensor=False)
        for parameter in (*self.project.parameters(), *self.attention.parameters()):
            if parameter.dim() > 1:
                nn.init.xavier_uniform_(parameter)
        self.pooling = nn.Sequential(nn.Linear(_WIDTH, 128), nn.ReLU(), nn.Linear(128, 1))
        self.score = nn.Linear(_WIDTH, 1)
        nn.init.constant_(self.score.bias, 3)

    def decibels(self, audio: Tensor) -> Tensor:
        """One clip's 10 ms columns x 48 bands. A clip is repeated until it fills a patch."""
        audio = audio.repeat(-(-_PATCH_COLUMNS * _HOP // len(audio)))
        spectrum = torch.stft(audio, _FFT_SIZE, _HOP, 2 * _HOP, self.window, return_complex=True).T
        magnitude = (spectrum.real.square() + spectrum.imag.square()).sqrt()
        with torch.autocast(audio.device.type, enabled=False):
            decibels = 20 * (magnitude @ self.filters).clamp(min=1e-4).log10()
        return decibels.maximum(decibels.max() - 80)

    def forward(self, batch: Batch) -> Outputs:
        patches = [
            self.decibels(audio[:length]).unfold(0, _PATCH_COLUMNS, self.config.patch_hop)
            for audio, length in zip(batch.audio, batch.lengths.tolist(), strict=True)
        ]
        counts = [len(clip) for clip in patches]
        vectors = self.cnn(torch.cat(patches)[:, None]).float()
        padding = pad_sequence([vectors.new_zeros(n, dtype=torch.bool) for n in counts], True, True)
        with torch.autocast(vectors.device.type, enabled=False):
            steps = pad_sequence(list(self.project(vectors).split(counts)), batch_first=True)
            steps = self.attention(steps, src_key_padding_mask=padding)
            weights = self.pooling(steps).masked_fill(padding[..., None], -torch.inf).softmax(1)
            embedding = (weights * steps).sum(1)
            return {"mos": self.score(embedding)[:, 0], "embedding": embedding}

    def loss(self, outputs: Outputs, batch: Batch) -> Tensor:
        return functional.mse_loss(outputs["mos"], batch.targets["mos"])


MODEL = Nisqa
