"""Make a corpus of speech, noise or rooms."""

from earmark.core.registry import member
from earmark.core.schema import parse
from earmark.core.workspace import Workspace


def run(workspace: Workspace, name: str) -> None:
    entry, key = workspace.params["generated"][name], f"generated.{name}"
    generator = member("earmark.corpora.generators", entry["generator"], key)
    folder = workspace.data("corpora", name)
    generator.generate(parse(generator.Settings, entry, key), folder).save(folder)
