"""`earmark profile`: switch the graph to another size."""

import io
from importlib.resources import files
from pathlib import Path
from textwrap import indent
from typing import Annotated

from typer import Argument, BadParameter, Option

from earmark.core.errors import EarmarkError

PROFILES = Path("pipeline/profiles")


def profile_text(source: Path) -> str:
    """A profile's file followed by the default priors, so that every prior is there to edit."""
    priors = files("earmark.synthesis").joinpath("default_priors.yaml").read_text("utf-8")
    return f"{source.read_text('utf-8')}\npriors:\n{indent(priors, '  ')}"


def _with_local_copies(text: str, folder: Path | None) -> str:
    """The profile, pointed at the corpora and archives that `folder` holds."""
    from ruamel.yaml import YAML

    from earmark.core.progress import note
    from earmark.core.schema import parse
    from earmark.corpora.downloads.sources import Download, download_of

    yaml = YAML()
    yaml.width, yaml.preserve_quotes = 4096, True
    params, copies = yaml.load(text), {}
    for name, entry in list(params["downloads"].items()):
        source = parse(Download, entry, f"downloads.{name}").resolve(f"downloads.{name}")
        if folder and (folder / source.folder).is_dir():
            copies[name] = folder / source.folder
            del params["downloads"][name]
        elif folder and any((folder / archive).is_file() for archive in source.archives):
            entry["local"] = folder.as_posix()
    for entry in params["corpora"].values():
        path = Path(entry["path"])
        if download := download_of(entry["path"]):
            entry["path"] = copies.get(download, path).as_posix()
        elif folder and (folder / path.name).is_dir():
            entry["path"] = (folder / path.name).as_posix()
        elif not path.is_dir():
            note(f"{path.name} was not found: put it at {path}, or give its parent as --corpora")
    for entry in params["published"].values():
        path = Path(entry["path"])
        if folder and (found := folder / path.parent.name / path.name).is_file():
            entry["path"] = found.as_posix()
        elif not path.is_file():
            note(f"{path} was not found: put it there, or take it out of params.yaml")
    if not folder:
        return text
    yaml.dump(params, changed := io.StringIO())
    return changed.getvalue()


def profile(
    name: Annotated[
        str, Argument(help="demo, small, paper, or another file of pipeline/profiles.")
    ],
    corpora: Annotated[
        Path | None,
        Option(
            help="A folder whose corpora and archives are used in place of downloads.",
            exists=True,
            file_okay=False,
        ),
    ] = None,
) -> None:
    """Rewrite params.yaml for a profile. An edited one is kept beside it."""
    from earmark.core.files import fingerprint, write_text
    from earmark.core.progress import note
    from earmark.core.schema import unknown
    from earmark.core.workspace import PARAMS

    known = {path.stem: profile_text(path) for path in sorted(PROFILES.glob("*.yaml"))}
    if not known:
        raise EarmarkError(f"there is no {PROFILES} here: run this at the top of the workspace")
    if name not in known:
        raise BadParameter(unknown("profile", name, known))

    text = _with_local_copies(known[name], corpora)
    if PARAMS.exists() and (old := PARAMS.read_text("utf-8")) not in (text, *known.values()):
        kept = Path(f"params.{fingerprint(old)[:8]}.bak")
        write_text(kept, old)
        note(f"The earlier {PARAMS} is kept as {kept}")
    write_text(PARAMS, text)
    note(f"{PARAMS} now holds the {name} profile. Next: earmark corpora, then dvc repro")
