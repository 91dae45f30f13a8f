"""Undamaged speech as other people, microphones and quiet rooms would give it."""

from typing import Annotated

import numpy as np
from pydantic import Field
from scipy.ndimage import uniform_filter
from scipy.signal import oaconvolve

from earmark.audio.editing import blend, fit
from earmark.audio.equalizing import random_equalizer
from earmark.audio.spectra import istft, stft
from earmark.audio.units import SAMPLE_RATE, Waveform, db_to_gain, rms, to_samples
from earmark.core.schema import Schema
from earmark.distortions.amplitude import Clipping
from earmark.distortions.bandwidth import Filtering
from earmark.distortions.base import Scene
from earmark.distortions.codecs import Codec
from earmark.distortions.ranges import Range, draw_value
from earmark.distortions.transcoding import resample

type Share = Annotated[float, Field(ge=0, le=1)]
_PAUSE_FADE = to_samples(0.02)
_REFLECTION_SECONDS, _REFLECTION_DB = (0.0005, 0.014), (-24, -8)


class Recordings(Schema):
    """Variety that is not damage. Each share is of all clips."""

    speed: Range = (0.88, 1.14)
    speed_share: Share = 0.6
    equalizer_db: Range = (0, 6)
    band_share: Share = 0.25
    low_hz: Range = (30, 170)
    high_hz: Range = (6500, 7900)
    room_share: Share = 0.2
    direct_to_reverberant_db: Range = (12, 28)
    reflections: int = Field(0, ge=0, le=16)
    """The most single ones in a room, as from a desk or a wall, that colour the voice."""
    compression_share: Share = 0.2
    compression: Range = (-0.35, 0.35)
    """The gain follows the envelope to this power: under 0 a compressor, over 0 a soft gate."""
    pause_share: Share = 0.15
    pause_seconds: Range = (0.4, 3)
    floor_share: Share = 0.4
    floor_snr_db: Range = (34, 60)
    denoised_share: Share = 0.12
    denoised_db: Range = (-24, -6)
    """The most that a spectral gate takes from the quiet parts."""
    limited_share: Share = 0.08
    limited_samples: Range = (0.0005, 0.016)
    """The share of samples that clip. The paper's recipe has 0.05 or more."""
    codec_share: Share = 0.06
    codecs: list[Codec] = [Codec(codec="opus", kbps=32), Codec(codec="mp3", kbps=56)]

    def at_speed(self, speech: Waveform, speed: float, length: int) -> Waveform:
        return fit(resample(speech, SAMPLE_RATE * speed, SAMPLE_RATE), length)

    def vary(self, speech: Waveform, rng: np.random.Generator) -> Waveform:
        level = rms(speech)
        scene = Scene(slice(None), level, rng)
        speech = speech * (1 if rng.random() < 0.5 else -1)
        if rng.random() < self.compression_share:
            speech = _follow_envelope(speech, draw_value(self.compression, rng))
        if rng.random() < self.pause_share:
            speech = _with_pause(speech, to_samples(draw_value(self.pause_seconds, rng)), rng)
        if rng.random() < self.room_share:
            direct_db = draw_value(self.direct_to_reverberant_db, rng)
            speech = _in_small_room(speech, direct_db, self.reflections, rng)
        speech = random_equalizer(speech, draw_value(self.equalizer_db, rng), rng)
        speech *= level / (rms(speech) + 1e-9)
        if rng.random() < self.floor_share:
            floor = noise_floor(len(speech), rng)
            speech += floor * (level * db_to_gain(-draw_value(self.floor_snr_db, rng)))
        if rng.random() < self.denoised_share:
            speech = _gated(speech, draw_value(self.denoised_db, rng), rng)
        if rng.random() < self.limited_share:
            speech = Clipping(clipped_share=draw_value(self.limited_samples, rng)).apply(
                speech, scene
            )
            speech = random_equalizer(speech, rng.uniform(0, 1), rng)
        if rng.random() < self.band_share:
            for edges in (
                (draw_value(self.low_hz, rng), None),
                (None, draw_value(self.high_hz, rng)),
            ):
                order = int(rng.integers(2, 6) if edges[0] else rng.integers(8, 100))
                speech = Filtering(low_hz=edges[0], high_hz=edges[1], order=order).apply(
                    speech, scene
                )
        if rng.random() < self.codec_share:
            peak = 2 * float(np.abs(speech).max()) + 1e-9
            speech = draw_value(self.codecs, rng).apply(speech / peak, scene) * peak
        return speech


def noise_floor(length: int, rng: np.random.Generator) -> Waveform:
    noise = random_equalizer(rng.standard_normal(length, np.float32), 7, rng)
    return noise / rms(noise)


def _envelope(speech: Waveform, step: int) -> Waveform:
    blocks = speech[: len(speech) // step * step].reshape(-1, step)
    return np.sqrt(np.einsum("ts,ts->t", blocks, blocks) / step)


def _follow_envelope(speech: Waveform, power: float) -> Waveform:
    step = to_samples(0.05)
    envelope = _envelope(speech, step)
    gain = (envelope / (envelope.max() + 1e-9)).clip(0.02) ** power
    centres = (np.arange(len(gain)) + 0.5) * step
    return speech * np.interp(np.arange(len(speech)), centres, gain).astype(np.float32)


def _with_pause(speech: Waveform, length: int, rng: np.random.Generator) -> Waveform:
    """Digital silence, put into one of the quietest moments. It is no dropout."""
    step = 4 * _PAUSE_FADE
    middle = int(rng.choice(_envelope(speech, step).argsort()[:3])) * step + step // 2
    gap = slice(middle - _PAUSE_FADE, middle + _PAUSE_FADE + length)
    longer = np.insert(speech, middle, np.zeros(length, np.float32))
    longer[gap] = blend(longer[gap], np.zeros_like(longer[gap]), _PAUSE_FADE)
    return longer[: len(speech)]


def _gated(speech: Waveform, floor_db: float, rng: np.random.Generator) -> Waveform:
    """Noise reduction, as in an audio editor."""
    spectrum = stft(speech)
    power = uniform_filter(np.abs(spectrum) ** 2, rng.integers(2, 9, 2).tolist())
    threshold = np.quantile(power[::8], rng.uniform(0.15, 0.55), axis=0).astype(np.float32) + 1e-12
    gain = 1 / (1 + (threshold / power.clip(1e-12)).clip(0, 100) ** int(rng.integers(1, 5)))
    return istft(spectrum * gain.clip(db_to_gain(floor_db)), len(speech))


def _in_small_room(
    speech: Waveform, direct_db: float, reflections: int, rng: np.random.Generator
) -> Waveform:
    decay = np.logspace(0, -3, to_samples(rng.uniform(0.08, 0.4)), dtype=np.float32)
    response = noise_floor(len(decay), rng) * decay
    response *= db_to_gain(-direct_db) / np.linalg.norm(response)
    for _ in range(reflections):
        gain = rng.choice((-1, 0, 1)) * db_to_gain(rng.uniform(*_REFLECTION_DB))
        response[to_samples(rng.uniform(*_REFLECTION_SECONDS))] += gain
    response[0] = 1
    return np.asarray(oaconvolve(speech, response)[: len(speech)])
