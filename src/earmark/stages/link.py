"""Make a table depend on one model, corpus or set.

DVC has no list-valued dependency, so each table depends on a folder of these hashes.
"""

from pathlib import Path

from earmark.core.files import file_sha256, write_json
from earmark.core.workspace import Workspace


def run(workspace: Workspace, source: str, target: str) -> None:
    """A folder's audio is covered by its manifest, so only its top level is hashed."""
    files = sorted(Path(source).iterdir()) if Path(source).is_dir() else [Path(source)]
    write_json(Path(target), {file.name: file_sha256(file) for file in files if file.is_file()})
