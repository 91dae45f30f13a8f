"""Drawing each utterance's crop, spans and values."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from earmark.audio.loading import is_silent
from earmark.audio.loudness import integrated_lufs
from earmark.audio.units import Span, Waveform, db_to_gain, rms, to_samples
from earmark.core.errors import EarmarkError
from earmark.core.seeds import generator
from earmark.distortions.ranges import choose, draw_value
from earmark.synthesis.damage import damage_db
from earmark.synthesis.priors import Chain
from earmark.synthesis.quotas import Slot
from earmark.synthesis.rendering import CEILING, Renderer
from earmark.synthesis.sources import Pool
from earmark.synthesis.spans import place_spans
from earmark.synthesis.utterance import Utterance

CROPS = 200
TRIES_PER_CROP = 6
_SOUND_DB = -20
"""A span this close to the level of the speech holds something for any effect to damage."""


@dataclass(frozen=True)
class Planner:
    renderer: Renderer
    pools: dict[str, Pool]
    seed: int
    trusted: frozenset[str] = frozenset()
    """The costly classes whose every trial draw was audible on these sources."""

    def __call__(self, slot: Slot) -> Utterance:
        priors = self.renderer.priors
        rng = generator(self.seed, slot.id)
        chain = choose(priors.chains[slot.distortion], rng)
        count = draw_value(priors.rules.spans.count, rng)
        for utterance, clean in self.candidates(slot, chain, count, rng):
            if self._is_sure(utterance, chain, clean) or not self.fault(utterance, clean):
                return utterance
        raise EarmarkError(
            f"class {slot.distortion}: in {CROPS} crops of the {slot.split} speech, no place was "
            f"found for {count} span(s) that fit the active speech, can be heard and do not clip. "
            "Allow shorter or fewer spans, or stronger damage"
        )

    def candidates(
        self, slot: Slot, chain: Chain, count: int, rng: np.random.Generator
    ) -> Iterator[tuple[Utterance, Waveform]]:
        """Draws that obey the span rules, with their clean audio. The class never changes."""
        priors, library = self.renderer.priors, self.pools[slot.split].library
        for _ in range(CROPS):
            if (drawn := self._draw_crop(slot, rng)) is None:
                continue
            crop, clean, speech = drawn
            regions = speech if priors.needs_speech(chain) else [(0, len(clean))]
            for _ in range(TRIES_PER_CROP):
                spans: list[Span] | None = []
                if slot.full:
                    spans = [(speech[0][0], speech[-1][1])]
                elif chain:
                    spans = place_spans(regions, count, priors.rules.spans, rng)
                if spans is not None:
                    steps = [[priors.draw_step(c, library, rng) for c in chain] for _ in spans]
                    yield replace(crop, spans=spans, steps=steps), clean

    def fault(self, utterance: Utterance, clean: Waveform) -> str | None:
        """Render the spans, and say why they will not do: 'inaudible' or 'clips'."""
        dry, wet = self.renderer.through_channel(clean), self.renderer.damage(clean, utterance)
        least = self.renderer.priors.rules.min_damage_db
        for start, end in utterance.spans:
            if damage_db(dry[start:end], wet[start:end], utterance.speech_rms) < least:
                return "inaudible"
            if np.abs(wet[start:end]).max() > CEILING:
                return "clips"
        return None

    def _is_sure(self, utterance: Utterance, chain: Chain, clean: Waveform) -> bool:
        floor = utterance.speech_rms * db_to_gain(_SOUND_DB)
        sounding = all(rms(clean[start:end]) > floor for start, end in utterance.spans)
        return sounding and self.trusted.issuperset(chain)

    def _draw_crop(
        self, slot: Slot, rng: np.random.Generator
    ) -> tuple[Utterance, Waveform, list[Span]] | None:
        """A crop at its drawn level with its regions of speech, or None if it holds no speech."""
        rules = self.renderer.priors.rules
        file = self.pools[slot.split].draw_speech(rng)
        length = to_samples(draw_value(rules.crop_seconds, rng))
        spare = file.num_samples - length
        offset = int(rng.integers(spare + 1 if spare >= 0 else file.num_samples))
        crop = self.renderer.crop(file.path, file.num_samples, offset, length)
        speech = rules.vad.regions(crop)
        if is_silent(crop) or not speech or speech[-1][1] - speech[0][0] < to_samples(0.17):
            return None
        to_level = draw_value(rules.level.lufs, rng) - integrated_lufs(crop)
        to_headroom = -rules.level.headroom_db - 20 * np.log10(np.abs(crop).max())
        gain_db = round(float(min(to_level, to_headroom)), 4)
        clean = crop * db_to_gain(gain_db)
        speech_rms = rms(np.concatenate([clean[start:end] for start, end in speech]))
        utterance = Utterance(
            **slot._asdict(),
            speaker=file.speaker,
            source=file.path,
            source_samples=file.num_samples,
            offset=offset,
            num_samples=length,
            gain_db=gain_db,
            speech_rms=speech_rms,
            spans=[],
            steps=[],
        )
        return utterance, clean, speech
