"""`earmark report`: the report of a pipeline that has not finished."""


def report() -> None:
    """Write reports/<profile>/draft.html from whatever results exist, and run no stage."""
    from earmark.core.errors import EarmarkError
    from earmark.core.workspace import PARAMS, Workspace
    from earmark.reporting.report import write_report

    if not PARAMS.exists():
        raise EarmarkError(f"there is no {PARAMS} here: run this in a workspace")
    workspace = Workspace()
    # report.html belongs to DVC, which would find it changed.
    path = workspace.reports("draft.html")
    pending = write_report(workspace, path)
    print(path)
    if pending:
        print(f"Stages with no results yet: {', '.join(pending)}")
