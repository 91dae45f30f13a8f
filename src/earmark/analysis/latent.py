"""What a model's embeddings hold. They are never scaled first, as in the DNSMOS-C paper's code."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier

from earmark.analysis.cells import Cell
from earmark.core.errors import EarmarkError

NEIGHBOURS = 15
FEWEST_CLIPS = 4
"""With fewer, two components fit any ratings exactly."""


@dataclass(frozen=True)
class Projection:
    points: NDArray[np.float64]
    explained_variance: list[float]

    def fitted(self, mos: NDArray[np.floating]) -> NDArray[np.float64]:
        """The MOS by least squares from both components. Its correlation with the MOS is R."""
        return LinearRegression().fit(self.points, mos).predict(self.points)


def project(embeddings: NDArray[np.floating]) -> Projection:
    """The first two principal components."""
    if len(embeddings) < FEWEST_CLIPS:
        raise EarmarkError(f"a PCA needs {FEWEST_CLIPS} clips, and there are {len(embeddings)}")
    pca = PCA(2, svd_solver="full")
    points = pca.fit_transform(embeddings.astype(np.float64))
    return Projection(points, np.nan_to_num(pca.explained_variance_ratio_).tolist())


def fitted_mos(cell: Cell, projections: Sequence[Projection]) -> Cell:
    """Each seed's fit of the MOS from its two components. The LCC of this cell is R."""
    mos = cell.clips["mos"].to_numpy()
    return cell.scoring([projection.fitted(mos) for projection in projections], cell.clips)


@dataclass(frozen=True)
class Separation:
    """How well the embeddings tell classes apart, with labels and without."""

    truth: NDArray[np.intp]
    votes: NDArray[np.intp]
    """15 nearest neighbours' on a held-out 30%. The papers call their accuracy clustering's."""
    confusion: NDArray[np.int64]
    """True class x the neighbours' vote, both in sorted order."""
    nmi: float
    ari: float
    contingency: NDArray[np.int64]
    """True class x k-means cluster, with as many clusters as classes."""


def separate(embeddings: NDArray[np.floating], classes: NDArray[Any]) -> Separation:
    names, classes = np.unique(classes, return_inverse=True)
    try:
        known, unknown, known_classes, truth = train_test_split(
            embeddings, classes, test_size=0.3, random_state=0, stratify=classes
        )
        votes = KNeighborsClassifier(NEIGHBOURS).fit(known, known_classes).predict(unknown)
    except ValueError as error:
        raise EarmarkError(f"too few clips for a {NEIGHBOURS}-neighbour test: {error}") from None
    clusters = KMeans(len(names), n_init=10, random_state=0).fit_predict(embeddings)
    return Separation(
        truth=truth,
        votes=votes,
        confusion=metrics.confusion_matrix(truth, votes, labels=range(len(names))),
        nmi=float(metrics.normalized_mutual_info_score(classes, clusters)),
        ari=float(metrics.adjusted_rand_score(classes, clusters)),
        contingency=metrics.cluster.contingency_matrix(classes, clusters),
    )
