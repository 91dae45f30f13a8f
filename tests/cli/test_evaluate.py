from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from earmark.metrics import bootstrap

RNG = np.random.default_rng(0)
VOTES = RNG.integers(1, 6, (12, 2))
PREDICTED = (VOTES.mean(1) + RNG.normal(0, 0.5, 12)).round(3)
NAMES = [f"=system{clip // 3}/{clip % 3}" for clip in range(12)]


@pytest.fixture(autouse=True)
def tables(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(bootstrap, "RESAMPLES", 50)
    predictions = pd.DataFrame({"path": [f"'{name}.flac" for name in NAMES], "mos": PREDICTED})
    predictions[::-1].to_csv("predictions.csv", index=False)
    votes = [
        {"File": f"C:\\audio\\{name}.wav", "System": name[1:8], "Rating": vote}
        for name, cast in zip(NAMES, VOTES, strict=True)
        for vote in cast
    ]
    pd.DataFrame(votes).to_csv("ratings.csv", sep=";", index=False)


def evaluated(earmark, *options):
    status, printed = earmark("evaluate", "predictions.csv", "ratings.csv", "-o", "o.csv", *options)
    return status, printed, pd.read_csv("o.csv") if status in (0, 3) else None


def measures(x, y):
    tests = (stats.pearsonr, stats.spearmanr, stats.kendalltau)
    return [np.mean((x - y) ** 2), *(test(x, y).statistic for test in tests)]


def test_agreement_by_clip_and_by_system_is_scipys(earmark):
    status, printed, rows = evaluated(earmark)
    by_system = measures(PREDICTED.reshape(4, 3).mean(1), VOTES.reshape(4, 6).mean(1))
    assert (status, printed) == (0, "")
    assert rows["count"].tolist() == [12] * 4 + [4] * 4
    assert rows["value"].tolist() == pytest.approx(
        measures(PREDICTED, VOTES.mean(1)) + by_system, abs=1e-6
    )
    assert rows["value"].between(rows["low"], rows["high"])[:4].all()


def test_another_scale_and_other_headers(earmark):
    ratings = {"Take": NAMES, "Quality": (VOTES.mean(1) - 1) * 25}
    pd.DataFrame(ratings).to_csv("ratings.csv", index=False)
    rows = evaluated(earmark, "--file", "Take", "--rated", "Quality", "--scale", 0, 100)[2]
    assert rows["value"].tolist() == pytest.approx(measures(PREDICTED, VOTES.mean(1)), abs=1e-6)


def test_clips_on_one_side_only_are_counted(earmark):
    rows = pd.read_csv("predictions.csv")
    rows.loc[0, "mos"], rows.loc[1, "path"] = np.nan, "other.wav"
    rows.to_csv("predictions.csv", index=False)
    status, printed, rows = evaluated(earmark)
    assert status == 3 and "2 of 12 rated clips have no prediction" in printed
    assert "1 of 11 predictions have no rating" in printed
    assert rows["value"][0] == pytest.approx(measures(PREDICTED[:10], VOTES[:10].mean(1))[0], 1e-5)


@pytest.mark.parametrize(
    ("predictions", "message"),
    [
        ("path,mos\na.wav,3\n", "0 rated clips have a prediction"),
        ("path,mos\na.wav,\n", "column of predictions is empty"),
        ("path,mos\n0.wav,3\n", "fits both"),
        ("path,mos\na.wav,3\na.wav,4\n", "row 3: a.wav is there twice"),
        ("path,mos\na.wav,good\n", "row 2: the prediction 'good' is not a number"),
    ],
)
def test_predictions_that_cannot_be_paired_are_refused(earmark, predictions, message):
    Path("predictions.csv").write_text(predictions)
    status, printed, _ = evaluated(earmark)
    assert status == 1 and message in printed


def test_an_input_is_not_replaced(earmark):
    before = Path("ratings.csv").read_text()
    assert earmark("evaluate", "predictions.csv", "ratings.csv", "-o", "ratings.csv")[0] == 1
    assert Path("ratings.csv").read_text() == before
