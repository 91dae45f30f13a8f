"""Tables of how well models agree with the ratings."""

from collections.abc import Iterator, Sequence

import numpy as np

from earmark.analysis.cells import Cell, Findings
from earmark.analysis.comparisons import against_last, comparison_grid
from earmark.analysis.estimates import Record, estimate, over_seeds, pivot
from earmark.analysis.settings import Definition
from earmark.core.errors import EarmarkError
from earmark.metrics.agreement import has_systems, system_means
from earmark.metrics.bootstrap import per_seed


def _estimates(cell: Cell, definition: Definition, level: str, scale: str) -> Iterator[Record]:
    if not cell.gives(scale) or cell.clips[scale].isna().any():
        lacking = f"{cell.test} has no" if cell.gives(scale) else f"{cell.row} predicts no"
        raise EarmarkError(f"this table compares {scale.upper()}, and {lacking} such ratings")
    predicted, rated = cell.stacked(scale), cell.clips[scale].to_numpy()
    if level == "system":
        if not has_systems(cell.clips):
            return
        systems = cell.clips["system"]
        predicted = np.stack([system_means(seed, systems) for seed in predicted])
        rated = system_means(rated, systems)
    prefix = {"mos": "OVRL "}.get(scale, f"{scale.upper()} ") if len(definition.scales) > 1 else ""
    for measure in definition.measures:
        names = {"level": level, "measure": prefix + measure.upper()}
        yield cell.place | names | estimate(measure, predicted, rated)


def _averages(cells: Sequence[Cell], definition: Definition) -> Iterator[Record]:
    rows: dict[tuple[str, str], list[Cell]] = {}
    for cell in cells:
        rows.setdefault((cell.row, cell.trained_on), []).append(cell)
    for tests in rows.values():
        for measure in definition.measures:
            values = [per_seed(measure, cell.stacked("mos"), cell.clips["mos"]) for cell in tests]
            names = {"test": "mean", "level": "utterance", "measure": measure.upper()}
            yield tests[0].place | names | over_seeds(np.mean(values, 0))


def _quoted(cells: Sequence[Cell], definition: Definition) -> Iterator[Record]:
    for row, tests in definition.quoted.items():
        for test in dict.fromkeys(cell.test for cell in cells if cell.test in tests):
            for measure, value in tests[test].items():
                place = {"row": f"{row} (quoted, not trained)", "trained_on": "", "test": test}
                yield place | {"level": "utterance", "measure": measure.upper(), "value": value}


def score_table(cells: Sequence[Cell], definition: Definition) -> Findings:
    records = [
        record
        for level in definition.levels
        for cell in cells
        for scale in definition.scales
        for record in _estimates(cell, definition, level, scale)
    ]
    records += _quoted(cells, definition)
    if definition.average:
        records += _averages(cells, definition)
    grids = [
        pivot(members, f"{level.capitalize()} level")
        for level in definition.levels
        if (members := [record for record in records if record["level"] == level])
    ]
    tests = [
        record
        for scale in definition.scales
        for record in against_last(cells, definition.measures, scale)
    ]
    return Findings(grids + ([comparison_grid(tests)] if tests else []), records + tests)
