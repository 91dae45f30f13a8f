"""Which examples each update learns from, and the batches that they make."""

from collections.abc import Sequence

import numpy as np
import torch

from earmark.audio.units import SAMPLE_RATE, to_samples
from earmark.core.seeds import generator
from earmark.inference.windows import Clip, collate, crop_span
from earmark.models.shared.base import Batch
from earmark.models.shared.recipe import Recipe


def _chunks[T](items: list[T], size: int) -> list[list[T]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def updates_per_epoch(recipe: Recipe, size: int) -> int:
    return recipe.epoch_updates or -(-size // (recipe.batch_size * recipe.accumulate))


def epoch_plan(recipe: Recipe, size: int, seed: int, epoch: int) -> list[list[list[int]]]:
    """Updates x batches x examples: this epoch's stretch of one shuffled pass after another."""
    count = (recipe.epoch_updates or 0) * recipe.accumulate * recipe.batch_size or size
    start = (epoch - 1) * count
    passes = range(start // size, -(-(start + count) // size))
    order = np.concatenate([generator(seed, "pass", n).permutation(size) for n in passes])
    examples = order[start % size :][:count].tolist()
    return _chunks(_chunks(examples, recipe.batch_size), recipe.accumulate)


def _augmented(clip: Clip, recipe: Recipe, rng: np.random.Generator) -> Clip:
    """At a new pitch and tempo, and so without the frames that were cached for the original."""
    import pedalboard

    tempo = 1 + rng.uniform(-1, 1) * recipe.max_tempo_change
    semitones = rng.uniform(-1, 1) * recipe.max_pitch_cents / 100
    audio = np.array(clip.audio[0 : len(clip.audio)])[None]
    changed = pedalboard.time_stretch(audio, SAMPLE_RATE, tempo, semitones, high_quality=False)
    return Clip(changed[0], targets=clip.targets)


def make_batch(
    clips: Sequence[Clip], recipe: Recipe, rng: np.random.Generator, device: torch.device
) -> Batch:
    if recipe.max_pitch_cents or recipe.max_tempo_change:
        clips = [_augmented(clip, recipe, rng) for clip in clips]
    spans = [crop_span(clip, recipe.crop, rng) for clip in clips]
    length = to_samples(recipe.crop.seconds)
    if recipe.pad_to == "longest":
        length = max(end - start for start, end in spans)
    return collate(clips, spans, length, recipe.crop.pad, device)
