"""One localizer on one set's validation and test splits, overall and for each class."""

from hashlib import sha256

import pandas as pd

from earmark.analysis.records import content_hash, write_headline, write_results
from earmark.core.files import atomic
from earmark.core.memory import keep_freed_memory
from earmark.core.threads import pinned_threads
from earmark.core.workspace import CHECKPOINT, Workspace
from earmark.inference.engine import Engine
from earmark.inference.threads import torch_threads
from earmark.models.shared.checkpoints import Checkpoint
from earmark.synthesis.storage import StoredSet
from earmark.training.frame_scores import frame_metrics, naming_accuracy, predict_frames
from earmark.training.localizing import labelled_clips


def _test_set(stored: StoredSet) -> str:
    return content_hash(
        (sha256(stored.flac(index)).hexdigest(), labels.tolist())
        for index, labels in enumerate(stored.manifest["labels"])
    )


def run(workspace: Workspace, localizer: str, set_name: str) -> None:
    keep_freed_memory()
    checkpoint = Checkpoint.load(workspace.data("localizers", localizer, CHECKPOINT))
    engine, name = Engine(checkpoint.model), f"{localizer}.{set_name}"
    tables, splits = [], {}
    for split in ("val", "test"):
        stored = StoredSet(workspace.data("sets", set_name), split)
        with torch_threads(pinned_threads(workspace.params)):
            rows = predict_frames(engine, labelled_clips(stored), checkpoint.recipe.window)
        tables.append(rows := stored.manifest[["id", "split", "distortion"]].join(rows))
        titles = {"all": "all"} | stored.description["classes"]
        members = {"all": rows} | dict(list(rows.groupby("distortion")))
        splits[split] = {
            code: {"title": title, "utterances": len(members[code])} | frame_metrics(members[code])
            for code, title in titles.items()
            if code in members
        }
        if classes := list(checkpoint.model.classes):
            for code, results in splits[split].items():
                results["naming"] = {"accuracy": naming_accuracy(members[code], classes)}
        frame = splits[split]["all"]["frame"]
        headline = {"f1": frame["f1"], "eer": frame["eer"]}
        path = workspace.reports("metrics", f"{name}.{split}.json")
        write_headline(path, headline, _test_set(stored))
    with atomic(workspace.data("predictions", f"{name}.parquet")) as partial:
        pd.concat(tables).to_parquet(partial, index=False)
    results = {
        "profile": workspace.params["profile"],
        "training": checkpoint.training,
        "recipe": checkpoint.recipe.model_dump(),
        "set_fingerprint": stored.description["fingerprint"],
        "speech": stored.description["sources"]["speech"]["title"],
        "split_by": stored.description["sources"]["speech"]["split_by"],
        "splits": splits,
    }
    write_results(workspace.reports("results", f"{name}.json"), results)
