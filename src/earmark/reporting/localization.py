"""A localizer's DET curves and examples, from its stored verdicts on a test split."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import stats
from sklearn.metrics import det_curve

from earmark.audio.frames import FRAME_SAMPLES
from earmark.audio.units import SAMPLE_RATE
from earmark.metrics.bootstrap import RESAMPLES
from earmark.reporting.figures import as_url, panels
from earmark.reporting.pages import data_url, spectrogram_url
from earmark.synthesis.storage import StoredSet, encode

_TICKS = np.array([0.001, 0.01, 0.05, 0.2, 0.5, 0.8])
_CURVES_A_PANEL = 7
_EXAMPLE_FRAMES = 40
_LEAD_FRAMES = 8


def _counts(rows: pd.DataFrame) -> NDArray[np.int64]:
    """For each utterance, the numerator and the denominator of its F1."""
    flagged = [probability > 0.5 for probability in rows["probability"]]
    pairs = zip(flagged, rows["labels"], strict=True)
    return np.array([(2 * truth[flags].sum(), flags.sum() + truth.sum()) for flags, truth in pairs])


def f1_interval(rows: pd.DataFrame | None) -> dict[str, float]:
    """95%, from resampling whole utterances, whose frames are no independent evidence."""
    if rows is None:
        return {}
    rng, even = np.random.default_rng(0), np.full(len(rows), 1 / len(rows))
    hits, counted = (rng.multinomial(len(rows), even, RESAMPLES) @ _counts(rows)).T
    low, high = np.percentile(hits / counted.clip(1), [2.5, 97.5])
    return {"low": float(low), "high": float(high)}


def det_points(rows: pd.DataFrame) -> tuple[NDArray[Any], NDArray[Any]] | None:
    """The shares of false alarms and of misses at each threshold, if there can be both."""
    labels, logits = (np.concatenate(rows[name].tolist()) for name in ("labels", "logit"))
    return det_curve(labels, logits)[:2] if 0 < labels.sum() < len(labels) else None


def det_figures(rows: pd.DataFrame, titles: dict[str, str]) -> list[str]:
    """A few classes to a figure, each over the curve of all classes."""
    points = {code: det_points(members) for code, members in rows.groupby("distortion")}
    codes = [code for code in titles if points.get(code)]
    overall, ticks, urls = det_points(rows), stats.norm.ppf(_TICKS), []
    for first in range(0, len(codes), _CURVES_A_PANEL):
        figure, (panel,) = panels(1)
        figure.set_size_inches(3.6, 4.4)
        panel.plot(ticks, ticks, color="0.85", linewidth=1)
        curves = {"all": overall}
        curves |= {f"{c} {titles[c]}": points[c] for c in codes[first : first + _CURVES_A_PANEL]}
        for label, curve in curves.items():
            style: dict[str, Any] = {"color": "black", "linestyle": "--"} if label == "all" else {}
            shares = np.clip(np.array(curve), 1e-4, 1 - 1e-4)
            panel.plot(*stats.norm.ppf(shares), label=label, linewidth=1.2, **style)
        for axis in (panel.xaxis, panel.yaxis):
            axis.set_ticks(ticks, [f"{100 * tick:g}" for tick in _TICKS])
        limits = ticks[[0, -1]]
        panel.set(xlim=limits, ylim=limits, xlabel="False alarms (%)", ylabel="Misses (%)")
        figure.legend(loc="outside lower center", ncols=2, frameon=False, fontsize=7.5)
        urls.append(as_url(figure))
    return urls


def examples(rows: pd.DataFrame, stored: StoredSet) -> list[dict[str, Any]]:
    """The utterances at five ranks of F1, so that failures are as likely to show as successes.

    The report is pushed, so restricted audio is left out, and its spectrogram too.
    """
    restricted = any(source["restricted"] for source in stored.description["sources"].values())
    positions = pd.Series(range(len(stored)), stored.manifest["id"])
    partly = stored.manifest.loc[~stored.manifest["full"], "id"]
    damaged = rows[rows["labels"].map(np.any) & rows["id"].isin(partly)]
    if damaged.empty:
        return []
    hits, counted = _counts(damaged).T
    ranked = damaged.assign(f1=hits / counted).sort_values("f1", kind="stable")
    ranks = {round(share * (len(ranked) - 1)): share for share in (0.9, 0.7, 0.5, 0.3, 0.1)}
    shown = []
    for rank, share in ranks.items():
        row = ranked.iloc[rank]
        latest = len(row["labels"]) - _EXAMPLE_FRAMES
        first = max(0, min(int(row["labels"].argmax()) - _LEAD_FRAMES, latest))
        frames = slice(first, first + _EXAMPLE_FRAMES)
        audio = stored.audio(
            positions[row["id"]], first * FRAME_SAMPLES, frames.stop * FRAME_SAMPLES
        )
        shown.append(
            {
                "id": row["id"],
                "code": row["distortion"],
                "f1": row["f1"],
                "percentile": round(100 * share),
                "start": first * FRAME_SAMPLES / SAMPLE_RATE,
                "seconds": len(audio) / SAMPLE_RATE,
                "frame_percent": 100 * FRAME_SAMPLES / len(audio),
                "truth": row["labels"][frames].tolist(),
                "predicted": (row["probability"][frames] > 0.5).tolist(),
                "audio": None if restricted else data_url(encode(audio), "audio/flac"),
                "spectrogram": None if restricted else spectrogram_url(audio),
            }
        )
    return shown
