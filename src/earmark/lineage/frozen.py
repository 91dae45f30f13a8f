"""The record of the model that ships in the package, which is read without a workspace."""

import json
from pathlib import Path
from typing import Any

from earmark.core.errors import EarmarkError
from earmark.core.files import file_sha256, require_format, write_json
from earmark.core.shipped import NAME, SHIPPED
from earmark.core.workspace import CHECKPOINT, Workspace
from earmark.lineage.weights import sought_hash

FORMAT_VERSION = 1


def freeze(localizer: str, out: Path) -> str:
    """Write the record of a localizer or diagnoser of the workspace in the current folder.

    Returns the checkpoint's hash, by which the record is found again.
    """
    from earmark.lineage.backward import trace_stages
    from earmark.lineage.hashing import Hasher
    from earmark.lineage.recording import current_record
    from earmark.lineage.runs import Pipeline

    workspace, pipeline = Workspace(), Pipeline()
    folder = workspace.data("localizers", localizer)
    stage = next((n for n, run in pipeline.runs.items() if folder.as_posix() in run.outputs), None)
    if stage is None:
        raise EarmarkError(f"dvc.lock has no run that made {folder}")
    if Hasher(pipeline)(str(folder)) != pipeline.runs[stage].outputs[folder.as_posix()]:
        raise EarmarkError(f"{folder} differs from its hash in dvc.lock")
    record = current_record(workspace, pipeline)
    found = trace_stages(record, [stage])
    for name, entry in found["stages"].items():
        if any(origin["kind"] == "absent" for origin in entry["origins"]):
            raise EarmarkError(f"the sources of {name} are unknown: its files are absent")
    if found["outdated"]:
        raise EarmarkError(f"{found['outdated'][0]}. Run `dvc repro {stage}` first")
    sha256 = file_sha256(folder / CHECKPOINT)
    head = {"format_version": FORMAT_VERSION, "weights_sha256": sha256}
    write_json(out, head | found | {"recorded_on": record.recorded_on})
    return sha256


def find(target: str) -> dict[str, Any] | None:
    """The shipped record, if `target` is that model's name, its hash or a copy of its weights."""
    if not (path := SHIPPED / "lineage.json").exists():
        return None
    record = json.loads(path.read_bytes())
    require_format(path, record.pop("format_version"), FORMAT_VERSION)
    sought = sought_hash(str(SHIPPED / "model") if target == NAME else target)
    if sought and record["weights_sha256"].startswith(sought):
        return {"target": NAME, "read_from": "the package"} | record
    if target == NAME:
        raise EarmarkError(f"the weights in {SHIPPED} are not those that its record describes")
    return None
