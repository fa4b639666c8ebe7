"""What each column is for."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.errors import InputError
from perceptron_gui.data.pixels import FEWEST_PIXELS, picture_shapes
from perceptron_gui.files.tables.cells import is_literal
from perceptron_gui.files.tables.columns.choosing import chosen, ranges_of
from perceptron_gui.files.tables.columns.class_columns import class_count, find_label, first_row
from perceptron_gui.files.tables.columns.row_numbers import (
    may_start_with_ids,
    names_row_numbers,
    row_number_columns,
)
from perceptron_gui.files.tables.headings import hints_at_class, names_a_gate
from perceptron_gui.files.tables.labels import find_classes
from perceptron_gui.files.tables.options import OptionNeeded, ReadOptions
from perceptron_gui.files.tables.points import is_partly_words
from perceptron_gui.files.tables.table import Column, Table
from perceptron_gui.text.names import listed, quoted

_BIAS_ROWS = 4
_UNSPLIT = re.compile(r"[-+.\d]*\d[,;|\s]+[-+.\d].*|[\[({]+[-+.\d]+|[-+.\d]+[\])}]+")
"""Numbers that a wrong separator left joined, or that have a bracket on one side."""


@dataclass(frozen=True, slots=True)
class Roles:
    label: list[int]
    """One column, or several that are one-hot."""
    features: list[int]
    bias: int | None = None
    notes: tuple[str, ...] = ()


def find_roles(table: Table, options: ReadOptions) -> Roles:
    """Asks where another reading is as likely."""
    ignored = chosen(table, options.ignore, "--ignore")
    features = [i for i in chosen(table, options.features or (), "--features") if i not in ignored]
    if options.features is not None and not features:
        raise OptionNeeded("No feature is chosen.", "Give --features at least one column.")
    label = find_label(table, options.label, features, ignored)
    if options.label is None and options.all_classes is None and table.declared_label is None:
        _check_constant(table, label, [*features, *ignored])
    if features:
        return Roles(label, features)
    roles = default_roles(table, label, ignored, options)
    if roles.features[:1] == [0] and len(roles.features) > 1 and may_start_with_ids(table):
        raise OptionNeeded(
            "Column 1 has large whole numbers that hardly repeat, so it may be an id.",
            "Leave it out with --ignore 1, or keep it with "
            f"--features {ranges_of(roles.features)}.",
        )
    return roles


def default_roles(
    table: Table, label: list[int], ignored: Collection[int], options: ReadOptions
) -> Roles:
    """The features are the other columns of numbers, or else of words."""
    features: list[int] = []
    unused: dict[str, list[int]] = {"text": [], "empty": [], "row numbers": []}
    gates = [index for index, heading in enumerate(table.headings) if names_a_gate(heading)]
    unused["other classes"] = [i for i in gates if i not in label] if set(label) & {*gates} else []
    ignored = {*ignored, *unused["other classes"]}
    row_numbers = row_number_columns(table)
    for index, (column, heading) in enumerate(zip(table.columns, table.headings, strict=True)):
        # Such as a sum typed beside the table, which would otherwise cost every other row.
        aside = not heading and table.header and 2 * column.number_count < len(table)
        if index in label or index in ignored or (column.is_empty and not heading):
            continue
        if index in row_numbers:
            unused["row numbers"].append(index)
        elif column.is_text or column.is_empty or aside:
            unused["text" if column.is_text else "empty"].append(index)
        else:
            features.append(index)
    # Counting alone does not make row numbers of the only feature there is.
    if not features and unused["row numbers"] == [0] and not names_row_numbers(table, 0):
        features = [0]
    bias = _bias_column(table, features, options)
    others = [index for index in features if index != bias]
    if all(is_partly_words(table.columns[index]) for index in others):
        others = sorted(others + [i for i in unused["text"] if _has_kinds(table.columns[i])])
    features, bias = (others, bias) if others else (features, None)

    notes = []
    for why, indices in unused.items():
        if names := [_title(table, index) for index in indices if index not in features]:
            notes.append(f"Not used as features ({why}): {listed(names)}.")
    if bias is not None:
        notes.append(
            f"Column {bias + 1} is {table.columns[bias].numbers[0]:g} in every row, so it is the "
            "bias input and not a feature."
        )
    return Roles(label, features, bias, tuple(notes))


def is_bias_input(numbers: Floats, rows: int = _BIAS_ROWS) -> bool:
    return bool(len(numbers) >= rows and abs(numbers[0]) == 1 and np.all(numbers == numbers[0]))


def check_apart(table: Table, roles: Roles) -> None:
    if both := [table.names[index] for index in roles.label if index in roles.features]:
        raise OptionNeeded(
            f"Column {quoted(both[0])} cannot be both the class and a feature.",
            "Change --label or --features.",
        )
    if not roles.features:
        raise InputError(
            "There is no column of numbers or of repeated words beside the class column "
            f"{listed([table.names[index] for index in roles.label])}. {first_row(table)} "
            "Write each feature in a column of its own."
        )


def _check_constant(table: Table, label: list[int], taken: list[int]) -> None:
    """One class is what the file says, but it may as well be that its classes are elsewhere."""
    column = table.columns[label[0]]
    if len(label) > 1 or hints_at_class(table.headings[label[0]]) or class_count(column) != 1:
        return
    if any(class_count(c) > 1 for i, c in enumerate(table.columns) if i not in taken):
        raise OptionNeeded(
            f"The last column, {quoted(table.names[label[0]])}, has the same value in every row, "
            "so all points are of one class.",
            "Name another class column with --label, or both classes with --all-classes.",
        )


def _bias_column(table: Table, features: list[int], options: ReadOptions) -> int | None:
    """Several constant columns are pixels, and so is one that a picture needs."""
    constant = [index for index in features if is_bias_input(table.columns[index].numbers)]
    pixel = options.image is not None and options.image[0] * options.image[1] == len(features)
    if not options.bias or pixel or len(constant) != 1 or is_literal(table.headings[constant[0]]):
        return None
    if len(features) > FEWEST_PIXELS and len(_levels(table, features)) == 2:
        # A bias input stands at one end, and leaves a whole picture behind.
        whole = picture_shapes(len(features) - 1) or not picture_shapes(len(features))
        return constant[0] if whole and constant[0] in (features[0], features[-1]) else None
    return constant[0]


def _levels(table: Table, features: list[int]) -> Floats:
    return np.unique([table.columns[index].numbers[:200] for index in features])


def _has_kinds(column: Column) -> bool:
    """Not names, which hardly repeat, nor remarks, which most rows lack or all share."""
    found = find_classes(column)
    if found is None or any(map(_UNSPLIT.fullmatch, found.names)):
        return False
    rows = int(np.count_nonzero(found.labels >= 0))
    return 2 * rows > len(found.labels) and 1 < len(found.names) <= max(3, 0.75 * rows)


def _title(table: Table, index: int) -> str:
    named = table.headings[index] or table.columns[index].is_text
    return table.names[index] if named else f"column {index + 1}"
