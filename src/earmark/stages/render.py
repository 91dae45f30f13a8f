"""Turn a set's plan into audio."""

import shutil

from earmark.core.files import code_fingerprint, file_sha256, fingerprint
from earmark.core.workspace import WORK, Workspace
from earmark.synthesis.settings import declared_set
from earmark.synthesis.storage import DESCRIPTION, PLAN


def run(workspace: Workspace, name: str, *part: str) -> None:
    """Given a part's number and how many there are, it only renders that share of the shards."""
    plan = workspace.data("plans", name)
    inputs = plan / PLAN, plan / DESCRIPTION, workspace.data("libraries.json")
    key = fingerprint([file_sha256(path) for path in inputs], code_fingerprint("earmark"))
    unfinished = WORK / "render" / f"{name}-{key}"
    builder = declared_set(workspace, "sets", name)
    if part:
        builder.render_part(plan, unfinished, *map(int, part))
        return
    builder.render(plan, unfinished)
    workspace.data("sets").mkdir(exist_ok=True)
    shutil.move(unfinished, workspace.data("sets", name))
