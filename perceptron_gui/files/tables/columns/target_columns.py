"""This module finds the columns of numbers to predict, and offers them where they seem meant."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from perceptron_gui.base.errors import InputError
from perceptron_gui.base.limits import MAX_TARGETS
from perceptron_gui.data.classes import MEASUREMENT, are_amounts, are_measurements
from perceptron_gui.data.dataset import Targets
from perceptron_gui.files.tables.cells import hints_at_class, names_an_output, output_stem
from perceptron_gui.files.tables.columns.choosing import chosen_label, typed_columns
from perceptron_gui.files.tables.columns.class_columns import (
    first_row,
    is_one_hot,
    likely_labels,
)
from perceptron_gui.files.tables.columns.row_numbers import may_start_with_ids, row_number_columns
from perceptron_gui.files.tables.options import FOR_CLASSES, OptionNeeded, ReadOptions
from perceptron_gui.files.tables.points import points_of
from perceptron_gui.files.tables.table import Table
from perceptron_gui.text.names import listed, quoted

TARGET_MARK = " (numeric target)"
"""The end of a heading that makes its column a target without a question, as in saved points."""


def with_marked_targets(table: Table) -> Table:
    marked = [i for i, heading in enumerate(table.headings) if heading.endswith(TARGET_MARK)]
    if not marked:
        return table
    headings = [heading.removesuffix(TARGET_MARK) for heading in table.headings]
    return replace(table, headings=headings, declared_targets=marked)


def refuse_class_options(options: ReadOptions) -> None:
    for name in FOR_CLASSES:
        if getattr(options, name) is not None:
            raise InputError(
                f"--{name.replace('_', '-')} is for classes, and numeric targets have none. "
                "Leave it out."
            )


def find_targets(table: Table, options: ReadOptions) -> list[int]:
    """Return the columns that the user or the file names as targets. Without any, classes are."""
    if options.targets is not None:
        return chosen_label(table, options.targets, "--targets")
    return list(table.declared_targets) if options.label is None else []


def targets_in(table: Table, columns: Sequence[int]) -> Targets:
    """Return the columns' values, with NaN where one is missing."""
    if len(columns) > MAX_TARGETS:
        raise OptionNeeded(
            f"There are {len(columns):,} targets, and the limit is {MAX_TARGETS}.",
            "Give --targets fewer columns.",
        )
    for index in columns:
        if table.columns[index].is_text:
            raise OptionNeeded(
                f"Column {quoted(table.names[index])} holds words, and a target is a number.",
                f"For classes, give --label {typed_columns(table, [index])} in place of --targets.",
            )
    origins = {table.names[index]: (index, None) for index in columns}
    return Targets(points_of(table, origins, "targets"), tuple(origins))


def offer(table: Table, columns: Sequence[int], cause: str, otherwise: str) -> OptionNeeded:
    """Make a question whose first answer is these targets."""
    typed = typed_columns(table, columns)
    what = "its values" if len(columns) == 1 else "the values of each"
    return OptionNeeded(
        cause, f"To predict {what} (regression), use --targets {typed}. {otherwise}", typed
    )


def measurement_offer(table: Table, index: int) -> OptionNeeded:
    cause = f"Column {quoted(table.names[index])} {MEASUREMENT}"
    return offer(table, [index], cause, "Or name the class column with --label.")


def output_columns(table: Table, passed_over: Collection[int] = ()) -> list[int]:
    """Return the last columns, if there are several and they are headed like t1, t2."""
    filled = _filled(table, passed_over)
    stems = [None if table.columns[i].is_text else output_stem(table.headings[i]) for i in filled]
    first = max((place + 1 for place, stem in enumerate(stems) if stem != stems[-1]), default=0)
    return filled[first:] if 0 < first < len(filled) - 1 and stems[-1] else []


def ask_if_targets(table: Table, features: Collection[int], ignored: Collection[int]) -> None:
    """Ask before classes are guessed, if the last columns seem to be numbers to predict."""
    filled, likely = _filled(table, ignored), likely_labels(table, features, ignored)
    if len(filled) < 2 or filled[-1] in features or table.columns[filled[-1]].is_text:
        return
    last, rivals = filled[-1], [index for group in likely for index in group]
    named = [index for index in rivals if hints_at_class(table.headings[index])]
    outputs = [index for index in output_columns(table, ignored) if index not in features]
    if outputs[1:] and {*named} <= {*outputs}:
        if is_one_hot(table, outputs) or (outputs in likely and len(outputs) > 2):
            return
        names = listed([table.names[index] for index in outputs])
        cause = f"The columns {names} are headed like outputs, but are not one-hot classes."
        raise offer(table, outputs, cause, "Or name one class column with --label.")
    numbers, name = table.columns[last].numbers, quoted(table.names[last])
    if not likely:
        is_plain = table.header and not any(column.is_text for column in table.columns)
        cause = (
            f"None of the columns {listed(table.names)} looks like a class column. "
            + ("" if is_plain or not table.first_rows else f"{first_row(table)} ")
            + f"The last, {name}, may be a measurement to predict."
        )
        otherwise = "For classes, name their column with --label, or their file with --labels."
        raise offer(table, [last], cause, otherwise)
    if not (are_measurements(numbers) or are_amounts(numbers)):
        return
    if rivals == [last] and names_an_output(table.headings[last]):
        raise measurement_offer(table, last)
    # Classes often come first, even after an id. Between features, they are likelier one too.
    ids = [0] if may_start_with_ids(table) and filled[-2] not in rivals else []
    before = [i for i in filled if i < min(rivals) and i not in ids]
    if not named and last not in rivals and not all(table.columns[i].is_text for i in before):
        cause = (
            f"The last column, {name}, may be a measurement to predict. Or the class "
            f"column may be {listed([table.names[index] for index in rivals])}."
        )
        choice = typed_columns(table, likely[0])
        raise offer(table, [last], cause, f"For classes, name their column: --label {choice}.")


def _filled(table: Table, passed_over: Collection[int]) -> list[int]:
    """List the columns with values. A first that counts the rows stays, as the only feature."""
    spare = {*passed_over, *table.declared_unused, *row_number_columns(table)}
    filled = [index for index, column in enumerate(table.columns) if not column.is_empty]
    rest = [index for index in filled if index not in spare]
    return filled[:1] + rest if len(rest) == 1 and filled[0] not in (*rest, *passed_over) else rest
