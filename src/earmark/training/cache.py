"""Arrays that are computed once for each clip, and then read from disk through a memory map."""

import json
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import accumulate, chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import NDArray

from earmark.core.files import PARTIAL_SUFFIX, write_json
from earmark.core.progress import note, track

type Arrays = dict[str, NDArray[Any]]
LIMIT_VARIABLE = "EARMARK_CACHE_GB"
_DEFAULT_LIMIT_GB = 8
_LAYOUT = "layout.json"
_AHEAD_PER_THREAD = 16


def _size(entry: Path) -> int:
    return sum(file.stat().st_size for file in entry.iterdir())


def _make_room(folder: Path, room: float) -> None:
    """Delete the entries that were used longest ago. A process that has one mapped keeps it."""
    entries = sorted(folder.glob(f"[!.]*/{_LAYOUT}"), key=lambda path: -path.stat().st_mtime)
    for layout in entries:
        room -= _size(layout.parent)
        if room < 0:
            # Renamed first, so that a kill cannot leave half an entry under its name.
            doomed = folder / f".{layout.parent.name}.{os.getpid()}{PARTIAL_SUFFIX}"
            with suppress(FileNotFoundError):
                shutil.rmtree(layout.parent.rename(doomed))


def cached(
    entry: Path,
    compute: Callable[[int], Arrays],
    rows: Sequence[int],
    description: str,
    threads: int = 1,
) -> Callable[[int], Arrays]:
    """A faster `compute`, whose arrays for clip i have `rows[i]` rows.

    `entry` must be named after all that the arrays depend on. What would not fit under the
    limit is computed anew on each use.
    """
    if not (entry / _LAYOUT).exists():
        if not (first := compute(0)):
            return lambda index: {}
        needed = sum(array[0].nbytes for array in first.values()) * sum(rows)
        limit = float(os.environ.get(LIMIT_VARIABLE, _DEFAULT_LIMIT_GB)) * 1e9
        if needed > limit:
            note(
                f"{description}: {needed / 1e9:.1f} GB is over {LIMIT_VARIABLE}, so it is not kept"
            )
            return compute
        _make_room(entry.parent, limit - needed)
        rest = _in_order(compute, range(1, len(rows)), threads)
        _write(entry, first, track(chain([first], rest), description, len(rows)))
    (entry / _LAYOUT).touch()
    starts = [0, *accumulate(rows)]
    maps = {
        name: np.memmap(entry / name, dtype, "r", shape=(starts[-1], *shape))
        for name, (dtype, shape) in json.loads((entry / _LAYOUT).read_bytes()).items()
    }
    return lambda index: {
        name: rows[starts[index] : starts[index + 1]] for name, rows in maps.items()
    }


def _in_order(compute: Callable[[int], Arrays], indices: range, threads: int) -> Iterator[Arrays]:
    ahead = threads * _AHEAD_PER_THREAD
    with ThreadPoolExecutor(threads) as pool:
        apply = pool.map if threads > 1 else map
        for start in range(0, len(indices), ahead):
            yield from apply(compute, indices[start : start + ahead])


def _write(entry: Path, first: Arrays, clips: Iterable[Arrays]) -> None:
    entry.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".", suffix=PARTIAL_SUFFIX, dir=entry.parent) as scratch:
        partial = Path(scratch, "entry")
        write_json(
            partial / _LAYOUT, {name: (a.dtype.name, a.shape[1:]) for name, a in first.items()}
        )
        for arrays in clips:
            for name, array in arrays.items():
                with (partial / name).open("ab") as file:
                    file.write(array.tobytes())
        if not entry.exists():  # A run in parallel may have made it meanwhile.
            partial.rename(entry)
