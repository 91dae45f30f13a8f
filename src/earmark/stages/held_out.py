"""Put a corpus's test split among those that every run is evaluated on.

DVC has no list-valued dependency, so the runs depend on this one folder.
"""

from earmark.core.workspace import Workspace
from earmark.corpora.manifest import Corpus


def run(workspace: Workspace, name: str) -> None:
    Corpus.load(workspace.data("corpora", name)).split("test").save(
        workspace.data("held_out", name)
    )
