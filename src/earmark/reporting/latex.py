"""A table as LaTeX, for a document that loads booktabs and graphicx."""

from collections.abc import Sequence

from earmark.analysis.grids import Grid

# Braces around brackets and stars keep the `\\` of the line before from reading them.
_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "#$%&_{}"}
    | {character: f"{{{character}}}" for character in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "±": r"$\pm$",
    }
)


def _plain(text: str) -> str:
    return " ".join(text.split()).translate(_ESCAPES)


def _float(title: str, grid: Grid) -> str:
    header, *rows = (" & ".join(map(_plain, row)) + r" \\" for row in (grid.header, *grid.rows))
    return "\n".join(
        [
            r"\begin{table*}",
            r"\centering",
            rf"\caption{{{_plain(f'{title} {grid.caption}')}}}",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{'l' * len(grid.header)}}}",
            *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
            r"\end{tabular}}",
            r"\end{table*}",
        ]
    )


def as_latex(title: str, grids: Sequence[Grid], notes: Sequence[str]) -> str:
    parts = [r"% Needs \usepackage{booktabs,graphicx}.", *(_float(title, grid) for grid in grids)]
    return "\n\n".join([*parts, *(rf"{{\footnotesize {_plain(n)}\par}}" for n in notes)]) + "\n"
