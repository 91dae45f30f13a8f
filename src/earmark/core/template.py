"""What a workspace takes from the installed package, and its record of having done so."""

import json
from pathlib import Path

from earmark.core.errors import EarmarkError
from earmark.core.files import file_sha256, require_format

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel has the files beside the package. An editable install has the repository's own.
TEMPLATE = (
    PACKAGE.parents[1] if PACKAGE.parent.name == "src" else PACKAGE.with_name("earmark_graph")
)
CONTENTS = (
    "dvc.yaml",
    "Snakefile",
    "pipeline",
    ".dvc/config",
    ".dvc/.gitignore",
    ".dvcignore",
    ".gitignore",
)
FORMAT_VERSION = 1

CODE = Path("src/earmark")
"""Where dvc.yaml looks for the code. In a workspace it is a link to the package."""
RECORD = Path(".earmark.json")
PINS = Path("requirements.lock")
NEW_SUFFIX = ".new"


def packaged() -> dict[str, str]:
    """The hash of each file that a workspace takes."""
    paths = (path for name in CONTENTS for path in (TEMPLATE / name, *(TEMPLATE / name).rglob("*")))
    return {
        path.relative_to(TEMPLATE).as_posix(): file_sha256(path)
        for path in sorted(paths)
        if path.is_file() and not {"__pycache__", ".DS_Store", "first_seen"} & set(path.parts[-2:])
    }


def taken(folder: Path) -> dict[str, str]:
    """The same, as of the last `earmark init` of `folder`."""
    path = folder / RECORD
    try:
        record = json.loads(path.read_bytes())
        require_format(path, record["format_version"], FORMAT_VERSION)
        return dict(record["files"])
    except (ValueError, LookupError, TypeError) as error:
        raise EarmarkError(f"{path} is damaged ({error}): restore it from git") from None


def pins(folder: Path) -> dict[str, str]:
    lines = (folder / PINS).read_text("utf-8").splitlines()
    return {name: version for name, _, version in (line.partition("==") for line in lines)}
