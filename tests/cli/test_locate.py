import base64
import io
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import soundfile
import torch
from torch.nn import functional

from earmark.models.localizers.bam import Bam
from earmark.models.shared.base import Batch
from earmark.reporting import timeline
from tests import checkpoints
from tests.signals import babble, tone, write

BAM = ("--model", "bam.safetensors")


@pytest.fixture(autouse=True)
def in_a_folder_with_models(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    checkpoints.save(checkpoints.bam(), Path("bam.safetensors"))
    checkpoints.save(checkpoints.damos(), Path("damos.safetensors"))


@pytest.fixture
def marked(monkeypatch):
    """A localizer whose probability is each frame's peak, and files with known loud frames."""

    def peaks(self, batch):
        audio = functional.pad(batch.audio, (0, -batch.audio.shape[1] % 2560))
        return {"frame_probability": audio.unflatten(1, (-1, 2560)).amax(2)}

    monkeypatch.setattr(Bam, "forward", peaks)
    audio = tone(200, 40.05)
    audio[50 * 2560 : 130 * 2560], audio[249 * 2560 :] = 0.75, 0.625
    audio[150 * 2560 : 200 * 2560] = 0
    write(Path("set/a/call.wav"), audio)
    write(Path("set/b/call.wav"), tone(200, 2))
    Path("set/broken.wav").write_text("not audio")


def located(earmark, *arguments):
    status, _ = earmark("locate", *arguments, "-o", "out.csv")
    return status, pd.read_csv("out.csv")


def test_spans_cross_windows_and_end_with_the_clip(earmark, marked):
    status, rows = located(earmark, "set", *BAM, "--labels", "labels")
    assert status == 3
    assert rows.iloc[:2, :5].to_numpy().tolist() == [
        ["set/a/call.wav", 8.0, 20.8, "unclassified", 0.75],
        ["set/a/call.wav", 39.84, 40.05, "unclassified", 0.625],
    ]
    assert rows["path"][2:].tolist() == ["set/broken.wav"] and "unreadable" in rows["error"][2]
    assert Path("labels/a/call.wav.labels.txt").read_text() == (
        "8.000000\t20.800000\tdistorted (0.75)\n39.840000\t40.050000\tdistorted (0.62)\n"
    )
    assert Path("labels/b/call.wav.labels.txt").read_text() == ""
    assert len(located(earmark, "set/a", *BAM, "--threshold", "0.7")[1]) == 1


def test_a_row_for_each_file_tells_clean_from_unreadable(earmark, marked):
    _, rows = located(earmark, "set", *BAM, "--per-file")
    assert rows["status"].tolist() == ["damaged", "clean", "error"]
    numbers = rows[["seconds", "speech_seconds", "damaged_seconds", "damaged_share", "spans"]]
    assert numbers.iloc[0].tolist() == pytest.approx([40.05, 32.05, 13.01, 13.01 / 32.05, 2], 1e-5)
    assert numbers.iloc[1].tolist() == pytest.approx([2, 2, 0, 0, 0], abs=0.16)
    assert numbers.iloc[2].isna().all()


def test_frames_are_the_networks_own_from_a_localizer_or_from_damos(earmark):
    write(Path("a.wav"), audio := babble(3), subtype="FLOAT")
    batch = Batch(torch.from_numpy(audio)[None], torch.tensor([len(audio)]))
    probability = checkpoints.bam()(batch)["frame_probability"][0].tolist()
    mos = checkpoints.damos()(batch)["frame_mos"][0].tolist()
    threshold = np.mean(probability)
    for models in (
        BAM,
        ("--model", "damos.safetensors"),
        (*BAM, "--mos-model", "damos.safetensors"),
    ):
        _, rows = located(earmark, "a.wav", "--frames", "--threshold", threshold, *models)
        assert rows.columns[:4].tolist() == ["path", "frame", "probability", "distorted"]
        assert rows["frame"].tolist() == list(range(19))
        assert rows["probability"].tolist() == pytest.approx(probability, abs=1e-6)
        assert rows["distorted"].tolist() == [p > threshold for p in probability]
        assert "mos" not in rows if models == BAM else np.allclose(rows["mos"], mos, atol=1e-6)


def test_the_page_holds_the_audio_and_keeps_names_as_text(earmark, marked):
    name = "<img src=x>&.wav"
    Path("set/a/call.wav").rename(name)
    for _ in range(2):
        assert earmark("locate", name, "--model", "damos.safetensors", "--html", "pages")[0] == 0
    page = Path("pages", f"{name}.html").read_text()
    assert "&lt;img src=x&gt;&amp;.wav" in page and name not in page
    flac = base64.b64decode(re.search(r'data:audio/flac;base64,([^"]+)', page)[1])
    np.testing.assert_array_equal(soundfile.read(io.BytesIO(flac))[0], soundfile.read(name)[0])
    assert page.count('class="lane mos"') == page.count('class="spectrogram"') == 3
    assert re.findall(r'class="damage" style="left:([\d.]+)%;right:([\d.]+)%', page) == [
        ("40.000", "0.000"), ("0.000", "96.000"), ("99.200", "0.000"), ("0.000", "0.000"),
    ]  # fmt: skip


def test_a_long_files_page_links_to_it(earmark, monkeypatch):
    monkeypatch.setattr(timeline, "_EMBEDDED_SECONDS", 1)
    earmark("locate", write(Path("call #1.wav"), babble(2)), *BAM, "--html", "pages")
    assert '<audio controls src="../call%20%231.wav">' in Path("pages/call #1.wav.html").read_text()


@pytest.mark.parametrize(("option", "suffix"), [("--labels", "labels.txt"), ("--html", "html")])
def test_someone_elses_labels_or_page_are_not_replaced(earmark, option, suffix):
    theirs = Path(f"a.wav.{suffix}")
    theirs.write_text("1.000000\t2.000000\tdistorted (0.90)\n3.000000\t4.000000\tcough\n")
    status, printed = earmark("locate", write(Path("a.wav"), babble(1)), *BAM, option, ".")
    assert status == 1 and "move it" in printed and "cough" in theirs.read_text()


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([*BAM, "--call"], 1, "cannot accept a call as normal"),
        (["--model", "dnsmos-p835"], 1, "cannot locate damage"),
        ([*BAM, "--frames", "--mos-model", BAM[1]], 1, "gives no frame-level MOS"),
        ([*BAM, "--frames", "--per-file"], 2, "not both"),
        ([*BAM, "--threshold", "50"], 2, "from 0 to 1"),
    ],
)
def test_mistakes_are_named(earmark, arguments, status, message):
    found, printed = earmark("locate", "a.wav", *arguments)
    assert found == status and message in printed
