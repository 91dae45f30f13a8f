"""`earmark ship`: put a trained diagnoser into the package."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def ship(
    name: Annotated[str, Argument(help="A diagnoser of this workspace.")],
    into: Annotated[Path, Option(file_okay=False, help="The package's folder for it.")] = Path(
        "src/earmark/shipped"
    ),
) -> None:
    """Copy a diagnoser's weights into the package, with a frozen record of their lineage."""
    from earmark.lineage.shipping import copy_into_package

    print(
        f"Shipped weights {copy_into_package(name, into)}. Now bring {into}/README.md up to date."
    )
