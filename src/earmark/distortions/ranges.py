"""The forms that a prior can take, and drawing from them."""

from collections.abc import Mapping
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field


def _widen(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else (value, value)


def _ordered(pair: tuple[float, float]) -> tuple[float, float]:
    if pair[0] > pair[1]:
        raise ValueError("a range reads [low, high]")
    return pair


def _some_weight(weights: Mapping[Any, float]) -> Mapping[Any, float]:
    if not any(weights.values()):
        raise ValueError("all weights are zero")
    return weights


type Range = Annotated[tuple[float, float], BeforeValidator(_widen), AfterValidator(_ordered)]
"""[low, high], or one number for a fixed value."""
type IntRange = Annotated[tuple[int, int], BeforeValidator(_widen), AfterValidator(_ordered)]
type Weight = Annotated[float, Field(ge=0)]
type Weights[T] = Annotated[dict[T, Weight], AfterValidator(_some_weight)]


def within(low: float, high: float) -> AfterValidator:
    """Limits for a `Range`, as in `Annotated[Range, within(0, 1)]`."""

    def check(pair: tuple[float, float]) -> tuple[float, float]:
        if pair[0] < low or pair[1] > high:
            raise ValueError(f"must lie between {low:g} and {high:g}")
        return pair

    return AfterValidator(check)


def choose[T](weights: Mapping[T, float], rng: np.random.Generator) -> T:
    """A key, in proportion to its weight. The order in which keys were written has no effect."""
    keys = sorted(weights, key=str)
    cumulative = np.cumsum([weights[key] for key in keys])
    return keys[int(np.searchsorted(cumulative, rng.random() * cumulative[-1], side="right"))]


def draw_value(prior: Any, rng: np.random.Generator) -> Any:
    """Draw from weights, a list of alternatives or a range. Anything else is a fixed value."""
    match prior:
        case dict():
            return choose(prior, rng)
        case list():
            return draw_value(prior[rng.integers(len(prior))], rng)
        case (int(low), int(high)):
            return int(rng.integers(low, high + 1))
        case (low, high):
            return round(float(rng.uniform(low, high)), 4)
    return prior
