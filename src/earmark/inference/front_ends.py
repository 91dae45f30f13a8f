"""WavLM-Large's convolutions, a second at a time. On a whole window they need 30 MB a second."""

from collections.abc import Callable
from functools import partial

import torch
from torch import Tensor, nn

from earmark.models.shared.encoders import STEP_SAMPLES, WaveformEncoder

_PIECE = 50 * STEP_SAMPLES
_FIELD = 400
"""The samples that one step hears."""


def run_front_ends_in_pieces(model: nn.Module) -> None:
    """No output changes, so a front end that normalizes over time is left whole."""
    for encoder in model.modules():
        if isinstance(encoder, WaveformEncoder) and not encoder.hears_padding:
            front = encoder.network.feature_extractor
            front.forward = partial(_in_pieces, partial(type(front).forward, front))


def _in_pieces(convolve: Callable[[Tensor], Tensor], audio: Tensor) -> Tensor:
    length = _PIECE + _FIELD - STEP_SAMPLES
    starts = range(0, audio.shape[1] - _FIELD + 1, _PIECE)
    return torch.cat([convolve(audio[:, start : start + length]) for start in starts], 2)
