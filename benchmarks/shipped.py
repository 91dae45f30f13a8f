"""Measure the shipped model, through the Python API, beside DNSMOS P.835.

Usage, in a workspace of the `release` profile: python benchmarks/shipped.py CORPORA [--test]

CORPORA holds BRSpeechMOS and VMC24-track3. With --test it also holds TCD-VOIP, which must decide
nothing, and the test split's speakers are heard in place of the validation split's.
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.stats import bootstrap, spearmanr
from sklearn.metrics import f1_score

import earmark
from earmark.audio.frames import frame_labels
from earmark.audio.loading import load_audio
from earmark.audio.units import SAMPLE_RATE, Waveform
from earmark.core.schema import merge, parse
from earmark.core.seeds import generator
from earmark.core.workspace import Workspace
from earmark.corpora.manifest import Corpus
from earmark.corpora.reading import Declared
from earmark.distortions.transcoding import transcode
from earmark.synthesis.fresh.damaging import class_of
from earmark.synthesis.fresh.rules import Drawing
from earmark.synthesis.fresh.settings import make_drawer
from earmark.synthesis.sources import gather
from earmark.synthesis.splits import Splitting
from earmark.synthesis.storage import StoredSet
from earmark.training.diagnosing import DiagnoserRun

WIDER_CLIPS = 100
LINES = {
    "none": None,
    "G.711": ("g711", 64),
    "Opus, 16 kbit/s": ("opus", 16),
    "Opus, 24 kbit/s": ("opus", 24),
}


def unseen_speech(split: str) -> list[Waveform]:
    workspace = Workspace()
    corpus = Corpus.load(workspace.data("corpora", "librispeech"))
    pools = gather(corpus, None, None, parse(Splitting, workspace.params["splitting"])).pools
    return [load_audio(corpus.folder / file.path) for file in pools[split].speech]


def false_alarms(speech: list[Waveform], model: str) -> None:
    print(
        f"\n| Line, on {len(speech)} unseen speakers | Frames flagged | With `--call` |"
        "\n|---|--:|--:|"
    )
    for name, line in LINES.items():
        clips = [transcode(clip, *line) if line else clip for clip in speech]
        tables = (
            earmark.locate(clips, SAMPLE_RATE, model=model, frames=True, call=call, jobs=1)
            for call in (False, True)
        )
        print(
            f"| {name} | "
            + " | ".join(f"{table['distorted'].mean():.1%}" for table in tables)
            + " |"
        )


def damaged_calls(split: str, model: str) -> None:
    """Every sixth utterance of the set, less the classes that a narrow line hides."""
    stored = StoredSet(Workspace().data("sets", "partial"), split)
    rows = stored.manifest[::6].query("distortion not in ('A1', 'A2', 'A4', 'C4', 'C5')")
    clips = [transcode(stored.audio(index), "g711", 64) for index in rows.index]
    frames = earmark.locate(clips, SAMPLE_RATE, model=model, frames=True, call=True, jobs=1)
    score = f1_score(np.concatenate(rows["labels"].tolist()), frames["distorted"])
    print(f"\nFrame F1 with `--call`, on {len(rows)} damaged utterances through G.711: {score:.3f}")


def wider_damage(split: str, model: str) -> None:
    """The classes that the paper's recipe lacks, drawn as in training from unseen sources."""
    workspace = Workspace()
    settings = parse(DiagnoserRun, workspace.params["diagnosers"]["earmark"])
    sources = settings.gather(workspace)
    print("\n| Damage | Frame F1 | Damaged frames found and named |\n|---|--:|--:|")
    for code in ("echo", "talker", "enhancement", "C6_chop"):
        changes = {"priors": {"only": [code]}, "calls": {"share": 0}, "voices_share": 0}
        drawing = parse(Drawing, merge(settings.drawing, changes | {"speechless_share": 0}))
        drawer = make_drawer(drawing, sources, split)
        drawn = [drawer(48, generator("benchmark", code, n)) for n in range(WIDER_CLIPS)]
        clips = [one.audio for one in drawn]
        frames = earmark.locate(clips, SAMPLE_RATE, model=model, frames=True, jobs=1)
        truth = np.concatenate(
            [frame_labels([span for span, _ in one.spans], len(one.audio)) for one in drawn]
        )
        named = (frames["distortion"][truth == 1] == class_of(code)).mean()
        print(f"| {code} | {f1_score(truth, frames['distorted']):.3f} | {named:.0%} |")


def another_language(corpus: Corpus, model: str) -> None:
    """BRSpeechMOS's natural speech, from halls and homes. It has been through Opus."""
    paths = np.array(corpus.paths())[corpus.clips["system"].str.endswith("ground_truth")]
    frames = earmark.locate(paths, model=model, frames=True, call=True, jobs=1)
    print(f"\nFlagged in {len(paths)} Portuguese recordings: {frames['distorted'].mean():.1%}")


def agreement(corpus: Corpus, model: str) -> None:
    rated = corpus.clips["mos"].to_numpy()
    ours, theirs = (
        earmark.score(corpus.paths(), model=name)["mos"].to_numpy()
        for name in (model, "dnsmos-p835")
    )

    def lead(rated: np.ndarray, ours: np.ndarray, theirs: np.ndarray) -> float:
        return spearmanr(rated, ours)[0] - spearmanr(rated, theirs)[0]

    low, high = bootstrap(
        (rated, ours, theirs), lead, paired=True, n_resamples=1000, method="percentile", rng=0
    ).confidence_interval
    print(
        f"| {corpus.info.title} | {len(rated)} "
        f"| {spearmanr(rated, ours)[0]:.3f} | {spearmanr(rated, theirs)[0]:.3f} "
        f"| {lead(rated, ours, theirs):+.3f} [{low:+.3f}, {high:+.3f}] "
        f"| {np.sqrt(np.mean((ours - rated) ** 2)):.2f} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, metavar="CORPORA")
    parser.add_argument("--test", action="store_true")
    parser.add_argument("--model", default="earmark")
    arguments = parser.parse_args()

    def read(reader: str, folder: str, part: str, **settings: str) -> Corpus:
        entry = {"reader": reader, "path": str(arguments.corpora / folder), **settings}
        return Declared.parse(entry, reader).read().split(part)

    split = "test" if arguments.test else "val"
    speech = unseen_speech(split)
    false_alarms(speech, arguments.model)
    damaged_calls(split, arguments.model)
    wider_damage(split, arguments.model)
    portuguese = read("brspeechmos", "BRSpeechMOS", split)
    another_language(portuguese, arguments.model)
    print(
        "\n| Listeners | Clips | SRCC | DNSMOS P.835 | Difference | RMSE |"
        "\n|---|--:|--:|--:|---|--:|"
    )
    if arguments.test:
        agreement(read("tcd_voip", "TCD-VOIP", "test"), arguments.model)
        return
    agreement(read("vmc24_track3", "VMC24-track3", "test", split="test"), arguments.model)
    agreement(portuguese, arguments.model)


if __name__ == "__main__":
    main()
