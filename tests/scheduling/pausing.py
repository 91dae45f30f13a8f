"""A model that stops in its second update for as long as its process lives, if asked to."""

import signal
from pathlib import Path

from torch import nn

from earmark.models.shared.base import Model

WINDOW = {"seconds": 0.32, "anchor": "start", "pad": "zeros"}


class Pausing(Model):
    paper_recipe = {
        "learning_rate": 0.01,
        "epochs": 8,
        "batch_size": 4,
        "select_by": "mse",
        "crop": WINDOW | {"anchor": "random"},
        "window": WINDOW,
    }
    updates = 0

    def __init__(self, config):
        super().__init__(config)
        self.layers = nn.Sequential(nn.Dropout(), nn.Linear(512, 1))

    def forward(self, batch):
        heard = batch.audio[:, :512]
        return {"mos": self.layers(heard)[:, 0].float(), "embedding": heard}

    def loss(self, outputs, batch):
        self.updates += 1
        if self.updates == 2 and Path("pause").exists():
            Path("paused").touch()
            signal.pause()
        return (outputs["mos"] - batch.targets["mos"]).square().mean()
