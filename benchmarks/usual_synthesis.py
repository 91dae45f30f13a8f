"""The usual way to render a plan: each span's effect runs on the whole clip, and is spliced in.

Effects come from audiomentations, and codecs from two ffmpeg processes. Where audiomentations has
no such effect, earmark's own is run on the whole clip.
"""

import subprocess
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import audiomentations as am
import numpy as np
import soundfile

from earmark.audio.editing import blend, fit
from earmark.audio.units import SAMPLE_RATE, Waveform
from earmark.distortions.base import Scene
from earmark.distortions.transcoding import FORMATS
from earmark.synthesis.rendering import Renderer
from earmark.synthesis.utterance import Step, Utterance

CONTAINERS = {"opus": "ogg", "mp3": "mp3", "aac": "adts", "g722": "g722", "g723_1": "g723_1"}


def through_ffmpeg(audio: Waveform, codec: str, kbps: float) -> Waveform:
    encoder = "libgsm_ms" if codec == "gsm" else FORMATS[codec].encoder
    container = CONTAINERS.get(codec, "wav")
    ffmpeg = ["ffmpeg", "-v", "error", "-threads", "1"]
    raw = ["-f", "f32le", "-ar", str(SAMPLE_RATE), "-ac", "1"]
    coding = ["-c:a", encoder, "-ar", str(FORMATS[codec].rate), "-b:a", str(round(kbps * 1000))]
    with TemporaryDirectory() as folder:
        coded = f"{folder}/coded.{container}"
        encode = [*ffmpeg, *raw, "-i", "-", *coding, "-f", container, coded]
        subprocess.run(encode, input=audio.tobytes(), check=True)
        decode = [*ffmpeg, "-nostdin", "-i", coded, *raw, "-"]
        decoded = subprocess.run(decode, stdout=subprocess.PIPE, check=True).stdout
    return np.frombuffer(decoded, np.float32)


def fixed(transform: type, *arguments: Any, **values: Any) -> Any:
    """A transform that always applies, with each of its ranges narrowed to one value."""
    ranges = {f"{end}_{name}": value for name, value in values.items() for end in ("min", "max")}
    return transform(*arguments, **ranges, p=1)


@dataclass(frozen=True)
class UsualRenderer:
    ours: Renderer
    out: Path

    def __call__(self, row: dict[str, Any]) -> None:
        utterance = Utterance.from_row(row)
        clean = self.ours.clean(utterance)
        spliced = clean.copy()
        for (start, end), steps in zip(utterance.spans, utterance.steps, strict=True):
            wet = clean
            for step in steps:
                wet = fit(self.apply(wet, step, utterance).astype(np.float32), len(clean))
            fade = self.ours.priors.rules.spans.fade
            spliced[start:end] = blend(clean[start:end], wet[start:end], fade)
        soundfile.write(self.out / f"{utterance.id}.flac", spliced.clip(-1, 1), SAMPLE_RATE)

    def apply(self, audio: Waveform, step: Step, utterance: Utterance) -> Waveform:
        code, values, folders = step["code"], step["values"], self.ours.folders
        if code in ("A1", "A2", "A3"):
            for stage in values.get("stages", [values]):
                audio = through_ffmpeg(audio, **stage)
            return audio
        if transform := self.transform(code, values):
            return transform(audio, SAMPLE_RATE)
        rng = np.random.default_rng(step["seed"])
        whole = slice(SAMPLE_RATE // 10, len(audio) - SAMPLE_RATE // 10)
        scene = Scene(whole, utterance.speech_rms, rng, folders.noise, folders.rooms)
        return self.ours.priors.singles[code].entry.effect(**values).apply(audio, scene)

    def transform(self, code: str, values: dict[str, Any]) -> Any:
        folders = self.ours.folders
        match code:
            case "A4" if not values["anti_alias"]:
                return fixed(am.Aliasing, sample_rate=values["rate_hz"])
            case "A5" if values["room_file"]:
                return fixed(am.ApplyImpulseResponse, [folders.rooms / values["room_file"]])
            case "B1":
                return fixed(am.AddGaussianSNR, snr_db=values["snr_db"])
            case "B2":
                return fixed(am.AddColorNoise, snr_db=values["snr_db"], f_decay=-3.01)
            case "B3":
                noise = [folders.noise / values["noise_file"]]
                return fixed(am.AddBackgroundNoise, noise, snr_db=values["snr_db"])
            case "C2":
                share = round(100 * values["clipped_share"])
                return fixed(am.ClippingDistortion, percentile_threshold=share)
            case "C3":
                return fixed(am.Gain, gain_db=values["gain_db"])
            case "C4" if not values["low_hz"]:
                return fixed(am.LowPassFilter, cutoff_freq=values["high_hz"])
            case "C4" if not values["high_hz"]:
                return fixed(am.HighPassFilter, cutoff_freq=values["low_hz"])
            case "C4" | "C5":
                low, high = values["low_hz"], values["high_hz"]
                band = am.BandStopFilter if code == "C4" else am.BandPassFilter
                centre = (low + high) / 2
                return fixed(band, center_freq=centre, bandwidth_fraction=(high - low) / centre)
            case "C8":
                return fixed(am.TimeStretch, rate=values["rate"])
            case "C9":
                return fixed(am.PitchShift, semitones=values["semitones"])
        return None
