"""Speech codecs, alone and in series (A1 to A3)."""

from collections.abc import Sequence
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import AfterValidator, model_validator

from earmark.audio.units import Waveform, to_samples
from earmark.core.schema import Schema, unknown
from earmark.distortions.base import Distortion, Library, Scene
from earmark.distortions.ranges import IntRange, Range, Weight, choose, draw_value, within
from earmark.distortions.transcoding import FORMATS, transcode

ADAPTATION = to_samples(0.2), to_samples(0.05)


def _rates(codec: str, kbps: tuple[float, float] | None) -> Sequence[float]:
    """The codec's bit rates that lie in the range, or its usual one."""
    if codec not in FORMATS:
        raise ValueError(unknown("codec", codec, FORMATS))
    if kbps is None:
        return [FORMATS[codec].usual_kbps]
    has = FORMATS[codec].kbps
    if inside := [rate for rate in has if kbps[0] <= rate <= kbps[1]]:
        return inside
    allowed = f"{has[0]} to {has[-1]}" if isinstance(has, range) else ", ".join(map(str, has))
    raise ValueError(f"{codec} has no rate from {kbps[0]:g} to {kbps[1]:g} kbps; it has {allowed}")


class CodecPrior(Schema):
    weight: Weight = 1
    kbps: Range | None = None


def _usable(codecs: dict[str, CodecPrior]) -> dict[str, CodecPrior]:
    for name, prior in codecs.items():
        _rates(name, prior.kbps)
    if not any(prior.weight for prior in codecs.values()):
        raise ValueError("all weights are zero")
    return codecs


class Codec(Distortion):
    """One pass through a real encoder and decoder."""

    codec: str
    kbps: float

    class Prior(Schema):
        codecs: Annotated[dict[str, CodecPrior], AfterValidator(_usable)]

    @model_validator(mode="before")
    @classmethod
    def _accept_bare_name(cls, data: Any) -> Any:
        data = {"codec": data} if isinstance(data, str) else data
        if isinstance(data, dict) and "codec" in data and "kbps" not in data:
            return data | {"kbps": _rates(str(data["codec"]), None)[0]}
        return data

    @model_validator(mode="after")
    def _check_rate(self) -> Self:
        _rates(self.codec, (self.kbps, self.kbps))
        return self

    @classmethod
    def draw(cls, prior: Any, rng: np.random.Generator, library: Library) -> Self:
        name = choose({name: codec.weight for name, codec in prior.codecs.items()}, rng)
        return cls(codec=name, kbps=draw_value(list(_rates(name, prior.codecs[name].kbps)), rng))

    def context(self, span_length: int) -> tuple[int, int]:
        return ADAPTATION

    def apply(self, speech: Waveform, scene: Scene) -> Waveform:
        return transcode(speech, self.codec, self.kbps)


class LowBitrate(Codec):
    """A codec at the bottom of its range."""

    costly: ClassVar[bool] = True


class Tandem(Distortion):
    """Several codecs in series, as when a call crosses networks."""

    stages: list[Codec]
    costly: ClassVar[bool] = True

    class Prior(Codec.Prior):
        stages: Annotated[IntRange, within(2, 8)]

    @classmethod
    def draw(cls, prior: Any, rng: np.random.Generator, library: Library) -> Self:
        count = draw_value(prior.stages, rng)
        return cls(stages=[Codec.draw(prior, rng, library) for _ in range(count)])

    def context(self, span_length: int) -> tuple[int, int]:
        return ADAPTATION

    def apply(self, speech: Waveform, scene: Scene) -> Waveform:
        for stage in self.stages:
            speech = stage.apply(speech, scene)
        return speech
