"""Train a diagnoser on new draws in every epoch, and validate it on a stored set."""

from dataclasses import replace

import numpy as np

from earmark.audio.frames import frame_count
from earmark.audio.units import to_samples
from earmark.core.files import file_sha256, fingerprint
from earmark.core.schema import parse
from earmark.core.threads import pinned_threads
from earmark.core.workspace import CHECKPOINT, NONE, Workspace
from earmark.inference.engine import Engine
from earmark.inference.threads import torch_threads
from earmark.models.shared.base import Model
from earmark.models.shared.checkpoints import Checkpoint
from earmark.models.shared.recipe import Window
from earmark.synthesis.fresh.settings import make_drawer
from earmark.training.diagnosing import DiagnoserRun, Supply, against_teachers, read_taught
from earmark.training.localizing import localizing_task
from earmark.training.runs import train
from earmark.training.tasks import Task


def run(workspace: Workspace, name: str) -> None:
    key, taught = f"diagnosers.{name}", workspace.data("taught", name)
    settings = parse(DiagnoserRun, workspace.params["diagnosers"][name], key)
    resolved = settings.resolved(key)
    sources = settings.gather(workspace)
    drawer = make_drawer(settings.drawing_for(key), sources, "train")
    contents = [one.description for one in sources]
    frames = frame_count(to_samples(resolved.recipe.crop.seconds))
    stored = localizing_task(workspace.data("sets", settings.set))
    inputs = settings.model_dump(), contents, file_sha256(taught / "train.parquet")

    def calibrate(engine: Engine, window: Window) -> None:
        """Scale the spread to the errors on clips that it has not learnt by heart."""
        table = against_teachers(engine, window, read_taught(taught, "val"))
        misses = (table["mos"] - table["proxy"]) / table["mos_std"]
        engine.model.get_buffer("std_scale").fill_(float(np.sqrt(np.mean(misses**2))))

    def start() -> tuple[Model, Task]:
        description = {
            "data": "new draws from " + " and ".join(one["speech"]["title"] for one in contents),
            "labels": "synthesis and proxy",
            "data_sha256": fingerprint(*inputs, stored.description),
        }
        supply = Supply(settings, drawer, read_taught(taught, "train"), frames)
        task = replace(stored, description=description, finish=calibrate, fresh=supply)
        model = resolved.model.create(resolved.config)
        if settings.start_from != NONE:
            earlier = workspace.data("localizers", settings.start_from, CHECKPOINT)
            model.load_state_dict(Checkpoint.load(earlier).model.state_dict())
        return model, task

    folder, curves = workspace.data("localizers", name), workspace.reports("curves", f"{name}.csv")
    with torch_threads(pinned_threads(workspace.params)):
        train(start, resolved.recipe, [settings.seed], folder, curves)
