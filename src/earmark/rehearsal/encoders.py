"""Tiny encoders of the real classes, with random weights. Each returns its folder's name."""

from pathlib import Path
from typing import Any

import torch
import transformers

_SIZES: dict[str, Any] = {
    "hidden_size": 16,
    "num_attention_heads": 2,
    "intermediate_size": 32,
    "conv_dim": [8] * 7,
    "num_conv_pos_embeddings": 8,
    "num_conv_pos_embedding_groups": 2,
}
WAVLM_LARGE: dict[str, Any] = {
    "num_hidden_layers": 24,
    "hidden_size": 1024,
    "num_attention_heads": 16,
    "intermediate_size": 4096,
}


def _save(folder: Path, config: Any, inputs: Any) -> str:
    transformers.logging.disable_progress_bar()
    torch.manual_seed(0)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    inputs.save_pretrained(folder)
    return str(folder)


def save_wav2vec2(folder: Path) -> str:
    """Like wav2vec 2.0 Base, its first layer normalizes over time."""
    config = transformers.Wav2Vec2Config(num_hidden_layers=2, **_SIZES)
    return _save(folder, config, transformers.Wav2Vec2FeatureExtractor(do_normalize=False))


def wavlm_config(**sizes: Any) -> Any:
    """With WavLM-Large's kinds of normalization."""
    return transformers.WavLMConfig(feat_extract_norm="layer", do_stable_layer_norm=True, **sizes)


def save_wavlm(folder: Path, layers: int = 3, sizes: dict[str, Any] = _SIZES) -> str:
    inputs = transformers.Wav2Vec2FeatureExtractor(do_normalize=True)
    return _save(folder, wavlm_config(**sizes | {"num_hidden_layers": layers}), inputs)


def save_whisper(folder: Path) -> str:
    sizes = {"layers": 2, "attention_heads": 2, "ffn_dim": 32}
    sides: dict[str, Any] = {
        f"{side}_{name}": n for side in ("encoder", "decoder") for name, n in sizes.items()
    }
    config = transformers.WhisperConfig(d_model=16, **sides)
    return _save(folder, config, transformers.WhisperFeatureExtractor())
