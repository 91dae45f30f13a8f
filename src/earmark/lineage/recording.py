"""From dvc.lock, and the headers of what the stages made, to a record."""

import json
from importlib.metadata import PackageNotFoundError
from typing import Any

from earmark.core.files import fingerprint
from earmark.core.workspace import Workspace
from earmark.lineage.origins import hardware, origins
from earmark.lineage.paths import portable
from earmark.lineage.record import Record
from earmark.lineage.runs import Pipeline, Run, overlap
from earmark.lineage.software import software_here


def _outside(run: Run, libraries: dict[str, str], kept: dict[str, Any]) -> dict[str, Any]:
    try:
        return {"origins": list(origins(run, libraries)), "hardware": hardware(run)}
    except FileNotFoundError, PackageNotFoundError:
        if kept.get("outputs") == run.outputs:
            return {key: kept.get(key, []) for key in ("origins", "hardware")}
        absent = {"kind": "absent", "name": run.name, "licence": "unknown: its files are absent"}
        return {"origins": [absent], "hardware": []}


def current_record(workspace: Workspace, pipeline: Pipeline | None = None) -> Record:
    profile = workspace.params["profile"]
    kept = Record.load(profile)
    runs = {n: run for n, run in (pipeline or Pipeline()).runs.items() if run.kind != "lineage"}
    makers = {path: name for name, run in runs.items() for path in run.outputs}
    libraries = kept.libraries if kept else {}
    if (path := workspace.data("libraries.json")).exists():
        libraries = json.loads(path.read_bytes())
    stages, versions = {}, {}
    for name, run in sorted(runs.items()):
        code = {path: md5 for path, md5 in run.inputs.items() if path.startswith("src/")}
        inputs = {path: md5 for path, md5 in run.inputs.items() if path not in code}
        versions[fingerprint(code)] = code
        stages[name] = {
            "kind": run.kind,
            "command": run.command,
            "params": run.params,
            "code": fingerprint(code),
            "inputs": inputs,
            "outputs": run.outputs,
            "needs": sorted({m for out, m in makers.items() for i in inputs if overlap(i, out)}),
            **_outside(run, libraries, kept.stages.get(name, {}) if kept else {}),
        }
    return Record(profile, libraries, software_here(), portable(stages), versions)
