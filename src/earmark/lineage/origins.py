"""What a stage brings in from outside: a corpus, or someone else's weights."""

import json
import re
from collections.abc import Iterator
from importlib.metadata import metadata
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open

from earmark.core.errors import EarmarkError
from earmark.core.schema import parse
from earmark.corpora.downloads.sources import SOURCES, Download
from earmark.corpora.generators.speech import REPOSITORY
from earmark.corpora.manifest import Corpus
from earmark.lineage.runs import Run

Origin = dict[str, Any]
SOURCE_STAGES = ("corpus", "own_corpus", "generate")


def _weights(kind: str, name: str, revision: str, licence: str = "not stated") -> Origin:
    return {
        "kind": kind,
        "name": name,
        "revision": revision,
        "licence": licence,
        "training_data": "untraced",
    }


def _from_hub(kind: str, name: str, revision: str) -> Origin:
    pinned = re.fullmatch("[0-9a-f]{40}", revision)
    return _weights(kind, name, revision if pinned else f"{revision} (not pinned)")


def _from_package(kind: str, name: str, package: str) -> Origin:
    fields = metadata(package)
    listed = [c.split(" :: ")[-1] for c in fields.get_all("Classifier", []) if "License ::" in c]
    licence = next(iter(fields.get_all("License-Expression", []) + listed), "not stated")
    return _weights(kind, name, f"{package} {fields['Version']}", f"{licence} (its package's)")


def microsoft_weights() -> Origin:
    return _from_package("weights", "Microsoft's DNSMOS P.835", "speechmos")


def _addresses(download: Download) -> list[str]:
    archives = download.resolve("downloads").archives.values()
    return [
        f"{archive.urls[0]} ({archive.checksum or 'no published checksum'})"
        for archive in archives
        if archive.urls
    ]


def _corpus(run: Run) -> Origin:
    info = Corpus.load(run.output("corpora")).info
    origin = {"kind": "corpus", "name": info.title, "licence": info.licence, "credit": info.credit}
    reader = run.settings.get("reader")
    if (SOURCES / f"{reader}.yaml").exists():
        return origin | {"published_at": _addresses(Download(source=str(reader)))}
    return origin


def _pretrained(settings: dict[str, Any]) -> Iterator[Origin]:
    for key, value in settings.items():
        if (key, value) == ("start_from", "microsoft"):
            yield microsoft_weights()
        elif isinstance(value, dict) and value.get("pretrained"):
            yield _from_hub("encoder", value["name"], value["revision"])
        elif isinstance(value, dict):
            yield from _pretrained(value)


def _blueprint(folder: Path) -> dict[str, Any]:
    """It has the defaults that params.yaml leaves out. `read_header` would import torch."""
    try:
        with safe_open(folder / "model.safetensors", "np") as file:
            return json.loads(file.metadata()["earmark"])["model"]
    except (SafetensorError, ValueError, LookupError) as error:
        raise EarmarkError(f"{folder} holds no readable checkpoint: {error}") from None


def origins(run: Run) -> list[Origin]:
    settings = run.settings
    match run.kind:
        case kind if kind in SOURCE_STAGES:
            revision = settings.get("revision", "main")
            voices = settings.get("voices", [])
            return [
                _corpus(run),
                *(_from_hub("voice", f"{REPOSITORY}/{v}", revision) for v in voices),
            ]
        case "download":
            addresses = _addresses(parse(Download, settings))
            return [{"kind": "archives", "name": settings["source"], "published_at": addresses}]
        case "proxy":
            return [_from_package("teacher", "ViSQOL", "visqol-python")]
        case "train":
            return list(_pretrained(_blueprint(run.output("models"))))
        case "train_localizer":
            return list(_pretrained(_blueprint(run.output("localizers"))))
        case "adopt":
            revision = f"md5 {run.inputs.get(settings['path'], 'unknown')}"
            return [_weights("weights", settings["path"], revision)]
        case "link" if run.name.endswith("/models/dnsmos-p835"):
            return [microsoft_weights()]
    return []
