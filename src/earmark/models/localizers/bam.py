"""BAM, the boundary-aware localizer (Zhong, Li and Yi, 2024), as the DAMOS paper uses it."""

from typing import Any, ClassVar

import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn import functional

from earmark.audio.frames import FRAME_SAMPLES
from earmark.core.schema import Schema
from earmark.models.shared.base import Batch, Model, Outputs
from earmark.models.shared.encoders import STEPS_PER_FRAME, EncoderConfig, build_encoder

NEGATIVES_PER_BOUNDARY = 5


class BamConfig(Schema):
    encoder: EncoderConfig = EncoderConfig()
    intra_channels: int = Field(32, ge=1, le=256)
    """The width of the intra-frame network's stem. Its stages grow from it."""
    boundary_weight: float = Field(0.5, ge=0)


class FrameAttention(nn.Module):
    """The frame-wise attention block. Its memory is quadratic in the number of frames."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.pair = nn.Linear(width, width)
        self.vector = nn.Parameter(nn.init.xavier_normal_(torch.empty(width, 1)))
        self.attended = nn.Linear(width, width)
        self.direct = nn.Linear(width, width)
        self.norm = nn.BatchNorm1d(width)

    def forward(self, frames: Tensor, links: Tensor | None = None) -> Tensor:
        logits = (self.pair(frames[:, :, None] * frames[:, None]).tanh() @ self.vector)[..., 0]
        if links is not None:
            logits = (
                logits * links
            )  # As published: a cut link has logit 0, so it keeps some weight.
        mixed = self.attended(logits.softmax(-1) @ frames) + self.direct(frames)
        return functional.selu(self.norm(mixed.flatten(0, 1)).view_as(mixed))


def _convolution(inputs: int, outputs: int, kernel: int, stride: int = 1) -> nn.Module:
    """One-dimensional, written as 2-D because that has the faster, channels-last kernels."""
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, (1, kernel), (1, stride), (0, kernel // 2), bias=False),
        nn.BatchNorm2d(outputs),
        nn.ReLU(inplace=True),
    )


class Bottleneck(nn.Module):
    def __init__(self, inputs: int, width: int, stride: int) -> None:
        super().__init__()
        self.body = nn.Sequential(
            _convolution(inputs, width, 1, stride),
            _convolution(width, width, 3),
            _convolution(width, 2 * width, 1),
        )
        self.shortcut: nn.Module = nn.Identity()
        if inputs != 2 * width:
            self.shortcut = nn.Conv2d(inputs, 2 * width, 1, (1, stride), bias=False)

    def forward(self, hidden: Tensor) -> Tensor:
        return functional.relu(self.body(hidden) + self.shortcut(hidden))


class IntraFrame(nn.Module):
    """A residual network that reads each frame's features as a one-channel sequence."""

    def __init__(self, width: int, channels: int) -> None:
        super().__init__()
        layers = [_convolution(1, channels, 7, 2), nn.MaxPool2d((1, 3), (1, 2), ceil_mode=True)]
        length, inputs = (width + 1) // 2 // 2, channels
        for stage, stride in enumerate((1, 2, 2, 2), 1):
            inner = channels * 2**stage
            layers += [Bottleneck(inputs, inner, stride), Bottleneck(2 * inner, inner, 1)]
            length, inputs = -(-length // stride), 2 * inner
        self.body = nn.Sequential(*layers, nn.Flatten(), nn.Linear(inputs * length, width))
        self.to(memory_format=torch.channels_last)

    def forward(self, frames: Tensor) -> Tensor:
        return self.body(frames.reshape(-1, 1, 1, frames.shape[-1])).view_as(frames)


def segment_links(is_boundary: Tensor) -> Tensor:
    """Clips x frames x frames: true on the diagonal, and where no boundary touches a pair."""
    segment = is_boundary.cumsum(1)
    inside = ~is_boundary
    same = (segment[:, :, None] == segment[:, None]) & inside[:, :, None] & inside[:, None]
    return same | torch.eye(is_boundary.shape[1], dtype=torch.bool, device=is_boundary.device)


def boundary_loss(logits: Tensor, boundaries: Tensor, real: Tensor) -> Tensor:
    """Cross-entropy of every boundary frame, and of the five hardest other frames for each."""
    losses = functional.binary_cross_entropy_with_logits(
        logits, boundaries.float(), reduction="none"
    )
    losses, positive = losses * real, boundaries.bool()
    count = int(positive.sum())
    others = losses[~positive]
    hardest = others.topk(min(len(others), NEGATIVES_PER_BOUNDARY * count)).values
    return (losses[positive].sum() + hardest.sum()) / (count + len(hardest) + 1e-8)


class Bam(Model):
    Config = BamConfig
    localizes = True
    paper_recipe: ClassVar[dict[str, Any]] = {
        "learning_rate": 1e-5,
        "weight_decay": 1e-4,
        "schedule": "step",
        "epochs": 50,
        "batch_size": 8,
        "crop": {"seconds": 4, "anchor": "random", "pad": "zeros"},
        "window": {"seconds": 16, "anchor": "all", "pad": "zeros"},
        "select_by": "eer",
        "validate_every": 3,
    }

    def __init__(self, config: BamConfig) -> None:
        super().__init__()
        self.encoder = build_encoder(config.encoder)
        self.config = config.model_copy(update={"encoder": self.encoder.config})
        width = self.encoder.width
        self.pooling = nn.Parameter(nn.init.kaiming_uniform_(torch.empty(width, 1)))
        self.inter = FrameAttention(width)
        self.intra = IntraFrame(width, config.intra_channels)
        self.boundary = nn.Linear(2 * width, 1)
        self.linked = nn.ModuleList([FrameAttention(width), FrameAttention(width)])
        self.project = nn.Linear(2 * width, width)
        self.classify = nn.Linear(2 * width, 2)

    def forward(self, batch: Batch) -> Outputs:
        steps = self.encoder(batch.audio)[-1].unflatten(1, (-1, STEPS_PER_FRAME))
        frames = ((steps @ self.pooling).tanh().softmax(2) * steps).sum(2)
        enhanced = torch.cat([self.inter(frames), self.intra(frames)], -1)
        boundary = self.boundary(enhanced)[..., 0].float()
        links = segment_links(boundary > 0)
        for attention in self.linked:
            frames = attention(frames, links)
        hint = functional.selu(self.project(enhanced.detach()))
        logits = self.classify(torch.cat([frames, hint], -1)).float()
        return {
            "frame_logits": logits,
            "frame_probability": logits.softmax(-1)[..., 1],
            "frame_boundary_logit": boundary,
        }

    def loss(self, outputs: Outputs, batch: Batch) -> Tensor:
        labels = batch.frames["labels"].long()
        real = batch.real_steps(labels.shape[1], FRAME_SAMPLES)
        frame = functional.cross_entropy(outputs["frame_logits"][real], labels[real])
        boundary = boundary_loss(outputs["frame_boundary_logit"], batch.frames["boundaries"], real)
        return frame + self.config.boundary_weight * boundary


MODEL = Bam
