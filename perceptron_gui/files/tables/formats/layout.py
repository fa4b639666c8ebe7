"""This module finds the separator, the decimal mark and the header from the first lines."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import filterfalse

from perceptron_gui.base.errors import InputError
from perceptron_gui.files.tables.cells import (
    COMMA,
    POINT,
    NumberFormat,
    has_two_readings,
    is_fraction,
    is_gap,
    is_number,
)
from perceptron_gui.files.tables.formats.header import DataShape, type_and_role_rows
from perceptron_gui.files.tables.formats.refusals import no_rows
from perceptron_gui.files.tables.formats.rows import TextRow, commonest, split
from perceptron_gui.files.tables.formats.text import COMMENT
from perceptron_gui.files.tables.headings import hints_at_class
from perceptron_gui.files.tables.options import BLANKS, OptionNeeded, ReadOptions
from perceptron_gui.files.tables.table import check_size
from perceptron_gui.text.names import quoted
from perceptron_gui.text.numbers import counted

SEPARATORS = {",": "commas", "\t": "tabs", ";": "semicolons", "|": "bars", BLANKS: "blanks"}

_SAMPLE_LINES = 2_000
_UNSPLIT = re.compile(r"[0-9][,;|\t]|[,;|\t][0-9]")


@dataclass(frozen=True)
class TextLayout:
    separator: str
    number_format: NumberFormat
    headings: list[str] | None
    width: int
    rows: list[TextRow]
    """The first rows of data, of which there is at least one."""
    notes: tuple[str, ...] = ()
    roles: Sequence[str] = ()
    """The row under the header that says what each column is for, if there is one."""

    @cached_property
    def fields(self) -> int:
        """How many cells to parse. One is spare, for a cell too many or a last separator."""
        return max(self.width, *(len(row.cells) for row in self.rows)) + 1

    @property
    def is_ragged(self) -> bool:
        """Whether the lines are prose, or too unlike to be rows with a fault."""
        wordy = sum(len(row.words) - 3 * len(row.amounts) for row in self.rows) > 0
        if self.separator == BLANKS and wordy:
            return True
        lengths = Counter(len(row.cells) for row in self.rows)
        return len(self.rows) > 3 and 4 * max(lengths.values()) < 3 * len(self.rows)


def find_layout(lines: Sequence[str], options: ReadOptions) -> TextLayout:
    separator = _stated_separator(options.separator)
    body = [COMMENT.sub("", line) for line in lines[: options.skip_lines + _SAMPLE_LINES]]
    if separator is None:
        seen = "".join(body).replace("\t", f"\t{BLANKS}")
        marks = [mark for mark in SEPARATORS if mark in seen] or [","]
        separator = max(marks, key=lambda mark: _fit(split(body, mark)))
    rows = split(body, separator)
    if not rows:
        raise no_rows()
    declarations = [] if options.header is False else type_and_role_rows(rows)
    others = [row for row in rows if row not in declarations]
    shape = DataShape(others, separator)
    check_size(0, shape.length)
    header, start = shape.header_and_start(lines, True if declarations else options.header)
    last_declared = max((row.line for row in declarations), default=0)
    data = [row for row in others[start:] if row.line > last_declared]
    if not data:
        raise no_rows()
    headings = None if header is None else shape.headings(header, data)
    number_format = _with_fractions(
        _notation(data, separator, options.decimal), data, headings or []
    )
    _check_numbers(data[0], number_format)
    width = len(headings) if headings else commonest(len(row.cells) for row in data)
    notes: tuple[str, ...] = ()
    header_line = header.line if header else 0
    if above := [row.line for row in rows if header_line != row.line < data[0].line]:
        notes = (f"Skipped {counted(len(above), 'line')} above the data, from line {above[0]}.",)
    # Blanks lose the empty cells that put a role under its column.
    roles = declarations[1].cells if declarations[1:] and separator != BLANKS else ()
    return TextLayout(separator, number_format, headings, width, data, notes, roles)


def _with_fractions(
    number_format: NumberFormat, rows: list[TextRow], headings: list[str]
) -> NumberFormat:
    """Allow fractions if they share a column with plain numbers, or are all that there is.

    Otherwise 1/2 may be a date or a score.
    """
    wider = replace(number_format, fractions=True)
    features = zip(*(row.cells[: row.length - 1] for row in rows if row.length > 1), strict=False)
    classes = {i for i, heading in enumerate(headings) if hints_at_class(heading)}
    columns = [set(filterfalse(is_gap, c)) for i, c in enumerate(features) if i not in classes]
    # Note which of the two each column has, if it has nothing but numbers and fractions.
    kinds = [
        {is_fraction(cell) for cell in cells}
        for cells in columns
        if all(wider.number(cell) is not None for cell in cells)
    ]
    only_fractions = kinds.count({True}) == len(columns) > 1
    return wider if only_fractions or {True, False} in kinds else number_format


def _check_numbers(first: TextRow, number_format: NumberFormat) -> None:
    """Refuse numbers that would pass for words. Beside plain numbers, fractions may be dates."""
    opened = {cell[0] for cell in first.cells if is_number(cell[1:])}
    closed = {cell[-1] for cell in first.cells if is_number(cell[:-1])}
    if ("[" in opened and "]" in closed) or ("(" in opened and ")" in closed):
        raise InputError(f"Line {first.line} has brackets inside its cells. Remove the brackets.")
    fractions = [c for c in first.cells[:-1] if is_fraction(c) and number_format.number(c) is None]
    if len(fractions) == len(first.cells) - 1 > 0:
        raise InputError(
            f"Line {first.line}: {quoted(fractions[0])} is a fraction. "
            "Write it as a decimal number, such as 0.5."
        )


def _stated_separator(typed: str | None) -> str | None:
    if typed is None:
        return None
    by_name = {name.removesuffix("s"): mark for mark, name in SEPARATORS.items()}
    mark = (by_name | {r"\t": "\t", "space": BLANKS}).get(typed.lower().removesuffix("s"), typed)
    if len(mark) != 1 or not mark.isascii() or mark.isalnum() or mark in '"\r\n\0':
        raise OptionNeeded(
            f"{quoted(typed)} cannot be a separator.",
            "Give --separator one punctuation mark, or the word tab or blanks.",
        )
    return mark


def _fit(rows: list[TextRow]) -> float:
    """Score a separator by whether it yields rows of one length, with numbers cut cleanly."""
    length = commonest(row.length for row in rows if row.amounts)
    score = sum(
        _cell_fit(cell)
        for row in rows
        if row.amounts and row.length == length
        for cell in row.cells
    )
    return max(score / max(len(rows), 1), 0.01 * any(row.length > 1 for row in rows))


def _cell_fit(cell: str) -> float:
    if is_number(cell):
        return 1
    if _UNSPLIT.search(cell):
        return -0.5
    # Cutting "group 2" at its blank gains nothing, but cutting "1.5 2" does.
    numbers = list(map(is_number, cell.split()))
    return 0 if all(numbers) else sum(numbers)


def _notation(rows: list[TextRow], separator: str, stated: str | None) -> NumberFormat:
    if stated is not None:
        if stated not in (".", ",") or stated == separator != ",":
            raise OptionNeeded(
                f"{quoted(stated)} cannot be the decimal mark.", 'Give --decimal "." or ",".'
            )
        return NumberFormat(stated, stated=True)
    cells = {cell for row in rows for cell in row.cells}
    clear = [cell for cell in cells if not has_two_readings(cell)]
    lead = sum((COMMA.number(c) is not None) - (POINT.number(c) is not None) for c in clear)
    if lead == 0 and separator == ";":  # Spreadsheets use semicolons where commas are taken.
        lead = sum(1 if "," in cell else -1 for cell in cells if has_two_readings(cell))
    return COMMA if lead > 0 else POINT
