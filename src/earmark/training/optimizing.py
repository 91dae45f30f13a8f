"""A recipe's optimizer and its schedule."""

import math

import torch

from earmark.models.shared.base import Model
from earmark.models.shared.recipe import Recipe

_WARM_UP_SHARE = 0.05


def build_optimizer(model: Model, recipe: Recipe) -> torch.optim.Optimizer:
    groups: dict[float, list[torch.nn.Parameter]] = {}
    for name, parameter in model.named_parameters():
        if parameter.requires_grad:
            own_rate = recipe.encoder_learning_rate if name.startswith("encoder.") else None
            groups.setdefault(own_rate or recipe.learning_rate, []).append(parameter)
    return {"adam": torch.optim.Adam, "adamw": torch.optim.AdamW}[recipe.optimizer](
        [{"params": members, "lr": rate, "full_rate": rate} for rate, members in groups.items()],
        weight_decay=recipe.weight_decay,
        foreach=True,
    )


def rate_factor(recipe: Recipe, epochs_done: float) -> float:
    """The share of the full learning rate, this far into training."""
    if recipe.schedule == "step":
        return recipe.step_factor ** (epochs_done // recipe.step_epochs)
    if recipe.schedule == "cosine":
        progress = epochs_done / recipe.epochs
        return min(progress / _WARM_UP_SHARE, 1) * (1 + math.cos(math.pi * progress)) / 2
    return 1
