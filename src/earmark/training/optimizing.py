"""A recipe's optimizer and its schedule."""

import math
from typing import Any

import torch
from torch.optim.lr_scheduler import LambdaLR, ReduceLROnPlateau

from earmark.models.shared.base import Model
from earmark.models.shared.recipe import Recipe


def build_optimizer(model: Model, recipe: Recipe) -> torch.optim.Optimizer:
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
