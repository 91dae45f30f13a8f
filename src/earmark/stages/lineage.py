"""Keep what traces this profile's results once dvc.lock describes another's."""

from earmark.core.workspace import Workspace
from earmark.lineage.recording import current_record


def run(workspace: Workspace) -> None:
    current_record(workspace).save()
