"""A rated corpus as something to learn from."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from earmark.core.errors import EarmarkError
from earmark.core.files import fingerprint
from earmark.corpora.manifest import Corpus
from earmark.inference.engine import Engine, Prediction
from earmark.inference.windows import Clip
from earmark.metrics.agreement import FEWEST_SYSTEMS, agreement, has_systems, system_means
from earmark.models.shared.base import Model
from earmark.models.shared.recipe import Recipe, Window
from earmark.training.clips import cached_clips
from earmark.training.examples import mean_ratings, training_examples
from earmark.training.tasks import Task


def rating_task(corpus: Corpus, model: Model, recipe: Recipe, cache: Path) -> Task:
    train, val = corpus.split("train"), corpus.split("val")
    examples = training_examples(train, model, recipe)
    rated = {scale: column.to_numpy() for scale, column in mean_ratings(val, model).items()}
    systems = val.clips["system"]
    by_system = has_systems(val.clips)
    if recipe.select_by == "system_srcc" and not by_system:
        raise EarmarkError(
            f"select_by: system_srcc needs {FEWEST_SYSTEMS} or more systems, which the validation "
            f"split of {corpus.info.title} does not name. Set training.select_by to srcc"
        )
    train_clip, val_clip = (
        cached_clips(part, model, recipe.mixed_precision, cache) for part in (train, val)
    )

    def example(index: int) -> Clip:
        row, targets = examples.rows[index]
        return replace(train_clip(row), targets=targets)

    def predict(engine: Engine, window: Window) -> Prediction:
        clips = [engine.predict(val_clip(row), window) for row in val.clips.index]
        if absent := {*model.scales, "embedding"} - clips[0].keys():
            raise EarmarkError(f"{type(model).__name__} must output {' and '.join(sorted(absent))}")
        for name, axes in (dict.fromkeys(model.scales, 0) | {"embedding": 1}).items():
            if len(shape := clips[0][name].shape) != axes:
                wanted = "(clips, width)" if axes else "(clips,)"
                raise EarmarkError(
                    f"{type(model).__name__}'s {name} must have the shape {wanted}, "
                    f"and for one clip it has {(1, *shape)}"
                )
        per_clip = [name for name in clips[0] if not name.startswith("frame_")]
        return {name: np.stack([clip[name] for clip in clips]) for name in per_clip}

    def validate(engine: Engine, window: Window) -> dict[str, float | None]:
        outputs = predict(engine, window)
        pair = outputs["mos"], rated["mos"]
        metrics = agreement(*pair) | {"l1": float(np.abs(pair[0] - pair[1]).mean())}
        if by_system:
            metrics["system_srcc"] = agreement(*(system_means(x, systems) for x in pair))["srcc"]
        others = [scale for scale in model.scales if scale != "mos"]
        return metrics | {f"{s}_lcc": agreement(outputs[s], rated[s])["lcc"] for s in others}

    def calibrate(engine: Engine, window: Window) -> None:
        engine.model.calibrate(predict(engine, window), rated)

    content = (
        [part.clips["sha256"].tolist() for part in (train, val)],
        examples.rows,
        [ratings.tolist() for ratings in rated.values()],
        systems.tolist() if by_system else None,
    )
    description = {
        "data": corpus.info.title,
        "labels": corpus.info.labels,
        "examples": examples.kind,
        "listeners_used": examples.kind == "listeners",
        "data_fingerprint": fingerprint(content),
    }
    finish = calibrate if model.calibrates else None
    return Task(len(examples.rows), example, validate, description, finish)
