"""A full disk or a kill leaves nothing that a rerun takes for finished."""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
import torch
from safetensors.torch import save_file

from earmark.audio.saving import save_audio
from earmark.cli.init import prepare
from earmark.cli.profile import profile_text
from earmark.core.errors import exit_on_error
from earmark.core.files import atomic, remove_abandoned
from earmark.core.schema import merge, read_yaml
from earmark.corpora.libriaugmented import CLASSES
from tests.checkpoints import dnsmos_pro, save
from tests.corpora.server import serving, zipped
from tests.encoders import save_wavlm
from tests.graph import ROOT, run
from tests.signals import white
from tests.stages.diagnoser import TOY_DIAGNOSER
from tests.stages.interrupting import leave_free


@pytest.fixture
def small_disk(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", disk]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("needs the right to mount a small disk")
    yield disk
    subprocess.run(["umount", disk], check=True)


def _sqlite(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE state AS SELECT zeroblob(400000)")


def _torch_save(path):
    with path.open("wb") as file:
        torch.save(torch.zeros(100_000), file)


@pytest.mark.parametrize(
    "write",
    [
        lambda path: path.write_bytes(bytes(400_000)),
        _sqlite,
        _torch_save,
        lambda path: save_file({"weights": torch.zeros(100_000)}, path),
    ],
    ids=["python", "sqlite", "torch", "safetensors"],
)
def test_a_full_disk_is_named_whichever_library_meets_it(small_disk, write, capsys):
    (kept := small_disk / "model").write_text("earlier")
    leave_free(small_disk, 40_960)
    with pytest.raises(SystemExit), exit_on_error(), atomic(kept) as partial:
        write(partial)
    assert re.match("error: .*disk (is|may be) full", capsys.readouterr().err)
    assert kept.read_text() == "earlier" and len([*small_disk.iterdir()]) == 2


def test_audio_that_lacks_room_for_its_last_bytes_is_an_error(small_disk):
    save_audio(whole := small_disk / "whole.flac", white(3, 0))
    leave_free(small_disk, whole.stat().st_size // 4096 * 4096)
    with pytest.raises(OSError, match=r"No space.*cut\.flac"):
        save_audio(small_disk / "cut.flac", white(3, 0))
    assert not (small_disk / "cut.flac").exists()


def test_a_fault_in_the_code_keeps_its_traceback():
    with pytest.raises(RuntimeError), exit_on_error():
        raise RuntimeError("shapes differ")


def test_only_abandoned_scraps_are_removed(tmp_path):
    names = ("a/.old.partial", "a/.new.partial", "a/done", "b/.old.partial/x", "b/.busy.partial/x")
    for name in names:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    for path in tmp_path.rglob("*"):
        if path not in (tmp_path / names[1], tmp_path / names[4]):
            os.utime(path, (time.time() - 7200,) * 2)
    remove_abandoned(tmp_path)
    assert [name for name in names if not (tmp_path / name).exists()] == [names[0], names[3]]


@pytest.mark.slow
def test_every_kind_of_stage_survives_a_full_disk_and_kills(
    small_disk, source_folders, monkeypatch
):
    prepare(folder := small_disk / "workspace")
    shutil.copytree(source_folders / "speech", folder / "my speech")
    save_wavlm(folder / "encoder")
    ratings = "".join(f"s{number}/0.flac,{1 + number % 5}\n" for number in range(12))
    (folder / "ratings.csv").write_text(f"file,mos\n{ratings}")
    (folder / "params.yaml").write_text(profile_text(ROOT / "tests/stages/toy.yaml"))
    save(dnsmos_pro(), folder / "published.safetensors")
    more = {
        "diagnosers": {"own": TOY_DIAGNOSER},
        "published": {
            "theirs": {"path": "published.safetensors", "trained_on": "BVCC", "licence": "MIT"}
        },
        "downloads": {"free": {"source": "free"}},
        "corpora": {"free": {"reader": "folder", "path": "downloads/free", "licence": "CC0"}},
        "own_corpora": {"rated": {"audio": "my speech", "ratings": "ratings.csv"}},
        "augmented": {"impaired": {"speech": "mine", "noise": "noise", "count": len(CLASSES)}},
    }
    params = merge(read_yaml(folder / "params.yaml"), more)
    (folder / "params.yaml").write_text(json.dumps(params))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with serving() as server:
        noises = (source_folders / "noise").iterdir()
        server.files["a"] = zipped({path.name: path.read_bytes() for path in noises})
        source = {"folder": "free", "archives": {"a.zip": {"urls": [f"{server.url}/a"]}}}
        (folder / "pipeline/sources/free.yaml").write_text(json.dumps(source))
        printed = run(folder, sys.executable, Path(__file__).with_name("interrupting.py"))

    attempts = [json.loads(line) for line in printed.splitlines() if line.startswith("{")]
    for one in attempts:
        if one["status"] == 0 or not one["mishap"]:
            assert one["status"] == 0 and one["whole"], one
        elif one["mishap"] == "full":
            said = one["printed"].splitlines()[-1]
            assert said.startswith("error:") and "disk" in said, one
            assert "Traceback" not in one["printed"], one
    stages = {one["stage"] for one in attempts}
    assert stages == set(re.findall(r"earmark.stages (\w+)", (ROOT / "dvc.yaml").read_text()))
    for mishap in ("full", "kill"):
        stopped = {one["stage"] for one in attempts if one["mishap"] == mishap and one["status"]}
        assert stopped == stages, mishap
