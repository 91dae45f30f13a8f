"""`earmark profile`: switch the graph to another size."""

import json
import re
from importlib.resources import files
from pathlib import Path
from textwrap import indent
from typing import Annotated

from typer import Argument, BadParameter, Option

from earmark.core.errors import EarmarkError

PROFILES = Path("pipeline/profiles")
_CORPUS_PATH = re.compile(r"(?<=path: )corpora/([^\s,}]+)")


def profile_text(source: Path) -> str:
    """A profile's file followed by the default priors, so that every prior is there to edit."""
    priors = files("earmark.synthesis").joinpath("default_priors.yaml").read_text("utf-8")
    return f"{source.read_text('utf-8')}\npriors:\n{indent(priors, '  ')}"


def profile(
    name: Annotated[str, Argument(help="demo, small, or another file of pipeline/profiles.")],
    corpora: Annotated[
        Path | None,
        Option(help="A folder whose corpora are read in place.", exists=True, file_okay=False),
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

    def locate(match: re.Match[str]) -> str:
        if corpora and (corpora / match[1]).is_dir():
            return json.dumps((corpora / match[1]).as_posix(), ensure_ascii=False)
        if not Path(match[0]).is_dir():
            note(f"{match[1]} was not found: put it at {match[0]}, or give its parent as --corpora")
        return match[0]

    text = _CORPUS_PATH.sub(locate, known[name])
    if PARAMS.exists() and (old := PARAMS.read_text("utf-8")) not in (text, *known.values()):
        kept = Path(f"params.{fingerprint(old)[:8]}.bak")
        write_text(kept, old)
        note(f"The earlier {PARAMS} is kept as {kept}")
    write_text(PARAMS, text)
    note(f"{PARAMS} now holds the {name} profile. Next: dvc repro")
