"""Train a localizer on a set, from scratch or from another localizer."""

import torch

from earmark.core.schema import parse
from earmark.core.workspace import NONE, WORK, Workspace
from earmark.models.shared.checkpoints import CHECKPOINT, Checkpoint
from earmark.training.localizing import localizing_task
from earmark.training.runs import LocalizerRun, train


def run(workspace: Workspace, name: str) -> None:
    key = f"localizers.{name}"
    settings = parse(LocalizerRun, workspace.params["localizers"][name], key)
    resolved = settings.resolve("localizers", key)
    torch.manual_seed(settings.seed)
    if settings.start_from == NONE:
        model = resolved.model.create(resolved.config)
    else:
        model = Checkpoint.load(workspace.data("localizers", settings.start_from, CHECKPOINT)).model
    task = localizing_task(workspace.data("sets", settings.set))
    folder, curves = workspace.data("localizers", name), workspace.reports("curves", f"{name}.csv")
    train(model, resolved.recipe, task, settings.seed, WORK / "training" / name, folder, curves)
