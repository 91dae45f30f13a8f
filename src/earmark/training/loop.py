"""The one training loop."""

import math
import time
from itertools import islice
from pathlib import Path
from typing import Any, cast

import numpy as np
import torch
from torch.optim.lr_scheduler import ReduceLROnPlateau
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from earmark.core.errors import EarmarkError
from earmark.core.files import atomic
from earmark.core.memory import keep_freed_memory
from earmark.core.progress import note, track
from earmark.core.seeds import generator
from earmark.inference.engine import Engine
from earmark.models.shared.base import Batch, Model
from earmark.models.shared.checkpoints import Checkpoint
from earmark.models.shared.hardware import autocast
from earmark.models.shared.recipe import Recipe
from earmark.training.batching import epoch_plan, make_batch, updates_per_epoch
from earmark.training.optimizing import build_optimizer, build_scheduler
from earmark.training.tasks import Task

_LOWER_IS_BETTER = ("mse", "l1", "eer")


def _learned_weights(model: Model, frozen: set[str]) -> dict[str, torch.Tensor]:
    state = model.state_dict()
    return {name: value.to("cpu", copy=True) for name, value in state.items() if name not in frozen}


class Trainer:
    """Each epoch's randomness follows from the seed and the epoch, so resuming changes nothing."""

    def __init__(self, model: Model, recipe: Recipe, task: Task, seed: int) -> None:
        self.model, self.recipe, self.task, self.seed = model, recipe, task, seed
        self.engine = Engine(model)
        self.teacher: AveragedModel | None = None
        self.validated = model
        if recipe.teacher:
            self.teacher = AveragedModel(model, use_buffers=True)
            self.teacher.update_parameters(model)  # The first update only copies.
            self.validated = cast(Model, self.teacher.module)
            self.engine = Engine(self.validated)
        self.frozen = {name for name, value in model.named_parameters() if not value.requires_grad}
        self.optimizer = build_optimizer(model, recipe)
        self.scheduler = build_scheduler(
            self.optimizer, recipe, updates_per_epoch(recipe, task.size)
        )
        self.curves: list[dict[str, Any]] = []
        self.best: dict[str, Any] = {}

    def fit(self, progress_file: Path) -> Checkpoint:
        """Train on from `progress_file`, saved after every epoch, and keep the best epoch."""
        keep_freed_memory(huge_blocks=True)
        if progress_file.exists():
            self._restore(progress_file)
        recipe = self.recipe
        for epoch in range(len(self.curves) + 1, recipe.epochs + 1):
            if recipe.patience and self.best and epoch > self.best["epoch"] + recipe.patience:
                note(f"Stopping: no epoch since {self.best['epoch']} was better")
                break
            started = time.monotonic()
            point = {"epoch": epoch, "loss": self._train_epoch(epoch, progress_file)}
            if isinstance(self.scheduler, ReduceLROnPlateau):
                self.scheduler.step(point["loss"])
            if epoch % recipe.validate_every == 0 or epoch == recipe.epochs:
                point |= self._validate(epoch)
            self.curves.append(point)
            self._save(progress_file)
            names = dict.fromkeys([*list(point)[1:4], f"val_{recipe.select_by}"])
            shown = [f"{k} {point[k]:.3f}" for k in names if point.get(k) is not None]
            seconds = time.monotonic() - started
            note(f"Epoch {epoch}/{recipe.epochs}: {', '.join(shown)} ({seconds:.0f} s)")
        self.validated.load_state_dict(self.best["weights"], strict=False)
        if self.task.finish:
            self.task.finish(self.engine, recipe.window)
        merit = self.best["merit"] if math.isfinite(self.best["merit"]) else None
        kept = {"seed": self.seed, "epoch": self.best["epoch"], "merit": merit}
        training = self.task.description | kept
        return Checkpoint(self.validated.eval(), recipe, training)

    def _train_epoch(self, epoch: int, progress_file: Path) -> float:
        recipe = self.recipe
        rng = generator(self.seed, "epoch", epoch)
        torch.manual_seed(int(rng.integers(2**62)))
        plan = epoch_plan(recipe, self.task.size, self.seed, epoch)
        self.model.train()
        if self.teacher is not None and recipe.teacher:
            early = epoch <= recipe.teacher.early_epochs
            decay = recipe.teacher.early_decay if early else recipe.teacher.decay
            self.teacher.multi_avg_fn = get_ema_multi_avg_fn(decay)
            self.teacher.train()
        losses = []
        supply = self.task.clips(epoch, [one for update in plan for part in update for one in part])
        for update in track(plan, f"Epoch {epoch}/{recipe.epochs}", len(plan)):
            self.optimizer.zero_grad()
            for examples in update:
                clips = list(islice(supply, len(examples)))
                loss = self._loss(make_batch(clips, recipe, rng, self.engine.device))
                losses.append(loss.item())
                if not math.isfinite(losses[-1]):
                    kept = f" The last good weights are in {progress_file}." if self.curves else ""
                    raise EarmarkError(
                        f"the loss became {losses[-1]} in epoch {epoch}; lower learning_rate.{kept}"
                    )
                (loss * (len(examples) / sum(map(len, update)))).backward()
            self._update()
        return float(np.mean(losses))

    def _loss(self, batch: Batch) -> torch.Tensor:
        precision = self.engine.device, self.recipe.mixed_precision
        with autocast(*precision):
            outputs = self.model(batch)
        loss = self.model.loss(outputs, batch)
        if self.teacher is None:
            return loss
        with autocast(*precision), torch.no_grad():
            taught = self.teacher(batch)
        return loss + self.model.teacher_loss(outputs, taught)

    def _update(self) -> None:
        if self.recipe.max_gradient_norm:
            torch.nn.utils.clip_grad_norm_(self.model.parameters(), self.recipe.max_gradient_norm)
        self.optimizer.step()
        if not isinstance(self.scheduler, ReduceLROnPlateau):
            self.scheduler.step()
        if self.teacher is not None:
            self.teacher.update_parameters(self.model)

    def _validate(self, epoch: int) -> dict[str, Any]:
        with autocast(self.engine.device, self.recipe.mixed_precision):
            metrics = self.task.validate(self.engine, self.recipe.window)
        value = metrics[self.recipe.select_by]
        sign = -1 if self.recipe.select_by in _LOWER_IS_BETTER else 1
        merit = -math.inf if value is None else sign * value
        if not self.best or merit > self.best["merit"]:
            weights = _learned_weights(self.validated, self.frozen)
            self.best = {"merit": merit, "epoch": epoch, "weights": weights}
        return {f"val_{name}": value for name, value in metrics.items()}

    def _save(self, path: Path) -> None:
        state = {
            "weights": _learned_weights(self.model, self.frozen),
            "optimizer": self.optimizer.state_dict(),
            "scheduler": self.scheduler.state_dict(),
            "curves": self.curves,
            "best": self.best,
        }
        if self.teacher is not None:
            state["teacher"] = _learned_weights(self.validated, self.frozen)
        with atomic(path) as partial, partial.open("wb") as file:
            torch.save(state, file)

    def _restore(self, path: Path) -> None:
        state = torch.load(path, map_location="cpu", weights_only=True)
        self.model.load_state_dict(state["weights"], strict=False)
        if self.teacher is not None:
            self.validated.load_state_dict(state["teacher"], strict=False)
        self.optimizer.load_state_dict(state["optimizer"])
        self.scheduler.load_state_dict(state["scheduler"])
        self.curves, self.best = state["curves"], state["best"]
        note(f"Resuming after epoch {len(self.curves)}")
