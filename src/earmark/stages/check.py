"""Check all of params.yaml before anything slow starts, and record the libraries' versions."""

import inspect
from collections.abc import Iterator
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

from earmark.analysis.settings import MICROSOFT
from earmark.core.errors import EarmarkError
from earmark.core.files import file_sha256, write_json, write_text
from earmark.core.libraries import LIBRARIES
from earmark.core.pretrained import Pretrained
from earmark.core.progress import note
from earmark.core.registry import member
from earmark.core.schema import parse
from earmark.core.workspace import NONE, Workspace
from earmark.corpora.needs import needs
from earmark.models.shared.base import Model, model_class
from earmark.models.shared.encoders import pretrained_encoders
from earmark.stages.params import Params, check
from earmark.synthesis.fresh.settings import wider_priors
from earmark.synthesis.priors import Priors

_MAY_BE_EMPTY = (
    "code", "corpora", "held_out", "localizers", "points", "predictions", "sets", "tables",
)  # fmt: skip


def _model_hashes(name: str) -> list[str]:
    """Of the model's own file, and of any other model's that it extends."""
    bases = [cls for cls in model_class("mos", name).__mro__ if issubclass(cls, Model)]
    own = [cls for cls in bases if not cls.__module__.startswith("earmark.models.shared")]
    return [file_sha256(Path(file)) for file in dict.fromkeys(map(inspect.getfile, own))]


def _pretrained(params: Params) -> Iterator[tuple[str, list[Pretrained]]]:
    """What each entry needs from the hub, or from a folder."""
    for name, entry in params.generated.items():
        key = f"generated.{name}"
        module = member("earmark.corpora.generators", entry["generator"], key)
        yield key, getattr(parse(module.Settings, entry, key), "pretrained", [])
    for name, localizer in params.localizers.items():
        key = f"localizers.{name}"
        encoders = pretrained_encoders(localizer.resolve("localizers", key).config)
        yield key, encoders if localizer.start_from == NONE else []
    for name, mos_run in params.runs.items():
        key = f"runs.{name}"
        yield key, pretrained_encoders(mos_run.resolve("mos", key).config)


def _priors(params: Params) -> Iterator[tuple[str, list[Priors]]]:
    """The priors of each entry that draws damage."""
    for section in ("sets", "proxy_rated"):
        for name, settings in getattr(params, section).items():
            yield (key := f"{section}.{name}"), [settings.own_priors(params.priors, key)]
    for name, diagnoser in params.diagnosers.items():
        key, lessons = f"diagnosers.{name}", (None, *diagnoser.lessons)
        yield key, [wider_priors(diagnoser.drawing_for(key, lesson)) for lesson in lessons]


def run(workspace: Workspace) -> None:
    try:
        params = check(workspace.params)
    except EarmarkError as error:
        raise EarmarkError(f"params.yaml: {error}") from None
    # Not an error, since the stages that were asked for may not need this corpus.
    for need in needs(workspace.params):
        if need.advice:
            note(f"warning: the corpus {need.name} is not ready. {need.advice}")
    write_json(workspace.data("libraries.json"), {name: version(name) for name in LIBRARIES})
    for folder in _MAY_BE_EMPTY:
        write_text(workspace.data(folder, NONE), "DVC cannot depend on nothing.\n")
    write_text(workspace.data("models", MICROSOFT), version("speechmos"))
    # A built-in model and a user's lie in different folders, so a run depends on this hash.
    for name, entry in workspace.params["runs"].items():
        write_text(workspace.data("code", name), " ".join(_model_hashes(entry["model"])))
    for key, priors in _priors(params):
        write_json(workspace.data("code", f"{key}.plugins"), [one.plugin_hashes for one in priors])
    # DVC cannot depend on a setting that may be left out.
    write_json(workspace.data("code", "networks.threads"), params.threads)
    for key, models in _pretrained(params):
        write_json(workspace.data("code", f"{key}.pretrained"), list(map(asdict, models)))
    # DVC compares mappings without their order, and a table's last row is the one that is tested.
    for name, contents in workspace.params["table_contents"].items():
        write_json(workspace.data("code", f"{name}.order"), contents)
