"""What the `paper` profile needs: python benchmarks/paper_cost.py

Parameters and operations are counted on full-size networks with random weights. Everything in
capitals below is an assumption or a stated size, so the hours are estimates: no GPU was timed.
"""

from collections import Counter
from functools import cache
from pathlib import Path

import transformers

from earmark.analysis.operations import operations_per_second
from earmark.core.schema import parse, read_yaml
from earmark.corpora.downloads.sources import Download
from earmark.models.shared.checkpoints import Checkpoint
from earmark.rehearsal.encoders import WAVLM_LARGE, wavlm_config
from earmark.training.runs import LocalizerRun, MosRun, RunSettings

# Training clips, validation clips, and a clip's seconds. Only PSTN's seconds are stated.
CORPORA = {
    "partial": (12_000, 1_500, 10),
    "bvcc": (4_974, 1_066, 4),
    "nisqa_sim": (10_000, 1_250, 9),
    "nisqa_damos": (11_020, 2_700, 9),
    "tencent": (8_000, 2_000, 8),
    "tencent_damos": (8_000, 2_000, 8),
    "pstn": (47_556, 5_283, 10),
    "vmc24": (168, 56, 3),
}
BVCC_VOTES = 8
PATIENCES_UNTIL_STOPPING = 3
# With an encoder and without: sustained operations a second, and the least seconds for a call.
GPU = {True: (50e12, 0.015), False: (5e12, 0.003)}
LOADING_SECONDS = 0.001
ARCHITECTURES = {
    "microsoft/wavlm-large": wavlm_config(**WAVLM_LARGE),
    "facebook/wav2vec2-base": transformers.Wav2Vec2Config(),
    "openai/whisper-large-v3": transformers.WhisperConfig(
        d_model=1280, encoder_layers=32, encoder_attention_heads=20, encoder_ffn_dim=5120,
        num_mel_bins=128, decoder_layers=0, decoder_attention_heads=20,
    ),
}  # fmt: skip


@cache
def counted(model: str) -> tuple[int, int]:
    """Parameters, and operations for a second of audio. DAMOS's leave out its localizer."""
    kind = "localizers" if model == "bam" else "mos"
    network: dict = {"film": False} if model == "damos" else {}
    if encoder := getattr(RunSettings(model=model).resolve(kind, model).config, "encoder", None):
        stored = {"architecture": ARCHITECTURES[encoder.name].to_dict(), "standardize": True}
        network["encoder"] = {"pretrained": stored}
    run = RunSettings(model=model, network=network).resolve(kind, model)
    built = run.model.create(run.config).eval().requires_grad_(False)
    size = sum(parameter.numel() for parameter in built.parameters())
    return size, operations_per_second(Checkpoint(built, run.recipe, {}))


def hours(settings: RunSettings, kind: str, corpus: str) -> float:
    """Of one seed's training and validation, with every cache kept."""
    run = settings.resolve(kind, settings.model)
    recipe, (train, val, seconds) = run.recipe, CORPORA[corpus]
    encoder = getattr(run.config, "encoder", None)
    rate, least = GPU[encoder is not None]
    operations = counted(settings.model)[1]
    epochs = min(recipe.epochs, PATIENCES_UNTIL_STOPPING * (recipe.patience or recipe.epochs))
    examples = train * (BVCC_VOTES if recipe.examples == "votes" else 1)
    if recipe.epoch_updates:
        examples = recipe.epoch_updates * recipe.batch_size * recipe.accumulate
    crop = recipe.crop.seconds if recipe.pad_to == "crop" else min(recipe.crop.seconds, seconds)
    once = 0.0
    if encoder and encoder.frozen:
        once, operations = (train + val) * max(operations * seconds / rate, least), 0
    # A backward pass is twice a forward one.
    batch = 3 * max(operations * crop * recipe.batch_size / rate, least)
    training = examples * (batch / recipe.batch_size + LOADING_SECONDS)
    validation = val * max(operations * seconds / rate, least) / recipe.validate_every
    return (once + epochs * (training + validation)) / 3600


def main() -> None:
    paper = read_yaml(Path("pipeline/profiles/paper.yaml"))
    seeds, time, disk = Counter(), Counter(), Counter()
    localizers = [parse(LocalizerRun, entry) for entry in paper["localizers"].values()]
    runs = [parse(MosRun, entry) for entry in paper["runs"].values()]
    for run, kind, corpus, count in (
        *((run, "localizers", run.set, 1) for run in localizers),
        *((run, "mos", run.corpus, len(run.seed)) for run in runs),
    ):
        guided = getattr(run, "localizer", "none") != "none"
        seeds[run.model] += count
        time[run.model] += count * hours(run, kind, corpus)
        disk[run.model] += count * 4e-9 * (counted(run.model)[0] + guided * counted("bam")[0])
    print(
        "| Model | Trainings | Parameters | GFLOP a second of audio | Checkpoints, GB | GPU hours |"
    )
    print("|---|--:|--:|--:|--:|--:|")
    for model in seeds:
        size, operations = counted(model)
        figures = f"{size:,} | {operations / 1e9:.2f} | {disk[model]:.1f} | {time[model]:.1f}"
        print(f"| `{model}` | {seeds[model]} | {figures} |")
    print(f"| All | {seeds.total()} | | | {disk.total():.0f} | {time.total():.0f} |")
    archives = [
        archive
        for name, entry in paper["downloads"].items()
        for archive in parse(Download, entry).resolve(name).archives.values()
    ]
    packed = sum(archive.size or 0 for archive in archives)
    unpacked = sum(archive.unpacked_size or archive.size or 0 for archive in archives)
    print(f"\nArchives of stated size: {packed / 1e9:.0f} GB, and {unpacked / 1e9:.0f} GB unpacked")


if __name__ == "__main__":
    main()
