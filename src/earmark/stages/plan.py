"""Draw every utterance of a set."""

from earmark.core.workspace import Workspace
from earmark.synthesis.settings import declared_set


def run(workspace: Workspace, name: str) -> None:
    declared_set(workspace, "sets", name).plan(workspace.data("plans", name))
