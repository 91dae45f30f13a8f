"""Stand-ins for a profile's archives, and a server on loopback in place of their publishers."""

import hashlib
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from earmark.core.files import atomic, write_json
from earmark.core.schema import parse, read_yaml
from earmark.corpora.downloads.fetching import DROP_FOLDER
from earmark.corpora.downloads.sources import SOURCES, Archive, Download, Source
from earmark.rehearsal.layouts import LAYOUTS
from earmark.rehearsal.tree import Tree

SERVED = Path(".work/served")
LOOPBACK = "127.0.0.1"
_FORMATS = {".zip": "zip", ".gz": "gztar", ".bz2": "bztar"}


def _build(source: str, target: Path) -> None:
    with TemporaryDirectory() as scratch, atomic(target) as unfinished:
        tree = Tree(Path(scratch, "tree"), target.name)
        LAYOUTS[source](tree)
        made = tree.folder / target.name
        if kind := _FORMATS.get(target.suffix):
            made = Path(shutil.make_archive(f"{scratch}/packed", kind, tree.folder))
        shutil.copyfile(made, unfinished)


def build_archives(downloads: dict[str, Any]) -> None:
    """One that has no address goes where a person would put it. Those already made are kept."""
    for key, entry in downloads.items():
        download = parse(Download, entry, f"downloads.{key}")
        for name, archive in download.resolve(f"downloads.{key}").archives.items():
            if not (SERVED / name).exists():
                _build(download.source, SERVED / name)
            if not archive.urls:
                DROP_FOLDER.mkdir(exist_ok=True)
                shutil.copyfile(SERVED / name, DROP_FOLDER / name)


def _stand_in(archive: Archive, file: Path, address: str) -> Archive:
    checksum = None
    if archive.checksum and file.exists():
        algorithm = archive.checksum.partition(":")[0]
        checksum = f"{algorithm}:{hashlib.new(algorithm, file.read_bytes()).hexdigest()}"
    urls = [f"{address}/{file.name}"] if archive.urls else []
    return Archive(urls=urls, checksum=checksum, nested=archive.nested)


def redirect_sources(originals: Path, address: str) -> None:
    """Every source, wanted or not, so that the workspace holds no publisher's address."""
    for path in originals.glob("*.yaml"):
        source = parse(Source, read_yaml(path), str(path))
        archives = {
            name: _stand_in(archive, SERVED / name, address)
            for name, archive in source.archives.items()
        }
        local = Source(folder=source.folder, archives=archives)
        write_json(SOURCES / path.name, local.model_dump(exclude_defaults=True))


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_: Any, **__: Any) -> None:
        pass


@contextmanager
def serving(handler: Any = None) -> Iterator[ThreadingHTTPServer]:
    """On a free port of loopback. The default is to serve the stand-in archives."""
    handler = handler or partial(_Quiet, directory=SERVED.resolve())
    with ThreadingHTTPServer((LOOPBACK, 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
