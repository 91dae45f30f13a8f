import base64
import io
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import soundfile
from scipy import stats
from sklearn.metrics import f1_score

from earmark.analysis.cells import Cell
from earmark.analysis.grids import Grid
from earmark.analysis.stored import write_cells
from earmark.core.files import write_json
from earmark.corpora.manifest import Corpus, CorpusInfo
from earmark.metrics.detection import equal_error_rate
from earmark.reporting.graph import lay_out
from earmark.reporting.latex import as_latex
from earmark.reporting.layout import pieces
from earmark.reporting.localization import det_points, examples, f1_interval
from earmark.reporting.report import write_report
from earmark.reporting.results import read_json
from earmark.stages import evaluate


@pytest.fixture(scope="module")
def frames():
    """Each utterance has one damaged span, and a noisier verdict than the one before."""
    rng, rows = np.random.default_rng(0), []
    for number in range(41):
        labels = np.isin(np.arange(60), np.arange(20, 30)).astype(np.int8)
        logit = 2 * labels - 1 + number / 20 * rng.standard_normal(60)
        verdict = {"logit": logit, "probability": 1 / (1 + np.exp(-logit))}
        rows.append({"id": f"u{number}", "distortion": "B1", "labels": labels} | verdict)
    return pd.DataFrame(rows)


class RampSet:
    """A sample's value is its time in hundreds of seconds."""

    def __init__(self, frames, noise_restricted):
        self.manifest = frames.assign(full=False)
        roles = {"speech": False, "noise": noise_restricted}
        self.description = {"sources": {k: {"restricted": v} for k, v in roles.items()}}

    def __len__(self):
        return len(self.manifest)

    def audio(self, index, start, stop):
        return np.arange(start, stop, dtype="f") / 1_600_000


def test_examples_span_good_and_bad_and_their_audio_lines_up(frames):
    shown = examples(frames, RampSet(frames, False))
    each = [f1_score(row.labels, row.logit > 0) for row in frames.itertuples()]
    assert [one["f1"] for one in shown] == pytest.approx(np.percentile(each, [90, 70, 50, 30, 10]))
    audio, rate = soundfile.read(io.BytesIO(base64.b64decode(shown[0]["audio"].split(",")[1])))
    first_damage = round(shown[0]["truth"].index(1) * 0.16 * rate)
    assert 100 * audio[first_damage] == pytest.approx(20 * 0.16, abs=0.01)


def test_one_restricted_source_keeps_all_audio_out(frames):
    shown = examples(frames, RampSet(frames, True))
    assert len(shown) == 5 and "data:" not in str(shown)


def test_a_det_curve_crosses_the_diagonal_at_the_eer(frames):
    alarms, misses = det_points(frames)
    eer = equal_error_rate(*(np.concatenate(frames[name]) for name in ("logit", "labels")))
    assert alarms[np.abs(alarms - misses).argmin()] == pytest.approx(eer, abs=0.005)
    assert det_points(frames.assign(labels=frames["labels"] * 0)) is None


def test_the_f1_interval_is_scipys(frames):
    truth, flags = np.stack(frames["labels"]) == 1, np.stack(frames["logit"]) > 0

    def f1(rows):
        hits, errors = (truth & flags)[rows].sum(), (truth != flags)[rows].sum()
        return hits / (hits + errors / 2)

    found = stats.bootstrap([np.arange(41)], f1, n_resamples=2000, method="percentile", rng=1)
    assert tuple(f1_interval(frames).values()) == pytest.approx(found.confidence_interval, abs=0.01)


def test_a_workspace_with_no_results_has_a_scoreboard_and_lists_what_is_to_come(workspace):
    workspace.params |= {"sets": {"s": {}}, "runs": {"r": {}}, "tables": ["damos_2"]}
    assert write_report(workspace, Path("page.html")) == ["render@s", "evaluate@r", "table@damos_2"]
    page = Path("page.html").read_text()
    assert "0.885" in page and "not built yet" in page and "<b>0 of the" in page
    assert set(re.findall('href="#(.*?)"', page)) <= set(re.findall(' id="(.*?)"', page))


def test_metrics_carry_a_hash_of_their_test_sets_audio_and_ratings(workspace):
    def test_set(**changes):
        clips = pd.DataFrame(
            {"id": list("abcd"), "audio_hash": list("abcd"), "mos": [1.0, 2, 3, 4]}
        )
        clips = clips.assign(split=["train", "test", "test", "test"]).assign(**changes)
        folder, predictions = workspace.data("corpora", "c"), workspace.data("predictions", "r")
        Corpus(CorpusInfo(title="", folder="", licence=""), clips).save(folder)
        test = Corpus.load(folder).split("test").clips
        outputs = {1: {"mos": np.random.default_rng().uniform(1, 5, 3)}}
        write_cells(predictions / "clips.parquet", [Cell("r", "c", "c.test", test, outputs)])
        write_json(predictions / "about.json", {"tests": {"c.test": {}}, "held_out": []})
        evaluate.run(workspace, "r")
        return read_json(workspace.reports("metrics", "r", "c.test.json"))["test_set"]

    same = {test_set(), test_set(id=list("wxyz")), test_set(audio_hash=list("zbcd"))}
    assert len(same) == 1
    assert len({*same, test_set(audio_hash=list("abcz")), test_set(mos=[1.0, 2, 3, 5])}) == 3


def test_a_label_stays_text_in_latex():
    text = as_latex("50%", [Grid("", ["a&b"], [["[\\input{x}_$]"], ["1 ± 2"]])], ["#\n\n~"])
    assert r"\caption{50\%}" in text and r"a\&b \\" in text and r"1 $\pm$ 2 \\" in text
    assert r"{[}\textbackslash{}input\{x\}\_\${]} \\" in text
    assert r"\# \textasciitilde{}" in text


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex, with booktabs")
def test_latex_compiles_with_any_name_and_fits_its_pages(tmp_path):
    names = [
        r"\input{absent}",
        r"\end{tabular}",
        "^^5cx",
        "[1em]",
        "*",
        "模型 🎧 τ",
        "a\x00\u200bb",
    ]
    names += ["".join(map(chr, range(start, start + 16))) for start in range(0, 0x250, 16)]
    names += ["“a” — ≤ ≥ … \u2013 \u2018 \u2019 e\u0301"]
    grid = Grid(" ".join(names[:7]), names[:2], [[name, name] for name in names * 3])
    (tmp_path / "table.tex").write_text(
        as_latex(names[0], [grid], names[:7] * 12), encoding="utf-8"
    )
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs,graphicx}"
        r"\begin{document}\input{table}\end{document}"
    )
    command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "paper"]
    status = subprocess.run(command, cwd=tmp_path, capture_output=True).returncode
    log = (tmp_path / "paper.log").read_text(errors="replace")
    assert status == 0 and not re.search("too large|Overfull|Missing character", log), log


def test_a_wide_table_is_cut_between_corpora_and_each_figure_keeps_its_place():
    header = ["Model", *(f"{corpus}: m{n}" for corpus in "abc" for n in range(3))]
    rows = [["x [1]", *(f"0.{n} [0.1, 0.9]" for n in range(9))], ["y", "1", *[""] * 8]]
    first, second = pieces(header, rows)
    assert (first.groups, second.groups) == ([("", 1), ("a", 3), ("b", 3)], [("", 1), ("c", 3)])
    assert [row[0].text for row in first.rows] == ["x [1]", "y"] and len(second.rows) == 1
    assert (second.header[2], second.rows[0][2]) == ("m1", ("0.7", ["[0.1, 0.9]"]))


def test_the_graph_has_a_box_for_each_kind_and_no_implied_arrow():
    trained = {"train@a": {"check"}, "train@b": {"check", "train@a"}}
    drawn = lay_out({"check": set(), **trained, "report": {"check", "train@b"}})
    heights = {label: y for label, _, y in drawn["boxes"]}
    assert sorted(heights, key=heights.get) == ["check", "train x2", "report"]
    assert len(drawn["arrows"]) == 2
