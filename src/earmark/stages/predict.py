"""A run's score and embedding for each clip that it is evaluated on, in its paper's window."""

import json

import pandas as pd

from earmark.audio.loading import load_audio
from earmark.core.files import atomic, write_json
from earmark.core.memory import keep_freed_memory
from earmark.core.progress import track
from earmark.core.workspace import Workspace
from earmark.corpora.manifest import Corpus
from earmark.inference.engine import Engine
from earmark.inference.windows import Clip
from earmark.models.shared.checkpoints import CHECKPOINT, Checkpoint


def run(workspace: Workspace, name: str, corpus_name: str) -> None:
    keep_freed_memory(huge_blocks=True)
    checkpoint = Checkpoint.load(workspace.data("models", name, CHECKPOINT))
    engine = Engine(checkpoint.model)
    own = Corpus.load(workspace.data("corpora", corpus_name))
    held_out = json.loads(workspace.data("held_out", "corpora.json").read_bytes())
    corpora = {corpus_name: Corpus(own.info, own.clips[own.clips["split"].isin(["val", "test"])])}
    for other in held_out:
        corpora.setdefault(other, Corpus.load(workspace.data("held_out", other)))

    tables = []
    for key, corpus in corpora.items():
        predictions = [
            engine.predict(Clip(load_audio(path)), checkpoint.recipe.window)
            for path in track(corpus.paths(), f"Scoring {corpus.info.title}", len(corpus.clips))
        ]
        tables.append(
            corpus.clips[["id", "split", "system", "degradation", "mos"]].assign(
                corpus=key,
                predicted=[float(prediction["mos"]) for prediction in predictions],
                embedding=[prediction["embedding"].astype("float32") for prediction in predictions],
            )
        )
    folder = workspace.data("predictions", name)
    with atomic(folder / "clips.parquet") as partial:
        pd.concat(tables).to_parquet(partial, index=False)
    about = {
        "model": checkpoint.model.blueprint()["name"],
        "parameters": sum(parameter.numel() for parameter in checkpoint.model.parameters()),
        "training": checkpoint.training,
        "recipe": checkpoint.recipe.model_dump(),
        "paper_recipe": checkpoint.recipe.model_validate(
            checkpoint.model.paper_recipe
        ).model_dump(),
        "held_out": held_out,
        "corpora": {
            key: corpus.info.model_dump(include={"title", "labels", "credit"})
            for key, corpus in corpora.items()
        },
    }
    write_json(folder / "about.json", about)
