"""`python -m earmark.stages STAGE [NAME...]`, as dvc.yaml calls it."""

import os
import sys
from pathlib import Path

from earmark.core import environment
from earmark.core.errors import exit_on_error
from earmark.core.files import remove_abandoned
from earmark.core.memory import collect_seldom
from earmark.core.registry import member
from earmark.core.template import RECORD
from earmark.core.workspace import WORK, Workspace


def main(stage: str, *names: str) -> None:
    workspace = Workspace()
    environment.require_tracked_code()
    if RECORD.exists():
        environment.require_installed_as_recorded(Path())
    if stage != "check":  # That one writes the record.
        environment.require_recorded_libraries(workspace.data("libraries.json"))
    remove_abandoned(WORK)
    member("earmark.stages", stage, "stage").run(workspace, *names)


if __name__ == "__main__":
    # NumPy's sums, such as a PCA's, would differ with the cores that a job got.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    collect_seldom()
    with exit_on_error():
        main(*sys.argv[1:])
