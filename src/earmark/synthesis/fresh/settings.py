"""A drawer from the corpora that params.yaml names."""

from dataclasses import replace

from earmark.core.registry import PLUGINS
from earmark.core.schema import Schema
from earmark.core.workspace import Workspace
from earmark.distortions.wider.catalogue import WIDER_CATALOGUE
from earmark.synthesis.fresh.drawing import Drawer, Speech
from earmark.synthesis.fresh.rules import Drawing
from earmark.synthesis.priors import Priors
from earmark.synthesis.rendering import Renderer
from earmark.synthesis.settings import declared_sources
from earmark.synthesis.sources import Sources


class FreshSources(Schema):
    speech: str
    voices: str
    """A second corpus of speech, such as a generated one."""
    noise: str
    rooms: str

    def gather(self, workspace: Workspace) -> list[Sources]:
        return [
            declared_sources(workspace, speech, self.noise, self.rooms)
            for speech in (self.speech, self.voices)
        ]


def wider_priors(drawing: Drawing, key: str = "drawing") -> Priors:
    return Priors(drawing.priors, PLUGINS, f"{key}.priors", WIDER_CATALOGUE)


def make_drawer(drawing: Drawing, sources: list[Sources], split: str) -> Drawer:
    """It draws on one split, which is the same as a stored set's."""
    priors = wider_priors(drawing)
    people, voices = (Speech(Renderer(priors, one.folders), one.pools[split]) for one in sources)
    folder = people.renderer.folders.speech.absolute()
    talkers = [(str(folder / file.path), file.num_samples) for file in people.pool.speech]
    return Drawer(drawing, people, voices, replace(people.pool.library, talkers=talkers))
