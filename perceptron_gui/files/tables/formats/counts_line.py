"""This module tells a first line of counts or settings, such as "100 2", from a point."""

from dataclasses import replace
from statistics import mode

from perceptron_gui.base.errors import unwatched
from perceptron_gui.files.tables.formats.layout import TextLayout
from perceptron_gui.files.tables.formats.rows import TextRow
from perceptron_gui.files.tables.formats.text import COMMENT, Text
from perceptron_gui.files.tables.options import OptionNeeded


def without_counts(layout: TextLayout, text: Text, *, lenient: bool) -> TextLayout:
    """Leave out a first row of counts or settings, with a note that says so."""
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
