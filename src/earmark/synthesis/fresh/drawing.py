"""One new clip: a varied recording, spans that each have their own class, and perhaps a call."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from earmark.audio.editing import blend, join
from earmark.audio.frames import FRAME_SAMPLES
from earmark.audio.loading import load_audio
from earmark.audio.spectra import FFT_SIZE
from earmark.audio.units import Span, Waveform, db_to_gain, rms, to_pcm16, to_samples
from earmark.core.errors import EarmarkError
from earmark.core.schema import Schema
from earmark.distortions.base import Library, Scene
from earmark.distortions.ranges import IntRange, Range, choose, draw_value, within
from earmark.synthesis.damage import damage_db, level_changes_db
from earmark.synthesis.fresh.calls import Calls, Line
from earmark.synthesis.fresh.recordings import Recordings, Share, noise_floor
from earmark.synthesis.priors import CLEAN, COMBINED, Chain, Priors
from earmark.synthesis.rendering import CEILING, Renderer
from earmark.synthesis.sources import Pool, SpeechFile
from earmark.synthesis.spans import place_spans

_CROPS, _TRIES = 100, 3
_LONGEST_KEPT = to_samples(20)
_decoded = lru_cache(256)(load_audio)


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


@dataclass(frozen=True)
class Drawn:
    audio: Waveform
    spans: list[tuple[Span, str]]
    line: Line | None
    change_db: NDArray[np.float32]
    """For each 160 ms frame, how far the audio is from the undamaged recording."""


@dataclass(frozen=True)
class Speech:
    renderer: Renderer
    pool: Pool

    def crop(self, file: SpeechFile, offset: int, length: int) -> Waveform:
        if not length <= file.num_samples <= _LONGEST_KEPT:
            return self.renderer.crop(file.path, file.num_samples, offset, length)
        return _decoded(self.renderer.folders.speech / file.path)[offset : offset + length]


def class_of(code: str) -> str:
    return code.partition("_")[0]


def class_titles(priors: Priors) -> dict[str, str]:
    """The classes of damage that can be drawn."""
    return {
        class_of(code): priors.titles[class_of(code)] for code in priors.weights if code != CLEAN
    }


@dataclass(frozen=True)
class Drawer:
    settings: Drawing
    speech: Speech
    voices: Speech
    library: Library

    @property
    def priors(self) -> Priors:
        return self.speech.renderer.priors

    def __call__(self, frames: int, rng: np.random.Generator) -> Drawn:
        settings, length = self.settings, frames * FRAME_SAMPLES
        if rng.random() < settings.speechless_share:
            room = noise_floor(length, rng) * db_to_gain(draw_value(settings.quiet_room_dbfs, rng))
            return Drawn(_as_stored(room), [], None, np.zeros(frames, np.float32))
        clean, regions, level = self._recording(length, rng)
        scene, line = Scene(slice(None), level, rng), settings.calls.draw(rng)
        sent = settings.calls.handset(clean, scene) if line and line.is_narrow else clean
        audio, spans = self._damaged(sent, regions, level, rng)
        scale = min(1, CEILING / (float(np.abs(audio).max()) + 1e-9))
        heard = _as_stored(line.apply(audio * scale, scene) if line else audio * scale)
        cells = level_changes_db(clean * scale, heard, level * scale)
        change = np.sqrt(
            np.mean(cells.reshape(-1, FRAME_SAMPLES // FFT_SIZE * cells.shape[1]) ** 2, 1)
        )
        return Drawn(heard, spans, line, change)

    def _recording(
        self, length: int, rng: np.random.Generator
    ) -> tuple[Waveform, list[Span], float]:
        """Undamaged speech, where it is active, and its level there."""
        settings = self.settings
        for _ in range(_CROPS):
            speech = self._crop(length, rng)
            if rng.random() < settings.second_speaker_share:
                cut, other = (
                    int(rng.integers(length // 5, length * 4 // 5)),
                    self._crop(length, rng),
                )
                other *= db_to_gain(rng.normal(0, 2))
                speech = join([speech[: cut + FFT_SIZE], other[cut:]], FFT_SIZE)
            speech = settings.recordings.vary(speech, rng)
            if regions := self.priors.rules.vad.regions(speech):
                active = rms(np.concatenate([speech[start:end] for start, end in regions]))
                wanted = db_to_gain(draw_value(settings.speech_dbfs, rng))
                gain = min(wanted / active, 0.7 / float(np.abs(speech).max()))
                return speech * gain, regions, active * gain
        raise EarmarkError(f"none of {_CROPS} crops holds speech")

    def _crop(self, length: int, rng: np.random.Generator) -> Waveform:
        source = self.voices if rng.random() < self.settings.voices_share else self.speech
        recordings, file = self.settings.recordings, source.pool.draw_speech(rng)
        speed = draw_value(recordings.speed, rng) if rng.random() < recordings.speed_share else 1
        needed = round(length * speed)
        spare = file.num_samples - needed
        offset = int(rng.integers(spare + 1 if spare >= 0 else file.num_samples))
        crop = source.crop(file, offset, needed)
        return recordings.at_speed(crop * (0.05 / (rms(crop) + 1e-9)), speed, length)

    def _damaged(
        self, clean: Waveform, regions: list[Span], level: float, rng: np.random.Generator
    ) -> tuple[Waveform, list[tuple[Span, str]]]:
        settings, rules, weights = self.settings, self.priors.rules, self.priors.weights
        code = choose(weights, rng)
        if code == CLEAN:
            return clean, []
        damaging = {name: weight for name, weight in weights.items() if name != CLEAN}
        if rng.random() < rules.full_share and code not in settings.never_whole:
            layers = draw_value(settings.whole_layers, rng)
            codes = [code, *(choose(damaging, rng) for _ in range(layers - 1))]
            places, least = (
                [_whole(len(clean), regions, rng)] * layers,
                settings.min_whole_damage_db,
            )
        else:
            count = draw_value(rules.spans.count, rng)
            same = rng.random() < settings.same_class_share
            codes = [code, *(code if same else choose(damaging, rng) for _ in range(count - 1))]
            in_speech = any(
                self.priors.needs_speech(chain) for c in codes for chain in self.priors.chains[c]
            )
            allowed = regions if in_speech and rng.random() < 0.7 else [(0, len(clean))]
            places = (
                place_spans(allowed, count, rules.spans, rng)
                or place_spans(allowed, 1, rules.spans, rng)
                or []
            )
            least = rules.min_damage_db

        audio, spans = clean.copy(), {}
        for span, code in zip(places, codes, strict=False):
            part = slice(*span)
            source = audio if span in spans else clean
            chain = choose(self.priors.chains[code], rng)
            if (wet := self._audible(source, span, chain, level, least, rng)) is not None:
                fade = int(rng.integers(rules.spans.fade + 1))
                audio[part] = blend(source[part], wet, fade)
                spans[span] = COMBINED if span in spans else class_of(code)
        return audio, list(spans.items())

    def _audible(
        self,
        source: Waveform,
        span: Span,
        chain: Chain,
        level: float,
        least_db: float,
        rng: np.random.Generator,
    ) -> Waveform | None:
        """The span damaged, or None if no draw can be heard there."""
        settings, dry = self.settings, source[slice(*span)]
        for _ in range(_TRIES):
            steps = [self.priors.draw_step(code, self.library, rng) for code in chain]
            wet = self.speech.renderer.damage_span(source, span, steps, level)
            if rng.random() < settings.weakened_share:
                wet = dry + rng.uniform(0.05, 1) * (wet - dry)
            if damage_db(dry, wet, level) >= least_db:
                changes_level = rng.random() < settings.level_change_share
                return wet * db_to_gain(draw_value(settings.level_change_db, rng) * changes_level)
        return None


def _whole(length: int, regions: list[Span], rng: np.random.Generator) -> Span:
    """All of a clip, or all of its speech, or all but the start or end of a longer stretch."""
    edge = int(rng.integers(length // 3))
    choices = [
        (0, length),
        (0, length),
        (edge, length),
        (0, length - edge),
        (regions[0][0], regions[-1][1]),
    ]
    return choices[rng.integers(len(choices))]


def _as_stored(audio: Waveform) -> Waveform:
    return np.divide(to_pcm16(audio), 32768, dtype=np.float32)
