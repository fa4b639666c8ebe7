"""Points from a table: for training, for testing and for prediction."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.base.arrays import Floats, Indices, Mask
from perceptron_gui.base.errors import InputError, Progress, unwatched
from perceptron_gui.base.limits import MAX_CLASSES
from perceptron_gui.data.classes import (
    are_amounts,
    are_measurements,
    class_order,
    find_class,
    with_all_classes,
    with_positive,
)
from perceptron_gui.data.dataset import Dataset, Targets
from perceptron_gui.data.words import WordColumn
from perceptron_gui.files.tables.cells import is_number
from perceptron_gui.files.tables.columns.choosing import chosen_label, names_as_typed
from perceptron_gui.files.tables.columns.class_columns import class_column
from perceptron_gui.files.tables.columns.matching import (
    match_features,
    match_label,
    match_targets,
    spare_targets,
    with_unmentioned,
)
from perceptron_gui.files.tables.columns.roles import check_apart, find_roles
from perceptron_gui.files.tables.columns.target_columns import (
    find_targets,
    measurement_offer,
    offer,
    refuse_class_options,
    targets_in,
)
from perceptron_gui.files.tables.labels import NO_CLASS, check_labels, find_classes, label_key
from perceptron_gui.files.tables.options import AUTOMATIC, OptionNeeded, ReadOptions, Source, naming
from perceptron_gui.files.tables.points import Origins, origins_in, points_of
from perceptron_gui.files.tables.sources import gather
from perceptron_gui.files.tables.table import Table
from perceptron_gui.learning.settings import Settings
from perceptron_gui.text.names import listed, quoted
from perceptron_gui.text.numbers import counted

_LARGE_CLASS = 5


@dataclass(frozen=True, slots=True, eq=False)
class LoadedPoints:
    """Points, with what the user should know about how they were read."""

    dataset: Dataset
    summary: str
    """One line on how the source was read."""
    notes: tuple[str, ...]
    skipped_rows: int
    """How many rows were left out for a missing value."""
    row_numbers: Indices
    """Each point's row of data, counted from 1."""
    bias_input: float | None = None
    """The value of the constant column that was taken for the bias input, if one was."""

    def with_bias_input(self, settings: Settings) -> Settings:
        """Set the bias input to the constant column's, so that a typed weight keeps its meaning."""
        if self.bias_input is None or not settings.has("bias_input", len(self.dataset.classes)):
            return settings
        return replace(settings, bias_input=self.bias_input)


@dataclass(frozen=True, slots=True, eq=False)
class Items:
    points: Floats
    """A row for every row of data, with NaN for a missing value."""
    notes: tuple[str, ...]


def read_dataset(
    source: Source, options: ReadOptions = AUTOMATIC, progress: Progress = unwatched
) -> LoadedPoints:
    if options.targets is not None:
        refuse_class_options(options)
    with naming(source, options.more_files):
        table, options = gather(source, options, progress)
        if targets := find_targets(table, options):
            refuse_class_options(options)
        label, features, bias = find_roles(table, options, targets)
        origins = origins_in(table, features, options.keep_case)
        reading = (_numeric if targets else _labelled)(table, label, origins, options)
        data = reading.dataset
        if options.all_classes is not None:
            data = with_all_classes(data, options.all_classes)
        if options.positive is not None:
            data = with_positive(data, options.positive)
        if options.image is not None:
            data = _as_pictures(data, *options.image)
        bias_input = None if bias is None else float(table.columns[bias].numbers[0])
        return replace(reading, dataset=data, bias_input=bias_input)


def read_test_set(
    source: Source, like: Dataset, options: ReadOptions = AUTOMATIC, progress: Progress = unwatched
) -> LoadedPoints:
    """Read test points that have the features and classes or targets of `like`, in its order."""
    if like.targets:
        return _read_test_targets(source, like, options, progress)
    if options.targets is not None:
        raise InputError("The training points have classes, so the test points need them too.")
    with naming(source, options.more_files):
        # The classes are known, so no column is taken for a measurement.
        table, options = gather(
            source, replace(options, all_classes=like.classes), progress, like.words
        )
        table = with_unmentioned(table, like.features)
        label = match_label(table, like, options)
        origins = match_features(table, like.features, like.words, options, label)
        reading = _labelled(table, label, origins, options, is_test=True)
        data = reading.dataset
        known = {label_key(name, options.keep_case): i for i, name in enumerate(like.classes)}
        renumbered = np.zeros(len(data.classes), np.uint8)
        for index, name in enumerate(data.classes):
            key = label_key(name, options.keep_case)
            if key not in known:
                row = reading.row_numbers[(data.labels == index).argmax()] - 1
                raise InputError(
                    f"{table.place(row, label[0])}: {quoted(name)} is none of the training "
                    f"classes, {listed(like.classes)}. Correct it, or keep only those classes."
                )
            renumbered[index] = like.classes.index(name) if name in like.classes else known[key]
        matched = replace(like, points=data.points, labels=renumbered[data.labels])
        return replace(reading, dataset=matched)


def _read_test_targets(
    source: Source, like: Dataset, options: ReadOptions, progress: Progress
) -> LoadedPoints:
    names = like.target_names
    if options.labels and options.targets is None:
        options = replace(options, targets=options.label or names_as_typed(names))
    with naming(source, options.more_files):
        table, options = gather(source, options, progress, like.words, len(names))
        table = with_unmentioned(table, like.features)
        columns = match_targets(table, like, options)
        origins = match_features(table, like.features, like.words, options, columns)
        reading = _numeric(table, columns, origins, options, is_test=True)
    data = reading.dataset
    targets = data.targets and Targets(data.targets.values, names)
    matched = replace(like, points=data.points, labels=data.labels, targets=targets)
    return replace(reading, dataset=matched)


def read_items(
    source: Source,
    features: Sequence[str],
    options: ReadOptions = AUTOMATIC,
    progress: Progress = unwatched,
    words: Sequence[WordColumn] = (),
    targets: Sequence[str] = (),
) -> Items:
    """Read points to predict from, with a column for each of `features`."""
    with naming(source):
        table, options = gather(source, options, progress, words)
        table = with_unmentioned(table, features)
        label = spare_targets(table, features, words, targets) if targets else []
        label = label if options.label is None else chosen_label(table, options.label)
        origins = match_features(table, features, words, options, label)
        points = points_of(table, origins)
    if not table.header:
        numbers = ", ".join(dict.fromkeys(str(index + 1) for index, _ in origins.values()))
        table.notes.append(f"There is no header, so the features are taken from columns {numbers}.")
    if (incomplete := np.logical_or.reduce(np.isnan(points), axis=1)).any():
        table.notes.append(f"A value is missing in {_rows(table, incomplete)}.")
    return Items(points, tuple(table.notes))


def _labelled(
    table: Table, group: list[int], origins: Origins, options: ReadOptions, *, is_test: bool = False
) -> LoadedPoints:
    """Label the points by the class columns, `group`. A test file may lack a chosen class."""
    features = [index for index, _ in origins.values()]
    check_apart(table, group, features, is_numeric=False)
    points, label = points_of(table, origins), group[0]
    column = class_column(table, group)
    stated = is_test or options.classes or options.all_classes
    if not stated and are_measurements(column.numbers):
        raise measurement_offer(table, label)
    classes = find_classes(column, options.keep_case)
    if classes is None:
        raise _too_many_classes(table, label)
    check_labels(table, label)
    labels = classes.labels
    table.notes += classes.notes

    skipped = labels == NO_CLASS
    kept = ~skipped
    if options.classes is not None:
        kept = np.isin(labels, _chosen(classes.names, options.classes, is_test))
    if (gaps := np.isnan(points)).any():
        unusable = kept & gaps.any(axis=1)
        if options.keep_incomplete:
            # A class without one whole row goes, or it would get weights that `train` lacks.
            trained = np.unique(labels[kept & ~unusable])
            unusable &= ~np.isin(labels, trained) & (len(trained) > 1)
        skipped |= unusable
        kept &= ~skipped
    kept = _rows_to_keep(table, kept, skipped, [points, labels], options)
    if not kept.any():
        raise _nothing_left(table, [*features, *group], is_numeric=False)
    if not kept.all():
        points, labels = points[kept], labels[kept]

    counts = dict(zip(classes.names, np.bincount(labels).tolist(), strict=False))
    names = class_order(name for name, count in counts.items() if count)
    if len(names) > MAX_CLASSES:
        raise _too_many_classes(table, label)
    renumbered = np.array([names.index(n) if n in names else 0 for n in classes.names], np.uint8)
    data = Dataset(points, renumbered[labels], tuple(origins), tuple(names), _words_of(origins))
    table.notes += _lone_classes(counts)
    return _loaded(table, data, group, kept, skipped, is_test)


def _numeric(
    table: Table, group: list[int], origins: Origins, options: ReadOptions, *, is_test: bool = False
) -> LoadedPoints:
    """Give the points the targets in the columns `group`."""
    features, targets = [index for index, _ in origins.values()], targets_in(table, group)
    check_apart(table, group, features, is_numeric=True)
    data = Dataset.numeric(points_of(table, origins), tuple(origins), targets, _words_of(origins))
    skipped = np.logical_or.reduce(np.isnan(targets.values), axis=1)
    if not options.keep_incomplete:
        skipped |= ~data.complete_rows()
    kept = _rows_to_keep(table, ~skipped, skipped, [data.points, targets.values], options)
    if not kept.any():
        raise _nothing_left(table, [*features, *group], is_numeric=True)
    data = data if kept.all() else data.with_rows(kept)
    return _loaded(table, data, group, kept, skipped, is_test)


def _rows_to_keep(
    table: Table, kept: Mask, skipped: Mask, values: list[NDArray[Any]], options: ReadOptions
) -> Mask:
    """Drop the rows that repeat all the `values` of another, if asked, and note what goes."""
    if skipped.any():
        table.notes.append(f"Left out {_rows(table, skipped)} for a missing value.")
    if not options.drop_duplicates:
        return kept
    import pandas as pd

    repeated = kept & pd.DataFrame(np.column_stack(values), copy=False).duplicated().to_numpy()
    if repeated.any():
        table.notes.append(f"Left out {_rows(table, repeated)} for repeating an earlier one.")
    return np.asarray(kept & ~repeated)


def _words_of(origins: Origins) -> tuple[WordColumn, ...]:
    return tuple(dict.fromkeys(own for _, own in origins.values() if own))


def _loaded(
    table: Table, data: Dataset, group: list[int], kept: Mask, skipped: Mask, is_test: bool
) -> LoadedPoints:
    if data.words and not is_test:
        names = listed([own.name for own in data.words])
        table.notes.append(f"Words became features of 0 and 1: {names}.")
    summary, rows = _summary(table, data, group), np.flatnonzero(kept) + 1
    return LoadedPoints(data, summary, tuple(table.notes), int(skipped.sum()), rows)


def _as_pictures(data: Dataset, rows: int, columns: int) -> Dataset:
    if rows * columns != len(data.features):
        raise OptionNeeded(
            f"A picture of {rows}x{columns} has {counted(rows * columns, 'pixel')}, but a point "
            f"has {counted(len(data.features), 'feature')}.",
            "Change --image, or choose the pixels with --features.",
        )
    return replace(data, image=(rows, columns))


def _chosen(names: list[str], typed: Sequence[str], may_lack: bool) -> list[int]:
    chosen = []
    for name in typed:
        try:
            chosen.append(find_class(names, name))
        except InputError as error:
            if not may_lack:
                raise OptionNeeded(
                    f"There is no class {quoted(name)}. The classes are {listed(names, 64)}.",
                    "Give --classes some of these.",
                ) from error
    return chosen


def _lone_classes(counts: dict[str, int]) -> list[str]:
    common = [name for name, count in counts.items() if count > 1]
    among_large = bool(common) and np.median([counts[name] for name in common]) >= _LARGE_CLASS
    notes = []
    for name in (name for name, count in counts.items() if count == 1):
        close = [] if is_number(name) else get_close_matches(name, common, 1)
        if close or among_large:
            guess = f"a typo for {quoted(close[0])}" if close else "a typo, or no point at all"
            notes.append(f"Only one row has the class {quoted(name)}. Is it {guess}?")
    return notes


def _too_many_classes(table: Table, label: int) -> OptionNeeded:
    cause = f"Column {quoted(table.names[label])} has more than {MAX_CLASSES} classes, the limit."
    way_out = "another class column with --label, or keep some with --classes."
    if are_amounts(table.columns[label].numbers):
        return offer(table, [label], f"{cause} It may be a measurement.", f"Or choose {way_out}")
    return OptionNeeded(cause, f"Choose {way_out}")


def _nothing_left(table: Table, used: list[int], *, is_numeric: bool) -> OptionNeeded:
    gaps = {index: int(table.columns[index].missing().sum()) for index in used}
    worst = max(gaps, key=gaps.__getitem__)
    why = f"column {quoted(table.names[worst])} has no value in {counted(gaps[worst], 'row')}"
    return OptionNeeded(
        f"No rows are left: {why if gaps[worst] else 'none is complete and of a chosen class'}.",
        "Fill in the values, or change "
        + ("--targets or --features." if is_numeric else "--label, --features or --classes."),
    )


def _rows(table: Table, rows: Mask) -> str:
    lines = table.lines[rows]
    shown = ", ".join(map(str, lines[:5])) + ("…" if len(lines) > 5 else "")
    name = table.line_name.lower() + ("" if len(lines) == 1 else "s")
    return f"{counted(len(lines), 'row')} ({name} {shown})"


def _summary(table: Table, data: Dataset, label: list[int]) -> str:
    how = [table.kind]
    if table.number_format.decimal == ",":
        how.append("decimal commas")
    if table.number_format.fractions:
        how.append("fractions")
    if table.encoding not in (None, "utf-8", "utf-8-sig"):
        how.append(f"encoding {table.encoding}")
    if not table.header:
        how.append("no header")
    first, last = label[0], label[-1]
    column = quoted(table.names[first]) if table.headings[first] else f"column {first + 1}"
    if len(label) > 1:
        column = f"the one-hot columns {first + 1} to {last + 1}"
    answers = f"{counted(len(data.classes), 'class')} in {column}"
    if data.targets:
        names = listed(data.target_names, 6) if label[1:] else column
        answers = f"{counted(len(label), 'numeric target')} in {names}"
    return (
        f"{', '.join(how)}: {counted(len(data), 'row')}, {counted(len(data.features), 'feature')}, "
        f"{answers}."
    )
