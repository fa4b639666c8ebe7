"""A table that fits the page of a plain article. One that is too wide is set in parts."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from perceptron_gui.explain.statement import Statement
from perceptron_gui.explain.step_table import Cell
from perceptron_gui.text.markup import latex_number, one_line
from perceptron_gui.text.numbers import show
from perceptron_gui.text.pdflatex import DEFINITIONS, ems, printable

# These are `article`'s narrowest text width, its 8-point em and a column's gap, all in points.
_PAGE, _EM, _GAP = 345.0, 8.5, 6.0
_NAME_EMS = 7.0
_LONGEST_NAME = 120


class _MeasuredColumn:
    """A column whose cells are kept as one text, since there may be millions."""

    def __init__(self, name: str) -> None:
        self.heading, self._ems = _typeset(name)
        self._cells = io.StringIO()

    @property
    def width(self) -> float:
        return self._ems * _EM + _GAP

    def add(self, cell: Cell) -> None:
        text, width = _typeset(cell)
        self._cells.write(f"{text}\n")
        self._ems = max(self._ems, width)

    def cells(self) -> list[str]:
        return self._cells.getvalue().splitlines()


def latex_table(
    statement: Statement, header: Sequence[str], rows: Iterable[Sequence[Cell]], seam: int
) -> Iterator[str]:
    """Yield the lines.

    Each part repeats the first column, and one starts at `seam` if that is free.
    """
    columns = [*map(_MeasuredColumn, header)]
    for row in rows:
        for column, cell in zip(columns, row, strict=True):
            column.add(cell)
    room = _PAGE - columns[0].width
    parts = min(
        _parts(columns[1:seam], room) + _parts(columns[seam:], room),
        _parts(columns[1:], room),
        key=len,
    )
    yield r"% Needs \usepackage{longtable}"
    yield r"\begingroup"
    yield DEFINITIONS
    yield r"\begin{flushleft}\small"
    for topic, text in statement.items():
        # Anywhere in a name that is printed by numbers, the line may break.
        breakable = printable(text).replace(r"\codepoint", r"\allowbreak\codepoint")
        yield rf"\textbf{{{topic}.}} {breakable}\par"
    yield r"\end{flushleft}"
    yield rf"\fontsize{{8}}{{10}}\selectfont\setlength{{\tabcolsep}}{{{_GAP / 2:g}pt}}"
    for number, part in enumerate(parts, 1):
        shown = [columns[0], *part]
        yield rf"\begin{{longtable}}[l]{{r|{'r' * len(part)}}}"
        if len(parts) > 1:
            title = rf"\rlap{{\itshape Part {number} of {len(parts)}}}"
            yield rf"\multicolumn{{{len(shown)}}}{{l}}{{{title}}} \\[2pt]"
        yield " & ".join(column.heading for column in shown) + r" \\ \hline \endhead"
        for cells in zip(*(column.cells() for column in shown), strict=True):
            yield " & ".join(cells) + r" \\"
        yield r"\end{longtable}"
    yield r"\endgroup"


def _parts(columns: list[_MeasuredColumn], room: float) -> list[list[_MeasuredColumn]]:
    parts: list[list[_MeasuredColumn]] = []
    left = 0.0
    for column in columns:
        if column.width > left:
            parts.append([])
            left = room
        parts[-1].append(column)
        left -= column.width
    return parts


@lru_cache(maxsize=4096, typed=True)
def _typeset(cell: Cell) -> tuple[str, float]:
    """Return a cell's LaTeX, and its width in ems."""
    if isinstance(cell, float):
        return f"${latex_number(cell)}$", ems(show(cell).replace("e", " × 10"))
    text = one_line(str(cell))
    if re.fullmatch("-[0-9]{1,9}", text):
        text = text.replace("-", "−")
    lines = _lines(text)
    stacked = r"\strut\\".join(map(printable, lines))
    if len(lines) > 1:
        stacked = rf"\begin{{tabular}}[b]{{@{{}}r@{{}}}}{stacked}\end{{tabular}}"
    return stacked, max(map(ems, lines))


def _lines(name: str) -> list[str]:
    """Break a long name into a few lines, between words if possible."""
    if len(name) > _LONGEST_NAME:
        name = f"{name[: _LONGEST_NAME // 2]}…{name[-_LONGEST_NAME // 2 :]}"
    stem, bracket, rest = name.rpartition("(")
    if stem.strip() and ems(name) > _NAME_EMS - 2:
        return [*_wrapped(stem), *_wrapped(bracket + rest)]
    return _wrapped(name)


def _wrapped(name: str) -> list[str]:
    if ems(name) <= _NAME_EMS + 3:
        return [name.strip()]
    room, lines = min(max(_NAME_EMS, ems(name) / 4), 30.0), [""]
    for word in re.findall("[^ _]*[ _]?", name):
        for piece in [word] if ems(word) <= room + 3 else word:
            if lines[-1] and ems((lines[-1] + piece).rstrip()) > room and piece.strip():
                lines.append("")
            lines[-1] += piece
    return [line.strip() for line in lines]
