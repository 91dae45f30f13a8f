"""Polynomials from the P.835 network's outputs to the listeners' scale, highest power first."""

import numpy as np
from numpy.typing import NDArray

STANDARD = {
    "SIG": (-0.08397278, 1.22083953, 0.0052439),
    "BAK": (-0.13166888, 1.60915514, -0.39604546),
    "OVRL": (-0.06766283, 1.11546468, 0.04602535),
}
_PERSONALIZED = {
    "SIG": (-0.01019296, 0.02751166, 1.19576786, -0.24348726),
    "BAK": (-0.04976499, 0.44276479, -0.1644611, 0.96883132),
    "OVRL": (-0.00533021, 0.005101, 1.18058466, -0.11236046),
}


def calibrate(score: str, raw: NDArray[np.float64], personalized: bool) -> NDArray[np.floating]:
    """`score` is SIG, BAK or OVRL. The result is not clamped to 1-5."""
    return np.polyval((_PERSONALIZED if personalized else STANDARD)[score], raw)


def fit_calibration(raw: NDArray[np.floating], rated: NDArray[np.floating]) -> NDArray[np.float64]:
    """The least-squares quadratic, as Microsoft's are, provided that it rises over all of `raw`.

    Otherwise a rising line, or else a shift: a calibration never reorders the clips.
    """
    raw = raw.astype(np.float64)
    for degree in (2, 1):
        if len(np.unique(raw)) > degree + 1:
            fitted = np.polyfit(raw, rated, degree)
            if (np.polyval(np.polyder(fitted), [raw.min(), raw.max()]) > 0).all():
                return np.pad(fitted, (2 - degree, 0))
    return np.array([0, 1, np.mean(rated - raw)])
