"""This module finds the separator, the decimal mark, the header and the first row of data."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import filterfalse
from statistics import mode

from perceptron_gui.base.errors import InputError, unwatched
from perceptron_gui.files.tables.cells import (
    COMMA,
    POINT,
    NumberFormat,
    has_two_readings,
    hints_at_class,
    is_fraction,
    is_gap,
    is_number,
)
from perceptron_gui.files.tables.formats.header import DataShape, type_and_role_rows
from perceptron_gui.files.tables.formats.refusals import no_rows
from perceptron_gui.files.tables.formats.text import COMMENT, Text, TextRow, commonest, split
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


def find_layout(text: Text, options: ReadOptions) -> TextLayout:
    lines, separator = text.head, _stated_separator(options.separator)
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
    layout = TextLayout(separator, number_format, headings, width, data, notes, roles)
    if header is None and options.header is None:
        return _without_counts(layout, text, lenient=options.lenient)
    return layout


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


def _without_counts(layout: TextLayout, text: Text, *, lenient: bool) -> TextLayout:
    """Leave out a first row of counts or settings, such as "100 2", with a note that says so."""
    first, *below = layout.rows
    numbers = [layout.number_format.number(cell) for cell in first.cells[: first.length]]
    values = [number for number in numbers if number is not None and number >= 0]
    if len(below) < 2 or len(values) < len(numbers):
        return layout
    is_counts = _is_counts(first.line, values, below, layout, text)
    if is_counts is None and not lenient:
        raise OptionNeeded(
            f"Line {first.line} may hold counts or settings, and not a point.",
            f"Skip it with --skip-lines {first.line}, or keep it with --no-header.",
        )
    if not is_counts:
        return layout
    note = f"Skipped line {first.line}, which holds counts or settings and not a point."
    return replace(layout, rows=below, notes=(*layout.notes, note))


def _is_counts(
    line: int, values: list[float], below: list[TextRow], layout: TextLayout, text: Text
) -> bool | None:
    """Tell counts from a point, or return None. A point may show any one sign by chance."""
    width = mode(row.length for row in below)
    columns = [
        [layout.number_format.number(row.cell(index)) for row in below] for index in range(width)
    ]
    measured = [2 * sum(bool(n and n % 1) for n in column) > len(below) for column in columns]
    pairs = list(zip(values, columns, strict=False))
    outlying = [_is_far_from(*pair) for pair in pairs]
    whole = not any(value % 1 for value in values)
    round_among_fractions = whole and any(measured[: len(values)])

    def counts_rows() -> bool:
        if max(values) < len(below):
            return False
        lines = (row for _, row in text.lines(line, unwatched) if not COMMENT.match(row))
        return sum(bool(row.strip(f'{layout.separator}"')) for row in lines) in values

    counts_columns = width - 1 in values or width in values
    if len(values) < width:
        return any(outlying) or (whole and counts_rows())
    if len(values) > width:
        return all(row.length <= width for row in below) and counts_columns and counts_rows()
    if len(below) < 4:
        return False
    # It would be the only member of its class, whether classes come first or last.
    few = [i for i in (width - 1, 0) if len({row.cell(i) for row in below}) ** 2 <= len(below)]
    alone = bool(few) and all(values[index] not in columns[index] for index in few)
    unlike_truth_values = sum(
        len({*column}) <= 2 and value not in column for value, column in pairs
    )
    signs = round_among_fractions + (alone or unlike_truth_values > 1)
    if signs and counts_columns and min(values) > 0 and counts_rows():
        return True if signs == 2 else None
    if alone and (sum(outlying) > 1 or (any(outlying) and counts_rows())):
        return None
    return False


def _is_far_from(value: float, column: list[float | None]) -> bool:
    sizes = [abs(number) for number in column if number is not None]
    return bool(sizes) and value > 3 * max(sizes) + 1
