"""A smaller GPU keeps DAMOS's batch. Recipes' tests cover the loop's own arithmetic."""

import json
from pathlib import Path

import torch

from earmark.inference.windows import Clip
from earmark.models.localizers.bam import Bam, BamConfig
from earmark.models.mos.damos import Damos, DamosConfig
from earmark.models.shared.recipe import Recipe
from earmark.training.loop import Trainer
from earmark.training.tasks import Task
from tests.encoders import save_wavlm
from tests.signals import babble

CLIPS = [Clip(babble(0.5 + n / 20, seed=n), targets={"mos": 1 + n / 2}) for n in range(7)]


def test_damos_gets_the_whole_batchs_gradient_from_its_parts(tmp_path):
    folder = save_wavlm(tmp_path / "encoder")
    settings = json.loads((path := Path(folder, "config.json")).read_text())
    path.write_text(json.dumps(settings | {key: 0.0 for key in settings if "dropout" in key}))

    def gradient(batch_size, accumulate):
        torch.manual_seed(0)
        localizer = Bam(BamConfig(encoder={"name": "compact", "width": 16}, intra_channels=1))
        model = Damos.create(DamosConfig(encoder={"name": folder}), localizer.eval())
        for module in model.modules():
            if isinstance(module, torch.nn.Dropout):
                module.p = 0
        changes = {"batch_size": batch_size, "accumulate": accumulate, "epochs": 1}
        recipe = Recipe(**Damos.paper_recipe | changes | {"mixed_precision": False})
        task = Task(len(CLIPS), CLIPS.__getitem__, lambda *_: {recipe.select_by: 0}, {})
        Trainer(model, recipe, task, seed=1).fit(tmp_path / f"{batch_size}.{accumulate}.pt")
        return torch.cat([p.grad.flatten() for p in model.parameters() if p.grad is not None])

    whole, split, last_alone = gradient(8, 1), gradient(2, 4), gradient(2, 1)
    assert (split - whole).norm() < 1e-4 * whole.norm() < (last_alone - whole).norm() / 100
