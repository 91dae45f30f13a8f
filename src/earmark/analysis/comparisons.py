"""Paired tests of one model against another."""

from collections.abc import Sequence
from dataclasses import asdict

import numpy as np

from earmark.analysis.cells import Cell
from earmark.analysis.estimates import Record
from earmark.analysis.grids import Grid
from earmark.metrics.agreement import has_systems
from earmark.metrics.bootstrap import paired_difference


def compare(first: Cell, second: Cell, measure: str, scale: str = "mos") -> Record:
    """Clips of one system are drawn together, since they are no independent evidence."""
    clips = first.clips
    clustered = has_systems(clips)
    units = clips["system"].to_numpy(str) if clustered else np.arange(len(clips))
    sides = first.stacked(scale), second.stacked(scale)
    found = paired_difference(measure, *sides, clips[scale], units)
    verdict = "no clear difference"
    if found and not found.low <= 0 <= found.high:
        verdict = f"{(first if (found.low > 0) != (measure == 'mse') else second).row} is better"
    return first.place | {
        "against": second.row,
        "measure": measure.upper() if scale == "mos" else f"{scale.upper()} {measure.upper()}",
        **(asdict(found) if found else {"value": None}),
        "resampled": f"{len(set(units)):,} {'systems' if clustered else 'clips'}",
        "verdict": verdict,
    }


def against_last(cells: Sequence[Cell], measures: Sequence[str], scale: str) -> list[Record]:
    """Each paper's claim: the last row of a test and training corpus beats each of the others."""
    last = {(cell.test, cell.trained_on): cell for cell in cells}
    return [
        compare(proposed, cell, measure, scale)
        for cell in cells
        if (proposed := last[cell.test, cell.trained_on]) is not cell
        for measure in measures
    ]


def comparison_grid(records: Sequence[Record]) -> Grid:
    def line(record: Record) -> list[str]:
        figures = ["n/a", "n/a"]
        if record["value"] is not None:
            difference = "{value:+.3f} [{low:+.3f}, {high:+.3f}]".format_map(record)
            figures = [difference, f"{record['p']:.3f}"]
        pair = f"{record['row']} less {record['against']}"
        names = [record[key] for key in ("trained_on", "test", "measure")]
        return [pair, *names, *figures, record["resampled"], record["verdict"]]

    return Grid(
        "Paired bootstrap tests, with 95% intervals. p is not corrected for their number.",
        ["Models", "Trained on", "Test", "Measure", "Difference", "p", "Resampled", "Verdict"],
        [line(record) for record in records],
    )
