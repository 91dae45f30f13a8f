"""Is there anything to learn from the splicing alone?

One localizer is trained on a set's utterances, and another on the same utterances and labels with
every effect replaced by one that does nothing.
Usage, in a workspace whose set has been planned: python benchmarks/shortcut.py SET.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import torch

from earmark.audio.frames import boundary_labels
from earmark.audio.units import Waveform
from earmark.core.workspace import Workspace
from earmark.distortions.base import Distortion, Scene
from earmark.inference.engine import Engine
from earmark.inference.windows import Clip
from earmark.metrics.detection import equal_error_rate
from earmark.synthesis.rendering import Renderer
from earmark.synthesis.settings import declared_set
from earmark.synthesis.storage import PLAN
from earmark.synthesis.utterance import Utterance
from earmark.training.frame_scores import frame_metrics, predict_frames
from earmark.training.loop import Trainer
from earmark.training.runs import RunSettings
from earmark.training.tasks import Task

COUNTS = {"train": 1200, "val": 300}
RUN = RunSettings(
    model="bam",
    network={"encoder": {"name": "compact", "width": 96}, "intra_channels": 2},
    training={"learning_rate": 0.003, "schedule": "cosine", "epochs": 3, "batch_size": 16},
)


class Nothing(Distortion):
    def apply(self, speech: Waveform, scene: Scene) -> Waveform:
        return speech


def clips(renderer: Renderer, rows: pd.DataFrame, damaged: bool) -> list[Clip]:
    made = []
    for row in rows.to_dict("records"):
        utterance = Utterance.from_row(row)
        if not damaged:
            nothing = [{"code": "nothing", "seed": 0, "values": {}}]
            utterance = replace(utterance, steps=[nothing] * len(utterance.spans))
        labels = {"labels": row["labels"], "boundaries": boundary_labels(row["labels"])}
        made.append(Clip(renderer.render(utterance), labels))
    return made


def learn(train: list[Clip], val: list[Clip]) -> dict[str, dict[str, float | None]]:
    resolved = RUN.resolve("localizers", "run")
    torch.manual_seed(1)
    model = resolved.model.create(resolved.config)
    task = Task(len(train), train.__getitem__, lambda engine, window: {"eer": 0}, {})
    with TemporaryDirectory() as scratch:
        Trainer(model, resolved.recipe, task, 1).fit(Path(scratch, "progress"))
    return frame_metrics(predict_frames(Engine(model), val, resolved.recipe.window))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set")
    name, workspace = parser.parse_args().set, Workspace()
    renderer = declared_set(workspace, "sets", name).renderer
    single = renderer.priors.singles["B1"]
    renderer.priors.singles["nothing"] = replace(
        single, entry=single.entry._replace(effect=Nothing)
    )
    plan = pd.read_parquet(workspace.data("plans", name, PLAN))
    splits = [plan[plan["split"] == split].head(count) for split, count in COUNTS.items()]
    print("| Effects | Frame EER | Frame F1 | Boundary EER | Boundary F1 |\n|---|--:|--:|--:|--:|")
    for title, damaged in (("real", True), ("none", False)):
        scores = learn(*(clips(renderer, rows, damaged) for rows in splits))
        figures = [f"{scores[part][key]:.3f}" for part in scores for key in ("eer", "f1")]
        print(f"| {title} | {' | '.join(figures)} |", flush=True)
    # Spans are likelier in the middle of a clip, which needs no audio to know.
    labels = splits[1]["labels"].tolist()
    inwards = [np.minimum(np.arange(len(x)), np.arange(len(x))[::-1]) for x in labels]
    eer = equal_error_rate(np.concatenate(inwards), np.concatenate(labels))
    print(f"| no audio: distance from the clip's ends | {eer:.3f} | | | |")


if __name__ == "__main__":
    main()
