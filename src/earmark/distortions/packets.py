"""Lost packets (C6), and Opus concealing them."""

from typing import Annotated, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from earmark.audio.units import Waveform, to_samples
from earmark.core.schema import Schema
from earmark.distortions.base import Distortion, Scene
from earmark.distortions.codecs import ADAPTATION
from earmark.distortions.ranges import IntRange, Range, Weights, within
from earmark.distortions.transcoding import transcode

OPUS_PACKET = to_samples(0.02)


def gilbert_elliott(
    count: int, loss_rate: float, burst_packets: float, rng: np.random.Generator
) -> NDArray[np.intp]:
    """The numbers of the lost packets, from a chain whose bad state loses every packet."""
    recover = 1 / burst_packets
    fail = recover * loss_rate / (1 - loss_rate)
    is_lost, lost = rng.random() < loss_rate, []
    for chance in rng.random(count):
        lost.append(is_lost)
        is_lost = chance >= recover if is_lost else chance < fail
    return np.flatnonzero(lost)


class LossPrior(Schema):
    loss_rate: Annotated[Range, within(0.001, 0.9)]
    burst_packets: Annotated[Range, within(1, 50)]

    @model_validator(mode="after")
    def _check_reachable(self) -> Self:
        shortest = self.loss_rate[1] / (1 - self.loss_rate[1])
        if self.burst_packets[0] < shortest:
            raise ValueError(f"that loss_rate needs burst_packets of at least {shortest:.2f}")
        return self


class PacketLoss(Distortion):
    """Bursts of packets replaced by silence, or by the last packet that arrived."""

    loss_rate: float
    burst_packets: float
    packet_ms: float
    fill: Literal["zeros", "repeat"]

    class Prior(LossPrior):
        packet_ms: float = Field(ge=2.5, le=100)
        fill: Weights[Literal["zeros", "repeat"]]

    def apply(self, speech: Waveform, scene: Scene) -> Waveform:
        size = to_samples(self.packet_ms / 1000)
        starts = np.arange(scene.span.start, scene.span.stop, size)
        damaged = speech.copy()
        lost = gilbert_elliott(len(starts), self.loss_rate, self.burst_packets, scene.rng)
        for start in starts[lost]:
            repeat = self.fill == "repeat"
            damaged[start : start + size] = damaged[start - size : start] if repeat else 0
        return damaged


class OpusLoss(Distortion):
    """Real 20 ms Opus packets dropped between the encoder and the decoder, which conceals them."""

    loss_rate: float
    burst_packets: float
    kbps: int

    class Prior(LossPrior):
        kbps: Annotated[IntRange, within(6, 128)]

    def context(self, span_length: int) -> tuple[int, int]:
        return ADAPTATION

    def apply(self, speech: Waveform, scene: Scene) -> Waveform:
        first = scene.span.start // OPUS_PACKET + 1
        count = scene.span.stop // OPUS_PACKET - first
        lost = first + gilbert_elliott(count, self.loss_rate, self.burst_packets, scene.rng)
        # Without a loss this would be a plain codec, so it counts as no damage and is redrawn.
        return transcode(speech, "opus", self.kbps, set(lost.tolist())) if len(lost) else speech
