"""Tables of how well models agree with the ratings."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from earmark.analysis.cells import Cell, Findings
from earmark.analysis.comparisons import Pair, claims, compare, comparison_grid
from earmark.analysis.estimates import Record, over_seeds, pivot
from earmark.analysis.settings import Definition
from earmark.core.errors import EarmarkError
from earmark.metrics.agreement import has_systems, per_seed
from earmark.metrics.bootstrap import interval_of_mean


def _require_scales(cell: Cell, definition: Definition) -> None:
    for scale in definition.scales:
        if not cell.gives(scale) or cell.clips[scale].isna().any():
            lacking = f"{cell.test} has no" if cell.gives(scale) else f"{cell.row} predicts no"
            raise EarmarkError(f"this table compares {scale.upper()}, and {lacking} such ratings")


def _columns(definition: Definition) -> Iterator[tuple[str, str, str]]:
    """Each scale and measure, with its label."""
    for scale, measure in product(definition.scales, definition.measures):
        prefix = f"{'ovrl' if scale == 'mos' else scale} " * (len(definition.scales) > 1)
        yield scale, measure, (prefix + measure).upper()


def _averages(cells: Sequence[Cell], definition: Definition) -> Iterator[Record]:
    rows: dict[tuple[str, str], list[Cell]] = {}
    for cell in cells:
        rows.setdefault((cell.row, cell.trained_on), []).append(cell)
    for tests, (scale, measure, label) in product(rows.values(), _columns(definition)):
        values = [per_seed(measure, cell.stacked(scale), cell.clips[scale]) for cell in tests]
        names = {"test": "mean", "level": "utterance", "measure": label}
        corpora = [(cell.stacked(scale), cell.clips[scale]) for cell in tests]
        figure = over_seeds(np.mean(values, 0), interval_of_mean(measure, corpora))
        yield tests[0].place | names | figure


def _tests_of_averages(cells: Sequence[Cell], definition: Definition) -> Iterator[Record]:
    rows: dict[tuple[str, str], list[Pair]] = {}
    for proposed, other in claims(cells):
        rows.setdefault((other.row, other.trained_on), []).append((proposed, other))
    for pairs, (scale, measure, label) in product(rows.values(), _columns(definition)):
        if len(pairs) > 1:
            yield compare(pairs, measure, label, scale)


def _quoted(cells: Sequence[Cell], definition: Definition) -> Iterator[Record]:
    for row, tests in definition.quoted.items():
        for test in dict.fromkeys(cell.test for cell in cells if cell.test in tests):
            for measure, value in tests[test].items():
                place = {"row": f"{row} (quoted, not trained)", "trained_on": "", "test": test}
                yield place | {"level": "utterance", "measure": measure.upper(), "value": value}


def score_table(cells: Sequence[Cell], definition: Definition) -> Findings:
    for cell in cells:
        _require_scales(cell, definition)
    records: list[Record] = []
    tests: list[Record] = []
    for level in definition.levels:
        shown, prefix = cells, ""
        if level == "system":
            shown = [cell.by_system(definition.scales) for cell in cells if has_systems(cell.clips)]
            prefix = "system "
        for cell, (scale, measure, label) in product(shown, _columns(definition)):
            figure = cell.estimate(measure, scale)
            records.append(cell.place | {"level": level, "measure": label} | figure)
        for pair, (scale, measure, label) in product(claims(shown), _columns(definition)):
            tests.append(compare([pair], measure, prefix + label, scale))
    records += _quoted(cells, definition)
    if definition.average:
        records += _averages(cells, definition)
        tests += _tests_of_averages(cells, definition)
    grids = [
        pivot(members, f"{level.capitalize()} level")
        for level in definition.levels
        if (members := [record for record in records if record["level"] == level])
    ]
    return Findings(grids + ([comparison_grid(tests)] if tests else []), records + tests)
