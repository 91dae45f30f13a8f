"""Which language each generated sentence is in. A voice that only listens stands in for Piper's."""

from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest

from earmark.core.errors import EarmarkError
from earmark.core.schema import parse
from earmark.corpora.generators import speech

ENTRY = {"generator": "speech", "count": 20, "voices": {"en_US-a-low": 1, "en_US-b-low": 1}}


def test_each_voice_speaks_each_language_by_its_share(tmp_path, monkeypatch):
    spoken = []

    class Voice:
        def __init__(self, *_):
            self.config = SimpleNamespace(espeak_voice="en-us", sample_rate=16000)

        def synthesize(self, text, _):
            spoken.append((self.config.espeak_voice, any(map(str.isalpha, text))))
            return [SimpleNamespace(audio_float_array=np.sin(np.arange(8000, dtype="f")))]

    (tmp_path / "voice.json").write_text("{}")
    monkeypatch.setattr("piper_tts.PiperVoice", Voice)
    monkeypatch.setattr("piper_tts.PiperConfig.from_dict", dict)
    monkeypatch.setattr("onnxruntime.InferenceSession", lambda *_: None)
    monkeypatch.setattr(speech.Pretrained, "paths", lambda _: [tmp_path / "voice.json"] * 2)
    speech.generate(speech.Settings(**ENTRY, languages={"de": 0.2, "sw": 0.3}), tmp_path / "out")
    assert Counter(spoken[:10]) == {("de", False): 2, ("sw", False): 3, ("en-us", True): 5}
    assert spoken[:10] == spoken[10:]


def test_an_unknown_language_or_too_many_shares_are_refused(tmp_path):
    with pytest.raises(EarmarkError, match="no language 'klingonese'"):
        speech.generate(speech.Settings(**ENTRY, languages={"klingonese": 0.5}), tmp_path)
    with pytest.raises(EarmarkError, match=r"languages: .*more than 1"):
        parse(speech.Settings, ENTRY | {"languages": {"de": 2, "fr": 1}})
