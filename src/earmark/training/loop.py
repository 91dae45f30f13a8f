"""The one training loop."""

import math
import time
from pathlib import Path
from typing import Any

import numpy as np
import torch

from earmark.audio.units import to_samples
from earmark.core.errors import EarmarkError
from earmark.core.files import atomic
from earmark.core.memory import keep_freed_memory
from earmark.core.progress import note, track
from earmark.core.seeds import generator
from earmark.inference.engine import Engine
from earmark.inference.windows import collate, crop_span
from earmark.models.shared.base import Model
from earmark.models.shared.checkpoints import Checkpoint
from earmark.models.shared.hardware import autocast
from earmark.models.shared.recipe import Recipe
from earmark.training.optimizing import build_optimizer, rate_factor
from earmark.training.tasks import Task

_LOWER_IS_BETTER = ("mse", "eer")


class Trainer:
    """Each epoch's randomness follows from the seed and the epoch, so resuming changes nothing."""

    def __init__(self, model: Model, recipe: Recipe, task: Task, seed: int) -> None:
        self.engine = Engine(model)
        self.model, self.recipe, self.task, self.seed = model, recipe, task, seed
        self.optimizer = build_optimizer(model, recipe)
        self.curves: list[dict[str, Any]] = []
        self.best: dict[str, Any] = {}

    def fit(self, progress_file: Path) -> Checkpoint:
        """Train on from `progress_file`, saved after every epoch, and keep the best epoch."""
        keep_freed_memory(huge_blocks=True)
        if progress_file.exists():
            self._restore(progress_file)
        recipe = self.recipe
        for epoch in range(len(self.curves) + 1, recipe.epochs + 1):
            started = time.monotonic()
            point = {"epoch": epoch, "loss": self._train_epoch(epoch, progress_file)}
            if epoch % recipe.validate_every == 0 or epoch == recipe.epochs:
                point |= self._validate(epoch)
            self.curves.append(point)
            self._save(progress_file)
            shown = [f"{k} {v:.3f}" for k, v in list(point.items())[1:4] if v is not None]
            seconds = time.monotonic() - started
            note(f"Epoch {epoch}/{recipe.epochs}: {', '.join(shown)} ({seconds:.0f} s)")
        self.model.load_state_dict(self.best["weights"], strict=False)
        training = self.task.description | {"seed": self.seed, "epoch": self.best["epoch"]}
        return Checkpoint(self.model.eval(), recipe, training)

    def _train_epoch(self, epoch: int, progress_file: Path) -> float:
        recipe, device = self.recipe, self.engine.device
        rng = generator(self.seed, "epoch", epoch)
        torch.manual_seed(int(rng.integers(2**62)))
        order = rng.permutation(self.task.size).tolist()
        starts = range(0, len(order), recipe.batch_size)
        losses = []
        self.model.train()
        for start in track(starts, f"Epoch {epoch}/{recipe.epochs}", len(starts)):
            clips = [self.task.clip(index) for index in order[start : start + recipe.batch_size]]
            spans = [crop_span(clip, recipe.crop, rng) for clip in clips]
            batch = collate(clips, spans, to_samples(recipe.crop.seconds), recipe.crop.pad, device)
            with autocast(device, recipe.mixed_precision):
                outputs = self.model(batch)
            loss = self.model.loss(outputs, batch)
            losses.append(loss.item())
            if not math.isfinite(losses[-1]):
                kept = f" The last good weights are in {progress_file}." if self.curves else ""
                raise EarmarkError(
                    f"the loss became {losses[-1]} in epoch {epoch}; lower learning_rate.{kept}"
                )
            self.optimizer.zero_grad()
            loss.backward()
            if recipe.max_gradient_norm:
                torch.nn.utils.clip_grad_norm_(self.model.parameters(), recipe.max_gradient_norm)
            factor = rate_factor(recipe, epoch - 1 + (start + len(clips) / 2) / len(order))
            for group in self.optimizer.param_groups:
                group["lr"] = group["full_rate"] * factor
            self.optimizer.step()
        return float(np.mean(losses))

    def _validate(self, epoch: int) -> dict[str, Any]:
        with autocast(self.engine.device, self.recipe.mixed_precision):
            metrics = self.task.validate(self.engine, self.recipe.window)
        value = metrics[self.recipe.select_by]
        sign = -1 if self.recipe.select_by in _LOWER_IS_BETTER else 1
        merit = -math.inf if value is None else sign * value
        if not self.best or merit > self.best["merit"]:
            self.best = {"merit": merit, "epoch": epoch, "weights": self._learned_weights()}
        return {f"val_{name}": value for name, value in metrics.items()}

    def _learned_weights(self) -> dict[str, torch.Tensor]:
        frozen = {name for name, value in self.model.named_parameters() if not value.requires_grad}
        state = self.model.state_dict()
        return {
            name: value.to("cpu", copy=True) for name, value in state.items() if name not in frozen
        }

    def _save(self, path: Path) -> None:
        state = {
            "weights": self._learned_weights(),
            "optimizer": self.optimizer.state_dict(),
            "curves": self.curves,
            "best": self.best,
        }
        with atomic(path) as partial, partial.open("wb") as file:
            torch.save(state, file)

    def _restore(self, path: Path) -> None:
        state = torch.load(path, map_location="cpu", weights_only=True)
        self.model.load_state_dict(state["weights"], strict=False)
        self.optimizer.load_state_dict(state["optimizer"])
        self.curves, self.best = state["curves"], state["best"]
        note(f"Resuming after epoch {len(self.curves)}")
