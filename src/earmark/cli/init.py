"""`earmark init`: make a workspace, or bring one up to date with the installed package."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from importlib.metadata import distributions
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from earmark.cli.profile import PROFILES, profile_text
from earmark.core.environment import require_installed_as_recorded
from earmark.core.errors import EarmarkError
from earmark.core.files import atomic, file_sha256, write_bytes, write_json, write_text
from earmark.core.progress import note
from earmark.core.registry import PLUGINS
from earmark.core.template import (
    CODE,
    FORMAT_VERSION,
    NEW_SUFFIX,
    PACKAGE,
    PINS,
    RECORD,
    TEMPLATE,
    packaged,
    taken,
)
from earmark.core.workspace import PARAMS

_PINS_HEADING = (
    "# The environment that `earmark init` ran in. Give it to pip or uv as --constraint.\n"
)


def _installed() -> str:
    # Reversed, since the first of two on the path is the one that is imported.
    found = {re.sub(r"[-_.]+", "-", one.name).lower(): one for one in [*distributions()][::-1]}
    names = sorted(found.keys() - {"earmark"})
    return _PINS_HEADING + "".join(f"{name}=={found[name].version}\n" for name in names)


def _create(folder: Path, contents: dict[Path, bytes]) -> None:
    """A file that is already as it would be written may be from an `init` that was stopped."""
    in_the_way = [
        str(name)
        for name, content in contents.items()
        if (folder / name).exists() and (folder / name).read_bytes() != content
    ]
    if in_the_way:
        raise EarmarkError(
            f"{folder} is not a workspace, and has its own {', '.join(in_the_way)}: "
            "move that away, or choose another folder"
        )
    for name, content in contents.items():
        write_bytes(folder / name, content)


def _update(folder: Path, before: dict[str, str], now: dict[str, str]) -> None:
    """Follow the package's changes, except in plugins and in files that the user has edited."""
    for name in sorted(before.keys() | now.keys()):
        path, old, new = folder / name, before.get(name), now.get(name)
        found = file_sha256(path) if path.exists() else None
        if found == new or (found and old == new) or Path(name).is_relative_to(PLUGINS):
            continue
        edited = found not in (None, old)
        if new:
            target = folder / f"{name}{NEW_SUFFIX}" if edited else path
            write_bytes(target, (TEMPLATE / name).read_bytes())
            note(f"Wrote {target}")
        elif not edited:
            path.unlink()
            note(f"Removed {path}")


def _link_code(folder: Path) -> None:
    link = folder / CODE
    if link.resolve() == PACKAGE:
        return
    moved = link.is_symlink()
    inside = PACKAGE.is_relative_to(folder.resolve())  # Then the workspace can move with it.
    with atomic(link) as partial:
        partial.symlink_to(os.path.relpath(PACKAGE, link.parent.resolve()) if inside else PACKAGE)
    if moved:
        note(f"{link} now leads to {PACKAGE}")
    if moved and shutil.which("git"):
        # Teammates would otherwise commit their links over each other's. It fails if untracked.
        hide = ["git", "update-index", "--skip-worktree", CODE.as_posix()]
        subprocess.run(hide, cwd=folder, capture_output=True, check=False)


def prepare(folder: Path, repin: bool = False) -> None:
    """Make a workspace, or update one. The record is written last."""
    from dulwich import porcelain

    if (folder / CODE).exists() and not (folder / CODE).is_symlink():
        raise EarmarkError(f"{folder} has its own {CODE}. A checkout needs only `make repro`")
    files = packaged()
    if (folder / RECORD).exists():
        _update(folder, taken(folder), files)
        if repin or not (folder / PINS).exists():
            write_text(folder / PINS, _installed())
    else:
        texts = {PARAMS: profile_text(TEMPLATE / PROFILES / "demo.yaml"), PINS: _installed()}
        copies = {Path(name): (TEMPLATE / name).read_bytes() for name in files}
        _create(folder, copies | {name: text.encode() for name, text in texts.items()})
    _link_code(folder)
    if not (folder / ".git").exists():
        porcelain.init(folder).close()  # It needs neither the git program nor a user's name.
    write_json(folder / RECORD, {"format_version": FORMAT_VERSION, "files": files})


def _next_steps(folder: Path) -> list[str]:
    """dvc.yaml calls plain `python`, so that one dvc.lock serves every machine."""
    scripts, python = Path(sys.executable).parent, shutil.which("python")
    steps = []
    if not python or Path(python).parent.resolve() != scripts.resolve():
        steps.append(f'export PATH={shlex.quote(str(scripts))}:"$PATH"')
    if folder.resolve() != Path.cwd():
        steps.append(f"cd {shlex.quote(str(folder))}")
    return [*steps, "dvc repro"]


def init(
    folder: Annotated[
        Path, Argument(metavar="DIR", help="A new folder, or a workspace.", file_okay=False)
    ],
    repin: Annotated[
        bool,
        Option("--repin", help="Accept the installed libraries. Stages rerun if theirs differ."),
    ] = False,
) -> None:
    """Make a workspace for `dvc repro`. Run it again after an upgrade, and in a clone.

    Exits 3 if something is left to put right before stages can run.
    """
    prepare(folder, repin)
    try:
        require_installed_as_recorded(folder)
    except EarmarkError as error:
        note(f"No stage will run yet: {error}")
        raise Exit(3) from None
    note("\n  ".join([f"{folder.resolve()} is ready. Next:", *_next_steps(folder)]))
