"""What every command does with one file: read each channel asked for, and give rows or a reason."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from earmark.audio.loading import AudioError
from earmark.audio.spool import Audio
from earmark.core.errors import EarmarkError
from earmark.scoring.sources import Source, channels_of, describe, load_scorable

type Row = dict[str, Any]
LAST_COLUMNS = ["model", "weights_sha256", "error"]
DECIMALS = 6


@dataclass
class Outcome:
    """One file's part of a table. A row leaves out the cells that are empty."""

    columns: list[str]
    rows: list[Row] = field(default_factory=list)
    scored: bool = False
    """Whether any channel was."""
    faults: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Heard:
    source: Source
    channel: int | None
    waveform: Audio


@dataclass(frozen=True, kw_only=True)
class Task(ABC):
    """Small enough to send to a worker, which loads the model. Its `repr` holds every setting."""

    channel: int | None = None
    per_channel: bool = False

    def __post_init__(self) -> None:
        if self.per_channel and self.channel is not None:
            raise EarmarkError("choose one channel or a row per channel, not both")

    @abstractmethod
    def columns(self) -> list[str]: ...

    @abstractmethod
    def provenance(self) -> Row:
        """The cells that name the model."""

    @abstractmethod
    def rows(self, heard: Heard, threads: int) -> list[Row]: ...

    @property
    def suits_threads(self) -> bool:
        """Whether several threads may run it at once. That is known only of the shipped model."""
        return False

    def failure(self, reason: str) -> list[Row]:
        return [{"error": reason}]

    def framed(self, columns: Iterable[str]) -> list[str]:
        """`columns`, between those that name the audio and those that name the model."""
        channel = ["channel"] if self.per_channel or self.channel is not None else []
        return ["path", *channel, *columns, *LAST_COLUMNS]

    def __call__(self, source: Source, threads: int) -> Outcome:
        outcome, provenance = Outcome(self.columns()), self.provenance()
        for channel in self._channels(source):
            try:
                rows = self.rows(Heard(source, channel, _load(source, channel)), threads)
                outcome.scored = True
            except AudioError as error:
                rows = self.failure(str(error))
                outcome.faults.append(f"{describe(source, channel)}: {error}")
            shared = {"path": str(source), "channel": channel, **provenance}
            outcome.rows += [shared | row for row in rows]
        return outcome

    def _channels(self, source: Source) -> Iterable[int | None]:
        try:
            return range(channels_of(source)) if self.per_channel else [self.channel]
        except AudioError, OSError:
            return [None]  # Loading it fails in the same way, and reports why.


def _load(source: Source, channel: int | None) -> Audio:
    try:
        return load_scorable(source, channel)
    except OSError as error:
        raise AudioError(f"unreadable: {error.strerror}") from None


def require_finite(values: Any) -> None:
    if not np.isfinite(values).all():
        raise AudioError("the model's output for it is not a number")


def on_scale(name: str, value: float) -> Row:
    """A score held to 1-5, and beside it what the model said."""
    raw = round(value, DECIMALS)
    return {name: min(max(raw, 1.0), 5.0), f"{name}_raw": raw}
