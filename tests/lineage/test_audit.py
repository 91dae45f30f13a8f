import json
import os
import shutil
from pathlib import Path

import pandas as pd
import pytest

from earmark.corpora.manifest import Corpus
from tests.graph import edit

pytestmark = pytest.mark.xdist_group("graph")
PLAIN, HUM = Path("data/toy/sets/plain"), Path("data/toy/sets/hum")


def flip_a_bit(path, offset):
    """The size and the time stay, which is all that `dvc status` looks at."""
    status, content = path.stat(), bytearray(path.read_bytes())
    content[offset] ^= 1
    path.write_bytes(content)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def broken(earmark):
    status, printed = earmark("audit", "--sample", 4)
    assert status == 1
    return [line.removeprefix("broken ") for line in printed.splitlines() if line[:7] == "broken "]


def has(lines, start, *words):
    return any(line.startswith(start) and all(word in line for word in words) for line in lines)


def test_an_untouched_workspace_passes_every_check(workspace, earmark):
    Path("my speech.dvc").write_text("outs: [{path: my speech}]")  # As after `dvc add`.
    status, printed = earmark("audit", "--sample", 4)
    assert status == 0, printed
    for check in ("hashes", "staleness", "leaks", "labels", "metrics"):
        assert f"\n{check}: " in f"\n{printed}"
    assert "rendering: 8 ok" in printed


def test_flipped_bits_edited_figures_and_a_new_parameter_are_each_named(workspace, earmark):
    shard, checkpoint = PLAIN / "shards/00000.tar", Path("data/toy/models/guided/model.safetensors")
    flip_a_bit(shard, 100_000)
    flip_a_bit(checkpoint, -1)
    metrics = {"contrastive/proxy.test.json": "lcc", "base.plain.test.json": "f1"}
    for name, key in metrics.items():
        figures = json.loads((path := Path("reports/toy/metrics", name)).read_text())
        path.write_text(json.dumps(figures | {key: figures[key] + 0.002}))
    values = pd.read_csv(table := "reports/toy/tables/damos_8/values.csv")
    values.loc[1, "value"] += 0.01
    values.to_csv(table, index=False)
    edit(Path("params.yaml"), "learning_rate: 0.001", "learning_rate: 0.002")

    lines = broken(earmark)
    assert has(lines, f"[hashes] {shard}:") and has(lines, f"[hashes] {checkpoint}:")
    for name, key in metrics.items():
        assert has(lines, f"[metrics] reports/toy/metrics/{name}: {key} is")
    assert has(lines, f"[metrics] {table}: the value on line 3")
    assert has(lines, "[staleness] train@contrastive: runs.contrastive")
    assert not has(lines, "[staleness] train_localizer") and not has(lines, "[leaks]")


def test_changed_labels_copied_clips_and_changed_sources_are_each_named(workspace, earmark):
    rows = pd.read_parquet(PLAIN / "manifest.parquet")
    train, test = (rows.index[rows["split"] == split][0] for split in ("train", "test"))
    rows.at[test, "labels"] = 1 - rows.at[test, "labels"]
    place = ["shard", "byte_offset", "byte_size"]
    rows.loc[test, place] = rows.loc[train, place]
    rows.to_parquet(PLAIN / "manifest.parquet")

    hum = pd.read_parquet(HUM / "manifest.parquet")
    speaker, take = Path(hum.query("split == 'train'")["source"].iloc[0]).parts
    hum.loc[hum.index[hum["split"] == "val"][0], "source"] = f"{speaker}/{take}"
    hum.assign(gain_db=hum["gain_db"] - 1).to_parquet(HUM / "manifest.parquet")

    proxy = Corpus.load(folder := Path("data/toy/corpora/proxy"))
    clips = proxy.clips
    clips.loc[clips["split"] == "test", "mos"] = 3.0
    copy = clips.query("split == 'train'").head(1).assign(id="copy", split="val")
    Corpus(proxy.info, pd.concat([clips, copy])).save(folder)

    lines = broken(earmark)
    assert has(lines, f"[labels] {PLAIN}", rows.at[test, "id"])
    assert has(lines, f"[leaks] {PLAIN}", "same audio", rows.at[train, "id"], rows.at[test, "id"])
    assert has(lines, f"[leaks] {HUM}", "a speaker", speaker)
    assert has(lines, f"[rendering] {HUM}:")
    assert has(lines, f"[leaks] {folder}", copy["path"].item())
    assert has(lines, "[metrics] data/toy/predictions/guided", "proxy.test")
    assert has(lines, "[metrics] data/toy/predictions/base.plain", rows.at[test, "id"])


def test_absent_data_is_listed_and_breaks_no_link(workspace, earmark):
    for folder in ("my speech", "data/toy/predictions/guided"):
        shutil.rmtree(folder)
    (HUM / "shards/00000.tar").unlink()
    status, printed = earmark("audit", "--sample", 4)
    lines = printed.splitlines()
    assert status == 3, printed
    assert has(lines, "unchecked [rendering] render@plain", "my speech")
    assert has(lines, "unchecked [metrics] evaluate@guided")
    assert has(lines, f"unchecked [hashes] {HUM}", "shards/00000.tar")
