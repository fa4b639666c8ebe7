"""This module finds a model's features, and known classes or targets, in another table."""

import re
from collections.abc import Sequence
from contextlib import nullcontext, suppress

import numpy as np

from perceptron_gui.data.dataset import Dataset
from perceptron_gui.data.words import WordColumn, columns_of
from perceptron_gui.files.tables.columns.choosing import (
    chosen,
    chosen_if_there,
    chosen_label,
    ranges_of,
)
from perceptron_gui.files.tables.columns.class_columns import (
    find_label,
    is_one_hot,
    likely_labels,
    one_hot_run,
)
from perceptron_gui.files.tables.columns.roles import check_split, is_bias_input
from perceptron_gui.files.tables.columns.row_numbers import row_number_columns
from perceptron_gui.files.tables.labels import find_classes, label_key
from perceptron_gui.files.tables.options import OptionNeeded, ReadOptions
from perceptron_gui.files.tables.points import Origins
from perceptron_gui.files.tables.table import Column, Table
from perceptron_gui.text.names import listed
from perceptron_gui.text.numbers import counted

_NUMBERED = re.compile(r"x([0-9]{1,4})")


def match_features(
    table: Table,
    features: Sequence[str],
    words: Sequence[WordColumn],
    options: ReadOptions,
    label: list[int],
) -> Origins:
    """Find the column of each feature. `label` has the class columns, if they are known."""
    if table.header and all(table.named(name) is not None for name in features):
        words = [own for own in words if own.name in features]  # Saved points spell words out.
    asked = list(columns_of(features, words))
    found = dict(zip(asked, _columns(table, asked, words, options, label), strict=True))
    owners = {name: own for own in words for name in own.features}
    return {f: (found[owners[f].name if f in owners else f], owners.get(f)) for f in features}


def _columns(
    table: Table,
    features: Sequence[str],
    words: Sequence[WordColumn],
    options: ReadOptions,
    label: list[int],
) -> list[int]:
    numbered = all(map(_NUMBERED.fullmatch, features))
    by_name = table.header and (numbered or not table.sparse)
    found = [table.named(name) if by_name else None for name in features]
    named = [index for index in found if index is not None]
    shifted = _counted_otherwise(table, features) if table.sparse and numbered else []
    if len(set(named)) == len(features) and not shifted:
        return named
    # The options may be those of the training file, whose names this one need not have.
    ignored = chosen_if_there(table, options.ignore)
    with suppress(OptionNeeded):
        stated = [i for i in chosen(table, options.features or (), "") if i not in ignored]
        if len(stated) == len(features):
            return stated
    if shifted:
        raise OptionNeeded(
            f"It seems to count its features from {table.names[shifted[0]]}, where the model "
            f"counts from {features[0]}.",
            f"If so, give --features {ranges_of(shifted)}. If the numbers mean the same in both, "
            f"give --features {ranges_of(named)}.",
        )
    if not by_name:
        check_split(table, [*label, *ignored, len(table.columns) - 1])
        known = {label_key(word) for own in words for word in own.words}
        usable = [
            index
            for index, column in enumerate(table.columns)
            if index not in label and index not in ignored
            if not column.is_text or (known and not known.isdisjoint(map(label_key, column.words)))
        ]
        return _by_position(table, features, usable, label)
    lacking = [
        name
        for name, index in zip(features, found, strict=True)
        if index is None or (found.count(index) > 1 and name not in table.names)
    ]
    raise OptionNeeded(
        f"There is no column {listed(lacking)}. The columns are {listed(table.names, 40)}.",
        f"Add or rename it, or give --features the columns for {listed(features)} in order.",
    )


def _counted_otherwise(table: Table, features: Sequence[str]) -> list[int]:
    """Return the features' columns if a sparse file seems to count from 0 and not 1, or back.

    It then has a feature just past one end of the model's, and no value at the other end.
    """
    numbers = [int(name[1:]) for name in features]
    low, high = min(numbers), max(numbers)
    if low > 1:
        return []
    shift, unused = (-1, high) if low == 1 else (1, low)
    found = [table.named(f"x{number + shift}") for number in numbers]
    end = table.named(f"x{unused}")
    if None in found or end is None or table.columns[end].numbers.any():
        return []
    return [index for index in found if index is not None]


def with_unmentioned(table: Table, features: Sequence[str]) -> Table:
    """Add the features that a sparse file leaves out because they are zero in every row."""
    if not table.sparse:
        return table
    lacking = [
        name for name in features if _NUMBERED.fullmatch(name) and name not in table.headings
    ]
    zeros = [Column.of_numbers(np.zeros(len(table)))] * len(lacking)
    return table.with_columns(zeros, lacking)


def match_label(table: Table, like: Dataset, options: ReadOptions) -> list[int]:
    """Find the class columns of a test file, which may hold just one of the known classes."""
    if options.label is not None:
        try:
            return chosen_label(table, options.label)
        except OptionNeeded:  # A name from the training file's header means nothing without one.
            if table.header or options.label.isdigit():
                raise
    if options.labels or (options.more_files and table.declared_label is not None):
        return find_label(table, None, ())
    features = [*like.features, *(own.name for own in like.words)]
    taken = {table.named(name) for name in features} if table.header else set()
    ignored = chosen_if_there(table, options.ignore)
    free = [i for i in range(len(table.columns)) if i not in taken and i not in ignored]
    if is_one_hot(table, group := _class_a_column(table, like, free)):
        return group
    known = set(map(label_key, like.classes))

    def fits(column: Column) -> bool:
        found = find_classes(column)
        return found is not None and bool(found.names) and set(map(label_key, found.names)) <= known

    used = [index for index in taken if index is not None]
    likely = likely_labels(table, used, ignored)
    fitting = [index for index in free if fits(table.columns[index])]
    if table.header and len(likely) == 1 and (likely[0][0] in fitting or not fitting):
        return likely[0]
    unclaimed = [index for index in fitting if table.names[index] not in features]
    if choices := unclaimed or [index for index in fitting if [index] in likely]:
        # A bias input of 1 also fits a class 1.
        best = max(choices, key=lambda i: (not is_bias_input(table.columns[i].numbers), i))
        if is_bias_input(table.columns[best].numbers) and not all(
            column.is_empty for column in table.columns[best + 1 :]
        ):
            raise OptionNeeded(
                f"It seems to have no classes: column {best + 1} is the same in every row, as a "
                "bias input is.",
                "Add a class column, or name one with --label.",
            )
        return [best]
    return find_label(table, None, used, ignored)


def match_targets(table: Table, like: Dataset, options: ReadOptions) -> list[int]:
    """Find the column of each target in a test file."""
    names, typed = like.target_names, options.targets or options.label
    found = [index for name in names if (index := table.named(name)) is not None]
    if options.labels:
        found = list(table.declared_targets)
    elif not table.header:
        found = targets_by_position(table, like.features, names)
    if typed is not None and not (table.header and len(set(found)) == len(names)):
        # A name from the training file's header means nothing without one.
        with nullcontext() if table.header else suppress(OptionNeeded):
            found = chosen_label(table, typed, "--targets")
    if not len(found) == len(set(found)) == len(names):
        raise OptionNeeded(
            f"It needs a column for each of the targets {listed(names)}. The columns are "
            f"{listed(table.names, 40)}.",
            "Add or rename it, or give --targets the columns in that order.",
        )
    return found


def targets_by_position(table: Table, features: Sequence[str], names: Sequence[str]) -> list[int]:
    """Find the targets in a file without a header: where training had them, or else last."""
    if set(table.names) >= {*features, *names}:
        return [table.names.index(name) for name in names]
    return [i for i, column in enumerate(table.columns) if not column.is_empty][-len(names) :]


def spare_targets(
    table: Table, features: Sequence[str], words: Sequence[WordColumn], names: Sequence[str]
) -> list[int]:
    """Find the targets, which items to predict may or may not have. A header tells them apart."""
    row_numbers = row_number_columns(table)
    usable = sum(
        not (index in row_numbers or column.is_empty or is_bias_input(column.numbers))
        for index, column in enumerate(table.columns)
        if words or not column.is_text
    )
    has_room = usable >= len(columns_of(features, words)) + len(names)
    return targets_by_position(table, features, names) if has_room and not table.header else []


def _class_a_column(table: Table, like: Dataset, free: list[int]) -> list[int]:
    """Return where one-hot columns would be. With few rows, their contents do not show it."""
    if table.header:
        return [index for index in free if table.names[index] in like.classes]
    filled = [index for index in free if not table.columns[index].is_empty]
    count, features = len(like.classes), columns_of(like.features, like.words)
    numbered = set(like.classes) == {str(place + 1) for place in range(count)}
    if numbered and len(run := one_hot_run(table, reversed(filled))) > count:
        return run if len(filled) >= len(features) + len(run) else []
    return filled[-count:] if numbered and len(filled) >= len(features) + count else []


def _by_position(
    table: Table, features: Sequence[str], numeric: list[int], label: list[int]
) -> list[int]:
    columns = table.columns
    row_numbers = set(row_number_columns(table))
    spare = row_numbers | set(() if label else _spare_label(table, numeric))
    # Features from a file without a header are named after the columns that they came from.
    origins = [table.names.index(name) for name in features if name in table.names]
    same_layout = len(origins) == len(features) and set(origins) <= set(numeric)
    rest = [columns[index] for index in numeric if index not in origins]
    rest_may_be_classes = all(column.is_whole or column.is_text for column in rest)
    if same_layout and (row_numbers if rest_may_be_classes else spare).isdisjoint(origins):
        return origins
    empty = {index for index in numeric if columns[index].is_empty}
    bias = {index for index in numeric if is_bias_input(columns[index].numbers)}
    ones = {index for index in numeric if is_bias_input(columns[index].numbers, rows=1)} - spare
    choices = [row_numbers, row_numbers | bias, spare, spare | bias, row_numbers | ones]
    for left_out in (set(), empty, *(empty | choice for choice in [*choices, spare | ones])):
        if len(kept := [index for index in numeric if index not in left_out]) == len(features):
            return kept
    if same_layout:
        return origins
    raise OptionNeeded(
        f"There is no header, and its {counted(len(numeric), 'usable column')} cannot be "
        f"matched to the {counted(len(features), 'feature')} {listed(features)}.",
        "Add a header, or give --features the column numbers in that order.",
    )


def _spare_label(table: Table, numeric: list[int]) -> list[int]:
    """Find the column that looks like classes, which items to classify may or may not have."""
    likely = likely_labels(table)
    if likely and len(likely[0]) > 2:
        return likely[0]
    if numeric:
        last = table.columns[numeric[-1]]
        if last.is_text or (last.is_whole and len(np.unique(last.numbers)) == 1):
            return numeric[-1:]
    return likely[-1] if likely else []
