"""What a model's embeddings hold."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression


@dataclass(frozen=True)
class Projection:
    points: NDArray[np.float64]
    explained_variance: list[float]
    multiple_correlation: float
    """R: how well the two components together predict the MOS, by least squares."""


def project(embeddings: NDArray[np.floating], mos: NDArray[np.floating]) -> Projection:
    """The first two principal components of the embeddings, which are centred but not scaled."""
    pca = PCA(2, svd_solver="full")
    points = pca.fit_transform(embeddings.astype(np.float64))
    r_squared = LinearRegression().fit(points, mos).score(points, mos)
    shares = np.nan_to_num(pca.explained_variance_ratio_).tolist()
    return Projection(points, shares, float(np.sqrt(max(r_squared, 0))))
