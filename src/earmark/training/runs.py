"""A run's settings, and training it from start to checkpoint."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
import torch
from pydantic import Field, field_validator

from earmark.core.errors import EarmarkError
from earmark.core.files import code_fingerprint, fingerprint, write_text
from earmark.core.schema import Schema, merge, parse
from earmark.core.workspace import CHECKPOINT, WORK
from earmark.models.shared.base import Kind, Model, model_class
from earmark.models.shared.recipe import Recipe
from earmark.training.loop import Trainer
from earmark.training.machine import describe_machine
from earmark.training.tasks import Task

type Seed = Annotated[int, Field(ge=0, lt=2**63)]
_SELECTORS = {"mos": ("lcc", "srcc", "mse", "l1", "system_srcc"), "localizers": ("eer", "f1")}


@dataclass(frozen=True)
class Resolved:
    """A run's settings with its paper's defaults filled in."""

    model: type[Model]
    config: Schema
    recipe: Recipe


class RunSettings(Schema):
    model: str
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
    seed: list[Seed] = Field([0], min_length=1)
    """One seed, or a list of them."""

    @field_validator("seed", mode="before")
    @classmethod
    def _listed(cls, seed: Any) -> Any:
        if isinstance(seed, list) and any(seed.count(one) > 1 for one in seed):
            raise ValueError("lists a seed twice")
        return seed if isinstance(seed, list) else [seed]


class LocalizerRun(RunSettings):
    seed: Seed = 0
    set: str
    start_from: str
    """Another localizer, to fine-tune."""


def train(
    start: Callable[[], tuple[Model, Task]],
    recipe: Recipe,
    seeds: Sequence[int],
    folder: Path,
    curves: Path,
) -> None:
    """A checkpoint for each seed. The first seed's has the plain name, and gives the curves.

    A stopped run resumes only with the same settings, data, code and first weights.
    """
    progress_files = []
    for seed in seeds:
        torch.manual_seed(seed)
        model, task = start()
        sums = [float(value.double().sum()) for value in model.state_dict().values()]
        code = code_fingerprint("earmark")
        inputs = model.blueprint(), recipe.model_dump(), task.description, seed, sums
        key = fingerprint(inputs, code, torch.__version__)
        progress_files.append(WORK / "training" / folder.name / f"{key}.pt")
        trainer = Trainer(model, recipe, task, seed)
        name = CHECKPOINT if seed == seeds[0] else f"seed{seed}.safetensors"
        trained = trainer.fit(progress_files[-1])
        replace(trained, hardware=describe_machine(trainer.engine.device)).save(folder / name)
        if seed == seeds[0]:
            write_text(curves, pd.DataFrame(trainer.curves).round(4).to_csv(index=False))
    for path in progress_files:
        path.unlink()
