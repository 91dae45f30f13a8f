"""Where the damage goes."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from earmark.audio.units import Span, to_samples
from earmark.synthesis.rules import SpanRules


def place_spans(
    regions: Sequence[Span], count: int, rules: SpanRules, rng: np.random.Generator
) -> list[Span] | None:
    """`count` spans in order, each inside one region, or None if this try does not fit."""
    shortest, longest = map(to_samples, rules.seconds)
    gap = to_samples(rules.gap_seconds)
    sizes = np.array([end - start for start, end in regions])
    capacity = (sizes + gap) // (shortest + gap)
    if capacity.sum() < count:
        return None
    chosen: Counter[int] = Counter()
    for _ in range(count):
        weights = sizes * (capacity > 0)
        region = int(rng.choice(len(regions), p=weights / weights.sum()))
        chosen[region] += 1
        capacity[region] -= 1

    spans = []
    for region, number in sorted(chosen.items()):
        spare = int(sizes[region]) + gap - number * (shortest + gap)
        lengths = []
        for _ in range(number):
            extra = int(rng.integers(min(longest - shortest, spare) + 1))
            lengths.append(shortest + extra)
            spare -= extra
        rng.shuffle(lengths)
        start = regions[region][0]
        for shift, length in zip(
            sorted(rng.integers(spare + 1, size=number)), lengths, strict=True
        ):
            spans.append((start + int(shift), start + int(shift) + length))
            start += length + gap
    apart = all(later[0] - earlier[1] >= gap for earlier, later in pairwise(spans))
    return spans if apart else None
