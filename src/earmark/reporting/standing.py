"""How far one of our figures can be held against a paper's."""

from collections.abc import Iterator, Mapping
from enum import IntEnum
from typing import Any

from earmark.analysis.settings import PUBLISHED
from earmark.core.schema import read_yaml
from earmark.reporting.published import PartialSet, RowModel
from earmark.synthesis.priors import DEFAULTS

Facts = Mapping[str, Any]
_NAMED_SETTINGS = 3


class Standing(IntEnum):
    """From best to worst. A figure has the worst standing of its caveats."""

    COMPARABLE = 0
    REBUILT_DATA = 1
    SCALED_DOWN = 2
    MISSING_CORPUS = 3
    REHEARSAL = 4
    NOT_RUN = 5

    @property
    def label(self) -> str:
        return self.name.lower().replace("_", " ")


Caveat = tuple[Standing, str]


def release_of(title: str) -> str:
    """A subset or re-encoded copy has its remarks in brackets after the release's title."""
    return title.partition(" (")[0]


def is_release(title: str, wanted: str) -> bool:
    """A regenerated corpus ends its title with its number of clips."""
    release = release_of(title)
    return release == wanted or (
        "(regenerated" in title and wanted.startswith(release.rstrip("0123456789"))
    )


def corpus_caveats(verb: str, corpus: Facts, wanted: str) -> Iterator[Caveat]:
    title = corpus["title"]
    if not is_release(title, wanted) or corpus["split_origin"] == "user":
        yield Standing.MISSING_CORPUS, f"{verb} on {title}, not the paper's {wanted}"
    elif "(stand-in)" in title:
        yield Standing.REHEARSAL, f"{verb} on {title}"
    elif release_of(title) != wanted or "subset" in title or "re-encoded" in title:
        yield Standing.SCALED_DOWN, f"{verb} on {title}"
    elif title != wanted:
        yield Standing.REBUILT_DATA, f"{verb} on {title}"
    elif corpus["split_origin"] != "paper":
        yield Standing.REBUILT_DATA, f"{verb} on a split of {title} that the paper does not state"


def _settings_caveats(whose: str, names: list[str]) -> Iterator[Caveat]:
    if names:
        more = len(names) - _NAMED_SETTINGS
        listed = ", ".join(names[:_NAMED_SETTINGS]) + f" and {more} more" * (more > 0)
        yield Standing.SCALED_DOWN, f"other {whose} settings: {listed}"


def model_caveats(row: Facts, wanted: RowModel, seeds: int) -> Iterator[Caveat]:
    network = row["network"]
    lacking = [key for key, values in wanted.network.items() if network.get(key) not in values]
    if row["model"] != wanted.model or lacking:
        yield Standing.NOT_RUN, "the run under this label is not the paper's model"
    others = [key for key in network if key not in wanted.network]
    yield from _settings_caveats("model", [*others, *row["training"]])
    if row["trained_on"] == PUBLISHED:
        yield Standing.SCALED_DOWN, "published weights, not trained here"
    if row["seeds"] < seeds:
        yield Standing.SCALED_DOWN, f"{row['seeds']} of the paper's {seeds} seeds"


def set_caveats(about: Facts, paper: PartialSet) -> Iterator[Caveat]:
    """`about` is the set's description."""
    speech, noise = about["sources"]["speech"], about["sources"].get("noise", {"title": "none"})
    # The paper names no part of its speech corpus, so any will do.
    part = release_of(speech["title"])
    wanted = part if part.startswith(f"{paper.speech} ") else paper.speech
    yield from corpus_caveats("built", speech | {"split_origin": "paper"}, wanted)
    if not is_release(noise["title"], paper.noise):
        yield Standing.SCALED_DOWN, f"other noise than the {paper.noise}"
    if about["count"] != paper.count:
        yield Standing.SCALED_DOWN, f"{about['count']:,} utterances, not {paper.count:,}"
    defaults = read_yaml(DEFAULTS)
    changed = [key for key, value in about["priors"].items() if value != defaults.get(key)]
    yield from _settings_caveats("synthesis", changed)


def localizer_caveats(settings: Facts) -> Iterator[Caveat]:
    changed = [*settings.get("network", {}), *settings.get("training", {})]
    changed += [
        key for key, paper in (("model", "bam"), ("start_from", "none")) if settings[key] != paper
    ]
    yield from _settings_caveats("localizer", changed)
