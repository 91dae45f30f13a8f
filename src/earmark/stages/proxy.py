"""Make a corpus with proxy scores in place of listeners' ratings."""

from earmark.core.workspace import Workspace
from earmark.synthesis.proxy import build_proxy_corpus
from earmark.synthesis.settings import declared_set


def run(workspace: Workspace, name: str) -> None:
    folder = workspace.data("corpora", name)
    build_proxy_corpus(declared_set(workspace, "proxy_rated", name), folder).save(folder)
