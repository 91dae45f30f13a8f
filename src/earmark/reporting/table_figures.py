"""The figures that go with the tables."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from earmark.analysis.latent_tables import EmbeddingPicture, WeightsPicture
from earmark.reporting.figures import as_url, components, panels

_MOST_NAMED_CLASSES = 20


def _matrix(panel: Axes, counts: NDArray[np.int64], classes: list[str], title: str) -> None:
    shares = counts / counts.sum(1, keepdims=True).clip(1)
    panel.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    size = 7 if len(classes) <= _MOST_NAMED_CLASSES else 4.5
    panel.set_yticks(range(len(classes)), classes, fontsize=size)
    panel.set(xlabel=title, xticks=[])


def draw(picture: EmbeddingPicture | WeightsPicture) -> list[str]:
    if isinstance(picture, WeightsPicture):
        figure, (panel,) = panels(1)
        figure.set_figwidth(8)
        for test, shares in picture.weights.items():
            panel.plot(range(1, len(shares) + 1), shares, marker=".", label=test)
        panel.set(xlabel="Layer", ylabel="Share of the weight", ylim=(0, None))
        panel.xaxis.get_major_locator().set_params(integer=True)
        panel.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))
        return [as_url(figure)]

    first, second = picture.projection.points.T
    clips = picture.clips.assign(pc1=first, pc2=second)
    urls = [components(clips, picture.projection.explained_variance, "MOS")]
    if separation := picture.separation:
        classes = sorted(set(clips["degradation"]))
        figure, (votes, clusters) = panels(2)
        figure.set_size_inches(8.6, 3.2 if len(classes) <= _MOST_NAMED_CLASSES else 4.6)
        _matrix(votes, separation.confusion, classes, "The neighbours' vote, in the rows' order")
        # Each cluster is put under the class that most of it belongs to.
        order = np.argsort(separation.contingency.argmax(0), kind="stable")
        _matrix(clusters, separation.contingency[:, order], classes, "k-means cluster")
        urls.append(as_url(figure))
    return urls
