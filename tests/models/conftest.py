import pytest

from tests.encoders import save_wav2vec2, save_wavlm, save_whisper


@pytest.fixture(scope="session")
def encoders(tmp_path_factory):
    savers = {"wav2vec2": save_wav2vec2, "wavlm": save_wavlm, "whisper": save_whisper}
    return {name: save(tmp_path_factory.mktemp(name)) for name, save in savers.items()}
