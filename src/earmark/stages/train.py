"""Train a MOS model on a rated corpus."""

from dataclasses import replace

from earmark.core.schema import parse
from earmark.core.threads import pinned_threads
from earmark.core.workspace import CHECKPOINT, NONE, WORK, Workspace
from earmark.corpora.manifest import Corpus
from earmark.inference.threads import torch_threads
from earmark.models.shared.base import Model
from earmark.models.shared.checkpoints import Checkpoint
from earmark.training.rating import rating_task
from earmark.training.runs import MosRun, train
from earmark.training.tasks import Task


def run(workspace: Workspace, name: str) -> None:
    key = f"runs.{name}"
    settings = parse(MosRun, workspace.params["runs"][name], key)
    resolved = settings.resolve("mos", key)
    localizer = None
    if settings.localizer != NONE:
        localizer = Checkpoint.load(
            workspace.data("localizers", settings.localizer, CHECKPOINT)
        ).model
    corpus = Corpus.load(workspace.data("corpora", settings.corpus))

    def start() -> tuple[Model, Task]:
        model = resolved.model.create(resolved.config, localizer)
        task = rating_task(corpus, model, resolved.recipe, WORK / "cache")
        return model, replace(task, description={"corpus": settings.corpus} | task.description)

    folder, curves = workspace.data("models", name), workspace.reports("curves", f"{name}.csv")
    with torch_threads(pinned_threads(workspace.params)):
        train(start, resolved.recipe, settings.seed, folder, curves)
