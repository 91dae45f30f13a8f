"""`earmark compare`: a paired test of any two runs, from their stored predictions."""

from typing import Annotated

from typer import Argument


def compare(
    first: Annotated[str, Argument(metavar="RUN", help="A name under 'runs' in params.yaml.")],
    second: Annotated[str, Argument(metavar="OTHER_RUN")],
) -> None:
    """Test whether two runs differ, on each split that both have been evaluated on."""
    from earmark.analysis.comparisons import compare as compare_cells
    from earmark.analysis.comparisons import comparison_grid
    from earmark.analysis.stored import read_cells
    from earmark.core.errors import EarmarkError
    from earmark.core.schema import unknown
    from earmark.core.workspace import Workspace

    workspace = Workspace()
    runs, sides = workspace.params["runs"], []
    for name in (first, second):
        if name not in runs:
            raise EarmarkError(unknown("run", name, runs))
        path = workspace.data("predictions", name, "clips.parquet")
        if not path.exists():
            raise EarmarkError(f"{name} has no predictions yet: run 'dvc repro predict@{name}'")
        sides.append({cell.test: cell for cell in read_cells(path)})
    records = []
    for test, cell in sides[0].items():
        if other := sides[1].get(test):
            if not cell.clips[["id", "mos"]].equals(other.clips[["id", "mos"]]):
                raise EarmarkError(f"the runs saw different copies of {test}: run 'dvc repro'")
            for measure in ("mse", "lcc", "srcc"):
                records.append(compare_cells([(cell, other)], measure, measure.upper()))
    if not records:
        raise EarmarkError("the runs share no test corpus: add one to evaluation.corpora")
    print(comparison_grid(records).markdown())
