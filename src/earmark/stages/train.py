"""Train a MOS model on a rated corpus."""

import torch

from earmark.core.schema import parse
from earmark.core.workspace import NONE, WORK, Workspace
from earmark.corpora.manifest import Corpus
from earmark.models.shared.checkpoints import CHECKPOINT, Checkpoint
from earmark.training.rating import rating_task
from earmark.training.runs import MosRun, train


def run(workspace: Workspace, name: str) -> None:
    key = f"runs.{name}"
    settings = parse(MosRun, workspace.params["runs"][name], key)
    resolved = settings.resolve("mos", key)
    localizer = None
    if settings.localizer != NONE:
        localizer = Checkpoint.load(
            workspace.data("localizers", settings.localizer, CHECKPOINT)
        ).model
    torch.manual_seed(settings.seed)
    model = resolved.model.create(resolved.config, localizer)
    corpus = Corpus.load(workspace.data("corpora", settings.corpus))
    task = rating_task(corpus, model, resolved.recipe, WORK / "cache")
    folder, curves = workspace.data("models", name), workspace.reports("curves", f"{name}.csv")
    train(model, resolved.recipe, task, settings.seed, WORK / "training" / name, folder, curves)
