"""The whole of params.yaml, and the rules that hold between its sections."""

from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import Field, StringConstraints

from earmark.analysis.settings import (
    ALL,
    MICROSOFT,
    PUBLISHED,
    Contents,
    Definition,
    Evaluation,
    Published,
    read_definitions,
)
from earmark.core.errors import EarmarkError
from earmark.core.registry import PLUGINS, member
from earmark.core.schema import Schema, parse, unknown
from earmark.core.threads import DEFAULT_THREADS
from earmark.core.workspace import NONE
from earmark.corpora.downloads.sources import Download, download_of
from earmark.corpora.libriaugmented import AugmentedSettings
from earmark.corpora.own import OwnCorpus
from earmark.corpora.reading import Declared
from earmark.synthesis.feasibility import require_noise
from earmark.synthesis.priors import Priors
from earmark.synthesis.settings import SetSettings
from earmark.synthesis.splits import Splitting
from earmark.training.diagnosing import DiagnoserRun
from earmark.training.runs import LocalizerRun, MosRun

type Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$")]
"""Names become folders and words of commands."""


class Params(Schema):
    profile: Name
    threads: int = Field(DEFAULT_THREADS, ge=1, le=256, strict=True)
    downloads: dict[Name, Download]
    corpora: dict[Name, dict[str, Any]]
    own_corpora: dict[Name, OwnCorpus]
    generated: dict[Name, dict[str, Any]]
    augmented: dict[Name, AugmentedSettings]
    proxy_rated: dict[Name, SetSettings]
    splitting: Splitting
    sets: dict[Name, SetSettings]
    localizers: dict[Name, LocalizerRun]
    diagnosers: dict[Name, DiagnoserRun]
    runs: dict[Name, MosRun]
    published: dict[Name, Published]
    evaluation: Evaluation
    tables: list[str]
    table_contents: dict[str, Contents]
    priors: dict[str, Any]

    @property
    def declared(self) -> dict[str, Declared]:
        return {
            name: Declared.parse(entry, f"corpora.{name}") for name, entry in self.corpora.items()
        }

    @property
    def sources(self) -> list[str]:
        """The corpora that others can be made from."""
        return [*self.corpora, *self.own_corpora, *self.generated]

    @property
    def rated(self) -> list[str]:
        published = [name for name, one in self.declared.items() if one.describe().labels != "none"]
        return [*published, *self.own_corpora, *self.proxy_rated]


def _require(key: str, name: str, allowed: Iterable[str]) -> None:
    if name not in allowed:
        raise EarmarkError(f"{key}: {unknown('name', name, allowed)}")


def _check_names(params: Params) -> None:
    corpora = [*params.sources, *params.augmented, *params.proxy_rated, NONE]
    models = [*params.localizers, *params.diagnosers, *params.runs, *params.published]
    for names in (corpora, [*models, MICROSOFT, NONE]):
        for name in names:
            if names.count(name) > 1:
                raise EarmarkError(
                    f"the name '{name}' is taken: give each corpus and model its own"
                )


def _check_downloads(params: Params) -> None:
    read = {name: download_of(corpus.settings.path) for name, corpus in params.declared.items()}
    for name, download in read.items():
        if download:
            _require(f"corpora.{name}.path, under downloads", download, params.downloads)
    for name, settings in params.downloads.items():
        settings.resolve(f"downloads.{name}")
        if name not in read.values():
            raise EarmarkError(
                f"downloads.{name}: no corpus has the path downloads/{name}; remove the download"
            )


def _check_made_corpora(params: Params) -> None:
    for name, entry in params.generated.items():
        key = f"generated.{name}"
        module = member(
            "earmark.corpora.generators", entry.get("generator", ""), f"{key}.generator"
        )
        parse(module.Settings, entry, key)
    for name, settings in params.augmented.items():
        _require(f"augmented.{name}.speech", settings.speech, params.sources)
        _require(f"augmented.{name}.noise", settings.noise, params.sources)


def _check_sets(params: Params) -> None:
    Priors(params.priors, PLUGINS, "priors")
    sources = params.sources
    for section in ("sets", "proxy_rated"):
        for name, settings in getattr(params, section).items():
            key = f"{section}.{name}"
            _require(f"{key}.speech", settings.speech, sources)
            _require(f"{key}.noise", settings.noise, [*sources, NONE])
            _require(f"{key}.rooms", settings.rooms, [*sources, NONE])
            require_noise(settings.own_priors(params.priors, key), settings.noise != NONE)


def _check_exclusions(params: Params) -> None:
    used_whole = {mos_run.corpus for mos_run in params.runs.values()}.union(
        params.evaluation.corpora, *(contents.tests for contents in params.table_contents.values())
    )
    for name in params.splitting.exclude:
        _require("splitting.exclude", name, params.sources)
        if name in used_whole:
            raise EarmarkError(
                f"splitting.exclude.{name}: the list reaches only what is made from a corpus, "
                "and models are trained or tested on this one as it is. Remove the clips and their "
                "ratings from the corpus itself"
            )


def _check_models(params: Params) -> None:
    for name, localizer in params.localizers.items():
        key = f"localizers.{name}"
        localizer.resolve("localizers", key)
        if localizer.model == "diagnoser":
            raise EarmarkError(f"{key}.model: a diagnoser is declared under diagnosers")
        _require(f"{key}.set", localizer.set, params.sets)
        _require(f"{key}.start_from", localizer.start_from, [*params.localizers, NONE])
        if localizer.start_from != NONE and localizer.network:
            raise EarmarkError(f"{key}.network: leave it out, since start_from fixes the network")
    for name, diagnoser in params.diagnosers.items():
        key = f"diagnosers.{name}"
        network = diagnoser.resolved(key).config
        others = [other for other in params.diagnosers if other != name]
        _require(f"{key}.start_from", diagnoser.start_from, [*others, NONE])
        earlier = params.diagnosers.get(diagnoser.start_from)
        if earlier and earlier.resolved(key).config.model_dump_json() != network.model_dump_json():
            raise EarmarkError(
                f"{key}.start_from: {diagnoser.start_from} has another network, or other classes"
            )
        _require(f"{key}.set", diagnoser.set, params.sets)
        for role in ("speech", "voices", "noise", "rooms"):
            _require(f"{key}.{role}", getattr(diagnoser, role), params.sources)
    rated = params.rated
    for name, mos_run in params.runs.items():
        key = f"runs.{name}"
        resolved = mos_run.resolve("mos", key)
        _require(f"{key}.corpus", mos_run.corpus, rated)
        guided = resolved.model.takes_localizer(resolved.config)
        _require(f"{key}.localizer", mos_run.localizer, params.localizers if guided else [NONE])
    for name in params.evaluation.corpora:
        _require("evaluation.corpora", name, rated)


def _check_tables(params: Params) -> None:
    definitions = read_definitions()
    for name in params.tables:
        _require("tables (each needs an entry in table_contents)", name, params.table_contents)
    split = [name for name, one in params.declared.items() if one.describe().split_origin != "none"]
    models = [*params.runs, *params.published, MICROSOFT]
    testable = list(dict.fromkeys([*params.rated, *split, *params.augmented]))
    by_kind: dict[str, tuple[list[str], list[str]]] = {
        "set": ([*params.sets], []),
        "localization": ([*params.localizers], [*params.sets]),
        "scores": (models, params.rated),
    }
    for name, contents in params.table_contents.items():
        key = f"table_contents.{name}"
        _require("table_contents", name, definitions)
        kind = definitions[name].kind
        rows, tests = by_kind.get(kind, (models, testable))
        for row in contents.rows:
            _require(f"{key}.rows", row, rows)
        if kind != "set" and not contents.tests:
            raise EarmarkError(f"{key}.tests: name at least one, as in '{{NAME: {ALL}}}'")
        trained = {
            r: params.runs[r].corpus if r in params.runs else PUBLISHED for r in contents.rows
        }
        for test, of in contents.tests.items():
            _require(f"{key}.tests", test, tests)
            _require(f"{key}.tests.{test}", of, [ALL, *sorted(set(trained.values()))])
        for row, corpus in trained.items():
            if contents.tests and not {ALL, corpus} & set(contents.tests.values()):
                raise EarmarkError(f"{key}.tests: none is for {row}, which trains on {corpus}")
            if rows is models:
                _check_row(params, definitions[name], row, f"{key}.rows.{row}")


def _check_row(params: Params, definition: Definition, row: str, key: str) -> None:
    scales: tuple[str, ...] = ("sig", "bak", "mos") if row == MICROSOFT else ("mos",)
    settings = {}
    if row in params.runs:
        resolved = params.runs[row].resolve("mos", key)
        scales, settings = resolved.model.scales, dict(resolved.config)
    for lacks, need in (
        (not set(definition.scales) <= set(scales), "a model of SIG and BAK"),
        (definition.masks and not settings.get("film"), "a DAMOS with FiLM"),
        (definition.kind == "layer_weights" and "layers" not in settings, "a DAMOS"),
        (definition.kind in ("latent", "pca") and row == MICROSOFT, "a model with an embedding"),
    ):
        if lacks:
            raise EarmarkError(f"{key}: this table needs {need}")


def check(content: dict[str, Any]) -> Params:
    params = parse(Params, content)
    for part in (_check_names, _check_downloads, _check_made_corpora, _check_sets, _check_models):
        part(params)
    _check_tables(params)
    _check_exclusions(params)
    return params
