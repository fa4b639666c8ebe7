"""The first lines of delimited text, split into cells so that its layout can be found."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from perceptron_gui.files.tables.cells import is_amount, is_fraction, is_gap
from perceptron_gui.files.tables.options import BLANKS

_SAMPLE_ROWS = 200
_SAMPLE_CELLS = 20_000


@dataclass(frozen=True)
class TextRow:
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @cached_property
    def length(self) -> int:
        """The number of cells, without empty ones at the end."""
        return max((number for number, cell in enumerate(self.cells, 1) if cell), default=0)

    @cached_property
    def amounts(self) -> set[int]:
        """The columns whose cells were meant as numbers."""
        cells = enumerate(self.cells)
        return {column for column, cell in cells if is_amount(cell) or is_fraction(cell)}

    @cached_property
    def words(self) -> set[int]:
        return {column for column, cell in enumerate(self.cells) if not is_gap(cell)} - self.amounts


def each_row(lines: Iterable[str], separator: str) -> Iterator[TextRow]:
    """Split lines into rows, and stop at a cell that never ends."""
    if separator == BLANKS:
        lines = (line.replace("\t", " ").strip() for line in lines)
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            yield TextRow(line, [cell.strip() for cell in cells])
            line = reader.line_num + 1
    except csv.Error:
        yield TextRow(line, [])


def split(lines: Sequence[str], separator: str) -> list[TextRow]:
    """Return the first rows that are not blank."""
    rows: list[TextRow] = []
    cell_count = 0
    for row in each_row(lines, separator):
        if any(row.cells):
            rows.append(row)
            cell_count += len(row.cells)
        if len(rows) == _SAMPLE_ROWS or (cell_count > _SAMPLE_CELLS and len(rows) > 2):
            break
    return rows


def commonest(lengths: Iterable[int]) -> int:
    counts = Counter(lengths)
    return max(counts, key=lambda length: (counts[length], length), default=0)
