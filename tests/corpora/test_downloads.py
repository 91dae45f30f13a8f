import hashlib
import json
import random
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from earmark.core.errors import EarmarkError
from earmark.corpora.downloads import transfer
from earmark.corpora.downloads.fetching import Fetcher
from earmark.corpora.downloads.sources import Download
from tests.corpora.server import serving, tarred, zipped

MEMBERS = {"top/a.wav": random.Random(0).randbytes(5000), "top/b/c.wav": b"c"}
ZIP, OTHER_ZIP = zipped(MEMBERS), zipped({"top/a.wav": random.Random(1).randbytes(5000)})
FOLDER = Path("downloads/it")


def sha256(content):
    return f"sha256:{hashlib.sha256(content).hexdigest()}"


def unpacked():
    files = (path for path in FOLDER.rglob("[!.]*") if path.is_file())
    return {path.relative_to(FOLDER).as_posix(): path.read_bytes() for path in files}


@pytest.fixture
def server(tmp_path, monkeypatch):
    (tmp_path / "workspace/pipeline/sources").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "workspace")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(transfer, "FIRST_WAIT_SECONDS", 0)
    with serving() as server:
        server.files["x.zip"] = ZIP
        yield server


@pytest.fixture
def fetch(server):
    def fetch(name="x.zip", mirrors=None, local=None, others=(), **archive):
        urls = [f"{server.url}/{file}" for file in ([name] if mirrors is None else mirrors)]
        archives = {name: {"urls": urls, **archive}}
        archives |= {other: {"urls": [f"{server.url}/{other}"]} for other in others}
        source = {"folder": "top", "archives": archives, "by_hand": "Ask Ann"}
        Path("pipeline/sources/it.yaml").write_text(json.dumps(source))
        Fetcher("it", Download(source="it", local=local)).fetch()
        return unpacked()

    return fetch


def test_an_archive_is_unpacked_once_and_not_kept(server, fetch):
    server.files["x.tar.gz"] = content = tarred(MEMBERS)
    checksum = f"md5:{hashlib.md5(content).hexdigest()}"
    assert fetch("x.tar.gz", checksum=checksum) == fetch("x.tar.gz", checksum=checksum) == MEMBERS
    assert len(server.requests) == 1 and not list(Path().rglob("*.gz"))


def test_only_the_archives_that_failed_are_fetched_again(server, fetch):
    server.files["x.zip"] = zipped({"in/audio.zip": ZIP})
    with pytest.raises(EarmarkError, match="404"):
        fetch(nested=["audio.zip"], others=["labels.csv"])
    server.files["labels.csv"] = b"a,b"
    expected = {f"in/{name}": content for name, content in MEMBERS.items()}
    assert fetch(nested=["audio.zip"], others=["labels.csv"]) == expected | {"labels.csv": b"a,b"}
    assert [name for name, _ in server.requests] == ["x.zip", "labels.csv", "labels.csv"]


@pytest.mark.parametrize(("resumes", "starts"), [(True, [0, 1000, 1000, 2000]), (False, [0] * 4)])
def test_a_dropped_connection_continues_where_the_server_allows(server, fetch, resumes, starts):
    server.faults, server.resumes = ["drop", "busy", "drop"], resumes
    assert fetch(checksum=sha256(ZIP)) == MEMBERS
    assert [start for _, start in server.requests] == starts


@pytest.mark.parametrize(("later", "start"), [(ZIP, 1000), (OTHER_ZIP, 0)], ids=["same", "changed"])
def test_the_next_run_continues_a_file_unless_it_has_changed(server, fetch, later, start):
    server.faults = ["drop"] + ["busy"] * 5
    with pytest.raises(EarmarkError, match="failed 6 times"):
        fetch()
    server.files["x.zip"] = later
    assert fetch(checksum=sha256(later)) and server.requests[-1] == ("x.zip", start)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "404 Not Found"),
        (b"\n<!DOCTYPE html><title>Sign in</title>", "a web page"),
        (b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n", "a Git LFS pointer"),
        (ZIP[:3000], "not a whole zip"),
        (OTHER_ZIP, f"the published one is {sha256(ZIP)}"),
    ],
    ids=["404", "page", "pointer", "cut short", "checksum"],
)
def test_a_wrong_answer_is_named_and_the_next_mirror_is_tried(server, fetch, content, message):
    server.files["bad"] = content
    with pytest.raises(EarmarkError, match=rf"(?s)/bad: .*{message}.*Ask Ann.*corpora/x\.zip"):
        fetch(mirrors=["bad"], checksum=sha256(ZIP))
    assert not FOLDER.exists() and len(server.requests) == 1
    assert fetch(mirrors=["bad", "x.zip"], checksum=sha256(ZIP)) == MEMBERS


@pytest.mark.parametrize("kind", ["up", "absolute", "link"])
def test_a_member_that_escapes_stops_the_whole_archive(server, fetch, tmp_path, kind):
    members = (
        MEMBERS
        | {
            "up": {"../../../../escaped": b"x"},
            "absolute": {str(tmp_path / "escaped"): b"x"},
            "link": {"out": str(tmp_path), "out/escaped": b"x"},
        }[kind]
    )
    server.files["x.tar.gz"] = tarred(members)
    server.files["x.zip"] = zipped(members)
    for name in ["x.tar.gz"] if kind == "link" else ["x.tar.gz", "x.zip"]:
        with pytest.raises(EarmarkError, match=r"outside its folder|link to an absolute path"):
            fetch(name)
        assert not FOLDER.exists() and not list(tmp_path.rglob("escaped"))
    assert not Path("pipeline/first_seen").exists()


def test_the_first_checksum_is_recorded_and_a_later_change_is_reported(server, fetch, capsys):
    fetch()
    assert sha256(ZIP) in Path("pipeline/first_seen/it.json").read_text()
    shutil.rmtree(FOLDER)
    server.files["x.zip"] = OTHER_ZIP
    with pytest.raises(EarmarkError, match=rf"has changed.*was {sha256(ZIP)}.*first_seen/it\.json"):
        fetch()
    assert fetch(may_change=True) and "warning: x.zip has changed" in capsys.readouterr().err


def test_too_little_disk_is_found_before_it_is_used(server, fetch, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=2000))
    with pytest.raises(EarmarkError, match=r"needs 3\.0 kB of disk .* 2\.0 kB is free"):
        fetch(size=1000, unpacked_size=2000)
    assert server.requests == []
    with pytest.raises(EarmarkError, match=r"x\.zip needs 5\.2 kB"):
        fetch()
    server.files["x.tar.gz"] = tarred({"zeros": bytes(9000)})
    with pytest.raises(EarmarkError, match=r"x\.tar\.gz needs 9\.0 kB"):
        fetch("x.tar.gz")


@pytest.mark.parametrize(
    ("file", "local"), [("corpora/x.zip", None), ("mine/x.zip", "mine"), ("mine/y", "mine/y")]
)
def test_a_local_archive_is_checked_used_and_kept(server, fetch, file, local):
    Path(file).parent.mkdir()
    Path(file).write_bytes(OTHER_ZIP)
    with pytest.raises(EarmarkError, match=f"{file}: its checksum is"):
        fetch(local=local, checksum=sha256(ZIP))
    Path(file).write_bytes(ZIP)
    assert fetch(local=local, checksum=sha256(ZIP)) == MEMBERS
    assert Path(file).exists() and server.requests == []


def test_a_folder_is_never_replaced(server, fetch):
    fetch(checksum=sha256(ZIP))
    with pytest.raises(EarmarkError, match="move or delete the folder"):
        fetch(checksum=sha256(OTHER_ZIP))
    (FOLDER / ".unpacked.json").unlink()  # Now it is as if a person had put it there.
    assert fetch(checksum=sha256(OTHER_ZIP)) == MEMBERS and len(server.requests) == 1
