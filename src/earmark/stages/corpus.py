"""A corpus on disk becomes a manifest."""

from earmark.core.registry import member
from earmark.core.schema import parse
from earmark.core.workspace import Workspace


def run(workspace: Workspace, name: str) -> None:
    entry, key = workspace.params["corpora"][name], f"corpora.{name}"
    reader = member("earmark.corpora.readers", entry["reader"], key)
    reader.read(parse(reader.Settings, entry, key)).save(workspace.data("corpora", name))
