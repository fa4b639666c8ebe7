"""Classes written as a column each, with one high value a row."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np

from perceptron_gui.base.arrays import Mask
from perceptron_gui.files.tables.cells import POINT, is_number
from perceptron_gui.files.tables.options import OptionNeeded
from perceptron_gui.files.tables.table import Column, Table
from perceptron_gui.text.names import listed

_NEARLY_ALL = 0.9
"""The share of rows that must be one-hot. The faulty rest is then reported."""


def one_hot_run(table: Table, order: Iterable[int]) -> list[int]:
    """Return the first columns of `order` that have one high value a row between them, if any."""
    run: list[int] = []
    highs, known = np.zeros(len(table), np.int16), np.ones(len(table), np.bool_)
    lows: set[float] = set()
    best, best_share = [], 0.0
    for index in order:
        column = table.columns[index]
        lows |= {low for low in (0, -1) if (column.numbers == low).any()}
        high = _high_rows(column)
        if high is None or len(lows) > 1 or high.all():
            break
        run.append(index)
        highs += high
        known &= _has_value(column)
        if not known.any() or np.mean(highs[known] > 1) > 1 - _NEARLY_ALL:
            break
        share = float(np.mean(highs[known] == 1))
        if share > best_share and share >= (1 if len(run) < 3 else _NEARLY_ALL):
            best, best_share = sorted(run), share
    # Blank pixels beside a class of 0 and 1 are not classes without points.
    used = sum(bool(np.any(_high_rows(table.columns[index]))) for index in best)
    return best if 2 * used > len(best) > 1 else []


def is_one_hot(table: Table, group: Sequence[int]) -> bool:
    with suppress(OptionNeeded):
        return len(group) > 1 and not class_column(table, group).missing().all()
    return False


def class_column(table: Table, group: Sequence[int]) -> Column:
    """Return the group's only column, or a column that names the one that is high in each row."""
    if len(group) == 1:
        return table.columns[group[0]]
    names = [table.names[index] for index in group]
    way_out = "Correct that, or name the class column with --label."
    which = np.full(len(table), -1)
    highs, known = np.zeros(len(table), np.int16), np.ones(len(table), np.bool_)
    for place, index in enumerate(group):
        if (high := _high_rows(table.columns[index])) is None:
            raise OptionNeeded(
                f"One-hot columns hold 1 and 0, or 1 and -1, but {listed([names[place]])} has "
                "other values.",
                way_out,
            )
        which[high] = place
        highs += high
        known &= _has_value(table.columns[index])
    if (faults := (highs > 1) | (known & (highs == 0))).any():
        row = int(faults.argmax())
        raise OptionNeeded(
            f"{table.place(row, group[0])}: the one-hot columns {listed(names)} need one high "
            f"value a row, and have {highs[row]}.",
            way_out,
        )
    if not any(table.headings[index] for index in group):
        names = [str(place + 1) for place in range(len(group))]
    return Column.of_text([name if is_number(name) else f"'{name}" for name in names], which, POINT)


def _has_value(column: Column) -> Mask:
    """Mark the rows that have a value. A dash, as in a row of units, is missing and not low."""
    return np.asarray(~np.isnan(column.numbers) | column.text_rows)


def _high_rows(column: Column) -> Mask | None:
    """Mark the rows with 1 or true. Return None if the column cannot be one-hot."""
    if column.is_text:
        words = [word.casefold() for word in column.words]
        truths = set(words) <= {"true", "false"} and not column.number_count
        return column.rows_with(word == "true" for word in words) if truths else None
    allowed = np.isin(column.numbers, (-1, 0, 1))
    if column.is_empty or np.count_nonzero(allowed) < column.number_count:
        return None
    return np.asarray(column.numbers == 1)
