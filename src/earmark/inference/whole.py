"""A trained model's outputs from all of a clip, however long."""

from functools import cached_property

import numpy as np

from earmark.audio.spool import Audio
from earmark.audio.units import SAMPLE_RATE, to_samples
from earmark.inference.engine import Engine, Prediction
from earmark.inference.front_ends import run_front_ends_in_pieces
from earmark.inference.products import products_for
from earmark.inference.threads import torch_threads
from earmark.inference.windows import Clip
from earmark.models.shared.base import Model
from earmark.models.shared.recipe import Recipe
from earmark.models.shared.streaming import is_huge

_LONGEST_PIECE = 8
"""Seconds. Rated clips are about this long, and wav2vec 2.0 needs 20 MB for each second."""


class WholeClips:
    """Cuts a clip into equal pieces that each fit the model's own window, padded its own way.

    One pass over a long clip would not do: attention is quadratic, and a global maximum, as in
    DNSMOS Pro, would let one moment decide the score of an hour.
    """

    def __init__(self, model: Model, recipe: Recipe) -> None:
        run_front_ends_in_pieces(model)
        self._engine = Engine(model)
        self._products = products_for(model)
        seconds = recipe.window.seconds
        if model.localizes and is_huge(model):
            seconds = min(seconds, _LONGEST_PIECE)
        self._window = recipe.window.model_copy(update={"anchor": "all", "seconds": seconds})
        self.localizes = model.localizes
        self.classes = model.classes

    def __call__(self, waveform: Audio, threads: int = 1) -> Prediction:
        window = self._window
        takes_any_length = window.pad == "zeros" and not self.localizes
        if takes_any_length and len(waveform) > to_samples(window.seconds):
            window = window.model_copy(update={"seconds": min(window.seconds, _LONGEST_PIECE)})
        with torch_threads(threads), self._products():
            return self._engine.predict(Clip(waveform), window)

    @cached_property
    def dimensions(self) -> dict[str, int]:
        """Each output's number of axes: 0 for a score. Models tell only by being run."""
        noise = np.random.default_rng(0).normal(0, 0.1, SAMPLE_RATE).astype(np.float32)
        return {name: np.ndim(value) for name, value in self(noise).items()}

    @cached_property
    def localizer(self) -> WholeClips | None:
        """This model if it is a localizer, or else the one that it holds."""
        if self.localizes:
            return self
        for part in self._engine.model.children():
            if isinstance(part, Model) and part.localizes:
                return WholeClips(part, Recipe(**part.paper_recipe))
        return None
