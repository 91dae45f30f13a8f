"""Download the encoders or voices that one stage will need, and record their hashes."""

import json

from earmark.core.files import file_sha256, write_json
from earmark.core.model_cards import read_card
from earmark.core.pretrained import Pretrained
from earmark.core.workspace import Workspace


def run(workspace: Workspace, entry: str) -> None:
    """`entry` is a key of params.yaml, such as runs.damos. `check` has listed what it needs."""
    fetched = []
    for wanted in json.loads(workspace.data("code", f"{entry}.pretrained").read_bytes()):
        model = Pretrained(**wanted)
        card = read_card(model.name, model.revision)
        hashes = {path.name: file_sha256(path) for path in model.paths()}
        fetched.append({"name": model.name, "revision": model.revision, **card, "sha256": hashes})
    write_json(workspace.data("pretrained", f"{entry}.json"), fetched)
