"""MOSA-Net+ (Zezario et al., 2024), for quality: a spectrogram, sinc filters and Whisper."""

from typing import Any, ClassVar

import torch
from torch import Tensor, nn
from torch.nn import functional

from earmark.audio.units import SAMPLE_RATE
from earmark.models.shared.base import Batch, Outputs
from earmark.models.shared.encoder_model import EncoderModel, EncoderModelConfig
from earmark.models.shared.encoders import EncoderConfig
from earmark.models.shared.mosnet_cnn import MosnetCnn, MosnetCnnConfig
from earmark.models.shared.padding import masked_mean
from earmark.models.shared.recipe import WHOLE_CLIPS
from earmark.models.shared.recurrent import BiLstm
from earmark.models.shared.spectral import BINS, FFT_SIZE, HOP, Spectrogram, compressed

_TAPS = 251
_LEAST_HZ = 50
_TOP_SCORE = 5


class FrozenWhisper(EncoderConfig):
    name: str = "openai/whisper-large-v3"
    frozen: bool = True


class MosaNetPlusConfig(EncoderModelConfig, MosnetCnnConfig):
    encoder: FrozenWhisper = FrozenWhisper()


class SincFilters(nn.Module):
    """SincNet's band-pass filters. Their edges are learnt, from equal steps on the mel scale."""

    def __init__(self) -> None:
        super().__init__()
        first, last = (1 + torch.tensor([30, SAMPLE_RATE / 2 - 2 * _LEAST_HZ]) / 700).log().tolist()
        edges = 700 * torch.linspace(first, last, BINS + 1).expm1()
        self.low_hz = nn.Parameter(edges[:-1, None].clone())
        self.band_hz = nn.Parameter(edges.diff()[:, None])

    def forward(self, audio: Tensor) -> Tensor:
        """Clips x 16 ms steps x 257."""
        low = _LEAST_HZ + self.low_hz.abs()
        high = (low + _LEAST_HZ + self.band_hz.abs()).clamp(max=SAMPLE_RATE / 2)
        times = 2 * (torch.arange(_TAPS, device=audio.device) - _TAPS // 2) / SAMPLE_RATE
        ideal = (high * (high * times).sinc() - low * (low * times).sinc()) / (high - low)
        filters = ideal * torch.hamming_window(_TAPS, periodic=False, device=audio.device)
        padded = functional.pad(audio, (_TAPS // 2, _TAPS // 2))
        with torch.autocast(audio.device.type, enabled=False):
            return padded.unfold(1, _TAPS, HOP) @ filters.T


def _join(*streams: tuple[Tensor, Tensor]) -> tuple[Tensor, Tensor]:
    """Streams of (steps, real) one after another in time, with all the padding moved to the end."""
    steps, real = (torch.cat(parts, 1) for parts in zip(*streams, strict=True))
    real, order = real.sort(dim=1, descending=True, stable=True)
    longest = int(real.sum(1).max())
    clips = torch.arange(len(real), device=real.device)[:, None]
    return steps[clips, order[:, :longest]], real[:, :longest]


class MosaNetPlus(EncoderModel):
    Config = MosaNetPlusConfig
    paper_recipe: ClassVar[dict[str, Any]] = WHOLE_CLIPS | {
        "learning_rate": 1e-5,
        "epochs": 25,
        "patience": 5,
        "batch_size": 1,
        "select_by": "mse",
    }

    def __init__(self, config: MosaNetPlusConfig) -> None:
        super().__init__(config)
        self.spectrogram = Spectrogram(torch.hann_window(FFT_SIZE), config)
        self.sinc = SincFilters()
        self.cnn = MosnetCnn(config)
        self.adapt = nn.Sequential(nn.Linear(self.encoder.width, self.cnn.width), nn.ReLU())
        self.lstm = BiLstm(self.cnn.width, 128)
        self.dense = nn.Sequential(nn.Linear(256, 128), nn.ReLU(), nn.Dropout(config.dropout))
        self.attention = nn.MultiheadAttention(128, 8, batch_first=True)
        self.score = nn.Linear(128, 1)

    def forward(self, batch: Batch) -> Outputs:
        spectrum, real = self.spectrogram(batch)
        filtered = self.sinc(batch.audio)
        filtered = compressed(filtered) if self.config.log_magnitude else filtered
        features, real = _join((spectrum, real), (filtered, real))
        encoded, real_encoded = self.last_layer(batch)
        steps, real = _join((self.cnn(features, real), real), (self.adapt(encoded), real_encoded))
        steps = self.dense(self.lstm(steps, real))
        with torch.autocast(steps.device.type, enabled=False):
            steps = steps.float()
            steps = self.attention(steps, steps, steps, ~real, need_weights=False)[0]
            step_mos = _TOP_SCORE * self.score(steps)[..., 0].sigmoid()
        outputs = {"mos": masked_mean(step_mos, real), "embedding": masked_mean(steps, real)}
        return outputs | {"step_mos": step_mos, "real": real} if self.training else outputs

    def loss(self, outputs: Outputs, batch: Batch) -> Tensor:
        """The squared error of the clip plus that of its steps, on the sigmoid's scale."""
        rated = batch.targets["mos"]
        steps = masked_mean((outputs["step_mos"] - rated[:, None]).square(), outputs["real"])
        return (functional.mse_loss(outputs["mos"], rated) + steps.mean()) / _TOP_SCORE**2


MODEL = MosaNetPlus
