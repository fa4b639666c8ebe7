"""Columns that number the rows, or may be ids."""

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.files.tables.cells import (
    hints_at_row_number,
    is_literal,
    names_a_quantity,
    says_id,
)
from perceptron_gui.files.tables.table import Column, Table

_COUNTING_ROWS = 10
_LARGE = 1_000


def counts_rows(numbers: Floats) -> bool:
    """Tell whether the numbers go up in ones, but for a deleted or unnumbered row now and then."""
    if len(numbers) < _COUNTING_ROWS or not 0 <= numbers[0] < 2**53 or numbers[0] % 1:
        return False
    with np.errstate(all="ignore"):
        steps = (np.diff(part) for part in (numbers[:100], numbers))
        return all(np.mean(step == 1) >= 0.9 and not (step < 1).any() for step in steps)


def row_number_columns(table: Table) -> list[int]:
    first = next((index for index, column in enumerate(table.columns) if not column.is_empty), 0)

    def numbers_rows(index: int, column: Column, heading: str) -> bool:
        if table.sparse or is_literal(heading):
            return False
        if index == first and counts_rows(column.numbers) and not names_a_quantity(heading):
            return True
        if says_id(heading):
            return column.is_whole
        if table.header and not heading and index != first:
            return np.array_equal(column.numbers, column.numbers[:1] + np.arange(len(table)))
        if names_row_numbers(table, index):
            return column.is_whole and 4 * len(np.unique(column.numbers)) > 3 * len(table)
        return False

    pairs = enumerate(zip(table.columns, table.headings, strict=True))
    return [index for index, pair in pairs if numbers_rows(index, *pair)]


def names_row_numbers(table: Table, index: int) -> bool:
    heading = table.headings[index]
    return table.header and (says_id(heading) or hints_at_row_number(heading))


def may_start_with_ids(table: Table) -> bool:
    """Tell whether column 1 has no name, and large whole numbers that hardly ever repeat."""
    column = table.columns[0]
    if table.headings[0] or column.number_count < 4 or not column.is_whole:
        return False
    ids = column.numbers[~np.isnan(column.numbers)]
    large = ids.min() >= 0 and np.median(ids) >= _LARGE
    return bool(large) and len(np.unique(ids)) >= 0.9 * len(ids)
