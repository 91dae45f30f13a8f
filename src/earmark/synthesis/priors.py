"""A user's priors, laid over the defaults and checked before anything is made."""

import inspect
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ConfigDict, Field

from earmark.core.errors import EarmarkError
from earmark.core.files import file_sha256
from earmark.core.registry import plugin_class
from earmark.core.schema import Schema, merge, parse, read_yaml, unknown
from earmark.distortions.base import Distortion, Library
from earmark.distortions.catalogue import CATALOGUE, Entry, Placement
from earmark.distortions.ranges import Weight
from earmark.synthesis.rules import Rules
from earmark.synthesis.utterance import Step

DEFAULTS = Path(__file__).with_name("default_priors.yaml")
CLEAN, COMBINED = "clean", "E"

Chain = tuple[str, ...]
"""Codes of single classes, in the order in which they are applied."""


class _Weighted(Schema):
    weight: Weight


class _Combined(_Weighted):
    pairs: list[tuple[str, str]]
    pairs_share: float = Field(ge=0, le=1)
    carriers: list[str]
    noises: list[str]


class _Chained(_Weighted):
    chain: list[str] = Field(min_length=1)


class _Plugin(_Weighted):
    model_config = ConfigDict(extra="allow")
    plugin: str
    placement: Placement = "speech"


@dataclass(frozen=True)
class Single:
    """A class that is one effect."""

    entry: Entry
    prior: Schema


class Priors:
    """`changes` lists what differs from the defaults. Plugin files are found from `folder`."""

    def __init__(
        self,
        changes: Mapping[str, Any],
        folder: Path = Path(),
        where: str = "",
        catalogue: Mapping[str, Entry] = CATALOGUE,
    ) -> None:
        self._arguments = changes, folder, where, catalogue
        self._catalogue = catalogue
        self._prefix = f"{where}." if where else ""
        self.settings = merge(read_yaml(DEFAULTS), changes)
        self.rules = parse(Rules, self.settings, where)
        self.singles: dict[str, Single] = {}
        self.plugin_hashes: dict[str, str] = {}
        self.titles = {CLEAN: "clean", COMBINED: "combined"}
        self.chains: dict[str, dict[Chain, float]] = {CLEAN: {(): 1}}
        """For each class, the chains that its utterances may take, with their weights."""
        self.weights: dict[str, float] = {}

        classes = self.rules.classes
        for code, values in classes.items():
            if code not in (CLEAN, COMBINED) and (code in catalogue or "chain" not in values):
                self._add_single(code, values, folder)
        for code, values in classes.items():
            if code not in catalogue and code not in self.titles and "chain" in values:
                self._add_chain(code, values)
        self.weights[CLEAN] = parse(_Weighted, classes[CLEAN], self._key(CLEAN)).weight
        combined = parse(_Combined, classes[COMBINED], self._key(COMBINED))
        self.weights[COMBINED] = combined.weight
        self.chains[COMBINED] = self._pairs(combined)
        self._keep_chosen_classes()

    def __reduce__(self) -> tuple[Any, ...]:
        # A worker process imports plugin files for itself.
        return Priors, self._arguments

    @classmethod
    def from_file(cls, path: Path | None) -> Priors:
        return cls(read_yaml(path), path.parent) if path else cls({})

    def in_use(self) -> list[str]:
        """The single classes that can occur, alone or in a chain."""
        used = {code for name in self.weights for chain in self.chains[name] for code in chain}
        return [code for code in self.singles if code in used]

    def needs_speech(self, chain: Chain) -> bool:
        return any(self.singles[code].entry.placement == "speech" for code in chain)

    def draw_step(self, code: str, library: Library, rng: np.random.Generator) -> Step:
        single = self.singles[code]
        try:
            effect = single.entry.effect.draw(single.prior, rng, library)
        except Exception as error:  # A plugin can raise anything.
            raise EarmarkError(f"class {code} cannot be drawn: {error}") from error
        values = effect.model_dump(mode="json")
        return Step(code=code, seed=int(rng.integers(2**53)), values=values)

    def _key(self, code: str) -> str:
        return f"{self._prefix}classes.{code}"

    def _require(self, codes: Iterable[str], known: Iterable[str], key: str) -> None:
        for code in codes:
            if code not in known:
                raise EarmarkError(f"{key}: {unknown('class', code, known)}")

    def _add_single(self, code: str, values: dict[str, Any], folder: Path) -> None:
        key = self._key(code)
        if code in self._catalogue:
            entry = self._catalogue[code]
            inherited = {"codecs": self.rules.classes["A1"]["codecs"]} if code == "A2" else {}
            schema = type("Prior", (_Weighted, entry.effect.Prior), {})
            prior: Any = parse(schema, merge(inherited, values), key)
            weight = prior.weight
        elif "plugin" in values:
            plugin = parse(_Plugin, values, key)
            effect = plugin_class(plugin.plugin, folder)
            if not (inspect.isclass(effect) and issubclass(effect, Distortion)):
                raise EarmarkError(f"{key}: {plugin.plugin} is not a subclass of Distortion")
            entry, weight = Entry(code, effect, plugin.placement), plugin.weight
            prior = parse(effect.Prior, plugin.model_extra, key)
            self.plugin_hashes[code] = file_sha256(Path(inspect.getfile(effect)))
        else:
            problem = unknown("class", code, [CLEAN, *self._catalogue, COMBINED])
            raise EarmarkError(f"{key}: {problem}. A new class needs 'plugin' or 'chain'")
        self.singles[code] = Single(entry, prior)
        self.titles[code], self.weights[code] = entry.title, weight
        self.chains[code] = {(code,): 1}

    def _add_chain(self, code: str, values: dict[str, Any]) -> None:
        chained = parse(_Chained, values, self._key(code))
        self._require(chained.chain, self.singles, f"{self._key(code)}.chain")
        self.titles[code] = ", then ".join(self.titles[step] for step in chained.chain)
        self.weights[code] = chained.weight
        self.chains[code] = {tuple(chained.chain): 1}

    def _pairs(self, combined: _Combined) -> dict[Chain, float]:
        """The listed and the random pairs, less those with a class whose weight is zero."""
        crossed = [(carrier, noise) for carrier in combined.carriers for noise in combined.noises]
        weights: dict[Chain, float] = {}
        listed_share = combined.pairs_share
        for pairs, share in ((combined.pairs, listed_share), (crossed, 1 - listed_share)):
            self._require((c for pair in pairs for c in pair), self.singles, self._key(COMBINED))
            usable = [pair for pair in pairs if share and all(self.weights[c] for c in pair)]
            for pair in usable:
                weights[pair] = weights.get(pair, 0) + share / len(usable)
        return weights

    def _keep_chosen_classes(self) -> None:
        only = self.rules.only
        self._require(only or (), self.rules.classes, f"{self._prefix}only")
        for code in only or ():
            if not self.weights[code]:
                raise EarmarkError(f"{self._prefix}only: lists {code}, whose weight is zero")
        self.weights = {
            code: self.weights[code]
            for code in self.rules.classes
            if self.weights[code] and (only is None or code in only)
        }
        if not self.weights:
            raise EarmarkError(f"{self._prefix}classes: all weights are zero")
        if COMBINED in self.weights and not self.chains[COMBINED]:
            raise EarmarkError(
                f"{self._key(COMBINED)}: every pair holds a class whose weight is zero. "
                "Give E a weight of zero too or, to make pairs alone, use 'only: [E]'"
            )
