"""Paired tests of one model against another."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from earmark.analysis.cells import Cell
from earmark.analysis.estimates import Record
from earmark.analysis.grids import Grid
from earmark.metrics.agreement import has_systems
from earmark.metrics.paired import Sample, paired_difference

Pair = tuple[Cell, Cell]


def _sample(first: Cell, second: Cell, scale: str) -> Sample:
    """Clips of one system are no independent evidence."""
    units = first.clips["system"].to_numpy(str) if has_systems(first.clips) else None
    return Sample(first.stacked(scale), second.stacked(scale), first.clips[scale], units)


def compare(pairs: Sequence[Pair], measure: str, label: str, scale: str = "mos") -> Record:
    """Two rows on one test corpus, or their means over several."""
    first, second = pairs[0]
    found = paired_difference(measure, [_sample(*pair, scale) for pair in pairs])
    seeds = len(first.outputs), len(second.outputs)
    verdict = "no clear difference"
    if found and not found.low <= 0 <= found.high:
        better = (first if (found.low > 0) != (measure == "mse") else second).row
        verdict = f"{better} is better" + ", for these seeds only" * (min(seeds) == 1)
    clips = first.clips
    units = f"{clips['system'].nunique()} systems" if has_systems(clips) else f"{len(clips)} clips"
    return first.place | {
        "test": first.test if len(pairs) == 1 else "mean",
        "trained_on": " and ".join(dict.fromkeys((first.trained_on, second.trained_on))),
        "against": second.row,
        "measure": label,
        **(asdict(found) if found else {"value": None}),
        "units": units if len(pairs) == 1 else f"{len(pairs)} corpora",
        "seeds_of_each": "{} and {}".format(*seeds),
        "verdict": verdict,
    }


def claims(cells: Sequence[Cell]) -> Iterator[Pair]:
    """What a paper claims: that the last row of a test and training corpus beats each other."""
    last = {(cell.test, cell.trained_on): cell for cell in cells}
    for cell in cells:
        if (proposed := last[cell.test, cell.trained_on]) is not cell:
            yield proposed, cell


def comparison_grid(records: Sequence[Record]) -> Grid:
    def line(record: Record) -> list[str]:
        figures = ["n/a", "n/a"]
        if record["value"] is not None:
            difference = "{value:+.3f} [{low:+.3f}, {high:+.3f}]".format_map(record)
            figures = [difference, f"{record['p']:.3f}" if record["p"] >= 0.001 else "under 0.001"]
        pair = f"{record['row']} less {record['against']}"
        before = [record[key] for key in ("trained_on", "test", "measure")]
        after = [record[key] for key in ("units", "seeds_of_each", "verdict")]
        return [pair, *before, *figures, *after]

    return Grid(
        "Paired tests, with 95% intervals. p is not corrected for their number. With one seed, a "
        "test compares two checkpoints, and says nothing of another training run.",
        ["Models", "Trained on", "Test", "Measure", "Difference", "p", "Units", "Seeds", "Verdict"],
        [line(record) for record in records],
    )
