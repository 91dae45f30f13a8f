"""Whole sets, made through the command."""

import json
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyloudnorm
import pytest
import soundfile
from scipy.signal import resample_poly, welch

from earmark.audio.vad import Vad
from earmark.cli.sets import synth
from earmark.distortions.base import Distortion
from earmark.synthesis.priors import Priors, Single
from earmark.synthesis.rendering import Renderer
from earmark.synthesis.sources import Folders
from earmark.synthesis.storage import StoredSet
from earmark.synthesis.utterance import Utterance
from tests.signals import babble, level_db, write

pytestmark = pytest.mark.xdist_group("sets")
COUNT = 110
PLUGIN = Path(__file__).parents[2] / "pipeline/plugins/hum.py"


def options(sources):
    return [part for name in ("speech", "noise", "rir") for part in (f"--{name}", sources / name)]


def renderer_for(stored, sources):
    folders = Folders(sources / "speech", sources / "noise", sources / "rir")
    return Renderer(Priors(stored.description["priors"]), folders)


def utterances(stored):
    return [Utterance.from_row(row) for row in stored.manifest.to_dict("records")]


def inside(utterance):
    mask = np.zeros(utterance.num_samples, bool)
    for start, end in utterance.spans:
        mask[start:end] = True
    return mask


@pytest.fixture(scope="module")
def stored(source_folders, tmp_path_factory):
    out = tmp_path_factory.mktemp("set")
    speech, noise, rir = options(source_folders)[1::2]
    synth(speech, COUNT, out, noise, rir, seed=5, jobs=1)
    return StoredSet(out)


@pytest.fixture
def make(earmark, source_folders, tmp_path):
    def run(priors, *extra, count=12, sources=source_folders):
        (tmp_path / "priors.yaml").write_text(priors)
        arguments = [
            "--priors",
            tmp_path / "priors.yaml",
            "--count",
            count,
            "--out",
            tmp_path / "out",
        ]
        return earmark("synth", "--speech", sources / "speech", *arguments, *extra)

    return run


def test_labels_are_true(stored, source_folders):
    renderer, meter = renderer_for(stored, source_folders), pyloudnorm.Meter(16000)
    assert stored.manifest["distortion"].nunique() == 22
    for index, utterance in enumerate(utterances(stored)):
        audio, clean, mask = stored.audio(index), renderer.clean(utterance), inside(utterance)
        assert 80_000 <= len(audio) <= 240_000 and np.abs(audio).max() < 0.995
        assert np.abs(audio - clean)[~mask].max(initial=0) <= 0.5 / 32768
        assert -36.1 < meter.integrated_loudness(clean) < -23.9
        expected = [mask[at : at + 2560].sum() > 1280 for at in range(0, len(mask), 2560)]
        assert stored.manifest["labels"][index].tolist() == expected
        assert (len(utterance.spans) == 0) == (utterance.distortion == "clean")
        speech = Vad().regions(clean)
        if utterance.full:
            assert utterance.spans == [(speech[0][0], speech[-1][1])]
        for (start, end), steps in zip(utterance.spans, utterance.steps, strict=True):
            dry, wet, codes = clean[start:end], audio[start:end], [step["code"] for step in steps]
            assert level_db(wet - dry) > level_db(dry) - 40
            if codes[0][0] == "C" and not utterance.full:
                assert any(a <= start and end <= b for a, b in speech)
            if codes[-1][0] == "B" and len(codes) == 1:
                active = np.concatenate([clean[a:b] for a, b in speech])
                snr = level_db(active) - level_db(wet - dry)
                assert snr == pytest.approx(steps[0]["values"]["snr_db"], abs=0.15)
            elif codes[-1][0] != "B" and codes != ["C3"]:
                assert weighted_db(wet) == pytest.approx(weighted_db(dry), abs=0.5)


def test_reverberation_is_simulated_where_no_rooms_are_given(source_folders, tmp_path):
    (tmp_path / "priors.yaml").write_text("{only: [A5], crop_seconds: 3}")
    synth(source_folders / "speech", 10, tmp_path / "set", priors=tmp_path / "priors.yaml", jobs=1)
    for utterance in utterances(StoredSet(tmp_path / "set")):
        values = utterance.steps[0][0]["values"]
        assert values["room_file"] is None and 0.3 <= values["rt60_seconds"] <= 1.5


def weighted_db(audio):
    for stage in pyloudnorm.Meter(16000)._filters.values():
        audio = stage.apply_filter(audio)
    return level_db(audio)


def test_a_crop_is_its_sources_samples(stored, source_folders):
    renderer = renderer_for(stored, source_folders)
    repeated = 0
    for utterance in utterances(stored):
        source = soundfile.read(source_folders / "speech" / utterance.source)[0]
        expected = source[utterance.offset : utterance.offset + utterance.num_samples][:-80]
        found = renderer.clean(utterance)[: len(expected)]
        np.testing.assert_allclose(found, expected * 10 ** (utterance.gain_db / 20), atol=1e-6)
        repeated += len(source) < utterance.num_samples
    assert 0 < repeated < COUNT


def test_splicing_alone_leaves_no_trace(stored, source_folders):
    class Nothing(Distortion):
        def apply(self, speech, scene):
            return speech

    renderer = renderer_for(stored, source_folders)
    single = renderer.priors.singles["B1"]
    renderer.priors.singles["nothing"] = Single(single.entry._replace(effect=Nothing), single.prior)
    for utterance in utterances(stored):
        steps = [[{"code": "nothing", "seed": 0, "values": {}}]] * len(utterance.spans)
        spliced = renderer.render(replace(utterance, steps=steps))
        np.testing.assert_array_equal(spliced, renderer.clean(utterance))


def test_no_speaker_noise_or_room_is_in_two_splits(stored):
    uses = {}
    for utterance in utterances(stored):
        values = [step["values"] for steps in utterance.steps for step in steps]
        names = [(key, v[key]) for v in values for key in ("noise_file", "room_file") if key in v]
        for name in [("speaker", utterance.speaker), *names]:
            uses.setdefault(name, set()).add(utterance.split)
    assert {kind for kind, _ in uses} == {"speaker", "noise_file", "room_file"}
    assert all(len(splits) == 1 for splits in uses.values())


def test_other_priors_seed_and_count_keep_the_speakers_split(stored, make, tmp_path):
    assert make("only: [B1]", "--seed", 9, count=60)[0] == 0
    both = pd.concat([stored.manifest, StoredSet(tmp_path / "out").manifest])
    assert (both.groupby("speaker")["split"].nunique() == 1).all()


def test_workers_and_location_change_no_byte(stored, source_folders, earmark, tmp_path):
    moved = tmp_path / "else where"
    for path in sorted(source_folders.rglob("*.*"), reverse=True):
        (moved / path.relative_to(source_folders)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, moved / path.relative_to(source_folders))
    out = tmp_path / "out"
    assert (
        earmark("synth", *options(moved), "--count", COUNT, "--seed", 5, "--jobs", 2, "--out", out)[
            0
        ]
        == 0
    )
    for name in ("shards/00000.tar", "manifest.parquet", "set.json"):
        assert (out / name).read_bytes() == (stored.folder / name).read_bytes()


def test_any_utterance_is_rebuilt_from_its_row(stored, source_folders, earmark, tmp_path):
    for index, row in stored.manifest.drop_duplicates("distortion").iterrows():
        out = tmp_path / f"{index}.wav"
        assert (
            earmark("rebuild", stored.folder, row["id"], *options(source_folders), "--out", out)[0]
            == 0
        )
        np.testing.assert_array_equal(soundfile.read(out, dtype="float32")[0], stored.audio(index))


def test_a_killed_run_resumes_to_the_same_set(source_folders, earmark, tmp_path):
    (tmp_path / "p.yaml").write_text("only: [C11]\ncrop_seconds: 3")
    arguments = ["synth", *options(source_folders), "--priors", tmp_path / "p.yaml", "--count", 350]
    out, program = tmp_path / "killed", "from earmark.cli.main import main; main()"
    run = subprocess.Popen([sys.executable, "-c", program, *map(str, arguments), "--out", out])
    while not (out / "shards/00000.tar").exists() and run.poll() is None:
        time.sleep(0.01)
    run.send_signal(signal.SIGKILL)
    run.wait()
    assert [path.name for path in out.glob("shards/[!.]*")] == ["00000.tar"]
    assert "unfinished" in earmark("export", out, "--out", tmp_path / "wav")[1]
    status, printed = earmark(*arguments, "--out", out)
    assert status == 0 and "1 of 2 shards are already rendered" in printed
    assert not list(out.rglob("*.partial"))
    resumed = StoredSet(out)
    renderer, rows = renderer_for(resumed, source_folders), utterances(resumed)
    for index in (0, 249, 250, 349):
        assert np.abs(renderer.render(rows[index]) - resumed.audio(index)).max() <= 0.5 / 32768


def test_a_plugin_and_a_chain_run_in_workers(make, tmp_path):
    shutil.copy(PLUGIN, tmp_path)
    priors = """
        only: [hum, humming_call]
        full_share: 1
        classes:
          hum: {weight: 1, plugin: "hum.py:Hum", hz: 50, snr_db: -5}
          humming_call: {weight: 2, chain: [hum, C5, opus_loss]}
    """
    assert make(priors, "--jobs", 2)[0] == 0
    made = StoredSet(tmp_path / "out")
    assert made.manifest["distortion"].value_counts().to_dict() == {"humming_call": 8, "hum": 4}
    for index, code in made.manifest["distortion"].items():
        hz, power = welch(made.audio(index)[8000:-8000], 16000, nperseg=1600)
        # The telephone band comes after the hum, and so removes its fundamental.
        assert (hz[power.argmax()] == 50) == (code == "hum")


def test_a_base_channel_covers_everything_and_is_not_labelled(make, source_folders, tmp_path):
    assert make("channel: [g711]\nonly: [clean, B1]")[0] == 0
    made = StoredSet(tmp_path / "out")
    renderer = renderer_for(made, source_folders)
    for index, utterance in enumerate(utterances(made)):
        audio = made.audio(index)
        hz, power = welch(audio, 16000, "blackmanharris")
        assert power[hz > 4400].sum() < 1e-5 * power.sum()
        assert (
            np.abs(audio - renderer.reference(utterance))[~inside(utterance)].max() <= 0.5 / 32768
        )
        assert made.manifest["labels"][index].any() == (utterance.distortion == "B1")


HIGH_RESAMPLING = "only: [A4]\nclasses: {A4: {rate_hz: [10000, 11000], anti_alias_share: 1}}"


@pytest.mark.parametrize(
    ("priors", "message"),
    [
        ("", "B3 (real noise) needs a folder of noise"),
        (
            f"channel: g711\n{HIGH_RESAMPLING}",
            "A4 is inaudible on this speech through this channel",
        ),
        ("only: [C3]\nclasses: {C3: {gain_db: [0.1]}}", "C3 is inaudible"),
        ("only: [C2]\nspans: {count: 1, seconds: 4.9}\ncrop_seconds: 5", "C2: spans do not fit"),
        ("classes: [", "not valid YAML"),
    ],
)
def test_refusals_come_before_any_output(make, tmp_path, priors, message):
    status, printed = make(priors)
    assert status == 1 and message in printed
    assert not (tmp_path / "out").exists()


def test_a_class_that_narrowband_sources_hide_is_refused(make, tmp_path):
    for number in range(4):
        write(tmp_path / f"speech/{number}.wav", resample_poly(babble(6, number), 1, 2), 8000)
    status, printed = make(HIGH_RESAMPLING, sources=tmp_path)
    assert status == 1 and "A4 is inaudible on this speech:" in printed


def test_bad_sources_are_named_counted_and_left_out(make, tmp_path):
    for number in range(4):
        write(tmp_path / f"speech/<b>{number}.wav", babble(4, number))
    write(tmp_path / "speech/hush.wav", np.zeros(32000))
    (tmp_path / "speech/broken.flac").write_text("not audio")
    status, printed = make("only: [B1]", sources=tmp_path)
    assert status == 0 and "2 of 6 files" in printed and "split by file" in printed
    assert "hush.wav: silent" in printed and "broken.flac: unreadable" in printed
    assert StoredSet(tmp_path / "out").manifest["source"].str.startswith("<b>").all()
    card = (tmp_path / "out/card.html").read_text()
    assert "hush.wav: silent" in card and "&lt;b&gt;" in card and "<b>" not in card


def test_a_folder_that_holds_something_else_is_left_alone(make, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/thesis.tex").write_text("mine")
    assert "holds other files" in make("only: [B1]")[1]
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["thesis.tex"]
    (tmp_path / "out/thesis.tex").unlink()
    assert make("only: [B1]")[0] == 0
    before = (tmp_path / "out/shards/00000.tar").read_bytes()
    assert "holds a set with other" in make("only: [B2]")[1]
    assert (tmp_path / "out/shards/00000.tar").read_bytes() == before


def test_the_card_has_a_playable_example_of_each_class(stored):
    card = (stored.folder / "card.html").read_text()
    assert card.count("data:audio/flac") == card.count("data:image/jpeg") == 22
    assert "1,620" in card


def test_wav_export(stored, earmark, tmp_path):
    assert earmark("export", stored.folder, "--format", "wav", "--out", tmp_path)[0] == 0
    for index, utterance in enumerate(utterances(stored)):
        audio, rate = soundfile.read(tmp_path / f"{utterance.id}.wav", dtype="float32")
        assert rate == 16000 and np.array_equal(audio, stored.audio(index))
        lines = [
            line.split("\t") for line in (tmp_path / f"{utterance.id}.txt").read_text().splitlines()
        ]
        assert [
            (round(float(a) * rate), round(float(b) * rate)) for a, b, _ in lines
        ] == utterance.spans
    assert "holds other files" in earmark("export", stored.folder, "--out", tmp_path)[1]


def test_lhotse_loads_its_export(stored, earmark, tmp_path):
    import lhotse

    assert earmark("export", stored.folder, "--format", "lhotse", "--out", tmp_path)[0] == 0
    recordings, supervisions = (
        lhotse.load_manifest(tmp_path / f"{kind}_val.jsonl.gz")
        for kind in ("recordings", "supervisions")
    )
    lhotse.validate_recordings_and_supervisions(recordings, supervisions, read_data=True)
    val = StoredSet(stored.folder, "val")
    cuts = lhotse.CutSet.from_manifests(recordings, supervisions)
    for index, (cut, utterance) in enumerate(zip(cuts, utterances(val), strict=True)):
        np.testing.assert_array_equal(cut.load_audio()[0], val.audio(index))
        assert [
            (round(s.start * 16000), round(s.end * 16000)) for s in cut.supervisions
        ] == utterance.spans


def test_hugging_face_loads_its_export(stored, earmark, tmp_path):
    import datasets

    assert (
        earmark("export", stored.folder, "--format", "huggingface", "--out", tmp_path / "hub")[0]
        == 0
    )
    loaded = datasets.load_dataset(
        "audiofolder", data_dir=tmp_path / "hub", cache_dir=tmp_path / "cache"
    )
    assert loaded.num_rows == {"train": 88, "validation": 11, "test": 11}
    test = StoredSet(stored.folder, "test")
    for index, row in enumerate(loaded["test"].cast_column("audio", datasets.Audio(decode=False))):
        assert row["labels"] == test.manifest["labels"][index].tolist()
        assert np.array_equal(
            soundfile.read(row["audio"]["path"], dtype="float32")[0], test.audio(index)
        )


def test_the_pytorch_dataset_batches_in_a_data_loader(stored):
    from torch.utils.data import DataLoader

    from earmark.synthesis.dataset import PartialDistortionDataset

    dataset = PartialDistortionDataset(stored.folder, "val")
    batch = next(iter(DataLoader(dataset, 11, collate_fn=dataset.collate)))
    rows = stored.manifest.query("split == 'val'")
    assert batch["id"] == rows["id"].tolist()
    assert batch["audio"].shape == (11, rows["num_samples"].max())
    assert (
        batch["labels"][batch["labels"] >= 0].tolist()
        == np.concatenate(rows["labels"].tolist()).tolist()
    )


def test_a_set_from_a_later_release_is_refused(stored, earmark, tmp_path):
    (tmp_path / "set.json").write_text(json.dumps(stored.description | {"format_version": 99}))
    assert "format version 99" in earmark("export", tmp_path, "--out", tmp_path / "out")[1]


def test_an_exclusion_list_drops_what_it_names_and_moves_nobody(make, tmp_path):
    def splits():
        rows = StoredSet(tmp_path / "out").manifest
        shutil.rmtree(tmp_path / "out")
        return dict(zip(rows["source"], rows["split"], strict=True))

    priors, listed = "only: [B1]\ncrop_seconds: 3", tmp_path / "exclude.txt"
    assert make(priors, count=60)[0] == 0
    before = splits()
    speakers = sorted({path.split("/")[0] for path, split in before.items() if split == "train"})
    names = [*speakers[:3], max(path for path in before if before[path] == "train")]
    listed.write_text("\r\n".join(["", *names]), encoding="utf-8-sig")
    assert make(priors, "--exclude", listed, count=60)[0] == 0
    after = splits()
    assert not [path for path in after if path in names or path.split("/")[0] in names]
    assert all(before.get(path, split) == split for path, split in after.items())
    listed.write_text("s99")
    status, printed = make(priors, "--exclude", listed)
    assert status == 1 and "no speaker or file is named 's99'" in printed
