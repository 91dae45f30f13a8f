"""From a metric, a table, a checkpoint or an utterance back to its sources."""

import os
from pathlib import Path
from typing import Any

from earmark.core.errors import EarmarkError
from earmark.core.files import file_sha256
from earmark.core.workspace import PARAMS, Workspace
from earmark.lineage.origins import CHECKPOINT_FOLDERS, SOURCE_STAGES, checkpoints
from earmark.lineage.outside import MICROSOFT
from earmark.lineage.paths import portable
from earmark.lineage.record import Record, record_path
from earmark.lineage.recording import current_record
from earmark.lineage.runs import Run, overlap
from earmark.lineage.terms import inherited
from earmark.lineage.utterances import describe_utterance
from earmark.lineage.weights import sought_hash
from earmark.synthesis.storage import DESCRIPTION, read_description

_NAMED = (*CHECKPOINT_FOLDERS, "render", "table", *SOURCE_STAGES, "proxy", "augment")
_MICROSOFT_NAMES = ("dnsmos-p835", "dnsmos-p835-personalized")


def _makers(record: Record, target: str, path: str) -> list[str]:
    for name in (target, *(f"{kind}@{target}" for kind in _NAMED)):
        if name in record.stages:
            return [name]
    stages = record.stages.items()
    return [name for name, stage in stages if any(overlap(path, out) for out in stage["outputs"])]


def _trainers(record: Record, target: str) -> list[str]:
    """The stages whose checkpoint has this hash, or is this file."""
    if not (sought := sought_hash(target)):
        return []
    return [
        name
        for name, stage in record.stages.items()
        for file in checkpoints(Run(stage["command"], {}, {}, stage["outputs"]))
        if file.exists() and file_sha256(file).startswith(sought)
    ]


def _find(workspace: Workspace, target: str) -> tuple[Record, list[str], str] | None:
    """dvc.lock speaks for the current profile, and its kept record for any other."""
    path = Path(os.path.relpath(target))
    profile = current = workspace.params["profile"]
    if len(path.parts) > 1 and path.parts[0] in ("data", "reports"):
        profile = path.parts[1]
    if profile == current:
        record = current_record(workspace)
        if names := _makers(record, target, path.as_posix()) or _trainers(record, target):
            return record, names, "dvc.lock"
    if (kept := Record.load(profile)) and (names := _makers(kept, target, path.as_posix())):
        return kept, names, record_path(profile).as_posix()
    return None


def set_folder(workspace: Workspace, name: str) -> Path | None:
    """A set is given by its folder or, in a workspace, by its name."""
    places = [Path(name), *([workspace.data("sets", name)] if PARAMS.exists() else [])]
    return next((place for place in places if (place / DESCRIPTION).exists()), None)


def trace(workspace: Workspace, target: str) -> dict[str, Any]:
    if target in _MICROSOFT_NAMES:
        origins = [MICROSOFT.origin("weights", {})]
        return {"target": target, "terms": inherited(origins), "origins": origins}
    name, _, utterance_id = target.rpartition(":")
    utterance, folder = {}, set_folder(workspace, name or target)
    if name and folder:
        utterance, target = {"utterance": describe_utterance(folder, utterance_id)}, name
    found = _find(workspace, str(folder or target)) if PARAMS.exists() else None
    if found is None and folder:
        # `earmark synth` made it, so its description is all that there is.
        sources = read_description(folder)["sources"].values()
        origins = [
            {"kind": "corpus", "name": s["title"], "licence": s["licence"], "hash": s["content"]}
            for s in sources
        ]
        described = {"terms": inherited(origins), "origins": origins}
        return {"target": folder.resolve().name, **utterance, **described}
    if found is None:
        raise EarmarkError(
            f"no recorded stage made '{target}'. At the top of a workspace, give a path under "
            "data/ or reports/, the name of a stage, model, set or table, the hash of a "
            "model's weights, or SET:UTTERANCE"
        )
    record, names, read_from = found
    traced = trace_stages(record, names)
    return {
        "target": portable(Path(os.path.relpath(target)).as_posix()),
        "read_from": read_from,
        **utterance,
        **traced,
        "recorded_on": _software(record, traced["stages"]),
    }


def trace_stages(record: Record, names: list[str]) -> dict[str, Any]:
    stages = {name: record.stages[name] for name in record.upstream(names)}
    made = {path: md5 for stage in stages.values() for path, md5 in stage["outputs"].items()}
    return {
        "profile": record.profile,
        "outdated": [
            f"{name} read another {path} than the one that is described here"
            for name, stage in stages.items()
            for path, md5 in stage["inputs"].items()
            if made.get(path, md5) != md5
        ],
        "terms": inherited([origin for stage in stages.values() for origin in stage["origins"]]),
        "made_by": names,
        "stages": stages,
        "code": {stage["code"]: record.code[stage["code"]] for stage in stages.values()},
        "libraries": record.libraries,
    }


def _software(record: Record, stages: dict[str, Any]) -> dict[str, Any] | None:
    """Only a kept record of these same runs knows it: this machine may just be reading them."""
    kept = Record.load(record.profile)
    same = kept and all(kept.stages.get(name) == stage for name, stage in stages.items())
    return kept.recorded_on if kept and same else None
