"""What a profile's corpora need before they can be read, found without decoding any audio."""

from dataclasses import dataclass
from typing import Any, Literal

from earmark.core.errors import EarmarkError
from earmark.core.schema import parse
from earmark.corpora.downloads.fetching import Fetcher
from earmark.corpora.downloads.sources import Download, download_of
from earmark.corpora.manifest import CorpusInfo
from earmark.corpora.own import OwnCorpus
from earmark.corpora.reading import Declared

type State = Literal["ready", "to download", "to unpack", "needs you"]


@dataclass(frozen=True)
class Need:
    name: str
    info: CorpusInfo
    state: State
    size: int | None
    """Of the audio on disk or, until it is there, of the archives. None where it is not known."""
    advice: str = ""
    download: Fetcher | None = None


def _on_disk(name: str, corpus: Declared | OwnCorpus) -> Need:
    try:
        listed = corpus.list_clips()
        return Need(name, listed.info, "ready", sum(path.stat().st_size for path in listed.paths()))
    except (EarmarkError, OSError) as error:
        return Need(name, corpus.describe(), "needs you", None, str(error))


def _to_fetch(name: str, info: CorpusInfo, download: Fetcher) -> Need:
    sizes = [archive.size for archive in download.source.archives.values()]
    size = sum(filter(None, sizes)) if all(sizes) else None
    try:
        remote = [archive for archive in download.pending() if not download.local_copy(archive)]
    except EarmarkError as error:
        return Need(name, info, "needs you", size, str(error))
    for archive in remote:
        if not download.source.archives[archive].urls:
            return Need(name, info, "needs you", size, download.by_hand(archive), download)
    if afterwards := download.source.afterwards:
        return Need(name, info, "needs you", size, afterwards, download)
    return Need(name, info, "to download" if remote else "to unpack", size, "", download)


def needs(params: dict[str, Any]) -> list[Need]:
    downloads = {
        name: Fetcher(name, parse(Download, entry, f"downloads.{name}"))
        for name, entry in params.get("downloads", {}).items()
    }
    found = []
    for name, entry in params.get("corpora", {}).items():
        corpus = Declared.parse(entry, f"corpora.{name}")
        download = downloads.get(download_of(corpus.settings.path) or "")
        if download and download.pending():
            found.append(_to_fetch(name, corpus.describe(), download))
        else:
            found.append(_on_disk(name, corpus))
    for name, entry in params.get("own_corpora", {}).items():
        found.append(_on_disk(name, parse(OwnCorpus, entry, f"own_corpora.{name}")))
    return found
