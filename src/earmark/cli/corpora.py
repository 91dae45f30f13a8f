"""`earmark corpora`: what the current profile needs."""

from typer import Exit

from earmark.core.errors import EarmarkError


def corpora() -> None:
    """List the corpora of params.yaml, with size, licence and state. Exit 1 if one needs you."""
    import shutil

    from rich.console import Console
    from rich.filesize import decimal
    from rich.table import Column, Table

    from earmark.core.workspace import PARAMS, Workspace
    from earmark.corpora.needs import needs

    if not PARAMS.exists():
        raise EarmarkError(f"there is no {PARAMS} here: run this at the top of the workspace")
    params = Workspace().params
    found = needs(params)
    console = Console(markup=False, highlight=False)
    if not console.is_terminal:
        console.width = 250  # A log or a pipe gets one line for each corpus.
    whole = [Column(name, no_wrap=True) for name in ("corpus", "state", "size")]
    table = Table(*whole, "audio", "title", "licence", box=None, pad_edge=False)
    for need in found:
        size = decimal(need.size) if need.size else "unknown"
        audio = "restricted" if need.info.restricted else "open"
        table.add_row(need.name, need.state, size, audio, need.info.title, need.info.licence)
    if found:
        console.print(table)
    made = [
        name for key in ("generated", "proxy_rated", "augmented") for name in params.get(key, {})
    ]
    if made:
        print(f"Made by the pipeline: {', '.join(made)}")
    if downloads := {need.download.name: need.download for need in found if need.download}:
        disk = decimal(sum(download.disk_needed() for download in downloads.values()))
        free = decimal(shutil.disk_usage(".").free)
        print(f"Still to fetch: {', '.join(downloads)}")
        print(f"Those of known size need up to {disk} of disk, and {free} is free")
    for need in found:
        if need.advice:
            print(f"\n{need.name}: {need.advice}")
    if any(need.state == "needs you" for need in found):
        raise Exit(1)
