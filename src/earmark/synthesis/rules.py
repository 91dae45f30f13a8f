"""The priors that hold for every class: crops, spans, levels and the base channel."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from earmark.audio.units import to_samples
from earmark.audio.vad import Vad
from earmark.core.schema import Schema
from earmark.distortions.codecs import Codec
from earmark.distortions.ranges import IntRange, Range, within


class SpanRules(Schema):
    count: Annotated[IntRange, within(1, 50)]
    seconds: Annotated[Range, within(0.17, 120)]
    """The least is just over one frame, so that every span labels a frame."""
    gap_seconds: float = Field(ge=0)
    fade_ms: float = Field(ge=0, le=50)

    @property
    def fade(self) -> int:
        return to_samples(self.fade_ms / 1000)


class Level(Schema):
    lufs: Annotated[Range, within(-60, -10)]
    headroom_db: float = Field(ge=1, le=40)


def _as_list(value: Any) -> Any:
    return [] if value is None else [value] if isinstance(value, str | dict) else value


class Rules(Schema):
    classes: dict[str, dict[str, Any]]
    only: list[str] | None
    full_share: float = Field(ge=0, le=1)
    crop_seconds: Annotated[Range, within(1, 120)]
    spans: SpanRules
    vad: Vad
    level: Level
    min_damage_db: float = Field(ge=0)
    channel: Annotated[list[Codec], BeforeValidator(_as_list)]

    @model_validator(mode="after")
    def _check_that_spans_fit(self) -> Self:
        most, shortest = self.spans.count[1], self.spans.seconds[0]
        needed = most * shortest + (most - 1) * self.spans.gap_seconds
        if self.full_share < 1 and needed > self.crop_seconds[0] + 1e-9:
            raise ValueError(
                f"spans do not fit: {most} of {shortest:g} s, {self.spans.gap_seconds:g} s apart, "
                f"need {needed:g} s, and crop_seconds starts at {self.crop_seconds[0]:g}"
            )
        return self
