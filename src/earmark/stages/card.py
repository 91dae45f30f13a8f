"""Write a set's data card."""

from earmark.core.workspace import Workspace
from earmark.reporting.card import write_card
from earmark.reporting.marks import marked
from earmark.synthesis.storage import StoredSet


def run(workspace: Workspace, name: str) -> None:
    stored = StoredSet(workspace.data("sets", name))
    with marked(workspace.params["profile"]):
        write_card(stored, workspace.reports("cards", f"{name}.html"))
