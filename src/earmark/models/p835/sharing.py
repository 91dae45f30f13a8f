"""Running a network once under many overlapping windows, with each window's own result.

A window's maps equal those of the whole clip except in a few rows at each end, which have heard
the window's zero padding. Only those rows are computed for each window.
"""

from dataclasses import dataclass
from math import lcm

import torch
from torch import Tensor

from earmark.models.p835.networks import FRAMES_PER_HOP, FRAMES_PER_WINDOW, Body, Stage

_CHUNK_CELLS = 30_000
"""Rows times bins at a time: the room for 128 channels is then small enough for malloc to reuse."""


@dataclass(frozen=True)
class Overlapping:
    """The maps of windows that are `length` rows long and `hop` rows apart."""

    shared: Tensor
    """1 x channels x rows x bins, from the first window's start to the last one's end."""
    rims: Tensor
    """For each window, the rows that are its own: some at its start, then as many at its end."""
    period: int | None = None
    """The rows after which `shared` repeats itself, if it does."""
    length: int = FRAMES_PER_WINDOW
    hop: int = FRAMES_PER_HOP

    def scores(self, body: Body) -> Tensor:
        """What `body` gives for each window."""
        maps = self
        for stage in body.stages:
            assert isinstance(stage, Stage)
            maps = maps._through(stage)
        return torch.cat([body.head(maps._window(index)) for index in range(len(self.rims))])

    def _window(self, index: int, ends: int | None = None) -> Tensor:
        """One window's map, or only the `ends` rows at each of its ends."""
        own = self.rims.shape[2] // 2
        rim = self.rims[index : index + 1]
        rows = self.shared.narrow(2, index * self.hop + own, self.length - 2 * own)
        inner = [rows] if ends is None else [rows[:, :, : ends - own], rows[:, :, own - ends :]]
        return _join([rim[:, :, :own], *inner, rim[:, :, own:]], 2)

    def _through(self, stage: Stage) -> Overlapping:
        reach = len(stage.convolutions)
        own = _round_up(self.rims.shape[2] // 2 + reach, stage.pool)
        context = _round_up(reach, stage.pool)
        # A window's two ends go through as one map: the seam spoils only rows that are dropped.
        ends = _join([self._window(index, own + context) for index in range(len(self.rims))], 0)
        chunk = _round_up(_CHUNK_CELLS // self.shared.shape[3], stage.pool)
        rims = _join([stage(batch) for batch in ends.split(chunk // ends.shape[2])], 0)
        kept = own // stage.pool
        return Overlapping(
            self._shared_through(stage, chunk, context),
            _join([rims[:, :, :kept], rims[:, :, -kept:]], 2),
            length=self.length // stage.pool,
            hop=self.hop // stage.pool,
        )

    def _shared_through(self, stage: Stage, chunk: int, context: int) -> Tensor:
        """Only one period is computed. The rows at the very ends are left to the rims."""
        rows = self.shared.shape[2]
        period = lcm(self.period or rows, stage.pool)
        once = _in_chunks(stage, self.shared[:, :, : period + 2 * context], chunk, context)
        if period + 2 * context >= rows:
            return once
        lead = once[:, :, : context // stage.pool]
        cycles = [once.narrow(2, lead.shape[2], period // stage.pool)] * (rows // period + 1)
        return _join([lead, *cycles], 2)[:, :, : rows // stage.pool]


def _round_up(number: int, multiple: int) -> int:
    return number + -number % multiple


def _join(maps: list[Tensor], axis: int) -> Tensor:
    """Concatenate into channels-last memory, which `torch.cat` loses if a part is ambiguous."""
    parts = [part.permute(0, 2, 3, 1) for part in maps]
    return torch.cat(parts, (0, 3, 1, 2)[axis]).permute(0, 3, 1, 2)


def _in_chunks(stage: Stage, maps: Tensor, chunk: int, context: int) -> Tensor:
    step, parts = chunk - 2 * context, []
    for start in range(0, maps.shape[2], step):
        before = min(start, context)
        output = stage(maps[:, :, start - before : start + step + context])
        parts.append(output[:, :, before // stage.pool : (before + step) // stage.pool])
    return _join(parts, 2)
