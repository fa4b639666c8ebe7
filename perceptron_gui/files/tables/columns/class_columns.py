"""This module finds the columns that hold the classes.

That is one column, or a one-hot group: a column for each class, with one high value a row.
"""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import cache

import numpy as np

from perceptron_gui.base.arrays import Mask
from perceptron_gui.base.limits import MAX_CLASSES
from perceptron_gui.data.classes import are_measurements
from perceptron_gui.data.dataset import sample_of
from perceptron_gui.data.pixels import FEWEST_PIXELS
from perceptron_gui.files.tables.cells import POINT, hints_at_class, is_number, says_class
from perceptron_gui.files.tables.columns.choosing import chosen_label, typed_columns
from perceptron_gui.files.tables.columns.row_numbers import row_number_columns
from perceptron_gui.files.tables.labels import find_classes
from perceptron_gui.files.tables.options import OptionNeeded
from perceptron_gui.files.tables.table import Column, Table
from perceptron_gui.text.names import listed
from perceptron_gui.text.numbers import NUMBER

MOSTLY_PAPER = 0.8
"""The least share of grey pictures in which a corner pixel is blank."""
_FEW_POINTS = 3
"""This few points may repeat a coordinate by chance."""
_NEARLY_ALL = 0.9
"""The share of rows that must be one-hot. The faulty rest is then reported."""


def find_label(
    table: Table, typed: str | None, features: Collection[int], ignored: Collection[int] = ()
) -> list[int]:
    """Return the class column, or several that are one-hot. Refuse if there is a choice."""
    if typed is not None:
        return chosen_label(table, typed)
    if table.declared_label is not None and table.declared_label not in (*features, *ignored):
        return [table.declared_label]
    likely = likely_labels(table, features, ignored)
    if len(likely) == 1:
        return likely[0]
    if group := next((group for group in likely if len(group) > 1), None):
        span = f"{group[0] + 1}-{group[-1] + 1}"
        others = [table.names[other[0]] for other in likely if other is not group]
        raise OptionNeeded(
            f"The columns {listed([table.names[index] for index in group])} may be one-hot "
            f"classes, or the class column may be {listed(others)}.",
            f"Choose with --label {span}, or give --label one column.",
        )
    if likely:
        names = listed([table.names[index] for (index,) in likely])
        raise OptionNeeded(f"The class column could be any of {names}.", "Choose one with --label.")
    raise OptionNeeded(
        f"None of the columns {listed(table.names)} looks like a class column, "
        f"with a few repeated values ({MAX_CLASSES} classes at most). {first_row(table)}",
        "Add one, name it with --label, or give the classes in a file with --labels.",
    )


def first_row(table: Table) -> str:
    """Say how the first row splits, which shows where a wrong separator left cells joined."""
    return f"The first row splits into {listed(table.first_rows[0])}." if table.first_rows else ""


def likely_labels(
    table: Table, features: Collection[int] = (), ignored: Collection[int] = ()
) -> list[list[int]]:
    """List the equally likely places of the classes, going by names first and then by contents."""
    columns, headings = table.columns, table.headings
    free = [i for i in range(len(columns)) if i not in features and i not in ignored]

    @cache
    def count(index: int) -> int:
        return class_count(columns[index])

    if named := [index for index in free if says_class(headings[index])]:
        return [[i] for i in (named if len(named) == 1 else list(filter(count, named)) or named)]
    spare = {*row_number_columns(table), *ignored}
    filled = [i for i, c in enumerate(columns) if (c.words or c.number_count) and i not in spare]
    # Beside a column x, y is a coordinate.
    coordinate = table.named("y") if table.named("x") is not None else None
    hinted = [index for index in free if hints_at_class(headings[index]) and index != coordinate]
    hinted_classes = [index for index in hinted if count(index) > 1]

    backwards = (i for i in reversed(filled) if i in free and (count(i) or not columns[i].is_text))
    group = one_hot_run(table, backwards)
    rest = [index for index in filled if index not in group]
    if not rest or (len(table) <= _FEW_POINTS and len(group) == 2):
        group = []
    if hinted_classes and (hinted_classes == group[-1:] or not set(hinted_classes) <= set(group)):
        return [[i] for i in [i for i in hinted_classes if columns[i].is_text] or hinted_classes]

    likely = _beside_pixels(table, [index for index in filled if index in free]) or _by_contents(
        table, filled, free, {index: count(index) for index in filled}
    )
    if group:
        rivals = [index for index in likely if index not in group]
        if _are_dummies([headings[index] for index in group]):
            rivals = rivals or [index for index in rest if index in free and count(index) == 2]
        return [group, *([index] for index in rivals or (group[-1:] if len(group) == 2 else []))]
    if len(likely) == 1 and not columns[likely[0]].is_text:
        if filled[-1] in hinted and are_measurements(columns[filled[-1]].numbers):
            return [filled[-1:]]
        if likely == filled[:1] and (group := one_hot_run(table, (i for i in filled if i in free))):
            return [group, likely]
    return [[index] for index in likely]


def _are_dummies(headings: list[str]) -> bool:
    """Tell whether headings are like city_north and city_south, which may encode a feature."""
    stems, _, values = zip(*(heading.rpartition("_") for heading in headings), strict=True)
    named = len(set(stems)) == 1 and stems[0] and not hints_at_class(stems[0])
    return bool(named) and not any(map(str.isdigit, values))


def _beside_pixels(table: Table, free: list[int]) -> list[int]:
    """Find the class column beside pixels, which have few values too, as the end that differs."""
    columns = [table.columns[index] for index in free]
    if len(free) <= FEWEST_PIXELS + 1 or not all(c.is_whole and not c.is_text for c in columns):
        return []
    first, *inner, last = (sample_of(column.numbers) for column in columns)
    levels = np.unique(np.array(inner)[:, :200])
    codes, sizes = np.unique(first, return_counts=True)
    first_is_coded = 2 < len(codes) <= MAX_CLASSES and 0 <= codes[0] <= codes[-1] <= len(codes)
    if len(levels) > 2:  # In grey pictures, the last pixel is nearly always paper.
        blank = len(np.unique(last)) > 1 and np.mean(last == levels[0]) >= MOSTLY_PAPER
        even = first_is_coded and 2 * sizes.min() >= sizes.max()
        return [free[0], free[-1]] if blank and even and class_count(columns[-1]) else []
    if len(np.setdiff1d(last, levels)) > 1 and len(np.unique(last)) <= MAX_CLASSES:
        return free[-1:]
    return [free[0], free[-1]] if first_is_coded and np.array_equal(np.unique(last), levels) else []


def _by_contents(
    table: Table, filled: list[int], free: list[int], counts: dict[int, int]
) -> list[int]:
    """List the columns whose values look most like classes. `counts` has each `class_count`."""
    columns = table.columns
    varied = [index for index in filled if index in free and counts[index] > 1]
    if not varied:
        return [index for index in filled[-1:] if index in free and counts[index] == 1]
    texts = [i for i in varied if columns[i].number_count == 0 or columns[i].is_text]
    numbers = [index for index in filled if columns[index].number_count and index not in texts]
    # A remark that is the same on every row does not move the end of the table.
    first, last = min(texts + numbers), max(texts + numbers)

    @cache
    def values(index: int) -> frozenset[str]:
        spellings = columns[index].spellings
        return frozenset(map(str.casefold, spellings.counts) if spellings else ())

    if last in texts:
        truth_table = not numbers and counts[last] == 2 and len(set(map(values, texts))) == 1
        return [last] if truth_table else texts
    all_few = len(numbers) > 1 and all(counts[index] for index in numbers)
    if texts:
        return texts + [last] * (last in varied and not all_few)
    inner = numbers[1:-1]
    if last not in varied:
        # One of several constant columns is a pixel that is never set.
        constant = last in free and counts[last] == 1
        if constant and not any(counts[i] == 1 and values(i) == values(last) for i in inner):
            return [last]
        return [first] if first in varied else varied
    if first == last or (len(table) <= _FEW_POINTS and values(last) == {"-1", "1"}):
        return [last]
    if all_few:
        # In a truth table or a bitmap, that the first column has two values tells nothing.
        ratings = 2 * sum(counts[index] > 2 for index in inner) >= len(inner)
        rival = first in varied and counts[first] == 2 < counts[last] and ratings
        return [first, last] if rival and len(table) > _FEW_POINTS else [last]
    rivals = [first] if first in varied and counts[first] <= counts[last] else []
    for index in inner[-1:]:
        alike = values(index) == values(last) or values(index) | values(last) <= {"-1", "0", "1"}
        if index in varied and counts[index] == counts[last] == 2 and alike:
            rivals.append(index)
    return [*rivals, last]


def class_count(column: Column) -> int:
    """Count the classes that the column would make, or return 0 if it is unlike classes."""
    if column.number_count and not column.is_whole and not column.is_text:
        return 0
    classes = find_classes(column)
    if classes is None or len(classes.names) > MAX_CLASSES:
        return 0
    count, rows = len(classes.names), int(np.count_nonzero(classes.labels >= 0))
    if 2 * rows < len(classes.labels):  # These are remarks on some rows.
        return 0
    numbers = {name for name in classes.names if NUMBER.fullmatch(name)}
    coded = numbers <= {str(code) for code in range(count + 1)}
    return count if count**2 <= 2 * rows or (coded and 4 * count <= 3 * rows) else 0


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
    way_out, targets = "Correct that, or name the class column with --label.", None
    if not any(table.columns[index].is_text for index in group):
        targets = typed_columns(table, group)
        way_out += f" To predict the values of each, use --targets {targets} and no --label."
    which = np.full(len(table), -1)
    highs, known = np.zeros(len(table), np.int16), np.ones(len(table), np.bool_)
    for place, index in enumerate(group):
        if (high := _high_rows(table.columns[index])) is None:
            raise OptionNeeded(
                f"One-hot columns hold 1 and 0, or 1 and -1, but {listed([names[place]])} has "
                "other values.",
                way_out,
                targets,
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
            # A few faulty rows are likelier typos.
            targets if faults.mean() > 1 - _NEARLY_ALL else None,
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
