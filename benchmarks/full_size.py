"""Every model at its paper's size, with random weights, so that nothing is downloaded."""

import tempfile
from pathlib import Path

ENCODERS = {
    "dnsmos_pro": None,
    "dnsmos_c": None,
    "dnsmos_p835": None,
    "ldnet": None,
    "deepmos": None,
    "nisqa": None,
    "ssl_mos": "wav2vec 2.0 Base",
    "utmos": "wav2vec 2.0 Base",
    "mosa_net_plus": "Whisper large-v3",
    "bam": "WavLM-Large",
    "damos": "WavLM-Large",
}


def save_encoder(title: str, folder: Path, layers: int | None) -> None:
    import transformers

    from earmark.rehearsal.encoders import WAVLM_LARGE, save_wavlm

    if title == "WavLM-Large":
        save_wavlm(folder, layers or 24, WAVLM_LARGE)
        return
    config, inputs = transformers.Wav2Vec2Config(), transformers.Wav2Vec2FeatureExtractor()
    if title == "Whisper large-v3":
        config = transformers.WhisperConfig(
            d_model=1280,
            num_mel_bins=128,
            encoder_layers=32,
            encoder_attention_heads=20,
            encoder_ffn_dim=5120,
            decoder_layers=0,  # No checkpoint holds the decoder.
            decoder_attention_heads=20,
        )
        inputs = transformers.WhisperFeatureExtractor(feature_size=128)
    config.num_hidden_layers = layers or config.num_hidden_layers
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    inputs.save_pretrained(folder)


def untrained(name: str, layers: int | None = None):
    """Its checkpoint, with the paper's recipe. DAMOS holds a BAM of the same size."""
    from earmark.models.shared.checkpoints import Checkpoint
    from earmark.training.runs import RunSettings

    with tempfile.TemporaryDirectory() as folder:
        network = {}
        if encoder := ENCODERS[name]:
            save_encoder(encoder, Path(folder), layers)
            network = {"encoder": {"name": folder}}

        def create(name: str, localizer=None) -> Checkpoint:
            kind = "localizers" if name == "bam" else "mos"
            run = RunSettings(model=name, network=network).resolve(kind, name)
            return Checkpoint(run.model.create(run.config, localizer), run.recipe, {})

        return create(name, create("bam").model if name == "damos" else None)
