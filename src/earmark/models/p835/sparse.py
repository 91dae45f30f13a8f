"""3x3 convolutions that skip the zeros which a ReLU leaves: about nine values in ten, here.

Maps are batch x lines x cells x channels. A convolution walks across the lines at one cell after
another, and writes in that order, so its lines are its input's cells.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple, cast

import numba
import numpy as np
from numpy.typing import NDArray

from earmark.core.files import code_fingerprint
from earmark.models.p835.vectors import add_product, append_positive, load, raise_to


class Entries(NamedTuple):
    """The values of maps that are not zero, in order."""

    values: NDArray[np.float32]
    places: NDArray[np.int32]
    """Each value's index in its line of cells x channels."""
    starts: NDArray[np.int32]
    """Each cell's first entry, and then the count of all."""


class Layer(NamedTuple):
    weights: NDArray[Any]
    """3 cells x inputs x 3 lines x outputs."""
    bias: NDArray[np.float32]


def _compile[F: Callable[..., Any]](function: F, width: int) -> F:
    # The name picks the cache file, where processes compiling at once could mix up two variants.
    # Numba itself notices changes to this file alone.
    function.__qualname__ += f"_{width}_{code_fingerprint(load.__module__)}"
    return cast(F, numba.njit(function, cache=True, nogil=True, error_model="numpy"))


@cache
def list_positive(channels: int) -> Callable[..., None]:
    """A function that fills the arrays of `Entries` from maps that have been through a ReLU."""

    def run(maps: Any, values: Any, places: Any, starts: Any) -> None:
        count, cells = 0, maps.shape[2]
        for line in range(maps.shape[0] * maps.shape[1]):
            for cell in range(cells):
                vector = load(maps, (line * cells + cell) * channels, channels)
                count = append_positive(values, places, count, vector, np.int32(cell * channels))
                starts[line * cells + cell + 1] = count

    return _compile(run, channels)


@cache
def convolution(outputs: int) -> Callable[..., None]:
    """A function for one layer and its ReLU. `outputs` is compiled in, to keep sums in registers.

    With a `pool` of 0, the last three arrays take the new entries. With 1 or 2, `target` is maps
    of zeros, and takes a max pool of that side.
    """

    def run(
        shape: tuple[int, int, int],
        values: Any,
        places: Any,
        starts: Any,
        weights: Any,
        bias: Any,
        pool: int,
        target: Any,
        new_places: Any,
        new_starts: Any,
    ) -> None:
        (batch, lines, cells), inputs = shape, weights.shape[1]
        count, shift = 0, pool // 2
        new_lines, new_cells = cells >> shift, lines >> shift
        for item in range(batch):
            for cell in range(new_lines << shift):
                low, high, origin = max(cell - 1, 0), min(cell + 2, cells), (cell - 1) * inputs
                written = (item * new_lines + (cell >> shift)) * new_cells
                # Each line adds to the sums of the line before, its own, and those of the next.
                before = own = load(bias, 0, outputs)
                for line in range((new_cells << shift) + 1):
                    after = load(bias, 0, outputs)
                    if line < lines:
                        first = (item * lines + line) * cells
                        # Unsigned indices need no check for wrapping round.
                        begin, end = starts[np.uintp(first + low)], starts[np.uintp(first + high)]
                        for entry in range(np.uintp(begin), np.uintp(end)):
                            value, at = values[entry], (places[entry] - origin) * 3 * outputs
                            after = add_product(after, value, load(weights, at, outputs))
                            own = add_product(own, value, load(weights, at + outputs, outputs))
                            taps = load(weights, at + 2 * outputs, outputs)
                            before = add_product(before, value, taps)
                    if line and pool:
                        raise_to(target, (written + (line - 1 >> shift)) * outputs, before)
                    elif line:
                        place = np.int32((line - 1) * outputs)
                        count = append_positive(target, new_places, count, before, place)
                        new_starts[np.uintp(written + line)] = count
                    before, own = own, after

    return _compile(run, outputs)
