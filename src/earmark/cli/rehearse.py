"""`earmark rehearse`: the paper profile's whole graph, on stand-ins."""

import contextlib
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from earmark.cli.init import prepare
from earmark.cli.profile import PROFILES, profile_text
from earmark.core.errors import EarmarkError


def rehearse(
    folder: Annotated[
        Path,
        Argument(metavar="DIR", help="A new folder, or a rehearsal to continue.", file_okay=False),
    ],
    targets: Annotated[
        list[str] | None,
        Argument(metavar="[STAGE]...", help="Such as table@damos_2. The default is all."),
    ] = None,
    seeds: Annotated[int, Option(min=1, help="The most seeds that a run keeps.")] = 2,
) -> None:
    """Run the paper profile's graph on stand-in data and tiny encoders, with no network or GPU."""
    from ruamel.yaml import YAML

    from earmark.core.progress import note
    from earmark.core.template import TEMPLATE
    from earmark.rehearsal import running
    from earmark.rehearsal.archives import SERVED

    if any(folder.glob("*")) and not (folder / SERVED).is_dir():
        raise EarmarkError(
            f"{folder} is neither empty nor a rehearsal. Stand-ins must not mix with real "
            "corpora: choose a new folder"
        )
    (folder / SERVED).mkdir(parents=True, exist_ok=True)
    prepare(folder)
    paper = YAML(typ="safe", pure=True).load(profile_text(TEMPLATE / PROFILES / "paper.yaml"))
    with contextlib.chdir(folder):
        running.rehearse(paper, seeds, targets or [])
    note(f"The rehearsal is done. Its results are in {folder / 'reports/rehearsal'}")
