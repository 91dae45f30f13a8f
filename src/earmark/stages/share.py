"""Let `dvc push` send a made corpus, or a set and its card, if none of its audio is restricted."""

from earmark.core.workspace import Workspace
from earmark.corpora.manifest import Corpus
from earmark.corpora.sharing import make_twin
from earmark.synthesis.storage import read_description


def run(workspace: Workspace, kind: str, name: str) -> None:
    folder, card = workspace.data(kind, name), f"{name}.html"
    if kind == "corpora":
        restricted = Corpus.load(folder).info.restricted
    else:
        sources = read_description(folder)["sources"].values()
        restricted = any(source["restricted"] for source in sources)
        make_twin(
            workspace.reports("cards", card), workspace.data("open", "cards", card), restricted
        )
    make_twin(folder, workspace.data("open", kind, name), restricted)
