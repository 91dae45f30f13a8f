"""A grid as it is shown: columns grouped by test corpus, and a wide one cut between corpora."""

import re
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

_MOST_FIGURES_ACROSS = 6
_WITH_INTERVALS = re.compile(r"([-+\d.± ]+?)((?: \[[-+\d., ]+\])+)")


class Entry(NamedTuple):
    text: str
    intervals: list[str]


@dataclass(frozen=True)
class Piece:
    groups: list[tuple[str, int]]
    """The line above the header: each corpus and its number of columns. Empty without corpora."""
    header: list[str]
    rows: list[list[Entry]]
    is_count: list[bool]


def _entry(cell: str) -> Entry:
    found = _WITH_INTERVALS.fullmatch(cell)
    return Entry(found[1], re.findall(r"\[.*?\]", found[2])) if found else Entry(cell, [])


def pieces(header: list[str], rows: list[list[str]]) -> list[Piece]:
    """A column named 'corpus: measure' holds figures, and any other is in every piece."""
    corpora, measures = zip(*(name.rpartition(": ")[::2] for name in header), strict=True)
    labels = [column for column, corpus in enumerate(corpora) if not corpus]
    parts: list[list[int]] = [[]]
    for _, group in groupby((c for c in range(len(header)) if corpora[c]), corpora.__getitem__):
        columns = list(group)
        if parts[-1] and len(parts[-1]) + len(columns) > _MOST_FIGURES_ACROSS:
            parts.append([])
        parts[-1] += columns

    def piece(figures: list[int]) -> Piece:
        columns = labels + figures
        filled = [row for row in rows if not figures or any(row[c] for c in figures)]
        spans = [(name, len(list(same))) for name, same in groupby(corpora[c] for c in columns)]
        return Piece(
            spans if figures else [],
            [measures[c] for c in columns],
            [[_entry(row[c]) for c in columns] for row in filled],
            [all(re.fullmatch(r"[\d,]*", row[c]) for row in filled) for c in columns],
        )

    return [piece(figures) for figures in parts]
