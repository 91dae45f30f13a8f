"""The report's figures."""

import io
from typing import Any

import matplotlib
import pandas as pd
from matplotlib.figure import Figure

from earmark.reporting.pages import data_url

# Names from users' data stay text, even with dollar signs in them.
matplotlib.rcParams.update({"text.parse_math": False, "font.size": 9})
LABEL_NAMES = {"listeners": "Listeners' MOS", "proxy": "Proxy score"}


def _panels(count: int) -> tuple[Figure, Any]:
    figure = Figure(figsize=(3.3 * count + 0.6, 3.2), layout="constrained")
    axes = figure.subplots(1, count, squeeze=False)[0]
    for panel in axes:
        panel.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _as_url(figure: Figure) -> str:
    file = io.BytesIO()
    figure.savefig(file, format="png", dpi=110, metadata={"Software": None})
    return data_url(file.getvalue(), "image/png")


def _rows(points: pd.DataFrame, test: dict[str, Any]) -> pd.DataFrame:
    return points[(points["corpus"] == test["corpus"]) & (points["split"] == test["split"])]


def scatter(points: pd.DataFrame, tests: list[dict[str, Any]]) -> str:
    figure, axes = _panels(len(tests))
    for panel, test in zip(axes, tests, strict=True):
        rows = _rows(points, test)
        panel.plot([1, 5], [1, 5], color="0.75", linewidth=1)
        panel.scatter(rows["mos"], rows["predicted"], s=10, alpha=0.5, linewidths=0)
        title = f"{test['corpus']}, {test['split']}"
        panel.set(title=title, xlabel=LABEL_NAMES[test["labels"]], ylabel="Predicted")
    return _as_url(figure)


def pca(points: pd.DataFrame, test: dict[str, Any]) -> str:
    figure, (by_mos, by_kind) = _panels(2)
    figure.set_figwidth(8.6)
    rows = _rows(points, test)
    dots = by_mos.scatter(rows["pc1"], rows["pc2"], c=rows["mos"], s=12, linewidths=0)
    figure.colorbar(dots, label=LABEL_NAMES[test["labels"]])
    for kind, members in rows.groupby(rows["degradation"].fillna("not stated")):
        by_kind.scatter(members["pc1"], members["pc2"], s=12, linewidths=0, label=kind)
    by_kind.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5), handletextpad=0)
    first, second = test["pca"]["explained_variance"]
    for panel in (by_mos, by_kind):
        panel.set(xlabel=f"PC1 ({first:.0%})", ylabel=f"PC2 ({second:.0%})")
    return _as_url(figure)


def curves(table: pd.DataFrame, metric: str) -> str:
    figure, axes = _panels(2)
    figure.set_figheight(2.2)
    for panel, column, label in zip(
        axes,
        ("loss", f"val_{metric}"),
        ("Training loss", f"Validation {metric.upper()}"),
        strict=True,
    ):
        known = table.dropna(subset=column)
        panel.plot(known["epoch"], known[column], marker=".")
        panel.set(xlabel="Epoch", ylabel=label)
        panel.xaxis.get_major_locator().set_params(integer=True)
    return _as_url(figure)
