"""DVC records the workspace's files, so a stage may run only on what those files describe."""

import json
from pathlib import Path

from earmark.core.errors import EarmarkError
from earmark.core.libraries import differences
from earmark.core.template import CODE, NEW_SUFFIX, PACKAGE, PINS, packaged, pins, taken


def _sources(package: Path) -> dict[Path, bytes]:
    return {path.relative_to(package): path.read_bytes() for path in package.rglob("*.py")}


def require_tracked_code() -> None:
    if CODE.exists() and CODE.resolve() != PACKAGE and _sources(CODE) != _sources(PACKAGE):
        advice = "run `earmark init .`" if CODE.is_symlink() else "`pip install --editable .`"
        raise EarmarkError(
            f"this Python runs the earmark in {PACKAGE}, and DVC tracks the different one in "
            f"{CODE.resolve()}. Activate the environment that has that one, or {advice}"
        )


def require_installed_as_recorded(folder: Path) -> None:
    """Of a workspace that `earmark init` made."""
    files = taken(folder)
    if files != packaged():
        raise EarmarkError(
            "the installed earmark has another graph than this workspace took: run `earmark init .`"
        )
    if unmerged := [name for name in files if (folder / f"{name}{NEW_SUFFIX}").exists()]:
        raise EarmarkError(
            f"you and earmark have both changed {', '.join(unmerged)}. Merge in the {NEW_SUFFIX} "
            "file that lies beside it, and delete that"
        )
    if changed := differences(pins(folder)):
        raise EarmarkError(
            f"the libraries are not those of {PINS}: {changed}. Install earmark with "
            f"`--constraint {PINS}`, or accept these with `earmark init . --repin`, after which "
            "the stages rerun"
        )


def require_recorded_libraries(record: Path) -> None:
    if record.exists() and (changed := differences(json.loads(record.read_bytes()))):
        raise EarmarkError(
            f"the libraries are not those of {record}: {changed}. Install those again, or accept "
            "these with `dvc repro --force check`, after which the stages rerun"
        )
