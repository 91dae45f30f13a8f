"""Draw short clips for a diagnoser, and have the teachers score them."""

import pandas as pd

from earmark.core.files import atomic
from earmark.core.schema import parse
from earmark.core.workspace import Workspace
from earmark.synthesis.fresh.settings import make_drawer
from earmark.training.diagnosing import DiagnoserRun
from earmark.training.taught import teach


def run(workspace: Workspace, name: str) -> None:
    key = f"diagnosers.{name}"
    settings = parse(DiagnoserRun, workspace.params["diagnosers"][name], key)
    sources = settings.gather(workspace)
    for split in ("train", "val"):
        tables = []
        for lesson in settings.lessons:
            drawer = make_drawer(settings.drawing_for(key, lesson), sources, split)
            count = lesson.count if split == "train" else lesson.val_count
            tables.append(teach(drawer, count, lesson.seed, split))
        with atomic(workspace.data("taught", name, f"{split}.parquet")) as partial:
            pd.concat(tables).to_parquet(partial, index=False)
