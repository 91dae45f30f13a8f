"""A table as text, ready to be shown."""

import re
from dataclasses import dataclass


def plain(text: str) -> str:
    """Text that Markdown shows as it is."""
    return re.sub(r"[\\`*<>|&]|\](?=\()|(?<!\w)_|_(?!\w)", r"\\\g<0>", " ".join(text.split()))


@dataclass(frozen=True)
class Grid:
    caption: str
    header: list[str]
    rows: list[list[str]]

    def markdown(self) -> str:
        header, *rows = (f"| {' | '.join(map(plain, row))} |" for row in (self.header, *self.rows))
        table = "\n".join([header, "|---" * len(self.header) + "|", *rows])
        return f"{plain(self.caption)}\n\n{table}".strip()
