"""One new clip: a varied recording, its damage, and perhaps a call."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from earmark.audio.editing import join
from earmark.audio.frames import FRAME_SAMPLES
from earmark.audio.loading import load_audio
from earmark.audio.spectra import FFT_SIZE
from earmark.audio.units import Span, Waveform, db_to_gain, rms, to_pcm16, to_samples
from earmark.core.errors import EarmarkError
from earmark.distortions.base import Library, Scene
from earmark.distortions.ranges import draw_value
from earmark.synthesis.damage import level_changes_db
from earmark.synthesis.fresh.calls import Line
from earmark.synthesis.fresh.damaging import Damager
from earmark.synthesis.fresh.recordings import noise_floor
from earmark.synthesis.fresh.rules import Drawing
from earmark.synthesis.priors import Priors
from earmark.synthesis.rendering import CEILING, Renderer
from earmark.synthesis.sources import Pool, SpeechFile

_CROPS = 100
_LONGEST_KEPT = to_samples(20)
_decoded = lru_cache(256)(load_audio)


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
        damager = Damager(settings, self.speech.renderer, self.library)
        audio, spans = damager(sent, regions, level, rng)
        scale = min(1, CEILING / (float(np.abs(audio).max()) + 1e-9))
        heard = _as_stored(line.apply(audio * scale, scene) if line else audio * scale)
        cells = level_changes_db(clean * scale, heard, level * scale)
        return Drawn(heard, spans, line, np.sqrt(np.mean(cells.reshape(frames, -1) ** 2, 1)))

    def _recording(
        self, length: int, rng: np.random.Generator
    ) -> tuple[Waveform, list[Span], float]:
        """Undamaged speech, where it is active, and its level there."""
        settings = self.settings
        for _ in range(_CROPS):
            speech = self._crop(length, rng)
            if rng.random() < settings.second_speaker_share:
                cut = int(rng.integers(length // 5, length * 4 // 5))
                other = self._crop(length, rng) * db_to_gain(rng.normal(0, 2))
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


def _as_stored(audio: Waveform) -> Waveform:
    return np.divide(to_pcm16(audio), 32768, dtype=np.float32)
