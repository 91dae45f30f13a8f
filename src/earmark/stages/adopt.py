"""Published weights become a checkpoint that the tables can use like any run's."""

from dataclasses import replace
from pathlib import Path

from earmark.analysis.settings import PUBLISHED, Published
from earmark.core.schema import parse
from earmark.core.workspace import CHECKPOINT, Workspace
from earmark.inference.published import load_checkpoint


def run(workspace: Workspace, name: str) -> None:
    entry = parse(Published, workspace.params["published"][name], f"published.{name}")
    training = {"corpus": PUBLISHED, "data": entry.trained_on, "seed": 0}
    checkpoint = replace(load_checkpoint(Path(entry.path)), training=training)
    checkpoint.save(workspace.data("models", name, CHECKPOINT))
