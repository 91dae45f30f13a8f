"""A user's audio and table of ratings become a manifest."""

from earmark.core.schema import parse
from earmark.core.workspace import Workspace
from earmark.corpora.own import OwnCorpus
from earmark.synthesis.splits import Splitting


def run(workspace: Workspace, name: str) -> None:
    own = parse(OwnCorpus, workspace.params["own_corpora"][name], f"own_corpora.{name}")
    splitting = parse(Splitting, workspace.params["splitting"], "splitting")
    own.read(splitting).save(workspace.data("corpora", name))
