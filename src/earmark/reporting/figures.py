"""The report's figures."""

import io
from textwrap import fill
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from earmark.reporting.marks import MARK
from earmark.reporting.pages import data_url

# Names from users' data stay text, even with dollar signs in them.
matplotlib.rcParams.update({"text.parse_math": False, "font.size": 9})
LABEL_NAMES = {"listeners": "Listeners' MOS", "proxy": "Proxy score", "invented": "Invented score"}


def panels(count: int) -> tuple[Figure, Any]:
    figure = Figure(figsize=(3.3 * count + 0.6, 3.2), layout="constrained")
    axes = figure.subplots(1, count, squeeze=False)[0]
    for panel in axes:
        panel.spines[["top", "right"]].set_visible(False)
    return figure, axes


def as_url(figure: Figure) -> str:
    file = io.BytesIO()
    if mark := MARK.get():
        figure.suptitle(mark, color="#c00000", fontweight="bold", fontsize=9)
    figure.set_dpi(110)
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    # A palette makes the file a third as large.
    picture = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
    picture.quantize(method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(file, "PNG")
    return data_url(file.getvalue(), "image/png")


def _rows(points: pd.DataFrame, test: dict[str, Any]) -> pd.DataFrame:
    return points[(points["corpus"] == test["corpus"]) & (points["split"] == test["split"])]


def scatter(points: pd.DataFrame, test: dict[str, Any]) -> str:
    figure, (panel,) = panels(1)
    rows = _rows(points, test)
    panel.plot([1, 5], [1, 5], color="0.75", linewidth=1)
    panel.scatter(rows["mos"], rows["predicted"], s=10, alpha=0.5, linewidths=0)
    panel.set_title(fill(f"{test['title']}, {test['split']}", 45), fontsize=9)
    panel.set(xlabel=LABEL_NAMES[test["labels"]], ylabel="Predicted")
    return as_url(figure)


def components(rows: pd.DataFrame, explained_variance: list[float], label: str) -> str:
    """The columns pc1 and pc2, coloured by the MOS where there is one, and by degradation."""
    rated = rows["mos"].notna().all()
    figure, axes = panels(1 + rated)
    figure.set_figwidth(8.6)
    if rated:
        dots = axes[0].scatter(rows["pc1"], rows["pc2"], c=rows["mos"], s=12, linewidths=0)
        figure.colorbar(dots, label=label)
    kinds = rows.groupby(rows["degradation"].fillna("not stated"))
    colours = matplotlib.colormaps["tab10" if len(kinds) <= 10 else "tab20"]
    for number, (kind, members) in enumerate(kinds):
        style = {"color": colours(number % 20), "marker": "o^s"[number // 20 % 3], "linewidths": 0}
        axes[-1].scatter(members["pc1"], members["pc2"], s=12, label=kind, **style)
    columns = -(-len(kinds) // 18)
    place = {"loc": "center left", "bbox_to_anchor": (1, 0.5), "ncols": columns}
    axes[-1].legend(frameon=False, handletextpad=0, columnspacing=0.5, fontsize=7, **place)
    first, second = explained_variance
    for panel in axes:
        panel.set(xlabel=f"PC1 ({first:.0%})", ylabel=f"PC2 ({second:.0%})")
    return as_url(figure)


def pca(points: pd.DataFrame, test: dict[str, Any]) -> str:
    variance = test["pca"]["explained_variance"]
    return components(_rows(points, test), variance, LABEL_NAMES[test["labels"]])


def curves(table: pd.DataFrame, metric: str) -> str:
    figure, axes = panels(2)
    figure.set_size_inches(4.6, 1.9)
    for panel, column, label in zip(
        axes,
        ("loss", f"val_{metric}"),
        ("Training loss", f"Val. {metric.replace('_', ' ').upper()}"),
        strict=True,
    ):
        known = table.dropna(subset=column)
        panel.plot(known["epoch"], known[column], marker=".")
        panel.set(xlabel="Epoch", ylabel=label)
        panel.xaxis.get_major_locator().set_params(integer=True)
    return as_url(figure)
