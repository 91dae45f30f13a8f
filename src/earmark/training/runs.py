"""A run's settings, and training it from start to checkpoint."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import torch

from earmark.core.errors import EarmarkError
from earmark.core.files import code_fingerprint, fingerprint, write_text
from earmark.core.schema import Schema, merge, parse
from earmark.models.shared.base import Kind, Model, model_class
from earmark.models.shared.checkpoints import CHECKPOINT
from earmark.models.shared.recipe import Recipe
from earmark.training.loop import Trainer
from earmark.training.tasks import Task

_SELECTORS = {"mos": ("lcc", "srcc", "mse", "l1", "system_srcc"), "localizers": ("eer", "f1")}


@dataclass(frozen=True)
class Resolved:
    """A run's settings with its paper's defaults filled in."""

    model: type[Model]
    config: Schema
    recipe: Recipe


class RunSettings(Schema):
    model: str
    seed: int = 0
    network: dict[str, Any] = {}
    training: dict[str, Any] = {}

    def resolve(self, kind: Kind, key: str) -> Resolved:
        cls = model_class(kind, self.model, f"{key}.model")
        recipe = parse(Recipe, merge(cls.paper_recipe, self.training), f"{key}.training")
        config = parse(cls.Config, self.network, f"{key}.network")
        examples = ["clips"] + ["votes"] * (kind == "mos")
        examples += ["listeners"] * (cls.listener_slots(config) > 1)
        if cls.localizes and (recipe.max_pitch_cents or recipe.max_tempo_change):
            raise EarmarkError(f"{key}.training: a localizer's pitch and tempo cannot be changed")
        anchors = ("all",) if cls.localizes else ("start", "centre", "all")
        for setting, value, allowed in (
            ("select_by", recipe.select_by, _SELECTORS[kind]),
            ("examples", recipe.examples, examples),
            ("crop.anchor", recipe.crop.anchor, ("start", "centre", "random")),
            ("window.anchor", recipe.window.anchor, anchors),
        ):
            if value not in allowed:
                raise EarmarkError(f"{key}.training.{setting}: must be one of {', '.join(allowed)}")
        return Resolved(cls, config, recipe)


class MosRun(RunSettings):
    corpus: str
    localizer: str


class LocalizerRun(RunSettings):
    set: str
    start_from: str
    """Another localizer, to fine-tune."""


def train(
    model: Model, recipe: Recipe, task: Task, seed: int, work: Path, folder: Path, curves: Path
) -> None:
    """A stopped run resumes only with the same settings, data, code and first weights."""
    sums = [float(value.double().sum()) for value in model.state_dict().values()]
    code = code_fingerprint("earmark")
    inputs = model.blueprint(), recipe.model_dump(), task.description, seed, sums
    progress_file = work / f"{fingerprint(inputs, code, torch.__version__)}.pt"
    trainer = Trainer(model, recipe, task, seed)
    trainer.fit(progress_file).save(folder / CHECKPOINT)
    write_text(curves, pd.DataFrame(trainer.curves).round(4).to_csv(index=False))
    progress_file.unlink()
