"""The diagnoser: where speech is damaged, by what, and how badly, from one small network."""

from collections.abc import Mapping
from typing import Any, ClassVar, Literal, get_args

import numpy as np
import torch
from numpy.typing import NDArray
from pydantic import Field
from torch import Tensor, nn
from torch.nn import functional

from earmark.audio.frames import FRAME_SAMPLES
from earmark.audio.units import db_to_gain
from earmark.core.schema import Schema
from earmark.models.shared.base import Batch, Model, Outputs
from earmark.models.shared.compact_layers import PATCH_VALUES, Spectral, Temporal, patches
from earmark.models.shared.cues import (
    BINS,
    HOP,
    MEASURES,
    QUICK_BANDS,
    QUIETEST_SPEECH,
    CueExtractor,
)

STEPS_PER_FRAME = 4
_HOPS_PER_STEP = FRAME_SAMPLES // HOP // STEPS_PER_FRAME
TAUGHT_FRAMES = 16
"""The length of a clip that the teachers scored."""
type Proxy = Literal["closeness", "distill_mos", "ovrl", "sig", "bak", "p808"]
PROXIES: tuple[Proxy, ...] = get_args(Proxy.__value__)
"""It learns each apart. The first is known for every frame, and the rest for taught clips."""
LINE = "A1"
"""The class of a healthy call."""
_RESAMPLED = "A4"
_BANDS = 32
_STEPS_PER_ECHO = 2 * STEPS_PER_FRAME
_ECHO_SIZE, _ECHO_HOP, _ECHO_LAGS = 4096, 1280, slice(112, 1800)
_ECHO_REACHES = (0, 1, 3)
"""Each cepstrum is averaged with so many on either side, which a steady delay survives."""
_SILENCE_DB = -25
_PAUSE_FRAMES = 4
"""So much of a silence, at either end, is still a pause in the speech."""


class DiagnoserConfig(Schema):
    width: int = Field(160, ge=8, le=1024)
    layers: int = Field(4, ge=1, le=12)
    memory: int = Field(96, ge=8, le=1024)
    """The width of each direction of the recurrent layers."""
    echo_cue: bool = False
    """Whether it is given `Front.echo_peaks`."""
    mos_weights: dict[Proxy, float] = {
        "closeness": 0.25,
        "distill_mos": 0.25,
        "ovrl": 0.1,
        "p808": 0.4,
    }
    """The MOS is this weighted sum of `PROXIES`."""
    classes: dict[str, str] = {}
    """Each class's code and title. Training fills it in from the priors."""


class Front(nn.Module):
    """From a waveform to a vector for each 40 ms."""

    echo_window: Tensor

    def __init__(self, width: int, echo_cue: bool) -> None:
        super().__init__()
        self.cues = CueExtractor()
        self.spectral = nn.Sequential(
            Spectral(PATCH_VALUES, 32),
            Spectral(32, 48, (2, 2)),
            Spectral(48, 64, (1, 2)),
            Spectral(64, 96, (1, 2)),
        )
        self.pulses = nn.Conv2d(QUICK_BANDS, 48, (1, 10), (1, 2), (0, 4))
        self.measures = nn.Linear(_HOPS_PER_STEP * MEASURES, 48)
        self.echoes = nn.Linear(len(_ECHO_REACHES), 16) if echo_cue else None
        self.register_buffer("echo_window", torch.hann_window(_ECHO_SIZE).sqrt(), persistent=False)
        inputs = 96 * BINS // 32 + 96 + (_HOPS_PER_STEP + 1) * _BANDS + 16 * echo_cue
        self.project = nn.Linear(inputs, width)
        self.to(memory_format=torch.channels_last)

    def forward(self, audio: Tensor) -> Tensor:
        cues = self.cues(audio)
        clips, hops, _ = cues.spectrum.shape
        steps = hops // _HOPS_PER_STEP
        maps = self.spectral(patches(cues.spectrum))
        pulses = self.pulses(cues.pulses[:, :, None].contiguous(memory_format=torch.channels_last))
        bands = cues.spectrum.view(clips, steps, _HOPS_PER_STEP, _BANDS, -1).mean(4)
        parts = [
            maps.permute(0, 2, 3, 1).flatten(2),
            pulses.relu()[:, :, 0].transpose(1, 2).unflatten(1, (steps, -1)).mean(2) * 4,
            self.measures(cues.measures.view(clips, steps, -1)).relu() * 4,
            bands.flatten(2),
            2 * (bands.mean(2) - bands.mean((1, 2))[:, None]),
        ]
        if self.echoes is not None:
            echoes = self.echoes(self.echo_peaks(audio)).relu() * 4
            parts.insert(0, echoes.repeat_interleave(_STEPS_PER_ECHO, 1)[:, :steps])
        return self.project(torch.cat([part.to(maps.dtype) for part in parts], 2))

    @torch.no_grad()
    def echo_peaks(self, audio: Tensor) -> Tensor:
        """Clips x 320 ms x reaches: the highest peak of the long cepstrum, at 4 kHz.

        An echo leaves one at its delay. A room, which sounds alike in a spectrogram, does not.
        """
        with torch.autocast(audio.device.type, enabled=False):
            slow = audio[:, ::4] + audio[:, 1::4] + audio[:, 2::4] + audio[:, 3::4]
            slow = (slow - slow.mean(1, keepdim=True)) / slow.std(1, keepdim=True).clamp(min=4e-4)
            margin = (_ECHO_SIZE - _ECHO_HOP) // 2
            slow = functional.pad(slow, (margin, margin + -slow.shape[1] % _ECHO_HOP))
            spectrum = torch.fft.rfft(slow.unfold(1, _ECHO_SIZE, _ECHO_HOP) * self.echo_window)
            power = spectrum.real.square() + spectrum.imag.square() + 0.1
            cepstrum = torch.fft.irfft(power.log())[..., _ECHO_LAGS]
            times = torch.arange(cepstrum.shape[1], device=audio.device)
            near = (times[:, None] - times).abs() <= times.new_tensor(_ECHO_REACHES)[:, None, None]
            means = (near / near.sum(2, keepdim=True)) @ cepstrum[:, None]
            return (means.abs().amax(3).transpose(1, 2) + 0.01).log() + 2.5


class Diagnoser(Model):
    Config = DiagnoserConfig
    localizes = True
    mos_weights: Tensor
    std_scale: Tensor
    paper_recipe: ClassVar[dict[str, Any]] = {
        "optimizer": "muon",
        "learning_rate": 0.0035,
        "weight_decay": 0.05,
        "schedule": "linear",
        "warm_up_share": 0.02,
        "max_gradient_norm": 2,
        "epochs": 20,
        "epoch_updates": 400,
        "batch_size": 16,
        "crop": {"seconds": 7.68, "anchor": "start", "pad": "zeros"},
        "window": {"seconds": 16, "anchor": "all", "pad": "zeros"},
        "select_by": "f1",
    }

    def __init__(self, config: DiagnoserConfig) -> None:
        super().__init__(config)
        width = config.width
        self.front = Front(width, config.echo_cue)
        self.temporal = nn.Sequential(
            *(Temporal(width, 2 ** (n % 4)) for n in range(config.layers))
        )
        self.norm = nn.LayerNorm(width)
        self.pool = nn.Sequential(nn.Linear(STEPS_PER_FRAME * width, width), nn.GELU())
        self.recurrent = nn.LSTM(width, config.memory, 2, batch_first=True, bidirectional=True)
        self.joined = nn.Sequential(nn.Linear(width + 2 * config.memory, width), nn.GELU())
        # Damage, damage on a call, a boundary, each step, the classes, the proxies, weight, spread.
        self.sizes = [1, 1, 1, STEPS_PER_FRAME, len(config.classes), len(PROXIES), 1, 1]
        self.heads = nn.Linear(width, sum(self.sizes))
        weights = torch.tensor([config.mos_weights.get(name, 0.0) for name in PROXIES])
        self.register_buffer("mos_weights", weights, persistent=False)
        self.register_buffer("std_scale", torch.ones(()))

    @property
    def classes(self) -> dict[str, str]:
        return self.config.classes

    def forward(self, batch: Batch) -> Outputs:
        # Zeros after the last sample would be heard as a dropout.
        audio = functional.pad(batch.audio, (0, -batch.audio.shape[1] % FRAME_SAMPLES), "reflect")
        steps = self.norm(self.temporal(self.front(audio)))
        frames = self.pool(steps.unflatten(1, (-1, STEPS_PER_FRAME)).flatten(2))
        joined = self.joined(torch.cat([frames, self.recurrent(frames)[0]], 2))
        with torch.autocast(audio.device.type, enabled=False):
            heads = self.heads(joined.float()).split(self.sizes, 2)
            damage, on_call, boundary, quick, classes, proxies, weight, spread = heads
            proxies, weight = 3 + proxies, weight[..., 0].sigmoid() + 0.01
            frame_mos, variance = proxies @ self.mos_weights, spread[..., 0].exp() / 10 + 1e-3
        named = classes.softmax(2)
        # On a call, what it takes for a plain codec or a lower rate is the line itself.
        line = named[..., [code in (LINE, _RESAMPLED) for code in self.classes]].sum(2)
        outputs = {
            "frame_logits": functional.pad(damage, (1, 0)),
            "frame_probability": damage[..., 0].sigmoid(),
            "frame_call_probability": on_call[..., 0].sigmoid() * (1 - line),
            "frame_boundary_logit": boundary[..., 0],
            "frame_class": named,
            "frame_mos": frame_mos,
            "frame_proxies": proxies,
            "frame_weight": weight,
            "frame_variance": variance,
            "frame_rms": _deviation(audio.unflatten(1, (-1, FRAME_SAMPLES))),
        }
        if self.training:
            outputs |= {"on_call": on_call[..., 0], "steps": quick, "classes": classes}
        return outputs

    def pooled(self, frames: Mapping[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
        """Each frame has a learnt weight. A long silence, which no teacher scored, has none."""
        level = frames["frame_rms"]
        sounding = level >= min(QUIETEST_SPEECH, level.max() * db_to_gain(_SILENCE_DB))
        counted = (
            np.convolve(sounding, np.ones(2 * _PAUSE_FRAMES + 1))[_PAUSE_FRAMES:-_PAUSE_FRAMES] > 0
        )
        weights = frames["frame_weight"] * counted
        mos, variance = np.average([frames["frame_mos"], frames["frame_variance"]], 1, weights)
        return {"mos": mos, "mos_std": np.sqrt(variance) * float(self.std_scale)}

    def loss(self, outputs: Outputs, batch: Batch) -> Tensor:
        truth = batch.frames
        damage = outputs["frame_logits"][..., 1]
        known = truth["classes"] >= 0
        named = functional.cross_entropy(
            outputs["classes"][known],
            truth["classes"][known],
            reduction="sum",
            label_smoothing=0.02,
        )
        closeness = functional.smooth_l1_loss(
            outputs["frame_proxies"][..., 0], truth["proxies"][..., 0], beta=0.3
        )
        return (
            _binary(damage, truth["labels"])
            + 0.7 * _binary(outputs["on_call"], truth["call_labels"])
            + 0.5 * _binary(outputs["steps"], truth["steps"])
            + _binary(outputs["frame_boundary_logit"], truth["boundaries"], positive_weight=1.5)
            + 0.3 * named / known.sum().clamp(min=1)
            + 0.3 * closeness
            + self._taught_loss(outputs, truth["proxies"])
        )

    def _taught_loss(self, outputs: Outputs, proxies: Tensor) -> Tensor | float:
        """Each teacher's score for a short clip, against the pooled frames of that clip."""
        taught = proxies[:, 0, 1] > 0
        if not taught.any():
            return 0

        def blocks(values: Tensor) -> Tensor:
            return values[taught].unflatten(1, (-1, TAUGHT_FRAMES)).flatten(0, 1)

        weight = blocks(outputs["frame_weight"])
        errors = _pooled(blocks(outputs["frame_proxies"] - proxies), weight[..., None])
        variance = _pooled(blocks(outputs["frame_variance"]), weight.detach())
        miss = (errors @ self.mos_weights).detach()
        spread = functional.gaussian_nll_loss(miss, torch.zeros_like(miss), variance)
        return (
            functional.huber_loss(errors[:, 1:], torch.zeros_like(errors[:, 1:]), delta=0.5)
            + 0.02 * spread
        )


def _deviation(frames: Tensor) -> Tensor:
    """Several times as fast as `std`."""
    return (frames - frames.mean(2, keepdim=True)).norm(dim=2) / FRAME_SAMPLES**0.5


def _pooled(values: Tensor, weight: Tensor) -> Tensor:
    return (values * weight).sum(1) / weight.sum(1)


def _binary(logits: Tensor, labels: Tensor, positive_weight: float = 1) -> Tensor:
    """The mean cross-entropy. A negative label is unknown, and counts for nothing."""
    known = labels >= 0
    total = functional.binary_cross_entropy_with_logits(
        logits[known],
        labels[known].float(),
        reduction="sum",
        pos_weight=logits.new_tensor(positive_weight),
    )
    return total / known.sum().clamp(min=1)


MODEL = Diagnoser
