"""Made-up sentences, spoken by Piper voices."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import soxr
from pydantic import Field, PositiveFloat, field_validator

from earmark.audio.units import SAMPLE_RATE, Waveform
from earmark.core.errors import EarmarkError
from earmark.core.model_cards import UNREAD, read_card
from earmark.core.parallel import available_cores
from earmark.core.pretrained import Pretrained
from earmark.core.seeds import generator
from earmark.corpora.generating import GeneratorSettings, write_corpus
from earmark.corpora.manifest import Corpus, CorpusInfo

REPOSITORY = "rhasspy/piper-voices"
_SLOTS = (
    "The quiet|A cheerful|My youngest|Our foolish|That patient|Her jealous|One thirsty|Their brave",
    "sailor|judge|baker|violinist|shepherd|chemist|neighbour|photographer|uncle|weaver|coach",
    "carried|painted|measured|hid|washed|borrowed|examined|dropped|exchanged|polished|fetched",
    "six yellow|some broken|a few smooth|two huge|those fragile|nine oily|many rough|three azure",
    "boxes|shovels|thimbles|oranges|cushions|maps|zippers|kettles|gloves|toys|mirrors|ropes",
    "beside the church|under a bridge|near the garage|behind the zoo|across the valley|at school",
    "before dawn.|last Thursday.|, just for pleasure.|while it snowed.|, without a sound.|in June.",
)


class Settings(GeneratorSettings):
    voices: dict[str, PositiveFloat] = Field(min_length=1)
    """Each voice's share of the sentences, by its name, such as en_US-john-medium."""
    languages: dict[str, PositiveFloat] = {}
    """Shares of the sentences, by eSpeak's name, such as pt-br. These are lists of numbers."""
    revision: str = "787e2bde51f316fdd6727dbe37b765f37c766413"

    def voice(self, name: str) -> Pretrained:
        model = f"{name.split('_')[0]}/{name.replace('-', '/')}/{name}.onnx"
        return Pretrained(REPOSITORY, self.revision, [[model], [f"{model}.json"]])

    @field_validator("languages")
    @classmethod
    def _leave_at_most_all(cls, languages: dict[str, float]) -> dict[str, float]:
        if round(sum(languages.values()), 9) > 1:
            raise ValueError("the shares add up to more than 1")
        return languages

    @property
    def pretrained(self) -> list[Pretrained]:
        """What a stage fetches beforehand."""
        return list(map(self.voice, self.voices))


def _sentence(rng: np.random.Generator) -> str:
    return " ".join(rng.choice(slot.split("|")) for slot in _SLOTS).replace(" ,", ",")


def _numbers(rng: np.random.Generator) -> str:
    """Text in every language, since eSpeak spells numbers out."""
    return ", ".join(str(int(10**digits)) for digits in rng.uniform(1, 4, 4)) + "."


def _languages(settings: Settings, count: int) -> list[str | None]:
    """Of each of a voice's sentences. None is the voice's own."""
    names, edges = [*settings.languages, None], np.cumsum(list(settings.languages.values()))
    return [names[at] for at in np.searchsorted(edges, (np.arange(count) + 0.5) / count)]


def _speak(voice_name: str, count: int, settings: Settings) -> Iterator[tuple[str, Waveform]]:
    import onnxruntime
    from piper_tts import PiperConfig, PiperVoice, SynthesisConfig

    model, config = settings.voice(voice_name).paths()
    onnxruntime.set_seed(settings.seed)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = available_cores()  # By itself it takes every core of the node.
    session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
    voice = PiperVoice(session, PiperConfig.from_dict(json.loads(config.read_bytes())))
    rng, own = generator(settings.seed, voice_name), voice.config.espeak_voice
    for language in _languages(settings, count):
        voice.config.espeak_voice = language or own
        text = _numbers(rng) if language else _sentence(rng)
        chunks = voice.synthesize(text, SynthesisConfig(length_scale=rng.uniform(0.9, 1.15)))
        spoken = np.concatenate([chunk.audio_float_array for chunk in chunks])
        yield voice_name, soxr.resample(spoken, voice.config.sample_rate, SAMPLE_RATE)


def _require_languages(names: Iterable[str]) -> None:
    from piper_tts.phonemize_espeak import EspeakPhonemizer

    for name in names:
        try:
            EspeakPhonemizer().phonemize(name, "1")
        except RuntimeError:
            raise EarmarkError(f"languages: eSpeak has no language '{name}'") from None


def generate(settings: Settings, folder: Path) -> Corpus:
    _require_languages(settings.languages)
    shares = np.cumsum([0, *settings.voices.values()])
    counts = np.diff(np.rint(settings.count * shares / shares[-1])).astype(int)
    made = (
        clip
        for voice, count in zip(settings.voices, counts, strict=True)
        for clip in _speak(voice, count, settings)
    )
    licence = read_card(REPOSITORY, settings.revision, cached_only=True).get("licence", UNREAD)
    info = CorpusInfo(
        title="generated speech",
        folder=folder.as_posix(),
        licence=f"{licence}, as the voices; each one's MODEL_CARD has its training data's terms",
        credit=f"Piper voices {', '.join(settings.voices)}",
        restricted=False,
    )
    return write_corpus(info, made, settings.count)
