"""Archives that are what they claim to be, and that write only inside their folder."""

import shutil
import tarfile
import zipfile
import zlib
from pathlib import Path, PureWindowsPath

from earmark.core.errors import EarmarkError
from earmark.corpora.downloads.disk import require_space

_TARS = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")


def require_real(file: Path, name: str) -> None:
    """Hosts answer with a sign-in page or a pointer as if it were the file called `name`."""
    with file.open("rb") as content:
        start = content.read(512).lstrip().lower()
    if not start:
        raise EarmarkError(f"it is empty, not {name}")
    if start.startswith(b"version https://git-lfs"):
        raise EarmarkError(f"it is a Git LFS pointer, not {name}")
    if start.startswith((b"<!doctype html", b"<html", b"<?xml")):
        raise EarmarkError(f"it is a web page, not {name}")
    if name.endswith(".zip") and not zipfile.is_zipfile(file):
        raise EarmarkError("it is not a whole zip archive")
    if name.endswith(_TARS) and not tarfile.is_tarfile(file):
        raise EarmarkError("it is not a tar archive")


def unpack(file: Path, name: str, folder: Path) -> None:
    """`name` tells what kind of archive `file` is. Any other kind of file is copied."""
    try:
        if name.endswith(".zip"):
            _unzip(file, name, folder)
        elif name.endswith(_TARS):
            _untar(file, name, folder)
        else:
            shutil.copyfile(file, folder / name)
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise EarmarkError(f"{name} cannot be unpacked from {file}: {error}") from None


def _refuse_escape(member: str, name: str) -> None:
    path = PureWindowsPath(member)  # It knows both kinds of slash, and drives.
    if path.anchor or ".." in path.parts:
        raise EarmarkError(
            f"{name} is refused: its member '{member}' would land outside its folder"
        )


def _unzip(file: Path, name: str, folder: Path) -> None:
    with zipfile.ZipFile(file) as archive:
        for member in archive.namelist():
            _refuse_escape(member, name)
        require_space(folder, sum(member.file_size for member in archive.infolist()), name)
        archive.extractall(folder)


def _untar(file: Path, name: str, folder: Path) -> None:
    def checked(member: tarfile.TarInfo, destination: str) -> tarfile.TarInfo:
        _refuse_escape(member.name, name)
        require_space(folder, member.size, name)
        return tarfile.data_filter(member, destination)

    with tarfile.open(file) as archive:
        archive.extractall(folder, filter=checked)
