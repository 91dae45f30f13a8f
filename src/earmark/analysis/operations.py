"""A model's speed in terms that no machine changes: its arithmetic for a second of audio."""

import numpy as np
import torch
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.utils.flop_counter import FlopCounterMode

from earmark.audio.units import to_samples
from earmark.inference.windows import Clip, collate
from earmark.models.shared.checkpoints import Checkpoint

_SECONDS = 8


def operations_per_second(checkpoint: Checkpoint) -> int:
    """Those of matrix products and convolutions, encoder included, on one window of up to 8 s."""
    window, cpu = checkpoint.recipe.window, torch.device("cpu")
    seconds = min(window.seconds, _SECONDS) if window.anchor == "all" else window.seconds
    length = to_samples(seconds)
    noise = np.random.default_rng(0).uniform(-0.1, 0.1, length).astype(np.float32)
    batch = collate([Clip(noise)], [(0, length)], length, window.pad, cpu)
    # The counter cannot see into fused recurrent or attention kernels, so these turn them off.
    with (
        torch.enable_grad(),
        torch.backends.mkldnn.flags(enabled=False, allow_tf32=None),
        sdpa_kernel(SDPBackend.MATH),
        FlopCounterMode(display=False) as counter,
    ):
        checkpoint.model.to(cpu)(batch)
    return round(counter.get_total_flops() / seconds)
