"""A regeneration of LibriAugmented (Cumlin et al., arXiv 2504.21528), which is not released.

It follows the authors' recipe: 10 s clips, ten single impairments and six ordered pairs.
"""

import random
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pydantic import Field

from earmark.audio.loading import load_audio
from earmark.audio.saving import save_audio
from earmark.audio.units import SAMPLE_RATE, Waveform, to_pcm16, to_samples
from earmark.core.errors import EarmarkError
from earmark.core.parallel import parallel_map
from earmark.core.progress import track
from earmark.core.schema import Schema
from earmark.core.seeds import generator
from earmark.corpora.manifest import Corpus, CorpusInfo
from earmark.corpora.scanning import scan

CLIP_SAMPLES = to_samples(10)
TRANSFORMS: dict[str, tuple[str, dict[str, Any]]] = {
    "noise": ("AddBackgroundNoise", {"min_snr_db": -10, "max_snr_db": 15}),
    "clipping": (
        "ClippingDistortion",
        {"min_percentile_threshold": 10, "max_percentile_threshold": 40},
    ),
    "gain": ("GainTransition", {"min_gain_db": -60, "max_gain_db": 20}),
    "low_pass": ("LowPassFilter", {"min_cutoff_freq": 500, "max_cutoff_freq": 1000}),
    "mp3": ("Mp3Compression", {"min_bitrate": 8, "max_bitrate": 14}),
    "pitch": ("PitchShift", {"min_semitones": -4, "max_semitones": 4}),
    # As in the recipe, the library's default mode draws an absorption and ignores these times.
    "room": ("RoomSimulator", {"min_target_rt60": 0.8, "max_target_rt60": 1.5}),
    "mask": ("TimeMask", {"min_band_part": 0.2, "max_band_part": 0.5}),
    "stretch": ("TimeStretch", {"min_rate": 0.5, "max_rate": 2.0}),
}
CLASSES = (
    "identity", *TRANSFORMS,
    # The recipe calls the fourth pair reverberation and MP3, but adds noise.
    "noise+room", "noise+low_pass", "noise+stretch", "noise+mp3", "pitch+low_pass", "gain+mask",
)  # fmt: skip
_DRAWS = 20


class AugmentedSettings(Schema):
    """An entry under `augmented`."""

    speech: str
    noise: str
    count: int = Field(1600, gt=0, le=1_000_000, multiple_of=len(CLASSES))
    seed: int = 0


@dataclass(frozen=True)
class _Impairer:
    noises: list[Path]
    seed: int

    def __call__(self, task: tuple[int, str, Path]) -> Waveform:
        import pyroomacoustics

        number, label, source = task
        # audiomentations and the room simulator draw from global state.
        seed = int(generator(self.seed, "libriaugmented", number).integers(2**32))
        random.seed(seed)
        np.random.seed(seed)
        pyroomacoustics.random.seed(seed)
        pyroomacoustics.constants.set("num_threads", 1)  # Its sums depend on the thread count.
        waveform = np.resize(load_audio(source), CLIP_SAMPLES)
        for step in label.split("+") if label != "identity" else []:
            waveform = self._apply(step, waveform, source)[:CLIP_SAMPLES]
        # Gain and noise can pass full scale, and clipping is a class of its own.
        return waveform / max(1, float(abs(waveform).max()))

    def _apply(self, step: str, waveform: Waveform, source: Path) -> Waveform:
        import audiomentations

        name, settings = TRANSFORMS[step]
        # A silent stretch of noise changes nothing, which would leave the clip mislabelled.
        for _ in range(_DRAWS):
            if step == "noise":
                inversion = audiomentations.PolarityInversion()
                settings = settings | {
                    "sounds_path": [random.choice(self.noises)],
                    "noise_transform": inversion,
                }
            with warnings.catch_warnings(action="ignore"):
                changed = getattr(audiomentations, name)(**settings, p=1)(waveform, SAMPLE_RATE)
            if not np.array_equal(changed, waveform):
                return np.asarray(changed, np.float32)
        raise EarmarkError(f"{name} left {source} unchanged in {_DRAWS} draws")


def regenerate(
    settings: AugmentedSettings,
    speech: Corpus,
    noise: Corpus,
    folder: Path,
    jobs: int | None = None,
) -> Corpus:
    """Equally many clips of each class. No source is used twice until all have been used."""
    rng = generator(settings.seed, "libriaugmented")
    rounds = range(-(-settings.count // len(speech.clips)))
    order = np.concatenate([rng.permutation(len(speech.clips)) for _ in rounds])[: settings.count]
    sources = Corpus(speech.info, speech.clips.iloc[order].reset_index(drop=True))
    ids = [f"{number:05d}" for number in range(settings.count)]
    clips = pd.DataFrame(
        {
            "id": ids,
            "path": [f"audio/{name}.flac" for name in ids],
            "group": sources.clips["group"],
            "split": "test",
            "degradation": np.resize(CLASSES, settings.count),
        }
    )
    info = CorpusInfo(
        title=f"LibriAugmented{settings.count} (regenerated from {speech.info.title})",
        folder=folder.as_posix(),
        licence="; ".join(dict.fromkeys([speech.info.licence, noise.info.licence])),
        credit=f"recipe: Cumlin et al., arXiv 2504.21528; noise: {noise.info.title}",
        restricted=speech.info.restricted or noise.info.restricted,
        split_origin="ours",
        split_note="test only; the authors' clips are not released, so these are other clips",
    )
    tasks = zip(range(settings.count), clips["degradation"], sources.paths(), strict=True)
    made = parallel_map(_Impairer(noise.paths(), settings.seed), tasks, jobs, chunk_size=4)
    (folder / "audio").mkdir(parents=True, exist_ok=True)
    for path, waveform in zip(clips["path"], track(made, "Impairing", len(clips)), strict=True):
        save_audio(folder / path, to_pcm16(waveform))
    return scan(info, clips, jobs)
