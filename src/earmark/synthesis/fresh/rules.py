"""How new clips are drawn."""

from typing import Annotated, Any

from pydantic import Field

from earmark.core.schema import Schema
from earmark.distortions.ranges import IntRange, Range, within
from earmark.synthesis.fresh.calls import Calls
from earmark.synthesis.fresh.recordings import Recordings, Share


class Drawing(Schema):
    priors: dict[str, Any] = {}
    """What differs from the paper's. Classes may also be those of `distortions.wider`."""
    recordings: Recordings = Recordings()
    calls: Calls = Calls()
    voices_share: Share = 0.08
    second_speaker_share: Share = 0.08
    speechless_share: Share = 0.015
    speech_dbfs: Range = (-42, -18)
    quiet_room_dbfs: Range = (-100, -56)
    same_class_share: Share = 0.5
    """Of clips, whose spans then all have one class."""
    level_change_db: Range = (-3, 3)
    level_change_share: Share = 0.3
    whole_layers: Annotated[IntRange, within(1, 5)] = (1, 1)
    """How many classes a clip that is damaged throughout passes through."""
    min_whole_damage_db: float = Field(2, ge=0)
    never_whole: list[str] = ["C3"]
    """Classes that only a contrast can show."""
    weakened_share: Share = 0
    """Of spans, which are then mixed with the undamaged speech."""
