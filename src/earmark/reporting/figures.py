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
PANEL_WIDTH = 4.9
"""In inches. Two fit across a laptop, and one can still be read on a phone."""
_LONGEST_NAME = 24


def short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"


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
    panel.locator_params(integer=True)
    return as_url(figure)


def components(rows: pd.DataFrame, explained_variance: list[float], label: str) -> list[str]:
    """The columns pc1 and pc2, coloured by the MOS where there is one, and by degradation."""

    def plane(height: float) -> tuple[Figure, Any]:
        figure, (panel,) = panels(1)
        figure.set_size_inches(PANEL_WIDTH, height)
        first, second = explained_variance
        panel.set(xlabel=f"PC1 ({first:.0%})", ylabel=f"PC2 ({second:.0%})")
        return figure, panel

    urls = []
    if rows["mos"].notna().all():
        figure, panel = plane(3.4)
        dots = panel.scatter(rows["pc1"], rows["pc2"], c=rows["mos"], s=12, linewidths=0)
        figure.colorbar(dots, label=label)
        urls.append(as_url(figure))
    kinds = rows.groupby(rows["degradation"].fillna("not stated"))
    is_short = len(kinds) <= 10
    figure, panel = plane(3.4 if is_short else 3.4 + 0.045 * len(kinds))
    colours = matplotlib.colormaps["tab10" if is_short else "tab20"]
    drawn = []
    for number, (_, members) in enumerate(kinds):
        style = {"color": colours(number % 20), "marker": "o^s"[number // 20 % 3], "linewidths": 0}
        drawn.append(panel.scatter(members["pc1"], members["pc2"], s=12, **style))
    place = (
        {"loc": "outside right center"} if is_short else {"loc": "outside lower center", "ncols": 3}
    )
    names = [short(kind) for kind, _ in kinds]
    figure.legend(
        drawn, names, frameon=False, handletextpad=0, columnspacing=0.5, fontsize=7, **place
    )
    return [*urls, as_url(figure)]


def pca(points: pd.DataFrame, test: dict[str, Any]) -> list[str]:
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
        panel.set(xlabel="Epoch", ylabel=label, xlim=(0, 1.05 * table["epoch"].max()))
        panel.xaxis.get_major_locator().set_params(integer=True)
    return as_url(figure)
