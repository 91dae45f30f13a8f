"""Cells that are safe to open in a spreadsheet."""


def as_text(cell: str) -> str:
    """`cell`, with a leading apostrophe if a spreadsheet would run it as a formula."""
    return f"'{cell}" if cell.startswith(("=", "+", "-", "@", "\t", "\r")) else cell
