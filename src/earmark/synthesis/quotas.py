"""How many utterances of each class each split gets."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from earmark.core.seeds import generator


class Slot(NamedTuple):
    """An utterance before anything about its audio is drawn."""

    id: str
    split: str
    distortion: str
    full: bool


def largest_remainder(total: int, weights: Mapping[str, float]) -> dict[str, int]:
    whole = sum(map(Fraction, weights.values()))
    exact = {name: total * Fraction(weight) / whole for name, weight in weights.items()}
    counts = {name: int(share) for name, share in exact.items()}
    by_remainder = sorted(exact, key=lambda name: (counts[name] - exact[name], name))
    for name in by_remainder[: total - sum(counts.values())]:
        counts[name] += 1
    return counts


def divide(classes: Mapping[str, int], splits: Mapping[str, int]) -> dict[tuple[str, str], int]:
    """Counts by (class, split) that keep both sets of totals, each within 1 of its exact share."""
    total = sum(classes.values())
    cells = {(c, s): classes[c] * splits[s] // total for c in classes for s in splits}
    room = {s: splits[s] - sum(cells[c, s] for c in classes) for s in splits}
    for code in sorted(classes):
        left = classes[code] - sum(cells[code, s] for s in splits)
        for split in sorted(splits, key=lambda s: -room[s])[:left]:
            cells[code, split] += 1
            room[split] -= 1
    return cells


def slots(
    count: int,
    weights: Mapping[str, float],
    shares: Mapping[str, float],
    full_share: float,
    seed: int,
) -> Iterator[Slot]:
    """Every utterance of the set, split by split, with the classes shuffled."""
    cells = divide(largest_remainder(count, weights), largest_remainder(count, shares))
    distorted = 0
    for split in shares:
        members = []
        for code in sorted(weights):
            for _ in range(cells[code, split]):
                # Evenly spaced along the classes, so that each has its share of full spans.
                before, distorted = distorted, distorted + (code != "clean")
                full = int(distorted * full_share + 0.5) > int(before * full_share + 0.5)
                members.append((code, full))
        for number, index in enumerate(generator(seed, "order", split).permutation(len(members))):
            yield Slot(f"{split}-{number:06d}", split, *members[index])
