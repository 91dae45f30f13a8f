import pytest
from torch import nn

from earmark.analysis.operations import operations_per_second
from earmark.models.shared.base import Model
from earmark.models.shared.checkpoints import Checkpoint
from earmark.models.shared.recipe import Recipe

STEPS, WIDTH = 100, 160
WINDOW = {"seconds": 1, "anchor": "start", "pad": "zeros"}


class OneLayer(Model):
    def __init__(self, layer):
        super().__init__()
        self.layer = layer

    def forward(self, batch):
        return {"mos": self.layer(batch.audio.view(1, STEPS, WIDTH))[0].mean()[None]}


@pytest.mark.parametrize(
    ("layer", "products_per_step"),
    [
        (nn.Linear(WIDTH, 8), WIDTH * 8),
        (nn.LSTM(WIDTH, 8, batch_first=True), 4 * 8 * (WIDTH + 8)),
        (
            nn.TransformerEncoderLayer(WIDTH, 2, 32, batch_first=True),
            WIDTH * (4 * WIDTH + 2 * STEPS + 2 * 32),
        ),
    ],
)
def test_the_count_is_the_one_on_paper(layer, products_per_step):
    settings = {"learning_rate": 0.1, "epochs": 1, "batch_size": 1, "select_by": "lcc"}
    recipe = Recipe(**settings, crop=WINDOW, window=WINDOW)
    found = operations_per_second(Checkpoint(OneLayer(layer).eval(), recipe, {}))
    assert found == 2 * STEPS * products_per_step
