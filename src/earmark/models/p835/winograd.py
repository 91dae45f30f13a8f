"""The tile transforms of Winograd's F(6x6, 3x3) convolution (Lavin and Gray, 2016).

An 8x8 tile of input gives 6x6 outputs for 64 products per pair of channels, in place of 324.
The transforms are compiled because array libraries spend longer on them than on the products.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeAlias, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float32]

TILE, STEP = 8, 6
_POINTS = np.array([0, 1, -1, 2, -2, 1 / 2, -1 / 2])
_SCALES = np.array([1, -2 / 9, -2 / 9, 1 / 90, 1 / 90, 32 / 45, 32 / 45])
KERNEL_TRANSFORM = np.vstack([_SCALES[:, None] * _POINTS[:, None] ** np.arange(3), [0, 0, 1]])

_f32 = np.float32
_F = TypeVar("_F", bound=Callable[..., Any])


def _inline(function: _F) -> _F:
    return cast(_F, numba.njit(function, inline="always"))


def _compile(function: _F, channels: int) -> _F:
    # The name picks the cache file, where processes compiling at once could mix up two variants.
    function.__qualname__ += f"_{channels}"
    compiler = numba.njit(cache=True, nogil=True, fastmath={"contract"}, error_model="numpy")
    return cast(_F, compiler(function))


@_inline
def _read(source: Floats, at: int, stride: int) -> tuple[Any, ...]:
    # Unsigned indices need no check for wrapping round, which would stop vectorization.
    return (
        source[np.uintp(at)],
        source[np.uintp(at + stride)],
        source[np.uintp(at + 2 * stride)],
        source[np.uintp(at + 3 * stride)],
        source[np.uintp(at + 4 * stride)],
        source[np.uintp(at + 5 * stride)],
        source[np.uintp(at + 6 * stride)],
        source[np.uintp(at + 7 * stride)],
    )


@_inline
def _spread(source: Floats, target: Floats, at: int, stride: int) -> None:
    """The input transform along one axis: 8 values to 8."""
    d0, d1, d2, d3, d4, d5, d6, d7 = _read(source, at, stride)
    even1, odd1 = d2 + d6 - _f32(4.25) * d4, d1 + d5 - _f32(4.25) * d3
    even2 = d6 + _f32(0.25) * d2 - _f32(1.25) * d4
    odd2 = _f32(0.5) * d1 - _f32(2.5) * d3 + _f32(2) * d5
    even3 = d6 + _f32(4) * d2 - _f32(5) * d4
    odd3 = _f32(2) * d1 - _f32(2.5) * d3 + _f32(0.5) * d5
    target[np.uintp(at)] = d0 - d6 + _f32(5.25) * (d4 - d2)
    target[np.uintp(at + stride)] = even1 + odd1
    target[np.uintp(at + 2 * stride)] = even1 - odd1
    target[np.uintp(at + 3 * stride)] = even2 + odd2
    target[np.uintp(at + 4 * stride)] = even2 - odd2
    target[np.uintp(at + 5 * stride)] = even3 + odd3
    target[np.uintp(at + 6 * stride)] = even3 - odd3
    target[np.uintp(at + 7 * stride)] = d7 - d1 + _f32(5.25) * (d3 - d5)


@_inline
def _collect(source: Floats, target: Floats, at: int, stride: int) -> None:
    """The output transform along one axis: 8 values to 6."""
    m0, m1, m2, m3, m4, m5, m6, m7 = _read(source, at, stride)
    even1, even2, even3 = m1 + m2, m3 + m4, m5 + m6
    odd1, odd2, odd3 = m1 - m2, m3 - m4, m5 - m6
    target[np.uintp(at)] = m0 + even1 + even2 + even3
    target[np.uintp(at + stride)] = odd1 + _f32(2) * odd2 + _f32(1 / 2) * odd3
    target[np.uintp(at + 2 * stride)] = even1 + _f32(4) * even2 + _f32(1 / 4) * even3
    target[np.uintp(at + 3 * stride)] = odd1 + _f32(8) * odd2 + _f32(1 / 8) * odd3
    target[np.uintp(at + 4 * stride)] = even1 + _f32(16) * even2 + _f32(1 / 16) * even3
    target[np.uintp(at + 5 * stride)] = m7 + odd1 + _f32(32) * odd2 + _f32(1 / 32) * odd3


@_inline
def _spread_patch(patch: Floats, half: Floats, tile: Floats, channels: int) -> None:
    line = TILE * channels
    for at in range(line):
        _spread(patch, half, at, line)
    for row in range(TILE):
        for channel in range(channels):
            _spread(half, tile, row * line + channel, channels)


@_inline
def _three(images: Floats, item: int, row: int, bin_: int) -> tuple[Any, ...]:
    return images[item, row, bin_], images[item, row, bin_ + 1], images[item, row, bin_ + 2]


def tiles_over(length: int) -> int:
    return -(-length // STEP)


@_inline
def _corner(tile: int, maps: Floats, channels: int) -> tuple[int, int, int]:
    """The item of the batch, the row and the bin at which a tile's outputs start."""
    down, across = -(-maps.shape[1] // STEP), -(-maps.shape[2] // (STEP * channels))
    return tile // (down * across), tile // across % down * STEP, tile % across * STEP


@cache
def input_transform(channels: int) -> Callable[[Floats, Floats, int], None]:
    """A function that fills `tiles`, from tile number `first`, out of zero-padded `maps`.

    Maps are batch x rows x (bins * channels), and tiles are count x (64 * channels).
    `channels` is compiled in, since fixed strides are what lets the loops be vectorized.
    """
    line = TILE * channels

    def transform(maps: Floats, tiles: Floats, first: int) -> None:
        patch, half = np.empty(TILE * line, _f32), np.empty(TILE * line, _f32)
        for index in range(len(tiles)):
            item, top, left = _corner(first + index, maps, channels)
            top, left = top - 1, (left - 1) * channels
            start, end = max(-left, 0), min(maps.shape[2] - left, line)
            if end - start < line or top < 0 or top + TILE > maps.shape[1]:
                patch[:] = 0
            for row in range(max(-top, 0), min(maps.shape[1] - top, TILE)):
                for at in range(start, end):
                    patch[np.uintp(row * line + at)] = maps[item, top + row, np.uintp(left + at)]
            _spread_patch(patch, half, tiles[index], channels)

    return _compile(transform, channels)


@cache
def stem_transform(channels: int) -> Callable[[Floats, Floats, Floats, int], None]:
    """`input_transform` of a first layer's output, made tile by tile as it is too big for cache.

    `images` is that layer's one-channel input with a border of zeros. `stem` has a row for each
    of its nine taps, and one for its bias.
    """

    def transform(stem: Floats, images: Floats, tiles: Floats, first: int) -> None:
        patch, half = np.empty(TILE**2 * channels, _f32), np.empty(TILE**2 * channels, _f32)
        inside = images[:, 1:-1, 1:-1]
        for index in range(len(tiles)):
            item, top, left = _corner(first + index, inside, 1)
            for point in range(TILE**2):
                row, bin_ = top - 1 + point // TILE, left - 1 + point % TILE
                if not (0 <= row < inside.shape[1] and 0 <= bin_ < inside.shape[2]):
                    patch[point * channels : (point + 1) * channels] = 0
                    continue
                taps = (
                    _three(images, item, row, bin_)
                    + _three(images, item, row + 1, bin_)
                    + _three(images, item, row + 2, bin_)
                )
                for channel in range(channels):
                    total = stem[9, channel]
                    for tap in range(9):
                        total += taps[tap] * stem[tap, channel]
                    patch[np.uintp(point * channels + channel)] = max(total, _f32(0))
            _spread_patch(patch, half, tiles[index], channels)

    return _compile(transform, channels)


@cache
def output_transform(channels: int) -> Callable[[Floats, Floats, int], None]:
    """The way back, from tiles of products to their place in `maps`, with a ReLU."""
    line = TILE * channels

    def transform(tiles: Floats, maps: Floats, first: int) -> None:
        patch, half = np.empty(TILE * line, _f32), np.empty(TILE * line, _f32)
        for index in range(len(tiles)):
            item, top, left = _corner(first + index, maps, channels)
            left *= channels
            for at in range(line):
                _collect(tiles[index], half, at, line)
            for row in range(min(maps.shape[1] - top, STEP)):
                for channel in range(channels):
                    _collect(half, patch, row * line + channel, channels)
                for at in range(min(maps.shape[2] - left, STEP * channels)):
                    value = patch[np.uintp(row * line + at)]
                    maps[item, top + row, np.uintp(left + at)] = max(value, _f32(0))

    return _compile(transform, channels)
