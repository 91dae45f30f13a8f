"""A figure with its spread over seeds and its interval, and many of them laid out as a grid."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from earmark.analysis.grids import Grid
from earmark.metrics.agreement import per_seed
from earmark.metrics.bootstrap import intervals

Record = dict[str, Any]


def over_seeds(values: ArrayLike, interval: Sequence[float] | None = None) -> Record:
    """The mean, and the sample standard deviation where there are several seeds."""
    seeds = np.asarray(values, np.float64)
    defined = bool(np.isfinite(seeds).all())
    low, high = interval or (None, None)
    return {
        "value": float(seeds.mean()) if defined else None,
        "deviation": float(seeds.std(ddof=1)) if defined and len(seeds) > 1 else None,
        "low": low,
        "high": high,
        "seeds": len(seeds),
    }


def estimate(
    measure: str, predicted: ArrayLike, rated: ArrayLike, systems: ArrayLike | None = None
) -> Record:
    """With an interval for other clips of these systems and, given `systems`, for other systems."""
    values = per_seed(measure, predicted, rated)
    figure = over_seeds(values, intervals(predicted, rated, [measure])[measure])
    wide = None
    if systems is not None:
        wide = intervals(predicted, rated, [measure], np.asarray(systems, str))[measure]
    return figure | dict(
        zip(("low_by_system", "high_by_system"), wide or (None, None), strict=True)
    )


def as_text(record: Record) -> str:
    if record["value"] is None:
        return "n/a"
    text = f"{record['value']:z.3f}"
    if record.get("deviation") is not None:
        text += f" ± {record['deviation']:.3f}"
    if record.get("low") is not None and "MSE" not in record["measure"]:
        text += f" [{record['low']:z.2f}, {record['high']:z.2f}]"
        if record.get("low_by_system") is not None:
            text += f" [{record['low_by_system']:z.2f}, {record['high_by_system']:z.2f}]"
    return text


def pivot(records: Sequence[Record], caption: str = "") -> Grid:
    """A line for each row, and a column for each test and measure, in their order of appearance.

    A row has a line for each training corpus only where those would otherwise share a place.
    """
    places = [(record["row"], record["test"], record["measure"]) for record in records]
    keys = ["row"] if len(set(places)) == len(places) else ["trained_on", "row"]
    lines: dict[tuple[str, ...], dict[str, str]] = {}
    for record in records:
        line = lines.setdefault(tuple(record[key] for key in keys), {})
        line[f"{record['test']}: {record['measure']}"] = as_text(record)
    tests = list(dict.fromkeys(record["test"] for record in records))
    ordered = sorted(places, key=lambda place: tests.index(place[1]))
    columns = list(dict.fromkeys(f"{test}: {measure}" for _, test, measure in ordered))
    return Grid(
        caption,
        [*({"row": "Model", "trained_on": "Trained on"}[key] for key in keys), *columns],
        [[*names, *(line.get(column, "") for column in columns)] for names, line in lines.items()],
    )
