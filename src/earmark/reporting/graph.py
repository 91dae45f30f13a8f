"""The pipeline's graph as DVC resolves it, with a box for each kind of stage."""

from collections import Counter, defaultdict
from graphlib import TopologicalSorter
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from typing import Any

from earmark.core.errors import EarmarkError

Parents = dict[str, set[str]]
_ROW_HEIGHT, _LETTER_WIDTH, _GAP = 54, 7.2, 36
_LINKS = ("rows_", "tests_")


def read_stages() -> Parents:
    """There are none outside a DVC workspace."""
    if not (Path(".dvc").is_dir() and Path("dvc.yaml").exists()):
        return {}
    from dvc.exceptions import DvcException
    from dvc.repo import Repo

    try:
        with Repo() as repo:
            graph = repo.index.graph
            return {stage.addressing: {one.addressing for one in graph[stage]} for stage in graph}
    except DvcException as error:
        raise EarmarkError(f"DVC cannot read the pipeline: {error}") from None


def _kind(stage: str) -> str:
    return "link" if stage.startswith(_LINKS) else stage.partition("@")[0]


def _ancestors(kind: str, parents: Parents) -> set[str]:
    return parents[kind].union(*(_ancestors(parent, parents) for parent in parents[kind]))


def _by_kind(stages: Parents) -> Parents:
    """A parent that a longer path implies is left out."""
    parents: Parents = {_kind(stage): set() for stage in stages}
    for kind, parent in sorted({(_kind(s), _kind(p)) for s in stages for p in stages[s]}):
        # Two kinds can feed each other through different stages; one direction is kept.
        if kind != parent and kind not in _ancestors(parent, parents):
            parents[kind].add(parent)
    return {
        kind: own.difference(*(_ancestors(parent, parents) for parent in own))
        for kind, own in parents.items()
    }


def lay_out(stages: Parents) -> dict[str, Any] | None:
    """Kinds stand below all that they read. A long arrow has its own gap in each row it crosses."""
    if not stages:
        return None
    parents, counts = _by_kind(stages), Counter(map(_kind, stages))
    labels = {kind: kind + f" x{count}" * (count > 1) for kind, count in counts.items()}
    depths: dict[str, int] = {}
    for kind in TopologicalSorter(parents).static_order():
        depths[kind] = 1 + max((depths[parent] for parent in parents[kind]), default=-1)
    routes, above = [], defaultdict(list)
    edges = sorted((parent, kind) for kind in parents for parent in parents[kind])
    for parent, kind in edges:
        gaps = {f"{parent} {kind} {row}": row for row in range(depths[parent] + 1, depths[kind])}
        depths |= gaps
        routes.append([parent, *gaps, kind])
        for upper, lower in pairwise(routes[-1]):
            above[lower].append(upper)
    widths = {node: _LETTER_WIDTH * len(labels.get(node, "")) + _GAP for node in depths}
    places: dict[str, tuple[float, float]] = {}
    for depth in range(max(depths.values()) + 1):
        row = [node for node in sorted(depths) if depths[node] == depth]
        row.sort(key=lambda node: fmean([places[upper][0] for upper in above[node]] or [0]))
        left = -sum(widths[node] for node in row) / 2
        for node in row:
            places[node] = (round(left + widths[node] / 2), _ROW_HEIGHT * (depth + 0.5))
            left += widths[node]
    return {
        "width": 2 * max(abs(x) + widths[node] / 2 for node, (x, _) in places.items()),
        "height": _ROW_HEIGHT * (max(depths.values()) + 1),
        "stages": len(stages),
        "boxes": [(labels[kind], *places[kind]) for kind in sorted(labels)],
        "arrows": [[places[node] for node in route] for route in routes],
    }
