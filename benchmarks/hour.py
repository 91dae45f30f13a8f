"""Score an hour of speech with every model, at its paper's size, through the commands.

Usage: python benchmarks/hour.py SPEECH_FOLDER [MODEL...]. The weights are random, which changes
neither time nor memory, so nothing is downloaded. It needs 6 GB of disk.
"""

import argparse
import multiprocessing
import tempfile
from pathlib import Path

import transformers
from scoring import EARMARK, measure, short_clips, write_long

from earmark.core.parallel import available_cores
from earmark.models.shared.base import Model
from earmark.models.shared.checkpoints import Checkpoint
from earmark.rehearsal.encoders import WAVLM_LARGE, save_wavlm
from earmark.training.runs import RunSettings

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


def save_encoder(title: str, folder: Path) -> None:
    if title == "WavLM-Large":
        save_wavlm(folder, 24, WAVLM_LARGE)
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
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    inputs.save_pretrained(folder)


def save_model(name: str, path: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        network = {}
        if encoder := ENCODERS[name]:
            save_encoder(encoder, Path(folder))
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
    arguments = parser.parse_args()

    print(f"{available_cores()} cores. Seconds with start-up, and peak memory.\n")
    print(f"| Model | Encoder | {MINUTES[0]} min | {MINUTES[1]} min |\n|---|---|--:|--:|")
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        weights, table = folder / "weights.safetensors", folder / "table.csv"
        for minutes in MINUTES:
            write_long(folder / f"{minutes}.wav", short_clips(arguments.speech), minutes)
        for name in arguments.models:
            # Apart, so that this process does not keep the weights in memory.
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                pool.apply(save_model, (name, weights))
            cells = []
            for minutes in MINUTES:
                task = ["locate", "--per-file"] if name == "bam" else ["score"]
                files = folder / f"{minutes}.wav", "--model", weights, "-o", table
                run = measure([EARMARK, *task, *map(str, files)], float("inf"))
                table.unlink()
                cells.append(f"{run.seconds:,.0f} s, {run.megabytes:,.0f} MB")
            print(f"| `{name}` | {ENCODERS[name] or ''} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
