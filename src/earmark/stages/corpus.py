"""A corpus on disk becomes a manifest."""

from earmark.core.workspace import Workspace
from earmark.corpora.reading import Declared


def run(workspace: Workspace, name: str) -> None:
    declared = Declared.parse(workspace.params["corpora"][name], f"corpora.{name}")
    declared.read().save(workspace.data("corpora", name))
