"""The figures that go with the tables."""

import numpy as np
from numpy.typing import NDArray

from earmark.analysis.latent_tables import EmbeddingPicture, WeightsPicture
from earmark.reporting.figures import PANEL_WIDTH, as_url, components, panels, short


def _matrix(counts: NDArray[np.int64], classes: list[str], title: str, columns: str) -> str:
    figure, (panel,) = panels(1)
    figure.set_size_inches(PANEL_WIDTH, max(3.4, 1.2 + 0.1 * len(classes)))
    shares = counts / counts.sum(1, keepdims=True).clip(1)
    image = panel.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    figure.colorbar(image, label="Share of the class's clips", aspect=40)
    panel.set_yticks(range(len(classes)), list(map(short, classes)), fontsize=7)
    panel.set(title=title, xlabel=columns, xticks=[])
    return as_url(figure)


def draw(picture: EmbeddingPicture | WeightsPicture) -> list[str]:
    if isinstance(picture, WeightsPicture):
        figure, (panel,) = panels(1)
        figure.set_size_inches(PANEL_WIDTH, 3.6)
        for test, shares in picture.weights.items():
            panel.plot(range(1, len(shares) + 1), shares, marker=".", label=short(test))
        panel.set(xlabel="Layer", ylabel="Share of the weight", ylim=(0, None))
        panel.xaxis.get_major_locator().set_params(integer=True)
        figure.legend(frameon=False, loc="outside lower center", ncols=3)
        return [as_url(figure)]

    first, second = picture.projection.points.T
    clips = picture.clips.assign(pc1=first, pc2=second)
    urls = components(clips, picture.projection.explained_variance, "MOS")
    if not (separation := picture.separation):
        return urls
    classes = sorted(set(clips["degradation"]))
    # Each cluster is put under the class that most of it belongs to.
    clusters = separation.contingency[
        :, np.argsort(separation.contingency.argmax(0), kind="stable")
    ]
    return [
        _matrix(separation.confusion, classes, "15-NN vote", "Voted class, in the rows' order"),
        _matrix(clusters, classes, "k-means", "Cluster"),
        *urls,
    ]
