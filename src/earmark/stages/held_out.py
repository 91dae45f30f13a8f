"""Collect the test splits that every run is evaluated on.

DVC cannot make a stage depend on a list of corpora, so the runs depend on this one folder.
"""

from earmark.core.files import write_json
from earmark.core.workspace import Workspace
from earmark.corpora.manifest import Corpus


def run(workspace: Workspace) -> None:
    names = workspace.params["evaluation"]["corpora"]
    for name in names:
        Corpus.load(workspace.data("corpora", name)).split("test").save(
            workspace.data("held_out", name)
        )
    write_json(workspace.data("held_out", "corpora.json"), names)
