"""Made-up sentences, spoken by Piper voices."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soxr
from pydantic import Field, PositiveFloat

from earmark.audio.units import SAMPLE_RATE, Waveform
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
    revision: str = "787e2bde51f316fdd6727dbe37b765f37c766413"

    def voice(self, name: str) -> Pretrained:
        model = f"{name.split('_')[0]}/{name.replace('-', '/')}/{name}.onnx"
        return Pretrained(REPOSITORY, self.revision, [[model], [f"{model}.json"]])

    @property
    def pretrained(self) -> list[Pretrained]:
        """What a stage fetches beforehand."""
        return list(map(self.voice, self.voices))


def _speak(voice_name: str, count: int, settings: Settings) -> Iterator[tuple[str, Waveform]]:
    import onnxruntime
    from piper import PiperConfig, PiperVoice, SynthesisConfig

    model, config = settings.voice(voice_name).paths()
    onnxruntime.set_seed(settings.seed)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = available_cores()  # By itself it takes every core of the node.
    session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
    voice = PiperVoice(session, PiperConfig.from_dict(json.loads(config.read_bytes())))
    rng = generator(settings.seed, voice_name)
    for _ in range(count):
        sentence = " ".join(rng.choice(slot.split("|")) for slot in _SLOTS).replace(" ,", ",")
        chunks = voice.synthesize(sentence, SynthesisConfig(length_scale=rng.uniform(0.9, 1.15)))
        spoken = np.concatenate([chunk.audio_float_array for chunk in chunks])
        yield voice_name, soxr.resample(spoken, voice.config.sample_rate, SAMPLE_RATE)


def generate(settings: Settings, folder: Path) -> Corpus:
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
