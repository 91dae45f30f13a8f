"""A set as params.yaml declares it."""

from typing import Any

from pydantic import Field

from earmark.core.registry import PLUGINS
from earmark.core.schema import Schema, merge, parse
from earmark.core.workspace import NONE, Workspace
from earmark.corpora.manifest import Corpus
from earmark.synthesis.building import SetBuilder
from earmark.synthesis.priors import Priors
from earmark.synthesis.sources import Folders, Sources, gather
from earmark.synthesis.splits import Splitting


class SetSettings(Schema):
    speech: str
    noise: str
    rooms: str
    count: int = Field(ge=10, le=1_000_000)
    seed: int = 0
    priors: dict[str, Any] = {}
    """What differs from the `priors` section."""

    def own_priors(self, shared: dict[str, Any], key: str) -> Priors:
        return Priors(merge(shared, self.priors), PLUGINS, f"{key}.priors")


def _splitting(workspace: Workspace) -> Splitting:
    return parse(Splitting, workspace.params["splitting"], "splitting")


def declared_sources(workspace: Workspace, speech: str, noise: str, rooms: str) -> Sources:
    splitting, names = _splitting(workspace), (speech, noise, rooms)
    noises, responses = (
        None if name == NONE else Corpus.load(workspace.data("corpora", name))
        for name in (noise, rooms)
    )
    excluded = {
        role: splitting.exclude.get(name, [])
        for role, name in zip(Folders._fields, names, strict=True)
    }
    clean = Corpus.load(workspace.data("corpora", speech))
    return gather(clean, noises, responses, splitting, excluded)


def declared_set(workspace: Workspace, section: str, name: str) -> SetBuilder:
    params, key = workspace.params, f"{section}.{name}"
    settings = parse(SetSettings, params[section][name], key)
    sources = declared_sources(workspace, settings.speech, settings.noise, settings.rooms)
    priors = settings.own_priors(params["priors"], key)
    return SetBuilder(priors, sources, _splitting(workspace), settings.count, settings.seed)
