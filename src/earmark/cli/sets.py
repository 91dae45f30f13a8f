"""Commands that make and convert partial-distortion sets, without DVC."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from earmark.core.errors import EarmarkError

Speech = Annotated[Path, Option(help="Folder of clean speech.", exists=True, file_okay=False)]
Noise = Annotated[Path | None, Option(help="Folder of noise.", exists=True, file_okay=False)]
Rooms = Annotated[
    Path | None,
    Option(
        help="Folder of room responses; without it they are simulated.",
        exists=True,
        file_okay=False,
    ),
]
SetFolder = Annotated[Path, Argument(metavar="SET", exists=True, file_okay=False)]


class ExportFormat(StrEnum):
    wav = "wav"
    lhotse = "lhotse"
    huggingface = "huggingface"


def synth(
    speech: Speech,
    count: Annotated[int, Option(min=1, max=1_000_000, help="Number of utterances.")],
    out: Annotated[Path, Option(help="A new folder, or a run to resume.", file_okay=False)],
    noise: Noise = None,
    rir: Rooms = None,
    priors: Annotated[
        Path | None,
        Option(help="YAML with what differs from the defaults.", exists=True, dir_okay=False),
    ] = None,
    seed: Annotated[int, Option(help="Changes the utterances, never the split.")] = 0,
    jobs: Annotated[int | None, Option(min=1, help="Processes. Default: one per core.")] = None,
    speaker: Annotated[
        str,
        Option(help="auto, folder, top_folder, file, or a regular expression with one (group)."),
    ] = "auto",
    exclude: Annotated[
        Path | None,
        Option(help="Speakers and files to leave out, one a line.", exists=True, dir_okay=False),
    ] = None,
    speech_licence: Annotated[str, Option(help="For the data card.")] = "not stated",
    noise_licence: Annotated[str, Option(help="For the data card.")] = "not stated",
    rir_licence: Annotated[str, Option(help="For the data card.")] = "not stated",
) -> None:
    """Make a partial-distortion set from a folder of speech."""
    from earmark.core.progress import note
    from earmark.core.schema import parse
    from earmark.corpora.manifest import Corpus
    from earmark.corpora.readers import folder
    from earmark.reporting.card import CARD, write_card
    from earmark.synthesis.building import SetBuilder
    from earmark.synthesis.exclusions import named, read_exclusions
    from earmark.synthesis.feasibility import require_noise
    from earmark.synthesis.priors import Priors
    from earmark.synthesis.sources import gather
    from earmark.synthesis.splits import Splitting
    from earmark.synthesis.storage import StoredSet

    def read(path: Path, licence: str, group: str = "auto") -> Corpus:
        settings = {"reader": "folder", "path": str(path), "licence": licence, "group": group}
        return folder.read(parse(folder.Settings, settings), jobs)

    checked = Priors.from_file(priors)
    require_noise(checked, noise is not None)
    splitting = Splitting()
    corpora = {"speech": read(speech, speech_licence, speaker)}
    for role, path, licence in (("noise", noise, noise_licence), ("rooms", rir, rir_licence)):
        if path:
            corpora[role] = read(path, licence)
    excluded = read_exclusions(exclude, corpora) if exclude else {}
    for role, names in excluded.items():
        note(f"Files of {role} that are excluded: {named(corpora[role].clips, names).sum():,}")
    sources = gather(
        corpora["speech"], corpora.get("noise"), corpora.get("rooms"), splitting, excluded
    )
    builder = SetBuilder(checked, sources, splitting, count, seed, jobs)
    builder.plan(out)
    builder.render(out, out)
    write_card(StoredSet(out), out / CARD)
    note(f"{count:,} utterances are in {out}; {out / CARD} describes them")


def export(
    set_folder: SetFolder,
    out: Annotated[Path, Option(help="A new or empty folder.", file_okay=False)],
    form: Annotated[ExportFormat, Option("--format")] = ExportFormat.wav,
    split: Annotated[str | None, Option(help="Only train, val or test.")] = None,
) -> None:
    """Write a set as WAV with Audacity labels, lhotse manifests or a Hugging Face folder."""
    from earmark.synthesis import export as exporting
    from earmark.synthesis.storage import StoredSet

    exporting.export(StoredSet(set_folder, split), form.value, out)


def rebuild(
    set_folder: SetFolder,
    utterance_id: Annotated[str, Argument(metavar="ID")],
    speech: Speech,
    out: Annotated[Path, Option(help="The WAV file to write; it must not exist.")],
    noise: Noise = None,
    rir: Rooms = None,
    plugins: Annotated[Path, Option(help="Where the priors' plugin files are found.")] = Path(),
    clean: Annotated[bool, Option("--clean", help="Leave out the damage.")] = False,
) -> None:
    """Render one utterance again from its row of the plan and the source folders."""
    import soundfile

    from earmark.audio.units import SAMPLE_RATE, to_pcm16
    from earmark.synthesis.priors import Priors
    from earmark.synthesis.rendering import Renderer
    from earmark.synthesis.sources import Folders
    from earmark.synthesis.storage import StoredSet
    from earmark.synthesis.utterance import Utterance

    stored = StoredSet(set_folder)
    rows = stored.manifest[stored.manifest["id"] == utterance_id].to_dict("records")
    if not rows:
        raise EarmarkError(f"{set_folder} has no utterance '{utterance_id}'")
    for role, option, given in (("noise", "--noise", noise), ("rooms", "--rir", rir)):
        if role in stored.description["sources"] and not given and not clean:
            raise EarmarkError(f"this set was made with a folder of {role}: give it as {option}")
    try:
        priors = Priors(stored.description["priors"], plugins)
    except EarmarkError as error:
        hint = ". Give the folder of its plugins as --plugins" * bool(stored.description["plugins"])
        raise EarmarkError(f"{error}{hint}") from None
    renderer = Renderer(priors, Folders(speech, noise or Path(), rir or Path()))
    waveform = (renderer.reference if clean else renderer.render)(Utterance.from_row(rows[0]))
    with out.open("xb") as file:
        soundfile.write(file, to_pcm16(waveform), SAMPLE_RATE, format="WAV")
