"""The diagnoser's settings, and its endless supply of clips."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd
from pydantic import Field

from earmark.audio.equalizing import random_equalizer
from earmark.audio.frames import FRAME_SAMPLES
from earmark.audio.units import to_samples
from earmark.core.errors import EarmarkError
from earmark.core.memory import keep_freed_memory
from earmark.core.parallel import parallel_map
from earmark.core.schema import Schema, merge, parse
from earmark.core.seeds import generator
from earmark.inference.engine import Engine
from earmark.inference.windows import Clip
from earmark.models.localizers.diagnoser import TAUGHT_FRAMES
from earmark.models.shared.recipe import Window
from earmark.synthesis.fresh.damaging import class_titles
from earmark.synthesis.fresh.drawing import Drawer
from earmark.synthesis.fresh.rules import Drawing
from earmark.synthesis.fresh.settings import FreshSources, wider_priors
from earmark.training.diagnoses import labelled, taught_audio, taught_clip, taught_proxies
from earmark.training.runs import Resolved, RunSettings, Seed

_REPEAT_AFTER = 150
"""Draws. A repeat then falls in another batch."""
_REPEAT_EQUALIZER_DB = 1.5


class Lesson(Schema):
    """Some clips for the teachers to score."""

    count: int = Field(ge=1)
    val_count: int = Field(ge=1)
    seed: int = 0
    drawing: dict[str, Any] = {}
    """What differs from the diagnoser's own."""


class DiagnoserRun(FreshSources, RunSettings):
    model: Literal["diagnoser"] = "diagnoser"
    set: str
    """For validation and testing only."""
    start_from: str
    """Another diagnoser, to train further."""
    seed: Seed = 0
    drawing: dict[str, Any]
    untaught: dict[str, Any] = {}
    """What differs from `drawing` in the new draws alone, so that nothing is taught again."""
    lessons: list[Lesson] = Field(min_length=1)
    taught_share: float = Field(0.2, ge=0, le=0.9)
    repeats: int = Field(1, ge=0, le=8)
    """How often a draw is heard again, through another equalizer: drawing is slow."""

    def drawing_for(self, key: str, lesson: Lesson | None = None) -> Drawing:
        where = f"{key}.lessons.{self.lessons.index(lesson)}" if lesson else key
        changes = merge(self.drawing, lesson.drawing if lesson else self.untaught)
        return parse(Drawing, changes, f"{where}.drawing")

    def resolved(self, key: str) -> Resolved:
        for lesson in self.lessons:
            wider_priors(self.drawing_for(key, lesson), f"{key}.lessons.drawing")
        classes = class_titles(wider_priors(self.drawing_for(key), f"{key}.drawing"))
        network = self.network | {"classes": classes}
        resolved = self.model_copy(update={"network": network}).resolve("localizers", key)
        if to_samples(resolved.recipe.crop.seconds) % (TAUGHT_FRAMES * FRAME_SAMPLES):
            raise EarmarkError(f"{key}.training.crop.seconds: must be a multiple of 2.56")
        return resolved


@dataclass(frozen=True)
class _Draw:
    drawer: Drawer
    classes: list[str]
    frames: int
    seed: int
    epoch: int

    def __call__(self, number: int) -> Clip:
        keep_freed_memory()
        drawn = self.drawer(self.frames, generator(self.seed, "fresh", self.epoch, number))
        return labelled(drawn, self.classes)


@dataclass(frozen=True)
class Supply:
    """An epoch's clips follow from the seed and the epoch, however many cores draw them."""

    settings: DiagnoserRun
    drawer: Drawer
    taught: list[dict[str, Any]]
    frames: int

    def __call__(self, epoch: int, count: int) -> Iterator[Clip]:
        rng = generator(self.settings.seed, "supply", epoch)
        is_taught = rng.random(count) < self.settings.taught_share
        fresh = self._fresh(epoch, count - int(is_taught.sum()), rng)
        for taught in is_taught:
            if taught:
                chosen = rng.integers(len(self.taught), size=self.frames // TAUGHT_FRAMES)
                yield taught_clip([self.taught[at] for at in chosen], rng)
            else:
                yield next(fresh)

    def _fresh(self, epoch: int, count: int, rng: np.random.Generator) -> Iterator[Clip]:
        repeats = self.settings.repeats
        draw = _Draw(
            self.drawer,
            list(class_titles(self.drawer.priors)),
            self.frames,
            self.settings.seed,
            epoch,
        )
        draws = parallel_map(draw, range(-(-count // (1 + repeats))), chunk_size=16)
        waiting: deque[Clip] = deque()
        for clip in draws:
            yield clip
            waiting.extend([clip] * repeats)
            while len(waiting) > _REPEAT_AFTER * repeats:
                yield _coloured(waiting.popleft(), rng)
        yield from (_coloured(clip, rng) for clip in waiting)


def _coloured(clip: Clip, rng: np.random.Generator) -> Clip:
    audio = random_equalizer(clip.audio[:], _REPEAT_EQUALIZER_DB, rng)
    return Clip(audio * np.float32(rng.choice((-1, 1))), clip.frames)


def read_taught(folder: Path, split: str) -> list[dict[str, Any]]:
    return pd.read_parquet(folder / f"{split}.parquet").to_dict("records")


def against_teachers(engine: Engine, window: Window, rows: list[dict[str, Any]]) -> pd.DataFrame:
    """The model's MOS and its spread, beside the same weighted sum of the proxies themselves."""
    weights = engine.model.get_buffer("mos_weights").numpy(force=True)
    table = []
    for row in rows:
        said = engine.predict(Clip(taught_audio(row)), window)
        proxy = np.average(taught_proxies(row) @ weights, weights=said["frame_weight"])
        table.append({"proxy": proxy, "mos": float(said["mos"]), "mos_std": float(said["mos_std"])})
    return pd.DataFrame(table)
