"""Write a set's data card."""

from earmark.core.workspace import Workspace
from earmark.reporting.card import write_card
from earmark.synthesis.storage import StoredSet


def run(workspace: Workspace, name: str) -> None:
    write_card(StoredSet(workspace.data("sets", name)), workspace.reports("cards", f"{name}.html"))
