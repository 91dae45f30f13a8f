"""A recipe's optimizer and its schedule."""

import math
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import torch
from torch.optim.lr_scheduler import LambdaLR, ReduceLROnPlateau
from torch.utils._python_dispatch import TorchDispatchMode

from earmark.models.shared.base import Model
from earmark.models.shared.hardware import has_bfloat16
from earmark.models.shared.recipe import Recipe


class _ProductsInFloat32(TorchDispatchMode):
    """Muon always multiplies in bfloat16, which is many times slower where it is emulated."""

    def __torch_dispatch__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        if func in (torch.ops.aten.mm.default, torch.ops.aten.addmm.default):
            return func(*(matrix.float() for matrix in args), **kwargs or {}).to(args[0].dtype)
        return func(*args, **kwargs or {})


class MuonWithAdamW(torch.optim.Optimizer):
    """Muon takes only the matrices of hidden layers, so AdamW takes the rest."""

    def __init__(self, model: Model, recipe: Recipe) -> None:
        learned = [parameter for parameter in model.parameters() if parameter.requires_grad]
        matrices = [one for one in learned if one.ndim == 2 and min(one.shape) >= 32]
        others = [one for one in learned if all(one is not matrix for matrix in matrices)]
        rate = recipe.learning_rate
        self._parts = (
            torch.optim.Muon(matrices, rate, recipe.weight_decay, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(others, rate, weight_decay=0, foreach=True),
        )
        self._products = nullcontext if has_bfloat16(learned[0].device) else _ProductsInFloat32
        super().__init__([part.param_groups[0] for part in self._parts], {})

    def step(self, closure: Any = None) -> Any:
        # Loading a saved state replaces these objects, so the parts are given them each time.
        for part, group in zip(self._parts, self.param_groups, strict=True):
            part.param_groups, part.state = [group], self.state
            with self._products():
                part.step()


def build_optimizer(model: Model, recipe: Recipe) -> torch.optim.Optimizer:
    if recipe.optimizer == "muon":
        return MuonWithAdamW(model, recipe)
    by_rate: dict[float, list[torch.nn.Parameter]] = {}
    for name, parameter in model.named_parameters():
        if parameter.requires_grad:
            own_rate = recipe.encoder_learning_rate if name.startswith("encoder.") else None
            by_rate.setdefault(own_rate or recipe.learning_rate, []).append(parameter)
    groups = [{"params": members, "lr": rate} for rate, members in by_rate.items()]
    common: dict[str, Any] = {"weight_decay": recipe.weight_decay, "foreach": True}
    if recipe.optimizer == "sgd":
        return torch.optim.SGD(groups, momentum=recipe.momentum, **common)
    if recipe.optimizer == "rmsprop":
        return torch.optim.RMSprop(
            groups, alpha=recipe.smoothing, eps=recipe.epsilon, momentum=recipe.momentum, **common
        )
    adam = torch.optim.AdamW if recipe.optimizer == "adamw" else torch.optim.Adam
    return adam(groups, eps=recipe.epsilon, **common)


def rate_factor(recipe: Recipe, epochs_done: float) -> float:
    """The share of the full learning rate, this far into training."""
    if recipe.schedule == "step":
        return recipe.step_factor ** (epochs_done // recipe.step_epochs)
    progress, warm_up = min(epochs_done / recipe.epochs, 1), recipe.warm_up_share
    rising = progress / warm_up if progress < warm_up else 1
    if recipe.schedule == "cosine":
        return rising * (1 + math.cos(math.pi * progress)) / 2
    if recipe.schedule == "linear":
        return min(rising, (1 - progress) / (1 - warm_up))
    return 1


def build_scheduler(
    optimizer: torch.optim.Optimizer, recipe: Recipe, updates_per_epoch: int
) -> LambdaLR | ReduceLROnPlateau:
    """A plateau is stepped with each epoch's training loss, and the rest after each update."""
    if recipe.schedule == "plateau":
        return ReduceLROnPlateau(
            optimizer,
            factor=recipe.step_factor,
            patience=recipe.step_epochs,
            threshold=recipe.plateau_threshold,
        )
    # Taken at the middle of each update, so that neither the first nor the last has a rate of 0.
    return LambdaLR(optimizer, lambda done: rate_factor(recipe, (done + 0.5) / updates_per_epoch))
