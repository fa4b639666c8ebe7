"""This module decides which columns are the classes or targets, the features and the bias input."""

import re
from collections.abc import Collection
from itertools import chain

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.errors import InputError
from perceptron_gui.data.pixels import FEWEST_PIXELS, look_like_pixels, picture_shapes
from perceptron_gui.files.tables.cells import hints_at_class, is_gap, is_literal, names_a_gate
from perceptron_gui.files.tables.columns.choosing import chosen, ranges_of
from perceptron_gui.files.tables.columns.class_columns import (
    MOSTLY_PAPER,
    class_count,
    find_label,
    first_row,
)
from perceptron_gui.files.tables.columns.row_numbers import (
    may_start_with_ids,
    names_row_numbers,
    row_number_columns,
)
from perceptron_gui.files.tables.columns.target_columns import ask_if_targets, output_columns
from perceptron_gui.files.tables.labels import find_classes
from perceptron_gui.files.tables.options import OptionNeeded, ReadOptions
from perceptron_gui.files.tables.points import is_partly_words
from perceptron_gui.files.tables.table import Column, Table
from perceptron_gui.text.names import listed, quoted

_BIAS_ROWS = 4
_UNSPLIT = re.compile(r"[-+.\d]*\d[,;|\s]+[-+.\d].*|[\[({]+[-+.\d]+|[-+.\d]+[\])}]+")
"""Numbers that a wrong separator left joined, or that have a bracket on one side."""
_SAMPLE_ROWS = 200
_JOINED_NUMBERS = re.compile(r"[-+.,\d]*\d(?P<mark>\s*(?:[,;|]|[-=]>)\s*|\s+)[-+.\d][-+.,;|\d\s]*")
_JOINED_TO_CLASS = re.compile(
    r"[-+.,\d]*\d(?P<mark>\s*(?:[;|\t]|[-=]>)|\s*[,:\s](?=[-+.,\d\s]+$)).+"
)


def find_roles(
    table: Table, options: ReadOptions, targets: list[int]
) -> tuple[list[int], list[int], int | None]:
    """Return the class columns or else the `targets`, the features and the bias input.

    Refuse if there is a choice.
    """
    ignored = chosen(table, options.ignore, "--ignore")
    features = [i for i in chosen(table, options.features or (), "--features") if i not in ignored]
    if options.features is not None and not features:
        raise OptionNeeded("No feature is chosen.", "Give --features at least one column.")
    stated = options.label, options.all_classes, table.declared_label
    is_guess = not targets and stated == (None, None, None)
    if is_guess and (options.classes, options.positive) == (None, None):
        ask_if_targets(table, features, ignored)
    label = targets or find_label(table, options.label, features, ignored)
    if is_guess:
        _check_joined(table, label[0], _JOINED_TO_CLASS, "take them for classes with --label")
        _check_constant(table, label, [*features, *ignored])
    if features:
        return label, features, None
    check_split(table, [*label, *ignored])
    features, bias = default_roles(table, label, ignored, options)
    if is_guess and options.image is None:
        _check_last_pixel(table, label, features)
    if features[:1] == [0] and len(features) > 1 and may_start_with_ids(table):
        raise OptionNeeded(
            "Column 1 has large whole numbers that hardly repeat, so it may be an id.",
            f"Leave it out with --ignore 1, or keep it with --features {ranges_of(features)}.",
        )
    return label, features, bias


def default_roles(
    table: Table, label: list[int], ignored: Collection[int], options: ReadOptions
) -> tuple[list[int], int | None]:
    """Return the features and the bias input, and add a note to the table on what is left out.

    The features are the other columns of numbers or, failing those, the columns of words.
    """
    features: list[int] = []
    unused: dict[str, list[int]] = {"text": [], "empty": [], "row numbers": []}
    gates = [index for index, heading in enumerate(table.headings) if names_a_gate(heading)]
    unused["other classes"] = [i for i in gates if i not in label] if set(label) & {*gates} else []
    outputs = [*table.declared_targets] or output_columns(table)
    unused["other outputs"] = [i for i in outputs if i not in label if set(label) & {*outputs}]
    unused["marked so in the file"] = [i for i in table.declared_unused if i not in label]
    ignored = {*ignored, *chain(*unused.values())}
    row_numbers = row_number_columns(table)
    for index, (column, heading) in enumerate(zip(table.columns, table.headings, strict=True)):
        # As a feature, a sum typed beside the table would leave out every other row.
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

    for why, indices in unused.items():
        if names := [_title(table, index) for index in indices if index not in features]:
            table.notes.append(f"Not used as features ({why}): {listed(names)}.")
    if bias is not None:
        table.notes.append(
            f"Column {bias + 1} is {table.columns[bias].numbers[0]:g} in every row, so it is the "
            "bias input and not a feature."
        )
    return features, bias


def is_bias_input(numbers: Floats, rows: int = _BIAS_ROWS) -> bool:
    return bool(len(numbers) >= rows and abs(numbers[0]) == 1 and np.all(numbers == numbers[0]))


def check_apart(table: Table, label: list[int], features: list[int], is_numeric: bool) -> None:
    role, flag = ("target", "--targets") if is_numeric else ("class", "--label")
    if both := [table.names[index] for index in label if index in features]:
        raise OptionNeeded(
            f"Column {quoted(both[0])} cannot be both the {role} and a feature.",
            f"Change {flag} or --features.",
        )
    if not features:
        raise InputError(
            f"There is no column of numbers or of repeated words beside the {role} column "
            f"{listed([table.names[index] for index in label])}. {first_row(table)} "
            "Write each feature in a column of its own."
        )


def _check_constant(table: Table, label: list[int], taken: list[int]) -> None:
    """Refuse a guessed class column with one value, if another column could hold the classes."""
    column = table.columns[label[0]]
    if len(label) > 1 or hints_at_class(table.headings[label[0]]) or class_count(column) != 1:
        return
    if any(class_count(c) > 1 for i, c in enumerate(table.columns) if i not in taken):
        raise OptionNeeded(
            f"The last column, {quoted(table.names[label[0]])}, has the same value in every row, "
            "so all points are of one class.",
            "Name another class column with --label, or both classes with --all-classes.",
        )


def check_split(table: Table, passed_over: Collection[int]) -> None:
    """Refuse a column of numbers that a second separator joins, which would be dropped as text."""
    for index in range(len(table.columns)):
        if index not in passed_over:
            _check_joined(table, index, _JOINED_NUMBERS, "leave the column out with --ignore")


def _check_joined(table: Table, index: int, joined: re.Pattern[str], otherwise: str) -> None:
    column, heading = table.columns[index], table.headings[index]
    found = [joined.fullmatch(word) for word in column.words[:_SAMPLE_ROWS] if not is_gap(word)]
    if not (found and found[0] and all(found) and column.is_text):
        return
    mark = found[0]["mark"].strip() or " "
    if not heading or mark in heading:  # A heading without the mark names just one column.
        raise OptionNeeded(
            f'Each cell of column {index + 1} has several values, with "{mark}" between them. '
            f"{first_row(table)}",
            f"Use one separator throughout, or {otherwise} {index + 1}.",
        )


def _check_last_pixel(table: Table, label: list[int], features: list[int]) -> None:
    """Refuse a guessed class column that may be the last pixel of pictures without classes."""
    columns, last = [*features, *label], label[-1]
    stems = {re.sub(r"\d", "", table.headings[index]) for index in columns}
    if len(label) > 1 or last != max(columns) or len(stems) > 1:
        return
    sample = np.column_stack([table.columns[index].numbers[:_SAMPLE_ROWS] for index in columns])
    sample = sample[np.isfinite(sample).all(axis=1)]
    if not picture_shapes(len(columns)) or not look_like_pixels(sample):
        return
    levels = np.unique(sample[:, :-1])
    is_blank_corner = len(levels) > 2 and np.mean(sample[:, -1] == levels[0]) >= MOSTLY_PAPER
    if is_blank_corner or len(np.unique(sample)) == 2:
        raise OptionNeeded(
            f"Column {last + 1} may hold the classes, or be the last of {len(columns)} pixels.",
            f"Take it for the classes with --label {last + 1}, or give them in a file with "
            "--labels.",
        )


def _bias_column(table: Table, features: list[int], options: ReadOptions) -> int | None:
    """Find the column that is a bias input. Several constant columns are pixels instead."""
    constant = [index for index in features if is_bias_input(table.columns[index].numbers)]
    pixel = options.image is not None and options.image[0] * options.image[1] == len(features)
    if not options.bias or pixel or len(constant) != 1 or is_literal(table.headings[constant[0]]):
        return None
    sample = [table.columns[index].numbers[:_SAMPLE_ROWS] for index in features]
    if len(features) > FEWEST_PIXELS and len(np.unique(sample)) == 2:
        # A bias input stands at one end, and leaves a whole picture behind.
        whole = picture_shapes(len(features) - 1) or not picture_shapes(len(features))
        return constant[0] if whole and constant[0] in (features[0], features[-1]) else None
    return constant[0]


def _has_kinds(column: Column) -> bool:
    """Tell whether words are categories. Names hardly repeat, and most rows lack remarks."""
    found = find_classes(column)
    if found is None or any(map(_UNSPLIT.fullmatch, found.names)):
        return False
    rows = int(np.count_nonzero(found.labels >= 0))
    return 2 * rows > len(found.labels) and 1 < len(found.names) <= max(3, 0.75 * rows)


def _title(table: Table, index: int) -> str:
    named = table.headings[index] or table.columns[index].is_text
    return table.names[index] if named else f"column {index + 1}"
