import csv
import hashlib
import io
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from speechmos import dnsmos as speechmos

from earmark.audio.loading import find_audio, load_audio
from earmark.audio.units import to_pcm16
from earmark.scoring.journal import journal_for
from earmark.scoring.scores import Score
from tests import checkpoints
from tests.signals import babble, white, write

MODEL = ("--model", "m.safetensors")


@pytest.fixture(autouse=True)
def in_a_folder_with_a_model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    checkpoints.save(checkpoints.damos(), Path("m.safetensors"))


def clips(count, folder="set"):
    return [write(Path(folder, f"{n:02}.wav"), babble(1, n) * (1 + n % 3)) for n in range(count)]


def table(name="out.csv"):
    return pd.read_csv(name)


@pytest.mark.parametrize(
    ("model", "kind"),
    [("dnsmos-p835", "dnsmos"), ("dnsmos-p835-personalized", "dnsmos_personalized")],
)
def test_microsofts_models_give_their_own_scores(earmark, model, kind):
    write(Path("a.wav"), babble(5), subtype="FLOAT")
    status, printed = earmark("score", "a.wav", "--model", model)
    (row,) = csv.DictReader(io.StringIO(printed))
    expected = speechmos.run(babble(5), 16000, kind)
    assert (status, row["path"], row["error"]) == (0, "a.wav", "")
    assert row["model"] == model
    assert [float(row[name]) for name in ("mos", "sig", "bak", "p808")] == pytest.approx(
        [expected[f"{name}_mos"] for name in ("ovrl", "sig", "bak", "p808")], abs=1e-4
    )


@pytest.mark.parametrize("model", ["earmark", "dnsmos-p835", "NISQA"])
def test_damage_in_the_middle_of_a_long_clip_lowers_its_score(earmark, real_data, model):
    speech = np.concatenate([load_audio(p) for p in find_audio(real_data / "LibriSpeech")[:6]])
    write(Path("set/clean.wav"), speech := speech[: 35 * 16000])
    speech[16 * 16000 : 24 * 16000] += white(8, level=0.1)
    write(Path("set/damaged.wav"), speech)
    model = real_data / "dnsmos-pro" / "NISQA.safetensors" if model == "NISQA" else model
    assert earmark("score", "set", "--model", model, "-o", "out.csv")[0] == 0
    clean, damaged = table()["mos"]
    assert damaged < clean - 0.2


def test_every_file_gets_a_row_in_order_with_a_score_or_a_reason(earmark):
    for name in ("z.WAV", "sub folder/声.flac", "=1+1.wav"):
        write(Path(name), to_pcm16(babble(1)))
    Path("empty.wav").touch()
    Path("unreadable.mp3").write_text("not audio")
    write(Path("silent.wav"), np.zeros(16000))
    write(Path("too short.wav"), white(0.1))
    write(Path("too long.wav"), np.zeros(20000), rate=1)
    write(Path("holds NaN.wav"), np.r_[white(), np.nan], subtype="FLOAT")
    write(Path("out of range.wav"), white() * 32768, subtype="FLOAT")
    status, printed = earmark("score", ".", "no such file.wav", "z.WAV", *MODEL, "-o", "out.csv")
    rows = table()
    good, bad = rows[rows["error"].isna()], rows.dropna(subset="error")
    assert status == 3 and "8 of 11 files could not be scored" in printed
    assert good["path"].tolist() == ["'=1+1.wav", "sub folder/声.flac", "z.WAV"]
    assert good["mos"].nunique(dropna=False) == 1 and good["mos"].between(1, 5).all()
    assert all(row.error.startswith(Path(row.path).stem) for row in bad.itertuples())
    assert bad["mos"].isna().all() and rows["path"].is_monotonic_increasing
    digest = hashlib.sha256(Path("m.safetensors").read_bytes()).hexdigest()
    assert set(zip(rows["model"], rows["weights_sha256"], strict=True)) == {(MODEL[1], digest)}
    assert earmark("score", "empty.wav", *MODEL)[0] == 1


@pytest.mark.parametrize(("offset", "shown"), [(4, 5), (-4, 1)])
def test_a_score_off_the_scale_is_clamped_and_kept(earmark, offset, shown):
    checkpoints.save(checkpoints.damos(offset), Path("run/model.safetensors"))
    earmark("score", *clips(1), *MODEL, "-o", "plain.csv")
    earmark("score", "set", "--model", "run", "-o", "out.csv")
    assert table()["mos"][0] == shown
    assert table()["mos_raw"][0] == pytest.approx(table("plain.csv")["mos"][0] + offset, abs=1e-5)


def test_channels_score_as_their_mono_files_do(earmark):
    left, right = babble(1), white(1)
    for name, samples in {"left": left, "mean": (left + right) / 2, "right": right}.items():
        write(Path("mono", f"{name}.wav"), samples, subtype="FLOAT")
    write(Path("both.wav"), np.c_[left, right], subtype="FLOAT")
    write(Path("opposed.wav"), np.c_[left, -left], subtype="FLOAT")
    write(Path("muted.wav"), np.c_[left, 0 * left], subtype="FLOAT")

    def scores(*arguments):
        earmark("score", *arguments, *MODEL, "-o", "out.csv")
        return table()["mos"].tolist()

    first, mean, second = scores("mono")
    assert len({first, mean, second}) == 3
    assert scores("both.wav", "opposed.wav") == [mean, first]
    assert scores("both.wav", "--channel", "1") == [second]
    assert scores("both.wav", "muted.wav", "--per-channel")[:3] == [first, second, first]
    assert table()["channel"].tolist() == [0, 1, 0, 1] and table()["error"][3] == "silent"


def test_a_list_of_files_as_windows_saves_it(earmark):
    clips(3, "my calls")
    Path("list.txt").write_bytes("my calls/02.wav \r\n\r\nmy calls/00.wav".encode("utf-8-sig"))
    assert earmark("score", "--list", "list.txt", *MODEL, "-o", "out.csv")[0] == 0
    assert table()["path"].tolist() == ["my calls/00.wav", "my calls/02.wav"]
    Path("list.txt").write_bytes("my calls/02.wav".encode("utf-16"))
    assert "must be UTF-8" in earmark("score", "--list", "list.txt", *MODEL)[1]


def test_folders_are_ranked_with_students_intervals(earmark):
    clips(4, "all/a/x")
    clips(1, "all/a/y")
    for seed in range(3):
        write(Path(f"all/b/{seed}.wav"), white(1, seed))
    Path("all/b/bad.wav").touch()
    assert earmark("score", "all", *MODEL, "-o", "out.csv", "--summary", "folders.csv")[0] == 3
    rows, summary = table().dropna(subset="mos"), table("folders.csv").set_index("folder")
    assert set(summary.index[:2]) == {"all/a", "all/b"} and len(summary) == 4
    assert summary["mos"].iloc[0] > summary["mos"].iloc[1]
    assert summary.loc["all/b", ["files", "scored"]].tolist() == [4, 3]
    assert np.isnan(summary.at["all/a/y", "mos_low"])
    for folder in ("all/a", "all/b", "all/a/x"):
        scores = rows["mos"][rows["path"].str.startswith(folder)]
        expected = [
            scores.mean(),
            *np.clip(stats.ttest_1samp(scores, 0).confidence_interval(), 1, 5),
        ]
        found = summary.loc[folder, ["mos", "mos_low", "mos_high"]].tolist()
        assert found == pytest.approx(expected, abs=1e-6)


@pytest.fixture
def interrupted(earmark, monkeypatch):
    """Ctrl-C during the fourth of five files. Gives the names of those scored from then on."""
    clips(5)
    scored, rows, stops = [], Score.rows, [3]

    def watched(self, heard, threads):
        if stops and len(scored) == stops[0]:
            stops.clear()
            raise KeyboardInterrupt
        scored.append(heard.source.stem)
        return rows(self, heard, threads)

    monkeypatch.setattr(Score, "rows", watched)
    assert earmark("score", "set", *MODEL, "-o", "out.csv")[0] == 130
    assert len(table()) == 3
    scored.clear()
    return scored


def test_a_resumed_run_scores_what_is_left_and_what_changed(earmark, interrupted):
    before = os.stat("set/01.wav")
    write(Path("set/01.wav"), white(1))
    os.utime("set/01.wav", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert earmark("score", "set", *MODEL, "-o", "out.csv")[0] == 0
    assert interrupted == ["01", "03", "04"]
    assert Path("out.csv").read_text() == earmark("score", "set", *MODEL)[1]
    assert sorted(os.listdir()) == ["m.safetensors", "out.csv", "set"]


def test_nothing_is_resumed_once_the_model_has_changed(earmark, interrupted):
    checkpoints.save(checkpoints.damos(1), Path("m.safetensors"))
    earmark("score", "set", *MODEL, "-o", "out.csv")
    assert len(interrupted) == 5 and (table()["mos"] > 3.5).all()


def test_a_run_with_a_bad_model_loses_nothing(earmark, interrupted):
    assert earmark("score", "set", "--model", "set/00.wav", "-o", "out.csv")[0] == 1
    assert len(table()) == 3
    earmark("score", "set", *MODEL, "-o", "out.csv")
    assert interrupted == ["03", "04"]


def test_workers_killed_midway_leave_a_run_that_resumes_to_the_same_table(earmark):
    clips(3)
    for number in range(3):
        write(Path(f"set/long{number}.wav"), np.tile(babble(1, number), 200))
    command = [sys.executable, "-c", "from earmark.cli.main import main; main()", "score", "set"]
    output = Path("out.csv")
    with subprocess.Popen([*command, *MODEL, "-o", output, "--jobs", "2"], process_group=0) as run:
        while run.poll() is None and not (output.exists() and output.read_text().count("\n") > 3):
            time.sleep(0.005)
        os.killpg(run.pid, signal.SIGKILL)
    status, printed = earmark("score", "set", *MODEL, "-o", output)
    assert status == 0 and "Resuming" in printed and "Resuming: 0" not in printed
    assert output.read_text() == earmark("score", "set", *MODEL)[1]


@pytest.mark.parametrize("option", ["-o", "--summary"])
def test_someone_elses_file_is_not_replaced(earmark, option):
    Path("ratings.csv").write_text("path,mos\na.wav,3\n")
    status, printed = earmark("score", *clips(1), *MODEL, option, "ratings.csv")
    assert status == 1 and "ratings.csv exists and is not earmark's" in printed
    assert Path("ratings.csv").read_text() == "path,mos\na.wav,3\n"
    assert [earmark("score", "set", *MODEL, option, "ours.csv")[0] for _ in range(2)] == [0, 0]


def test_a_run_that_scores_nothing_leaves_the_last_table(earmark):
    earmark("score", *clips(1), *MODEL, "-o", "out.csv", "--summary", "summary.csv")
    before = [Path(name).read_text() for name in ("out.csv", "summary.csv")]
    assert earmark("score", "sett", *MODEL, "-o", "out.csv", "--summary", "summary.csv")[0] == 1
    assert [Path(name).read_text() for name in ("out.csv", "summary.csv")] == before


def test_two_runs_cannot_write_one_table(earmark):
    with journal_for(Path("out.csv")):
        status, printed = earmark("score", *clips(1), *MODEL, "-o", "out.csv")
    assert status == 1 and "another run is writing" in printed


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([], 2, "give audio files"),
        (["a.wav", "--channel", "0", "--per-channel"], 2, "not both"),
        (["a.wav", "-o", "x.csv", "--summary", "./x.csv"], 2, "same file"),
        (["a.wav", "--model", "dnsmos"], 1, "no model 'dnsmos': give earmark, dnsmos-p835"),
        (["a.wav", "--model", "bam.safetensors"], 1, "is a localizer"),
        (["."], 1, "no audio files under"),
    ],
)
def test_mistakes_are_named(earmark, arguments, status, message):
    checkpoints.save(checkpoints.bam(), Path("bam.safetensors"))
    found, printed = earmark("score", *arguments)
    assert found == status and message in printed


def test_the_package_and_its_commands_load_without_heavy_libraries():
    check = "import sys, earmark.cli.main; sys.exit(bool({'torch', 'numpy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
