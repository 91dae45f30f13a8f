"""Tiny encoders of the real classes, with random weights."""

import torch
import transformers

_SIZES = {
    "hidden_size": 16,
    "num_attention_heads": 2,
    "intermediate_size": 32,
    "conv_dim": [8] * 7,
    "num_conv_pos_embeddings": 8,
    "num_conv_pos_embedding_groups": 2,
}


def save_wav2vec2(folder):
    """Like wav2vec 2.0 Base, its first layer normalizes over time."""
    config = transformers.Wav2Vec2Config(num_hidden_layers=2, **_SIZES)
    torch.manual_seed(0)
    transformers.Wav2Vec2Model(config).save_pretrained(folder)
    transformers.Wav2Vec2FeatureExtractor(do_normalize=False).save_pretrained(folder)
    return str(folder)


def save_wavlm(folder):
    config = transformers.WavLMConfig(
        num_hidden_layers=3, feat_extract_norm="layer", do_stable_layer_norm=True, **_SIZES
    )
    torch.manual_seed(0)
    transformers.WavLMModel(config).save_pretrained(folder)
    transformers.Wav2Vec2FeatureExtractor(do_normalize=True).save_pretrained(folder)
    return str(folder)


def save_whisper(folder):
    sizes = {"layers": 2, "attention_heads": 2, "ffn_dim": 32}
    sides = {f"{side}_{name}": n for side in ("encoder", "decoder") for name, n in sizes.items()}
    torch.manual_seed(0)
    transformers.WhisperModel(transformers.WhisperConfig(d_model=16, **sides)).save_pretrained(
        folder
    )
    transformers.WhisperFeatureExtractor().save_pretrained(folder)
    return str(folder)
