"""This module loads one or several sources as a `Table`, with any classes or targets beside it.

A file's contents decide its format, not its name.
"""

import io
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate
from pathlib import Path

import numpy as np

from perceptron_gui.base.errors import InputError, Progress, unwatched
from perceptron_gui.base.limits import MAX_CLASSES, MAX_FILE_BYTES
from perceptron_gui.data.classes import are_measurements
from perceptron_gui.data.words import WordColumn
from perceptron_gui.files.tables.cells import (
    POINT,
    hints_at_class,
    name_key,
    says_class,
    unique_names,
)
from perceptron_gui.files.tables.columns.choosing import chosen_if_there, chosen_label
from perceptron_gui.files.tables.columns.class_columns import (
    class_column,
    class_count,
    find_label,
    is_one_hot,
    likely_labels,
)
from perceptron_gui.files.tables.columns.matching import with_unmentioned
from perceptron_gui.files.tables.columns.row_numbers import row_number_columns
from perceptron_gui.files.tables.columns.target_columns import (
    measurement_offer,
    offer,
    targets_in,
    with_marked_targets,
)
from perceptron_gui.files.tables.formats.arff import is_arff, read_arff
from perceptron_gui.files.tables.formats.arrays import is_numpy, numpy_arrays, read_arrays
from perceptron_gui.files.tables.formats.brackets import has_brackets, read_brackets
from perceptron_gui.files.tables.formats.delimited import read_delimited
from perceptron_gui.files.tables.formats.libsvm import is_libsvm, read_libsvm
from perceptron_gui.files.tables.formats.matlab import check_octave_text, is_mat, mat_arrays
from perceptron_gui.files.tables.formats.records import is_json, read_records
from perceptron_gui.files.tables.formats.refusals import no_rows, not_a_table
from perceptron_gui.files.tables.formats.text import Text
from perceptron_gui.files.tables.formats.workbook import is_workbook, read_sheet
from perceptron_gui.files.tables.labels import check_labels, label_key
from perceptron_gui.files.tables.options import (
    BLANKS,
    FILE_NAMES,
    OptionNeeded,
    Pasted,
    ReadOptions,
    Source,
    naming,
)
from perceptron_gui.files.tables.table import Column, Table, check_size
from perceptron_gui.text.names import listed
from perceptron_gui.text.numbers import counted

_OTHER_FILES = {
    rb"\x80[\x02-\x05]": "a Python pickle, which could run code and is never opened",
    rb"\x89HDF": "an HDF5 file",
    rb"%PDF-": "a PDF document",
    rb"\{\\rtf": "rich text",
    rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html)": "a web page or XML",
    rb"P[1-6]\s+(#.*\s+)*[0-9]+ [0-9]+\s*\n": "a picture",
}


def gather(
    source: Source,
    options: ReadOptions,
    progress: Progress,
    known: Sequence[WordColumn] = (),
    targets: int = 0,
) -> tuple[Table, ReadOptions]:
    """Return the table, and the options that still apply to it.

    Classes or targets from the files' names or from a labels file become its last columns.
    If the number of `targets` is known, a labels file with just so many columns need not name them.
    """
    if not options.more_files:
        table = _load(source, options, progress, known)
    elif isinstance(source, Path):
        files, parts = [source, *options.more_files], list[Table]()
        for file in files:
            with naming(file):
                part = _load(
                    file, options, lambda s: progress((len(parts) + s) / len(files)), known
                )
            parts.append(part)
            check_size(sum(map(len, parts)), len(part.columns))
        table = _stacked(files, parts)
        # Each file counts its rows anew.
        if options.features is None and all(0 in row_number_columns(part) for part in parts):
            options = replace(options, ignore=(*options.ignore, table.names[0]))
            table.notes.append(f"Not used as features (row numbers): {listed(table.names[:1])}.")
        if options.labels is None and _is_a_class_a_file(table, options):
            table.notes.append("Each file is a class, named after it.")
            return _with_classes(table, _file_classes(table), FILE_NAMES, options)
    else:
        raise InputError("They cannot be read together with files. Save them as a file first.")
    if options.labels is None:
        return table, options
    with naming(options.labels):
        answers = _answers(options.labels, len(table), options)
        if options.targets is not None:
            columns = _chosen_answers(answers, options.targets, targets)
            return _with_targets(table, answers, columns), replace(options, targets=None)
        column = _labels(answers, options)
    return _with_classes(table, column, options.labels.name, options)


def _load(
    source: Source, options: ReadOptions, progress: Progress, known: Sequence[WordColumn]
) -> Table:
    """Load one file. In a table of words alone, a first row whose words recur is no header."""
    headless = replace(options, header=False)
    try:
        table = _load_table(source, options, progress)
    except InputError:
        if known and options.header is None:  # One item of words looks like a header alone.
            return _load_table(source, headless, progress)
        raise
    if options.header is None and table.header and not any(c.number_count for c in table.columns):
        words = {label_key(word) for own in known for word in own.words}
        again = sum(
            label_key(heading) in words.union(map(label_key, set(column.words)))
            for heading, column in zip(table.headings, table.columns, strict=True)
        )
        if 2 * again >= len(table.columns) and not any(map(says_class, table.headings)):
            return _load_table(source, headless, progress)
    return with_marked_targets(table)


def _stacked(files: list[Path], parts: list[Table]) -> Table:
    if len({file.resolve() for file in files}) < len(files):
        raise InputError("A file is given twice. Give each once.")
    mentioned = list(dict.fromkeys(name for part in parts for name in part.names))
    parts = [with_unmentioned(part, mentioned) for part in parts]
    model = next((part for part in parts if part.header), parts[0])
    pieces = []
    wanted = _filled(model)
    for file, part in zip(files, parts, strict=True):
        order = own = _filled(part)
        if part.header:
            order = [place for i in wanted if (place := part.named(model.names[i])) is not None]
        if not len(own) == len(order) == len(wanted):
            raise InputError(
                f"{file.name} has the columns {listed([part.names[i] for i in own])}, and not "
                f"{listed([model.names[i] for i in wanted])}. Give files with the same columns."
            )
        found = {i: part.columns[place] for i, place in zip(wanted, order, strict=True)}
        blank = Column.of_numbers(np.full(len(part), np.nan))
        pieces.append([found.get(index, blank) for index in range(len(model.columns))])
    return replace(
        model,
        columns=[Column.joined(own) for own in zip(*pieces, strict=True)],
        lines=np.concatenate([part.lines for part in parts]),
        files=dict(zip(files, accumulate(map(len, parts)), strict=True)),
        notes=[f"{f.name}: {n}" for f, p in zip(files, parts, strict=True) for n in p.notes],
    )


def _filled(table: Table) -> list[int]:
    """List the columns, without the empty one that a separator at each line's end makes."""
    return [i for i, column in enumerate(table.columns) if table.headings[i] or not column.is_empty]


def _is_a_class_a_file(table: Table, options: ReadOptions) -> bool:
    if options.targets is not None:
        return False
    if options.label is not None:
        return name_key(options.label) == name_key(unique_names([*table.headings, FILE_NAMES])[-1])
    if table.declared_label is not None or table.declared_targets:
        return False
    features = chosen_if_there(table, options.features or ())
    likely = likely_labels(table, features, chosen_if_there(table, options.ignore))
    likely = [
        group for group in likely if len(group) > 1 or class_count(table.columns[group[0]]) > 1
    ]
    if not likely:
        return True
    index = likely[-1][-1]
    column = table.columns[index]
    parts = np.split(column.numbers, list(table.files.values())[:-1])
    a_value_a_file = all(len(part) and np.ptp(part) == 0 for part in parts)
    measured = any(other.number_count and not class_count(other) for other in table.columns)
    coded = column.is_text or np.isin(column.numbers, (-1, 0, 1)).all()
    if (
        options.lenient
        or a_value_a_file
        or (measured and coded)
        or hints_at_class(table.headings[index])
    ):
        return False
    raise OptionNeeded(
        "Each file may be a class, or the class column may be "
        f"{listed([table.names[index] for group in likely for index in group])}.",
        f"Choose with --label {FILE_NAMES}, or give --label a column.",
    )


def _file_classes(table: Table) -> Column:
    """Make each file a class, named by as little of its path as tells it apart."""
    files = [file.absolute() for file in table.files]
    ways = [f.stem for f in files], [f.name for f in files], [f.parent.name for f in files]
    names = next((way for way in ways if len(set(way)) == len(files)), list(map(str, files)))
    which = np.searchsorted(list(table.files.values()), np.arange(len(table)), side="right")
    return Column.of_text([f"'{name}" for name in names], which, POINT)


def _with_classes(
    table: Table, column: Column, heading: str, options: ReadOptions
) -> tuple[Table, ReadOptions]:
    # The table's own classes would be the answers among the features.
    own = [
        name for i, name in enumerate(table.names) if says_class(name) or i == table.declared_label
    ]
    if own and options.features is None:
        options = replace(options, ignore=(*options.ignore, *own))
        table.notes.append(f"Not used as features (other classes): {listed(own)}.")
    longer = table.with_columns([column], [heading])
    table = replace(longer, declared_label=len(table.columns), declared_targets=())
    return table, replace(options, label=None)


def _chosen_answers(answers: Table, typed: str, count: int) -> list[int]:
    try:
        return chosen_label(answers, typed, "--targets")
    except OptionNeeded:
        if len(own := _beside_row_numbers(answers)) != count:
            raise
        return own


def _beside_row_numbers(table: Table) -> list[int]:
    filled, row_numbers = _filled(table), row_number_columns(table)
    return [index for index in filled if index not in row_numbers] or filled


def _with_targets(table: Table, answers: Table, columns: list[int]) -> Table:
    values, first = targets_in(answers, columns).values, len(table.columns)
    unnamed = [f"t{number}" for number in range(1, len(columns) + 1)] if columns[1:] else ["t"]
    headings = [answers.headings[i] or name for i, name in zip(columns, unnamed, strict=True)]
    longer = table.with_columns([*map(Column.of_numbers, values.T)], headings)
    return replace(longer, declared_targets=range(first, first + len(columns)))


def _answers(path: Path, rows: int, options: ReadOptions) -> Table:
    """Read a file of classes or targets: one on each line, all on one line, or in a table."""
    table, layout = None, ReadOptions()
    with suppress(InputError):
        table = _load_table(path, replace(layout, header=False), unwatched)
    if table is None or (table.separator == BLANKS and len(table) > 1 and table.columns[0].is_text):
        layout = ReadOptions(separator="\t")  # The blanks are inside the names.
        table = _load_table(path, replace(layout, header=False), unwatched)
    if len(table) == 1 and len(filled := _filled(table)) == rows:
        column, lines = Column.joined([table.columns[i] for i in filled]), table.lines.repeat(rows)
        return replace(table, columns=[column], headings=[""], lines=lines)
    if len(table) == rows + 1 or (options.label, options.targets) != (None, None):
        headed = _load_table(path, replace(layout, header=True), unwatched)
        if len(headed) == rows and _has_header(headed, options.targets is not None):
            table = headed
    if len(table) != rows:
        raise InputError(
            f"It has {counted(len(table), 'row')} for {counted(rows, 'point')}. "
            f"Give {'one class' if options.targets is None else 'targets'} for each row of data"
            + (", and delete line 1 if it is a heading." if len(table) == rows + 1 else ".")
        )
    return table


def _labels(table: Table, options: ReadOptions) -> Column:
    label, typed = _filled(table), options.label
    may_ask = not (options.lenient or options.classes or options.all_classes)
    if typed is not None or (len(label) > 1 and not is_one_hot(table, label)):
        own = _beside_row_numbers(table)
        has_words = any(table.columns[index].is_text for index in own)
        named = any(says_class(table.headings[index]) for index in own)
        if typed is None and may_ask and own[1:] and not (has_words or named):
            cause = "It has several columns of numbers, which are not one-hot classes."
            raise offer(table, own, cause, "Or name one class column with --label.")
        label = own if typed is None and len(own) == 1 else find_label(table, typed, ())
    numbers = table.columns[label[0]].numbers
    are_too_many = len(np.unique(numbers[~np.isnan(numbers)])) > MAX_CLASSES
    if may_ask and (are_too_many or are_measurements(numbers)):
        raise measurement_offer(table, label[0])
    check_labels(table, label[0])
    return class_column(table, label)


def _has_header(table: Table, is_numeric: bool) -> bool:
    """Tell a header from one row too many. pandas' heading 0 proves nothing if 0 is a class."""

    def is_no_value(index: int) -> bool:
        heading, column = table.headings[index], table.columns[index]
        if (number := POINT.number(heading)) is None:
            return heading not in column.words
        # Measurements hardly repeat, so only a column's own number can be its heading.
        is_possible = heading == str(index) or not (is_numeric or are_measurements(column.numbers))
        return is_possible and number not in column.numbers

    return any(is_no_value(i) for i, column in enumerate(table.columns) if not column.is_empty)


def _load_table(source: Source, options: ReadOptions, progress: Progress) -> Table:
    progress(0)
    data = source.text.encode(errors="replace") if isinstance(source, Pasted) else _bytes(source)
    if not data:
        raise InputError("It is empty. Give a table with one point a row.")
    if isinstance(source, Pasted):
        table = _from_text(Text(data), options, progress)
    elif is_mat(data):
        table = read_arrays("MATLAB", mat_arrays, data, options, progress)
    elif is_numpy(data):
        table = read_arrays("NumPy", numpy_arrays, data, options, progress)
    elif is_workbook(data):
        table = read_sheet(data, options, progress)
    else:
        for start, what in _OTHER_FILES.items():
            if re.match(start, data[:200]) and not options.skip_lines:
                raise not_a_table(f"it is {what}")
        text = Text(data, options.encoding) if options.encoding else Text.detected(data)
        table = replace(_from_text(text, options, progress), encoding=text.encoding)
    if not len(table) and not options.lenient:
        raise no_rows()
    return table


def _bytes(path: Path) -> bytes:
    data = io.BytesIO()
    try:
        with path.open("rb") as stream:
            size = path.stat().st_size
            # A pipe has no size until it is read.
            while max(size, data.tell()) <= MAX_FILE_BYTES and (piece := stream.read(1 << 20)):
                data.write(piece)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot open {path}: {cause}. Check the name and folder.") from error
    if max(size, data.tell()) > MAX_FILE_BYTES:
        raise InputError(
            f"It is larger than {MAX_FILE_BYTES / 1e9:g} GB, the limit. Use fewer rows."
        )
    return data.getvalue()


def _from_text(text: Text, options: ReadOptions, progress: Progress) -> Table:
    text = text.without_first(options.skip_lines)
    check_octave_text(text)
    if is_arff(text):
        return read_arff(text, progress)
    if options.separator is None:
        if is_json(text):
            return read_records(text, progress)
        if has_brackets(text):
            return read_brackets(text, options, progress)
        if is_libsvm(text):
            return read_libsvm(text, progress)
    return read_delimited(text, options, progress)
