"""From the runs that a table names to its rows, and to what a reader must know about each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from earmark.analysis.predicting import Predictor
from earmark.core.errors import EarmarkError
from earmark.core.files import fingerprint
from earmark.corpora.manifest import Corpus

_ANCHORS = {"start": "the first", "centre": "the middle", "random": "a random"}
_SPLITS = {"paper": "the paper's", "publisher": "the publisher's", "user": "your"} | dict.fromkeys(
    ("ours", "none"), "earmark's"
)
_PADDING = {"zeros": "padded with zeros", "repeat": "repeated to length"}


@dataclass(frozen=True)
class Row:
    label: str
    seeds: list[Predictor]
    chosen: str = ""
    """Which run won, where several competed for the label."""

    @property
    def trained_on(self) -> str:
        return self.seeds[0].header["training"]["corpus"]


def _merit(seeds: Sequence[Predictor]) -> float:
    merits = [seed.header["training"].get("merit") for seed in seeds]
    return -np.inf if None in merits else float(np.mean(merits))


def gather_rows(labels: dict[str, str], runs: dict[str, list[Predictor]]) -> Iterator[Row]:
    """Under one label and training corpus, runs that differ only in their seeds are pooled.

    Of runs that differ in more, the best on validation is taken.
    """
    rivals: dict[tuple[str, str], dict[str, list[str]]] = {}
    for run, label in labels.items():
        header = runs[run][0].header
        settings = fingerprint(header.get("model"), header.get("recipe"))
        place = label, header["training"]["corpus"]
        rivals.setdefault(place, {}).setdefault(settings, []).append(run)
    for (label, _), by_settings in rivals.items():
        pooled = {
            " and ".join(names): [seed for name in names for seed in runs[name]]
            for names in by_settings.values()
        }
        for names, seeds in pooled.items():
            if len({seed.header["training"]["seed"] for seed in seeds}) < len(seeds):
                raise EarmarkError(f"{names} share the label '{label}' and a seed")
        rules = {seeds[0].header.get("recipe", {}).get("select_by") for seeds in pooled.values()}
        if len(rules) > 1:
            raise EarmarkError(f"the runs labelled '{label}' need one select_by, to be compared")
        best = max(pooled, key=lambda names: _merit(pooled[names]))
        chosen = f"{best}, the best of {len(pooled)} runs on validation. " * (len(pooled) > 1)
        yield Row(label, pooled[best], chosen)


def _window(window: dict[str, Any]) -> str:
    if window["anchor"] == "all":
        return f"all of each clip, in windows of up to {window['seconds']:g} s"
    return f"{_ANCHORS[window['anchor']]} {window['seconds']:g} s, {_PADDING[window['pad']]}"


def row_note(row: Row) -> str:
    header = row.seeds[0].header
    training, recipe = header["training"], header.get("recipe", {})
    if "epoch" not in training:
        window = _window(recipe["window"]) if recipe else "the windows of its own script"
        return f"{row.label}: published weights, trained on {training['data']}. Tested on {window}."
    seeds = ", ".join(str(seed.header["training"]["seed"]) for seed in row.seeds)
    return (
        f"{row.label}: {row.chosen}Trained on {training['data']}, on {_window(recipe['crop'])}; "
        f"seed{'s' * (len(row.seeds) > 1)} {seeds}; the epoch with the best validation "
        f"{recipe['select_by'].replace('_', ' ').upper()} of up to {recipe['epochs']}. "
        f"Tested on {_window(recipe['window'])}."
    )


def leak_note(label: str, trained: Corpus, name: str, test: Corpus) -> str:
    seen = trained.clips.loc[trained.clips["split"] != "test", "audio_hash"]
    leaked = int(test.clips["audio_hash"].isin(seen).sum())
    return f"{label} was trained or selected on {leaked:,} of {name}'s clips." * bool(leaked)


def corpus_note(name: str, corpus: Corpus) -> str:
    labels = {
        "listeners": "Listeners' ratings",
        "proxy": "Proxy scores from a full-reference metric, not listeners' ratings",
        "invented": "Invented scores, not listeners' ratings",
        "none": "No ratings",
    }[corpus.info.labels]
    detail = f" ({corpus.info.split_note})" if corpus.info.split_note else ""
    credit = f" ({corpus.info.credit})" if corpus.info.credit else ""
    return (
        f"{name}: the {len(corpus.clips):,} test clips of {corpus.info.title}; "
        f"{_SPLITS[corpus.info.split_origin]} split{detail}. {labels}{credit}."
    )
