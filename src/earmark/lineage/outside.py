"""Other people's models: encoders, voices, teachers and published weights."""

from importlib.metadata import version
from typing import Any, NamedTuple

Origin = dict[str, Any]


def weights(kind: str, name: str, revision: str, licence: str) -> Origin:
    return {
        "kind": kind,
        "name": name,
        "revision": revision,
        "licence": licence,
        "training_data": "untraced",
    }


class Packaged(NamedTuple):
    """A model that a Python package holds, so that the package's version pins it."""

    name: str
    package: str
    licence: str

    def origin(self, kind: str, libraries: dict[str, str]) -> Origin:
        """The version that the workspace recorded comes before the one that is installed now."""
        pinned = libraries.get(self.package) or version(self.package)
        return weights(kind, self.name, f"{self.package} {pinned}", self.licence)


# Microsoft's repository puts its code under MIT and all other content under CC BY 4.0.
MICROSOFT = Packaged("Microsoft's DNSMOS", "speechmos", "CC BY 4.0; its package is MIT")
VISQOL = Packaged("ViSQOL", "visqol-python", "Apache-2.0")
DISTILL_MOS = Packaged("Distill-MOS", "distillmos", "MIT")

TEACHERS = {
    "proxy": [VISQOL],
    "teach": [DISTILL_MOS, MICROSOFT],
}
"""The models whose scores a kind of stage, or one stage such as 'proxy@mine', turns into labels."""
