import pytest
import torch
import transformers

from tests.encoders import save_wavlm, save_whisper


def save_wav2vec2(folder):
    """Like wav2vec 2.0 Base, its first layer normalizes over time."""
    config = transformers.Wav2Vec2Config(
        hidden_size=16,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=32,
        conv_dim=[8] * 7,
        num_conv_pos_embeddings=8,
        num_conv_pos_embedding_groups=2,
    )
    torch.manual_seed(0)
    transformers.Wav2Vec2Model(config).save_pretrained(folder)
    transformers.Wav2Vec2FeatureExtractor(do_normalize=False).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="session")
def encoders(tmp_path_factory):
    savers = {"wav2vec2": save_wav2vec2, "wavlm": save_wavlm, "whisper": save_whisper}
    return {name: save(tmp_path_factory.mktemp(name)) for name, save in savers.items()}
