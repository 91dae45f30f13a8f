"""`python -m earmark.stages STAGE [NAME...]`, as dvc.yaml calls it."""

import sys

from earmark.core.errors import exit_on_error
from earmark.core.registry import member
from earmark.core.workspace import Workspace

if __name__ == "__main__":
    with exit_on_error():
        member("earmark.stages", sys.argv[1], "stage").run(Workspace(), *sys.argv[2:])
