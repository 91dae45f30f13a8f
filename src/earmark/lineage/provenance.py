"""A trace as W3C PROV-JSON."""

import json
from typing import Any
from urllib.parse import quote

from prov.model import ProvDocument

from earmark.core.files import fingerprint
from earmark.lineage.runs import overlap


def _name(*parts: str) -> str:
    return "earmark:" + quote("/".join(parts))


def as_prov(trace: dict[str, Any]) -> str:
    """Stages are activities. A file is an entity named by its path and its hash."""
    document = ProvDocument()
    document.add_namespace("earmark", "urn:earmark:")
    libraries = {"earmark:libraries": json.dumps(trace["libraries"])}
    software = document.agent(_name("software"), {"prov:label": "earmark"} | libraries)

    def file(path: str, md5: str) -> Any:
        return document.entity(_name("file", path, md5), {"prov:label": path, "earmark:md5": md5})

    made = {p: md5 for stage in trace["stages"].values() for p, md5 in stage["outputs"].items()}
    for name, stage in trace["stages"].items():
        about = {f"earmark:{key}": stage[key] for key in ("command", "code")}
        about |= {"prov:label": name, "earmark:params": json.dumps(stage["params"])}
        if machines := stage.get("hardware"):
            about["earmark:hardware"] = json.dumps(machines)
        activity = document.activity(_name("stage", trace["profile"], name), None, None, about)
        document.wasAssociatedWith(activity, software)
        for path, md5 in stage["outputs"].items():
            document.wasGeneratedBy(file(path, md5), activity)
        for path, md5 in stage["inputs"].items():
            document.used(activity, used := file(path, md5))
            for part in (part for part in made if part != path and overlap(part, path)):
                document.wasDerivedFrom(used, file(part, made[part]))
        for origin in stage["origins"]:
            about = {f"earmark:{key}": str(value) for key, value in origin.items()}
            document.used(activity, document.entity(_name("origin", fingerprint(origin)), about))
    return str(document.unified().serialize(format="json", indent=2))
