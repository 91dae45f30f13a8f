"""A table as LaTeX, for a document that loads booktabs and graphicx."""

import unicodedata
from collections.abc import Sequence

from earmark.analysis.grids import Grid

# Braces around brackets and stars keep the `\\` of the line before from reading them.
_ESCAPES = (
    {character: "\\" + character for character in "#$%&_{}"}
    | {character: f"{{{character}}}" for character in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\texttt{\char34}",
        "`": r"\textasciigrave{}",
        "±": r"$\pm$",
        "\N{MULTIPLICATION SIGN}": r"$\times$",
        "\N{MICRO SIGN}": r"$\mu$",
        "≤": r"$\le$",
        "≥": r"$\ge$",
    }
)
_KNOWN_TO_LATEX = (
    "ßæÆœŒøØłŁ°§“”—…\N{EN DASH}\N{LEFT SINGLE QUOTATION MARK}\N{RIGHT SINGLE QUOTATION MARK}"
)
_ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
                    "`'^~=u.\"rHvc", strict=True))  # fmt: skip
_ROWS_ON_A_PAGE = 36


def _character(character: str) -> str:
    """pdfLaTeX stops at a character that its fonts lack, so that is shown by its code point."""
    if " " <= character <= "~" or character in _ESCAPES or character in _KNOWN_TO_LATEX:
        return _ESCAPES.get(character, character)
    letter, *marks = unicodedata.normalize("NFD", character)
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return rf"\{_ACCENTS[marks[0]]}{{{letter}}}"
    return f"{{[}}U+{ord(character):04X}{{]}}"


def _plain(text: str) -> str:
    spaced = unicodedata.normalize("NFC", " ".join(text.split()))
    return "".join(map(_character, spaced)).replace("--", "-{}-")


def _float(body: Sequence[str]) -> str:
    return "\n".join([r"\begin{table*}[tp]", *body, r"\end{table*}"])


def _tabular(caption: str, header: list[str], rows: list[list[str]]) -> list[str]:
    first, *lines = (" & ".join(map(_plain, row)) + r" \\" for row in (header, *rows))
    return [
        r"\centering",
        rf"\caption{{{_plain(caption)}}}",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        rf"\begin{{tabular}}{{{'l' * len(header)}}}",
        *(r"\toprule", first, r"\midrule", *lines, r"\bottomrule"),
        r"\end{tabular}}",
    ]


def as_latex(title: str, grids: Sequence[Grid], notes: Sequence[str]) -> str:
    """A float cannot cross pages, so a long grid makes several. The notes go with the first."""
    bodies = [
        _tabular(
            f"{title} {'Continued.' if start else grid.caption}",
            grid.header,
            grid.rows[start : start + _ROWS_ON_A_PAGE],
        )
        for grid in grids
        for start in range(0, len(grid.rows), _ROWS_ON_A_PAGE)
    ] or [[]]
    if notes:
        bodies[0] += [
            r"\par\smallskip\raggedright\scriptsize",
            *(rf"{_plain(n)}\par" for n in notes),
        ]
    return "\n\n".join([r"% Needs \usepackage{booktabs,graphicx}.", *map(_float, bodies)]) + "\n"
