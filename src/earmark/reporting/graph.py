"""The pipeline's graph as DVC resolves it, with a box for each kind of stage."""

from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path
from typing import Any

WIDTH, ROW_HEIGHT = 720, 58
_LINKS = ("rows_", "tests_")


def read_stages() -> dict[str, set[str]]:
    """Each stage's parents. There are none outside a DVC workspace."""
    if not (Path(".dvc").is_dir() and Path("dvc.yaml").exists()):
        return {}
    from dvc.repo import Repo

    with Repo() as repo:
        graph = repo.index.graph
        return {stage.addressing: {parent.addressing for parent in graph[stage]} for stage in graph}


def _kind(stage: str) -> str:
    return "link" if stage.startswith(_LINKS) else stage.partition("@")[0]


def lay_out(stages: dict[str, set[str]]) -> dict[str, Any] | None:
    """Kinds stand below all that they read. An arrow that a longer path implies is left out."""
    if not stages:
        return None
    parents: dict[str, set[str]] = {_kind(stage): set() for stage in stages}
    for stage in TopologicalSorter({s: sorted(stages[s]) for s in sorted(stages)}).static_order():
        kind = _kind(stage)
        # Two kinds can feed each other through different stages; the first direction is kept.
        for parent in sorted({_kind(p) for p in stages[stage]} - {kind} - parents[kind]):
            if kind not in _above(parent, parents):
                parents[kind].add(parent)
    depths: dict[str, int] = {}
    for kind in TopologicalSorter(parents).static_order():
        depths[kind] = 1 + max((depths[parent] for parent in parents[kind]), default=-1)
    direct = {k: own.difference(*(_above(p, parents) for p in own)) for k, own in parents.items()}
    places: dict[str, tuple[float, float]] = {}
    for depth in range(max(depths.values()) + 1):
        row = sorted(
            (sum(places[p][0] for p in direct[kind]) / max(len(direct[kind]), 1), kind)
            for kind in depths
            if depths[kind] == depth
        )
        for column, (_, kind) in enumerate(row):
            places[kind] = (WIDTH * (column + 0.5) / len(row), ROW_HEIGHT * (depth + 0.5))
    counts = Counter(map(_kind, stages))
    return {
        "width": WIDTH,
        "height": ROW_HEIGHT * (max(depths.values()) + 1),
        "stages": len(stages),
        "boxes": [
            (kind + f" x{counts[kind]}" * (counts[kind] > 1), *at) for kind, at in places.items()
        ],
        "arrows": [(*places[p], *places[kind]) for kind in places for p in sorted(direct[kind])],
    }


def _above(kind: str, parents: dict[str, set[str]]) -> set[str]:
    return parents[kind].union(*(_above(parent, parents) for parent in parents[kind]))
