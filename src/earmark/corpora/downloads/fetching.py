"""Bringing a download's folder up to date, one archive at a time."""

import os
import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from earmark.core.errors import EarmarkError
from earmark.core.files import fingerprint
from earmark.core.progress import note
from earmark.corpora.downloads.checksums import FIRST_SEEN, Ledger, verify
from earmark.corpora.downloads.disk import DiskFullError, require_space
from earmark.corpora.downloads.sources import DOWNLOADS, Archive, Download, Source
from earmark.corpora.downloads.transfer import transfer
from earmark.corpora.downloads.unpacking import require_real, unpack

DROP_FOLDER = Path("corpora")
"""Where a person puts an archive that they fetched themselves."""


@dataclass(frozen=True)
class Fetcher:
    name: str
    settings: Download

    @cached_property
    def source(self) -> Source:
        return self.settings.resolve(f"downloads.{self.name}")

    @property
    def folder(self) -> Path:
        return DOWNLOADS / self.name

    @property
    def _work(self) -> Path:
        """Outside the stage's output, and on its disk."""
        return DOWNLOADS / ".partial" / self.name

    @property
    def _unpacked(self) -> Ledger:
        return Ledger(self.folder / ".unpacked.json")

    @property
    def _first_seen(self) -> Ledger:
        return Ledger(FIRST_SEEN / f"{self.settings.source}.json")

    def pending(self) -> dict[str, Archive]:
        """The archives still to be unpacked. A folder that a person put there needs none."""
        if not self._unpacked.path.exists() and any(self.folder.glob("[!.]*")):
            return {}
        done = self._unpacked.read()
        return {name: archive for name, archive in self.source.archives.items() if name not in done}

    def local_copy(self, name: str) -> Path | None:
        if self.settings.local is None:
            return DROP_FOLDER / name if (DROP_FOLDER / name).is_file() else None
        local = Path(self.settings.local)
        if local.is_file() and len(self.source.archives) == 1:
            return local
        if not local.is_dir():
            raise EarmarkError(
                f"downloads.{self.name}.local: {local} is not a folder of archives"
                + (", nor an archive" if len(self.source.archives) == 1 else "")
            )
        if not any((local / archive).is_file() for archive in self.source.archives):
            raise EarmarkError(
                f"downloads.{self.name}.local: {local} has no {name}. If it is an unpacked copy, "
                "give it as the corpus's path, and remove the download"
            )
        return local / name if (local / name).is_file() else None

    def by_hand(self, name: str) -> str:
        how = self.source.by_hand or "Fetch it yourself"
        return f"{how}. Save it as {DROP_FOLDER / name}, or set downloads.{self.name}.local to it"

    def disk_needed(self) -> int:
        """At the peak, as far as sizes are known. Each archive is deleted once it is unpacked."""
        pending = self.pending()
        fetched = [
            archive.size or 0 for name, archive in pending.items() if not self.local_copy(name)
        ]
        arrived = sum(file.stat().st_size for file in self._work.glob("*") if file.is_file())
        unpacked = sum(archive.unpacked_size or archive.size or 0 for archive in pending.values())
        return unpacked + max(max(fetched, default=0) - arrived, 0)

    def fetch(self) -> None:
        self._refuse_other_content()
        if not (pending := self.pending()):
            note(f"{self.folder} is already there")
            return
        self._work.mkdir(parents=True, exist_ok=True)
        require_space(self._work, self.disk_needed(), self.name)
        for name, archive in pending.items():
            local = self.local_copy(name)
            file, checksum = (
                (local, self._verify_local(local, name)) if local else self._download(name)
            )
            self._unpack(file, name)
            if not archive.checksum and name not in self._first_seen.read():
                self._first_seen.add({name: checksum})
                note(f"{name} has no published checksum: commit {self._first_seen.path}")
            self._unpacked.add({name: checksum})
            if not local:
                file.unlink()
        shutil.rmtree(self._work)

    def _refuse_other_content(self) -> None:
        """The folder may hold hours of a person's work, such as BVCC's, so it is never replaced."""
        for name, checksum in self._unpacked.read().items():
            if name not in self.source.archives:
                expected = None
            elif published := self.source.archives[name].checksum:
                expected = published
            else:
                local = self.local_copy(name)
                expected = self._verify_local(local, name) if local else checksum
            if expected != checksum:
                raise EarmarkError(
                    f"{self.folder} was unpacked from a {name} that is not the one now asked for; "
                    "move or delete the folder"
                )

    def _verify_local(self, file: Path, name: str) -> str:
        try:
            return self._verify(file, name)
        except EarmarkError as error:
            raise EarmarkError(f"{file}: {error}") from None

    def _verify(self, file: Path, name: str) -> str:
        require_real(file, name)
        return verify(file, name, self.source.archives[name], self._first_seen)

    def _download(self, name: str) -> tuple[Path, str]:
        failures = []
        for url in self.source.archives[name].urls:
            file = self._work / f"{fingerprint(url)}-{name}"
            try:
                if not file.exists():
                    note(f"Downloading {url}")
                    transfer(url, file)
                return file, self._verify(file, name)
            except DiskFullError:
                raise
            except EarmarkError as error:
                file.unlink(missing_ok=True)
                failures.append(f"\n  {url}: {error}")
        raise EarmarkError(f"{name} cannot be downloaded.{''.join(failures)}\n{self.by_hand(name)}")

    def _unpack(self, file: Path, name: str) -> None:
        note(f"Unpacking {name}")
        scratch = self._work / "unpacking"
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        try:
            unpack(file, name, scratch)
            for inner in self.source.archives[name].nested:
                for found in list(scratch.rglob(inner)):
                    unpack(found, inner, found.parent)
                    found.unlink()
            self._unpacked.add({})  # Marks the folder as ours before anything lands in it.
            shutil.copytree(
                scratch, self.folder, True, copy_function=os.replace, dirs_exist_ok=True
            )
        finally:
            shutil.rmtree(scratch)
