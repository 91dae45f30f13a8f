"""From a row of the plan to its audio. Nothing else affects the result."""

from dataclasses import dataclass

import numpy as np

from earmark.audio.editing import blend, loop
from earmark.audio.loading import AudioError, load_excerpt
from earmark.audio.loudness import weighted_rms
from earmark.audio.units import Span, Waveform, db_to_gain
from earmark.core.errors import EarmarkError
from earmark.distortions.base import Distortion, Scene
from earmark.distortions.transcoding import transcode
from earmark.synthesis.priors import Priors
from earmark.synthesis.sources import Folders
from earmark.synthesis.utterance import Step, Utterance

CEILING = 0.99


@dataclass(frozen=True)
class Renderer:
    priors: Priors
    folders: Folders

    def render(self, utterance: Utterance) -> Waveform:
        clean = self.clean(utterance)
        dry, wet = self.through_channel(clean), self.damage(clean, utterance)
        for start, end in utterance.spans:
            # Rare, since the planner draws again when it sees a peak this high.
            if (peak := np.abs(wet[start:end]).max()) > CEILING:
                wet[start:end] *= CEILING / peak
            dry[start:end] = blend(dry[start:end], wet[start:end], self.priors.rules.spans.fade)
        return dry

    def reference(self, utterance: Utterance) -> Waveform:
        """The utterance as it would be with no spans."""
        return self.through_channel(self.clean(utterance))

    def clean(self, utterance: Utterance) -> Waveform:
        crop = self.crop(
            utterance.source, utterance.source_samples, utterance.offset, utterance.num_samples
        )
        return crop * db_to_gain(utterance.gain_db)

    def crop(self, source: str, source_samples: int, offset: int, length: int) -> Waveform:
        """Part of a source file, which is repeated if it is too short."""
        path = self.folders.speech / source
        repeated = source_samples < length
        start, wanted = (0, source_samples) if repeated else (offset, length)
        try:
            samples = load_excerpt(path, start, wanted)
        except AudioError as error:
            raise EarmarkError(f"{path}: {error}") from None
        # Resampling part of a file can round its length down by a sample or two.
        if len(samples) < wanted - 4:
            raise EarmarkError(f"{path} is shorter than when it was first read")
        samples = np.pad(samples, (0, wanted - len(samples)))
        return loop(samples, offset, length, self.priors.rules.spans.fade) if repeated else samples

    def through_channel(self, waveform: Waveform) -> Waveform:
        for codec in self.priors.rules.channel:
            waveform = transcode(waveform, codec.codec, codec.kbps)
        return waveform

    def damage(self, clean: Waveform, utterance: Utterance) -> Waveform:
        """The clean audio with each span replaced, not yet cross-faded, after the channel."""
        wet = clean.copy()
        for span, steps in zip(utterance.spans, utterance.steps, strict=True):
            wet[slice(*span)] = self.damage_span(clean, span, steps, utterance.speech_rms)
        return self.through_channel(wet) if utterance.spans else wet

    def damage_span(
        self, clean: Waveform, span: Span, steps: list[Step], speech_rms: float
    ) -> Waveform:
        effects = [
            self.priors.singles[step["code"]].entry.effect.model_validate(step["values"])
            for step in steps
        ]
        start, end = span
        before, after = np.max([effect.context(end - start) for effect in effects], axis=0).tolist()
        missing = max(before - start, 0), max(end + after - len(clean), 0)
        audio = np.pad(clean[max(start - before, 0) : end + after], missing, mode="reflect")
        kept = slice(before, before + end - start)
        for effect, step in zip(effects, steps, strict=True):
            rng = np.random.default_rng(step["seed"])
            scene = Scene(kept, speech_rms, rng, self.folders.noise, self.folders.rooms)
            audio = _apply(effect, step["code"], audio, scene)
        return audio[kept]


def _apply(effect: Distortion, code: str, audio: Waveform, scene: Scene) -> Waveform:
    try:
        result = np.asarray(effect.apply(audio.copy(), scene), np.float32)
    except Exception as error:  # A plugin can raise anything.
        raise EarmarkError(f"class {code} failed with {effect!r}: {error!r}") from error
    if result.shape != audio.shape or not np.isfinite(result).all():
        raise EarmarkError(f"class {code} must return as many samples as it is given, all finite")
    if effect.keeps_loudness and (level := weighted_rms(result[scene.span])):
        return result * (weighted_rms(audio[scene.span]) / level)
    return result
