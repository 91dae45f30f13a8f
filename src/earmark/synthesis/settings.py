"""A set as params.yaml declares it."""

from typing import Any

from pydantic import Field

from earmark.core.registry import PLUGINS
from earmark.core.schema import Schema, merge, parse
from earmark.core.workspace import NONE, Workspace
from earmark.corpora.manifest import Corpus
from earmark.synthesis.building import SetBuilder
from earmark.synthesis.priors import Priors
from earmark.synthesis.sources import Folders, gather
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


def declared_set(workspace: Workspace, section: str, name: str) -> SetBuilder:
    params, key = workspace.params, f"{section}.{name}"
    settings = parse(SetSettings, params[section][name], key)
    splitting = parse(Splitting, params["splitting"], "splitting")
    noise, rooms = (
        None if corpus == NONE else Corpus.load(workspace.data("corpora", corpus))
        for corpus in (settings.noise, settings.rooms)
    )
    speech = Corpus.load(workspace.data("corpora", settings.speech))
    excluded = {
        role: splitting.exclude.get(getattr(settings, role), []) for role in Folders._fields
    }
    sources = gather(speech, noise, rooms, splitting, excluded)
    priors = settings.own_priors(params["priors"], key)
    return SetBuilder(priors, sources, splitting, settings.count, settings.seed)
