"""A table as LaTeX, for a document that loads booktabs and graphicx."""

import unicodedata
from collections.abc import Iterator, Sequence

from earmark.analysis.grids import Grid
from earmark.reporting.layout import Entry, Piece, pieces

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
_LINES_ON_A_PAGE, _NOTES_ON_A_PAGE = 36, 14


def _character(character: str) -> str:
    """pdfLaTeX stops at a character that its fonts lack, so that is shown by its code point."""
    if " " <= character <= "~" or character in _ESCAPES or character in _KNOWN_TO_LATEX:
        return _ESCAPES.get(character, character)
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return rf"\{_ACCENTS[marks[0]]}{{{letter}}}"
    return f"{{[}}U+{ord(character):04X}{{]}}"


def _plain(text: str) -> str:
    spaced = unicodedata.normalize("NFC", " ".join(text.split()))
    return "".join(map(_character, spaced)).replace("--", "-{}-")


def _float(body: Sequence[str]) -> str:
    return "\n".join([r"\begin{table*}[tp]", *body, r"\end{table*}"])


def _cell(entry: Entry, stacked: bool) -> str:
    text, intervals = _plain(entry.text), _plain(" ".join(entry.intervals))
    if intervals and stacked:
        return rf"\begin{{tabular}}[t]{{@{{}}l@{{}}}}{text}\\\scriptsize {intervals}\end{{tabular}}"
    return rf"{text} {{\scriptsize {intervals}}}" if intervals else text


def _bodies(title: str, caption: str, piece: Piece) -> Iterator[list[str]]:
    """A float cannot cross pages, so a long piece makes several."""
    stacked = bool(piece.groups)
    head = [list(map(_plain, piece.header))]
    if piece.groups:
        head.insert(0, [rf"\multicolumn{{{n}}}{{l}}{{{_plain(name)}}}" for name, n in piece.groups])
    columns = "".join("r" if is_count else "l" for is_count in piece.is_count)
    step = _LINES_ON_A_PAGE // (1 + stacked)
    for start in range(0, len(piece.rows), step):
        rows = (
            [_cell(entry, stacked) for entry in row] for row in piece.rows[start : start + step]
        )
        yield [
            r"\centering",
            rf"\caption{{{_plain(f'{title} {caption}' + ' (continued)' * bool(start))}}}",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{columns}}}",
            *(r"\toprule", *map(_line, head), r"\midrule", *map(_line, rows), r"\bottomrule"),
            r"\end{tabular}}",
        ]


def _line(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"


def _notes(title: str, notes: Sequence[str]) -> Iterator[list[str]]:
    """They float too, or they would be left behind in the running text."""
    for start in range(0, len(notes), _NOTES_ON_A_PAGE):
        paragraphs = (rf"{_plain(note)}\par" for note in notes[start : start + _NOTES_ON_A_PAGE])
        yield [r"\raggedright\scriptsize", rf"\textbf{{Notes on {_plain(title)}}}\par", *paragraphs]


def as_latex(title: str, grids: Sequence[Grid], notes: Sequence[str]) -> str:
    bodies = [
        body
        for grid in grids
        for piece in pieces(grid.header, grid.rows)
        for body in _bodies(title, grid.caption, piece)
    ]
    floats = map(_float, [*bodies, *_notes(title, notes)])
    return "\n\n".join([r"% Needs \usepackage{booktabs,graphicx}.", *floats]) + "\n"
