"""Train a localizer on a set, from scratch or from another localizer."""

from earmark.core.schema import parse
from earmark.core.threads import pinned_threads
from earmark.core.workspace import CHECKPOINT, NONE, Workspace
from earmark.inference.threads import torch_threads
from earmark.models.shared.base import Model
from earmark.models.shared.checkpoints import Checkpoint
from earmark.training.localizing import localizing_task
from earmark.training.runs import LocalizerRun, train
from earmark.training.tasks import Task


def run(workspace: Workspace, name: str) -> None:
    key = f"localizers.{name}"
    settings = parse(LocalizerRun, workspace.params["localizers"][name], key)
    resolved = settings.resolve("localizers", key)

    def start() -> tuple[Model, Task]:
        task = localizing_task(workspace.data("sets", settings.set))
        if settings.start_from == NONE:
            return resolved.model.create(resolved.config), task
        earlier = workspace.data("localizers", settings.start_from, CHECKPOINT)
        return Checkpoint.load(earlier).model, task

    folder, curves = workspace.data("localizers", name), workspace.reports("curves", f"{name}.csv")
    with torch_threads(pinned_threads(workspace.params)):
        train(start, resolved.recipe, [settings.seed], folder, curves)
