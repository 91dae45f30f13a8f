"""Score an hour of speech with every model, at its paper's size, through the commands.

Usage: python benchmarks/hour.py SPEECH_FOLDER [MODEL...]. The weights are random, which changes
neither time nor memory, so nothing is downloaded. It needs 6 GB of disk.
"""

import argparse
import multiprocessing
import tempfile
from pathlib import Path

from scoring import EARMARK, measure, short_clips, write_long

from earmark.core.parallel import available_cores

MINUTES = (2, 60)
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


def save_model(name: str, path: Path, layers: int | None) -> None:
    from earmark.models.shared.base import Model
    from earmark.models.shared.checkpoints import Checkpoint
    from earmark.training.runs import RunSettings

    with tempfile.TemporaryDirectory() as folder:
        network = {}
        if encoder := ENCODERS[name]:
            save_encoder(encoder, Path(folder), layers)
            network = {"encoder": {"name": folder}}

        def untrained(name: str, localizer: Model | None = None) -> Checkpoint:
            kind = "localizers" if name == "bam" else "mos"
            run = RunSettings(model=name, network=network).resolve(kind, name)
            return Checkpoint(run.model.create(run.config, localizer), run.recipe, {})

        untrained(name, untrained("bam").model if name == "damos" else None).save(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speech", type=Path, help="a folder of speech to make the files from")
    parser.add_argument("models", nargs="*", default=list(ENCODERS), help=", ".join(ENCODERS))
    parser.add_argument("--layers", type=int, help="cut each encoder to so many, to save time")
    arguments = parser.parse_args()

    print(f"{available_cores()} cores. Processor seconds with start-up, and peak memory.\n")
    print(f"| Model | Encoder | {MINUTES[0]} min | {MINUTES[1]} min |\n|---|---|--:|--:|")
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        weights, table = folder / "weights.safetensors", folder / "table.csv"
        for minutes in MINUTES:
            write_long(folder / f"{minutes}.wav", short_clips(arguments.speech), minutes)
        for name in arguments.models:
            # Apart, so that this process holds neither torch nor the weights.
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                pool.apply(save_model, (name, weights, arguments.layers))
            cells = []
            for minutes in MINUTES:
                task = ["locate", "--per-file"] if name == "bam" else ["score"]
                files = folder / f"{minutes}.wav", "--model", weights, "-o", table
                run = measure([EARMARK, *task, *map(str, files)])
                table.unlink()
                cells.append(f"{run.processor_seconds:,.0f} s, {run.megabytes:,.0f} MB")
            print(f"| `{name}` | {ENCODERS[name] or ''} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
