"""Check all of params.yaml before anything slow starts, and record the libraries' versions."""

from collections.abc import Iterable
from importlib.metadata import version
from typing import Annotated, Any, TypeAlias

from pydantic import StringConstraints

from earmark.analysis.settings import Evaluation
from earmark.core.errors import EarmarkError
from earmark.core.files import write_json, write_text
from earmark.core.registry import member
from earmark.core.schema import Schema, parse, unknown
from earmark.core.workspace import NONE, Workspace
from earmark.synthesis.feasibility import require_noise
from earmark.synthesis.priors import Priors
from earmark.synthesis.settings import PLUGINS, SetSettings
from earmark.synthesis.splits import Splitting
from earmark.training.runs import LocalizerRun, MosRun

Name: TypeAlias = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$")]
"""Names become folders and words of commands."""

LIBRARIES = (
    "av", "numpy", "onnxruntime", "pedalboard", "piper-tts", "pyloudnorm", "pyroomacoustics",
    "scikit-learn", "scipy", "soundfile", "soxr", "torch", "transformers", "visqol-python",
)  # fmt: skip


class Params(Schema):
    profile: Name
    corpora: dict[Name, dict[str, Any]]
    generated: dict[Name, dict[str, Any]]
    proxy_rated: dict[Name, SetSettings]
    splitting: Splitting
    sets: dict[Name, SetSettings]
    localizers: dict[Name, LocalizerRun]
    runs: dict[Name, MosRun]
    evaluation: Evaluation
    priors: dict[str, Any]


def _require(key: str, name: str, allowed: Iterable[str]) -> None:
    if name not in allowed:
        raise EarmarkError(f"{key}: {unknown('name', name, allowed)}")


def _check_names(params: Params) -> None:
    corpora = [*params.corpora, *params.generated, *params.proxy_rated, NONE]
    for names in (corpora, [*params.localizers, *params.runs, NONE]):
        for name in names:
            if names.count(name) > 1:
                raise EarmarkError(
                    f"the name '{name}' is taken: give each corpus and model its own"
                )


def _check_corpora(params: Params) -> None:
    for section, choice in (("corpora", "reader"), ("generated", "generator")):
        for name, entry in getattr(params, section).items():
            key = f"{section}.{name}"
            module = member(f"earmark.corpora.{choice}s", entry.get(choice, ""), f"{key}.{choice}")
            parse(module.Settings, entry, key)


def _check_sets(params: Params) -> None:
    Priors(params.priors, PLUGINS, "priors")
    sources = [*params.corpora, *params.generated]
    for section in ("sets", "proxy_rated"):
        for name, settings in getattr(params, section).items():
            key = f"{section}.{name}"
            _require(f"{key}.speech", settings.speech, sources)
            _require(f"{key}.noise", settings.noise, [*sources, NONE])
            _require(f"{key}.rooms", settings.rooms, [*sources, NONE])
            require_noise(settings.own_priors(params.priors, key), settings.noise != NONE)


def _check_models(params: Params) -> None:
    for name, localizer in params.localizers.items():
        key = f"localizers.{name}"
        localizer.resolve("localizers", key)
        _require(f"{key}.set", localizer.set, params.sets)
        _require(f"{key}.start_from", localizer.start_from, [*params.localizers, NONE])
        if localizer.start_from != NONE and localizer.network:
            raise EarmarkError(f"{key}.network: leave it out, since start_from fixes the network")
    rated = [*params.corpora, *params.proxy_rated]
    for name, mos_run in params.runs.items():
        key = f"runs.{name}"
        resolved = mos_run.resolve("mos", key)
        _require(f"{key}.corpus", mos_run.corpus, rated)
        guided = resolved.model.takes_localizer(resolved.config)
        _require(f"{key}.localizer", mos_run.localizer, params.localizers if guided else [NONE])
    for name in params.evaluation.corpora:
        _require("evaluation.corpora", name, rated)


def check(content: dict[str, Any]) -> None:
    params = parse(Params, content)
    for part in (_check_names, _check_corpora, _check_sets, _check_models):
        part(params)


def run(workspace: Workspace) -> None:
    try:
        check(workspace.params)
    except EarmarkError as error:
        raise EarmarkError(f"params.yaml: {error}") from None
    write_json(workspace.data("libraries.json"), {name: version(name) for name in LIBRARIES})
    for folder in ("corpora", "localizers"):
        write_text(workspace.data(folder, NONE), "What a setting of 'none' depends on.\n")
