"""From a metric, a table, a checkpoint or an utterance back to its sources."""

import os
from pathlib import Path
from typing import Any

from earmark.core.errors import EarmarkError
from earmark.core.workspace import PARAMS, Workspace
from earmark.lineage.record import Record, record_path
from earmark.lineage.recording import current_record
from earmark.lineage.runs import overlap
from earmark.lineage.terms import inherited
from earmark.lineage.utterances import describe_utterance
from earmark.synthesis.storage import DESCRIPTION, read_description

_NAMED = ("train", "train_localizer", "adopt", "render", "table", "corpus", "own_corpus",
          "generate", "proxy", "augment")  # fmt: skip


def _makers(record: Record, target: str, path: str) -> list[str]:
    for name in (target, *(f"{kind}@{target}" for kind in _NAMED)):
        if name in record.stages:
            return [name]
    stages = record.stages.items()
    return [name for name, stage in stages if any(overlap(path, out) for out in stage["outputs"])]


def _find(workspace: Workspace, target: str) -> tuple[Record, list[str], str] | None:
    """dvc.lock speaks for the current profile, and its kept record for any other."""
    path = Path(os.path.relpath(target))
    profile = current = workspace.params["profile"]
    if len(path.parts) > 1 and path.parts[0] in ("data", "reports"):
        profile = path.parts[1]
    if profile == current:
        record = current_record(workspace)
        if names := _makers(record, target, path.as_posix()):
            return record, names, "dvc.lock"
    if (kept := Record.load(profile)) and (names := _makers(kept, target, path.as_posix())):
        return kept, names, record_path(profile).as_posix()
    return None


def set_folder(workspace: Workspace, name: str) -> Path | None:
    """A set is given by its folder or, in a workspace, by its name."""
    places = [Path(name), *([workspace.data("sets", name)] if PARAMS.exists() else [])]
    return next((place for place in places if (place / DESCRIPTION).exists()), None)


def trace(workspace: Workspace, target: str) -> dict[str, Any]:
    name, _, utterance_id = target.rpartition(":")
    utterance, folder = {}, set_folder(workspace, name or target)
    if name and folder:
        utterance, target = {"utterance": describe_utterance(folder, utterance_id)}, name
    found = _find(workspace, str(folder or target)) if PARAMS.exists() else None
    if found is None and folder:
        # `earmark synth` made it, so its description is all that there is.
        sources = read_description(folder)["sources"].values()
        origins = [{"name": source["title"], "licence": source["licence"]} for source in sources]
        return {"target": folder.resolve().name, **utterance, "terms": inherited(origins)}
    if found is None:
        raise EarmarkError(
            f"no recorded stage made '{target}'. At the top of a workspace, give a path under "
            "data/ or reports/, the name of a stage, model, set or table, or SET:UTTERANCE"
        )
    record, names, read_from = found
    stages = {name: record.stages[name] for name in record.upstream(names)}
    return {
        "target": Path(os.path.relpath(target)).as_posix(),
        "profile": record.profile,
        "read_from": read_from,
        **utterance,
        "terms": inherited(origin for stage in stages.values() for origin in stage["origins"]),
        "made_by": names,
        "stages": stages,
        "code": {stage["code"]: record.code[stage["code"]] for stage in stages.values()},
        "libraries": record.libraries,
        "recorded_on": _machine(record, stages),
    }


def _machine(record: Record, stages: dict[str, Any]) -> dict[str, Any] | None:
    """Only a kept record of these same runs knows it: this machine may just be reading them."""
    kept = Record.load(record.profile)
    same = kept and all(kept.stages.get(name) == stage for name, stage in stages.items())
    return kept.recorded_on if kept and same else None
