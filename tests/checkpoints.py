"""Small checkpoints of the real classes, with random weights."""

import torch

from earmark.models.localizers.bam import Bam, BamConfig
from earmark.models.mos.damos import Damos, DamosConfig
from earmark.models.mos.dnsmos_pro import DnsmosPro
from earmark.models.shared.checkpoints import Checkpoint
from earmark.models.shared.recipe import Recipe

COMPACT = {"name": "compact", "width": 16, "layers": 2}


def save(model, path):
    Checkpoint(model.eval(), Recipe(**model.paper_recipe), {}).save(path)
    return path


def bam():
    torch.manual_seed(0)
    return Bam(BamConfig(encoder=COMPACT, intra_channels=1)).eval()


def damos(offset=0.0, encoder=COMPACT):
    """Its scores lie near 3 + `offset`."""
    model = Damos.create(DamosConfig(encoder=encoder, hidden=8), bam()).eval()
    with torch.no_grad():
        model.score.bias += offset
    return model


def dnsmos_pro():
    torch.manual_seed(0)
    return DnsmosPro(DnsmosPro.Config()).eval()
