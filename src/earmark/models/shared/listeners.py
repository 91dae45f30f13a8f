"""What the listener-dependent models, UTMOS and LDNet, share."""

import torch
from torch import Tensor, nn

from earmark.models.shared.base import MEAN_LISTENER, Batch

LISTENER_WIDTH = 128


class AppendListener(nn.Module):
    """Joins each step to its listener's embedding: the mean listener's, outside training."""

    def __init__(self, slots: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(slots, LISTENER_WIDTH)

    def forward(self, steps: Tensor, batch: Batch) -> Tensor:
        listener = batch.targets.get("listener", torch.full_like(batch.lengths, MEAN_LISTENER))
        vectors = self.embedding(listener)[:, None].expand(-1, steps.shape[1], -1)
        return torch.cat([steps, vectors], 2)


def clipped_mse(errors: Tensor, tolerance: float) -> Tensor:
    """An error within `tolerance` costs nothing, since single votes are coarse."""
    return (errors.square() * (errors.abs() > tolerance)).mean()
