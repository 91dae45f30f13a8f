"""What a stage brings in from outside: a corpus, someone else's weights, or a machine."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open

from earmark.core.errors import EarmarkError
from earmark.core.model_cards import UNREAD, read_card
from earmark.core.schema import parse
from earmark.core.workspace import CHECKPOINT
from earmark.corpora.downloads.sources import SOURCES, Download
from earmark.corpora.generators import speech
from earmark.corpora.manifest import Corpus
from earmark.lineage.outside import MICROSOFT, TEACHERS, Origin, weights
from earmark.lineage.runs import Run

SOURCE_STAGES = ("corpus", "own_corpus", "generate")
CHECKPOINT_FOLDERS = {
    "train": "models",
    "train_localizer": "localizers",
    "train_diagnoser": "localizers",
    "adopt": "models",
}


def _pinned(revision: str) -> str:
    return revision if re.fullmatch("[0-9a-f]{40}", revision) else f"{revision} (not pinned)"


def _addresses(download: Download) -> list[str]:
    archives = download.resolve("downloads").archives.values()
    return [
        f"{archive.urls[0]} ({archive.checksum or 'no published checksum'})"
        for archive in archives
        if archive.urls
    ]


def _corpus(run: Run) -> Iterator[Origin]:
    info, settings = Corpus.load(run.output("corpora")).info, run.settings
    origin: Origin = {"kind": "corpus", "name": info.title}
    origin |= {"licence": info.licence, "credit": info.credit}
    source = settings.get("reader")
    if source == "dns":
        source = f"dns_{settings.get('part', 'noise')}"
    if (SOURCES / f"{source}.yaml").exists():
        origin["published_at"] = _addresses(Download(source=str(source)))
    yield origin
    if settings.get("generator") == "speech":
        spoken = parse(speech.Settings, settings)
        for voice in spoken.voices:
            name = f"{speech.REPOSITORY}/{voice}"
            yield weights("voice", name, _pinned(spoken.revision), info.licence)


def _encoder(config: dict[str, Any]) -> Origin:
    """A checkpoint lacks the card if it was trained offline before that was fetched."""
    name, card = config["name"], config["pretrained"].get("card", {})
    revision = card.get("revision", config["revision"])
    licence = (card or read_card(name, revision, cached_only=True)).get("licence", UNREAD)
    return weights("encoder", name, _pinned(revision), licence)


def _pretrained(settings: dict[str, Any], libraries: dict[str, str]) -> Iterator[Origin]:
    for key, value in settings.items():
        if (key, value) == ("start_from", "microsoft"):
            yield MICROSOFT.origin("weights", libraries)
        elif isinstance(value, dict) and value.get("pretrained"):
            yield _encoder(value)
        elif isinstance(value, dict):
            yield from _pretrained(value, libraries)


def checkpoints(run: Run) -> list[Path]:
    """One for each seed. Only the first is sure to be listed when the folder is absent."""
    if run.kind not in CHECKPOINT_FOLDERS:
        return []
    folder = run.output(CHECKPOINT_FOLDERS[run.kind])
    return [folder / CHECKPOINT, *sorted(folder.glob("seed*.safetensors"))]


def _header(path: Path) -> dict[str, Any]:
    """It has the defaults that params.yaml leaves out. `read_header` would import torch."""
    try:
        with safe_open(path, "np") as file:
            return json.loads(file.metadata()["earmark"])
    except (SafetensorError, ValueError, LookupError, TypeError) as error:
        raise EarmarkError(f"{path} is no readable checkpoint: {error}") from None


def hardware(run: Run) -> list[dict[str, Any]]:
    """Each kind of machine that trained one of the run's seeds."""
    found = [_header(path).get("hardware") for path in checkpoints(run)]
    return [machine for n, machine in enumerate(found) if machine and machine not in found[:n]]


def origins(run: Run, libraries: dict[str, str]) -> Iterator[Origin]:
    settings = run.settings
    if run.kind in SOURCE_STAGES:
        yield from _corpus(run)
    elif run.kind == "download":
        addresses = _addresses(parse(Download, settings))
        yield {"kind": "archives", "name": settings["source"], "published_at": addresses}
    elif run.kind == "fetch":
        for model in json.loads(run.output("pretrained").read_bytes()):
            yield {"kind": "files"} | {key: model[key] for key in ("name", "revision", "sha256")}
    elif run.kind == "link" and run.name.endswith("/models/dnsmos-p835"):
        yield MICROSOFT.origin("weights", libraries)
    elif run.kind == "adopt":
        md5 = run.inputs.get(os.path.normpath(settings["path"]), "unknown")
        licence = settings.get("licence", "not stated")
        adopted = weights("weights", settings["path"], f"md5 {md5}", licence)
        yield adopted | {"said_to_be_trained_on": settings["trained_on"]}
    for path in checkpoints(run)[:1]:
        yield from _pretrained(_header(path)["model"], libraries)
    for teacher in TEACHERS.get(f"{run.kind}@{run.name}", TEACHERS.get(run.kind, [])):
        yield teacher.origin("teacher", libraries)
