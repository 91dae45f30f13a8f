"""Stand for one of the corpora that every run is tested on.

DVC cannot make a stage depend on a list. Depending on the folder of these stand-ins, not on that
of all corpora, spares whoever tests one run the downloads that it does not use.
"""

from earmark.core.files import file_sha256, write_text
from earmark.core.workspace import Workspace
from earmark.corpora.manifest import MANIFEST


def run(workspace: Workspace, name: str) -> None:
    write_text(
        workspace.data("chosen", name), file_sha256(workspace.data("corpora", name, MANIFEST))
    )
