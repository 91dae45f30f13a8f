"""`earmark dnsmos`: the flags, columns and numbers of Microsoft's dnsmos_local.py."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from earmark.cli.batch import Jobs, batch
from earmark.core.progress import note

if TYPE_CHECKING:
    from earmark.scoring.tasks import Outcome


def dnsmos(
    testset_dir: Annotated[
        Path,
        typer.Option(
            "-t", "--testset_dir", exists=True, file_okay=False, help="Folder of audio to score."
        ),
    ] = Path(),
    csv_path: Annotated[
        Path | None,
        typer.Option(
            "-o", "--csv_path", dir_okay=False, help="CSV to write. Without it, print a summary."
        ),
    ] = None,
    personalized: Annotated[
        bool, typer.Option("-p", "--personalized_MOS", help="Penalize interfering talkers.")
    ] = False,
    reduced_precision: Annotated[
        bool,
        typer.Option("--reduced-precision", help="Use float16 in part; scores move by < 0.01."),
    ] = False,
    jobs: Jobs = None,
) -> None:
    """Score a folder with DNSMOS P.835 and P.808, as Microsoft's dnsmos_local.py does."""
    from earmark.scoring.choices import DNSMOS, PERSONALIZED, Choice
    from earmark.scoring.official import COLUMNS, Official
    from earmark.scoring.output import require_replaceable, write_table
    from earmark.scoring.sources import expand

    require_replaceable(csv_path, re.compile(",".join(COLUMNS) + "\n"), "DNSMOS table")
    task = Official(Choice.of(PERSONALIZED if personalized else DNSMOS), reduced_precision)
    with batch(task, expand(testset_dir), jobs, csv_path) as outcomes:
        if csv_path:
            write_table(_numbered(outcomes), csv_path)
        else:
            _print_summary(_numbered(outcomes))


def _numbered(outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
    """Number the rows as the script does, and then say which were not heard in full."""
    from earmark.models.p835.windows import official_starts

    count, affected = 0, []
    for outcome in outcomes:
        for row in outcome.rows:
            row[""], count = count, count + 1
            if len(official_starts(row["num_hops"])) < row["num_hops"]:
                affected.append(row["filename"])
        yield outcome
    if affected:
        note(
            f"note: the rounding fault of dnsmos_local.py, kept here to match its numbers, skipped "
            f"windows in {len(affected):,} of {count:,} files (num_hops over 7), first in "
            f"{affected[0]}. Seconds 15 to 24 are never heard; `earmark score` hears everything."
        )


def _print_summary(outcomes: Iterable[Outcome]) -> None:
    import pandas as pd

    from earmark.scoring.official import NUMBERS

    if rows := [row for outcome in outcomes for row in outcome.rows]:
        print(pd.DataFrame(rows, columns=NUMBERS).describe().to_string())
