"""Damage for one recording: over all of it, or in spans that each have their own class."""

from dataclasses import dataclass

import numpy as np

from earmark.audio.editing import blend
from earmark.audio.units import Span, Waveform, db_to_gain
from earmark.distortions.base import Library
from earmark.distortions.ranges import choose, draw_value
from earmark.synthesis.damage import damage_db
from earmark.synthesis.fresh.rules import Drawing
from earmark.synthesis.priors import CLEAN, COMBINED, Chain, Priors
from earmark.synthesis.rendering import Renderer
from earmark.synthesis.spans import place_spans

_TRIES = 3
_IN_SPEECH_SHARE = 0.7
"""Of the clips whose class needs speech. In the rest, a span can also cross a pause."""


def class_of(code: str) -> str:
    return code.partition("_")[0]


def class_titles(priors: Priors) -> dict[str, str]:
    """The classes of damage that can be drawn."""
    return {
        class_of(code): priors.titles[class_of(code)] for code in priors.weights if code != CLEAN
    }


@dataclass(frozen=True)
class Damager:
    settings: Drawing
    renderer: Renderer
    library: Library

    @property
    def priors(self) -> Priors:
        return self.renderer.priors

    def __call__(
        self, clean: Waveform, regions: list[Span], level: float, rng: np.random.Generator
    ) -> tuple[Waveform, list[tuple[Span, str]]]:
        """`regions` hold the active speech, whose RMS is `level`."""
        settings, rules = self.settings, self.priors.rules
        code = choose(self.priors.weights, rng)
        if code == CLEAN:
            return clean, []
        if rng.random() < rules.full_share and code not in settings.never_whole:
            codes = [code, *self._other_classes(draw_value(settings.whole_layers, rng) - 1, rng)]
            places = [_whole(len(clean), regions, rng)] * len(codes)
            least = settings.min_whole_damage_db
        else:
            more = draw_value(rules.spans.count, rng) - 1
            same = rng.random() < settings.same_class_share
            codes = [code, *([code] * more if same else self._other_classes(more, rng))]
            places, least = self._places(codes, len(clean), regions, rng), rules.min_damage_db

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

    def _other_classes(self, count: int, rng: np.random.Generator) -> list[str]:
        weights = {code: weight for code, weight in self.priors.weights.items() if code != CLEAN}
        return [choose(weights, rng) for _ in range(count)]

    def _places(
        self, codes: list[str], length: int, regions: list[Span], rng: np.random.Generator
    ) -> list[Span]:
        """One for each class or, if so many do not fit, for the first."""
        priors, rules = self.priors, self.priors.rules.spans
        in_speech = any(priors.needs_speech(chain) for c in codes for chain in priors.chains[c])
        allowed = regions if in_speech and rng.random() < _IN_SPEECH_SHARE else [(0, length)]
        places = place_spans(allowed, len(codes), rules, rng)
        return places or place_spans(allowed, 1, rules, rng) or []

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
            wet = self.renderer.damage_span(source, span, steps, level)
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
