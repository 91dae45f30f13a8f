"""Write the profile's report."""

from earmark.core.workspace import Workspace
from earmark.reporting.report import write_report


def run(workspace: Workspace) -> None:
    write_report(workspace, workspace.reports("report.html"))
