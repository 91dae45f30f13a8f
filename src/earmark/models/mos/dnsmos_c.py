"""DNSMOS-C: DNSMOS Pro with a triplet loss that orders its embeddings by MOS."""

from typing import Literal

import torch
from pydantic import Field
from torch import Tensor
from torch.nn import functional

from earmark.models.shared.base import Batch, Outputs
from earmark.models.shared.gaussian_cnn import GaussianCnn, GaussianCnnConfig


class DnsmosCConfig(GaussianCnnConfig):
    triplet_weight: float = Field(1, ge=0)
    margin: float = Field(0, ge=0)
    reduction: Literal["mean_active", "mean", "sum"] = "mean_active"
    unit_embeddings: bool = True
    """As in SCOREQ. Without it, the loss falls by shrinking every embedding towards zero."""


def triplet_loss(embeddings: Tensor, mos: Tensor, config: DnsmosCConfig) -> Tensor:
    """Equation 5, over every (anchor, positive, negative) whose positive is nearer in MOS."""
    if config.unit_embeddings:
        embeddings = functional.normalize(embeddings)
    distance = torch.linalg.vector_norm(embeddings[:, None] - embeddings, dim=-1)
    gap = (mos[:, None] - mos).abs()
    distinct = ~torch.eye(len(mos), dtype=torch.bool, device=mos.device)
    # The tolerance keeps ties, such as 3.2 against 3.0 and 3.4, from being broken by rounding.
    valid = (gap[:, :, None] < gap[:, None] - 1e-5) & distinct[:, :, None]
    hinges = (distance[:, :, None] - distance[:, None] + config.margin)[valid].relu()
    counts = {"sum": 1, "mean": len(hinges), "mean_active": int((hinges > 0).sum())}
    return hinges.sum() / max(counts[config.reduction], 1)


class DnsmosC(GaussianCnn):
    Config = DnsmosCConfig

    def loss(self, outputs: Outputs, batch: Batch) -> Tensor:
        """Equation 6."""
        triplet = triplet_loss(outputs["embedding"], batch.targets["mos"], self.config)
        return super().loss(outputs, batch) + self.config.triplet_weight * triplet


MODEL = DnsmosC
