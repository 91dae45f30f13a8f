"""Regenerate LibriAugmented from a corpus of speech and one of noise."""

from earmark.core.schema import parse
from earmark.core.workspace import Workspace
from earmark.corpora.libriaugmented import AugmentedSettings, regenerate
from earmark.corpora.manifest import Corpus
from earmark.synthesis.exclusions import without
from earmark.synthesis.splits import Splitting


def run(workspace: Workspace, name: str) -> None:
    settings = parse(AugmentedSettings, workspace.params["augmented"][name], f"augmented.{name}")
    excluded = parse(Splitting, workspace.params["splitting"], "splitting").exclude
    speech, noise = (
        without(Corpus.load(workspace.data("corpora", source)), excluded.get(source, []))
        for source in (settings.speech, settings.noise)
    )
    folder = workspace.data("corpora", name)
    regenerate(settings, speech, noise, folder).save(folder)
