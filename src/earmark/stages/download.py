"""Fetch, check and unpack a corpus's archives."""

from earmark.core.schema import parse
from earmark.core.workspace import Workspace
from earmark.corpora.downloads.fetching import Fetcher
from earmark.corpora.downloads.sources import Download


def run(workspace: Workspace, name: str) -> None:
    Fetcher(name, parse(Download, workspace.params["downloads"][name], f"downloads.{name}")).fetch()
