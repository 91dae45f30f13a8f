"""The model that ships in the package."""

from pathlib import Path

NAME = "earmark"
SHIPPED = Path(__file__).parents[1] / "shipped"
