import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import soundfile
from speechmos import dnsmos as speechmos
from typer.testing import CliRunner

from earmark.cli.main import app
from earmark.core.errors import EarmarkError

HEADER = ",filename,len_in_sec,sr,num_hops,OVRL_raw,SIG_raw,BAK_raw,OVRL,SIG,BAK,P808_MOS"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, seconds=5):
    t = np.arange(seconds * 16000)
    noise = np.random.default_rng(0).normal(0, 0.003, len(t))
    Path(name).parent.mkdir(exist_ok=True)
    soundfile.write(name, 0.2 * np.sin(t / 9) * np.sin(t / 900) ** 2 + noise, 16000)


def run(*arguments):
    return CliRunner().invoke(app, ["dnsmos", "--jobs", "1", *arguments])


@pytest.mark.parametrize(("flags", "kind"), [([], "dnsmos"), (["-p"], "dnsmos_personalized")])
def test_columns_and_numbers_are_the_scripts(flags, kind):
    write("set/a.wav")
    result = run("--testset_dir", "set", "--csv_path", "new/out.csv", *flags)
    assert (result.exit_code, result.stderr) == (0, "")
    header, line = Path("new/out.csv").read_text().splitlines()
    assert header == HEADER
    assert line.startswith("0,set/a.wav,5.0,16000,1,")
    expected = speechmos.run(soundfile.read("set/a.wav")[0], 16000, kind)
    assert [float(cell) for cell in line.split(",")[-4:]] == pytest.approx(
        [expected[f"{name}_mos"] for name in ("ovrl", "sig", "bak", "p808")], abs=1e-4
    )


def test_bad_files_are_named_and_the_rest_scored_in_order():
    for name in ("z.WAV", "sub folder/é.flac", "=1+1.wav"):
        write(name)
    Path("empty.wav").touch()
    Path("corrupt.wav").write_text("not audio")
    soundfile.write("silent.wav", np.zeros(16000), 16000)
    soundfile.write("nan.wav", np.full(16000, np.nan), 16000, "FLOAT")
    result = run("-o", "out.csv")
    assert result.exit_code == 3
    reasons = {"empty": "empty", "corrupt": "unreadable", "silent": "silent", "nan": "holds NaN"}
    for name, reason in reasons.items():
        assert f"{name}.wav: {reason}" in result.stderr
    names = pd.read_csv("out.csv")["filename"].tolist()
    assert names == ["'=1+1.wav", "sub folder/é.flac", "z.WAV"]


def test_the_rounding_fault_is_reported_and_a_summary_printed():
    write("heard.wav", 16)
    write("skipped.wav", 17)
    result = run()
    assert result.exit_code == 0
    assert "1 of 2 files (num_hops over 7), first in skipped.wav" in result.stderr
    assert "P808_MOS" in result.stdout


def test_nothing_to_score_is_an_error():
    assert "no audio files" in str(run().exception)
    Path("empty.wav").touch()
    assert isinstance(run("-o", "out.csv").exception, EarmarkError)


@pytest.mark.parametrize("arguments", [["-t", "missing"], ["-o", "."], ["--jobs", "0"]])
def test_bad_usage(arguments):
    assert run(*arguments).exit_code == 2


def test_the_command_loads_without_heavy_libraries():
    check = "import sys, earmark.cli.dnsmos; sys.exit(bool({'torch', 'numpy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_someone_elses_file_is_not_replaced():
    write("a.wav")
    Path("notes.csv").write_text("mine")
    assert "is not earmark's" in str(run("-o", "notes.csv").exception)
    assert Path("notes.csv").read_text() == "mine"
    assert [run("-o", "out.csv").exit_code for _ in range(2)] == [0, 0]
