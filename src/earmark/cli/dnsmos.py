"""`earmark dnsmos`: the flags, columns and numbers of Microsoft's dnsmos_local.py."""

import csv
from collections.abc import Iterable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from earmark.core.errors import EarmarkError
from earmark.core.progress import note, track
from earmark.core.spreadsheet import as_text

if TYPE_CHECKING:
    from earmark.inference.dnsmos import Dnsmos

COLUMNS = (
    "len_in_sec", "sr", "num_hops", "OVRL_raw", "SIG_raw", "BAK_raw", "OVRL", "SIG", "BAK",
    "P808_MOS",
)  # fmt: skip
Row = dict[str, float]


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
        typer.Option("--reduced-precision", help="Use bfloat16 in part; scores move by < 0.01."),
    ] = False,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Files scored at once.", show_default="all cores")
    ] = None,
) -> None:
    """Score a folder with DNSMOS P.835 and P.808, as Microsoft's dnsmos_local.py does."""
    from earmark.audio.loading import find_audio
    from earmark.core.parallel import available_cores, parallel_map

    paths = find_audio(testset_dir)
    if not paths:
        raise EarmarkError(f"no audio files under {testset_dir}")
    score = partial(_score, personalized=personalized, reduced_precision=reduced_precision)
    outcomes = parallel_map(score, paths, min(jobs or available_cores(), len(paths)))
    rows = _report_faults(paths, track(outcomes, "Scoring", len(paths)))
    scored = _write_csv(rows, csv_path) if csv_path else _print_summary(rows)
    if not scored:
        raise EarmarkError("no file could be scored")
    if scored < len(paths):
        note(f"{len(paths) - scored:,} of {len(paths):,} files could not be scored")
        raise typer.Exit(3)


@cache
def _model(personalized: bool, reduced_precision: bool) -> "Dnsmos":
    """Loaded in the workers alone, so that they do not wait for the parent to import torch."""
    import torch

    from earmark.core.memory import keep_freed_memory
    from earmark.inference.dnsmos import Dnsmos

    keep_freed_memory()
    torch.set_num_threads(1)
    return Dnsmos(personalized, reduced_precision)


def _score(path: Path, personalized: bool, reduced_precision: bool) -> Row | str:
    """A file's row, or the reason that it has none."""
    from earmark.audio.loading import AudioError, is_silent, load_audio

    try:
        waveform = load_audio(path)
        if is_silent(waveform):
            return "silent"
        return _model(personalized, reduced_precision).official(waveform)
    except AudioError as error:
        return str(error)


def _report_faults(paths: list[Path], outcomes: Iterable[Row | str]) -> Iterator[tuple[Path, Row]]:
    """Pass on the files that were scored. Name the others, and those not heard in full."""
    from earmark.models.p835.windows import official_starts

    affected = []
    for path, outcome in zip(paths, outcomes, strict=True):
        if isinstance(outcome, str):
            note(f"{path}: {outcome}")
            continue
        hops = int(outcome["num_hops"])
        if len(official_starts(hops)) < hops:
            affected.append(path)
        yield path, outcome
    if affected:
        note(
            f"note: the rounding fault of dnsmos_local.py, kept here to match its numbers, skipped "
            f"windows in {len(affected):,} of {len(paths):,} files (num_hops over 7), first in "
            f"{affected[0]}. Seconds 15 to 24 are never heard; `earmark score` hears everything."
        )


def _write_csv(rows: Iterable[tuple[Path, Row]], csv_path: Path) -> int:
    csv_path.parent.mkdir(parents=True, exist_ok=True)
    written = 0
    with csv_path.open("w", 1, "utf-8", "surrogateescape", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["", "filename", *COLUMNS])
        for path, row in rows:
            writer.writerow([written, as_text(str(path)), *(row[name] for name in COLUMNS)])
            written += 1
    return written


def _print_summary(rows: Iterable[tuple[Path, Row]]) -> int:
    import pandas as pd

    table = pd.DataFrame([row for _, row in rows])
    if len(table):
        print(table.describe().to_string())
    return len(table)
