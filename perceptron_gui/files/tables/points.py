"""The values of the features, from columns of numbers and of words."""

from collections.abc import Mapping, Sequence

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.errors import InputError
from perceptron_gui.base.limits import MAX_CELLS, MAX_FEATURES
from perceptron_gui.data.words import WordColumn
from perceptron_gui.files.tables.cells import has_two_readings, is_number
from perceptron_gui.files.tables.labels import find_classes, label_key
from perceptron_gui.files.tables.options import OptionNeeded
from perceptron_gui.files.tables.table import Column, Table, too_many_features
from perceptron_gui.text.names import quoted

_FEW_VALUES = 10

Origins = Mapping[str, tuple[int, WordColumn | None]]
"""Each feature's column, and the words of that column if it has any."""


def origins_in(table: Table, columns: Sequence[int], keep_case: bool) -> Origins:
    """List the features that these columns make, and refuse more than the limits allow."""
    words: dict[int, WordColumn] = {}
    among_words = any(table.columns[index].is_text for index in columns)
    for index in columns:
        column = table.columns[index]
        if column.is_text or (among_words and is_partly_words(column)):
            found = find_classes(column, keep_case)
            if found is None:
                raise _too_many_words(table, index)
            words[index] = WordColumn.of(table.names[index], found.names)
    count = len(columns) + sum(len(column.features) - 1 for column in words.values())
    if words and (count > MAX_FEATURES or count * len(table) > MAX_CELLS):
        raise _too_many_words(table, max(words, key=lambda index: len(words[index].words)))
    if count > MAX_FEATURES:
        raise too_many_features(len(table.columns))
    origins = {
        name: (index, words.get(index))
        for index in columns
        for name in (words[index].features if index in words else [table.names[index]])
    }
    if len(origins) < count:
        raise InputError("A column is named like the feature for a word of another. Rename it.")
    return origins


def is_partly_words(column: Column) -> bool:
    """Tell whether a column has a few values like 2, 4 and "more", whose words are no typos."""
    if np.count_nonzero(column.text_rows) < max(2, len(column.numbers) / 5) or not column.is_whole:
        return False
    return column.spellings is not None and len(column.spellings.counts) <= _FEW_VALUES


def points_of(table: Table, origins: Origins, role: str = "features") -> Floats:
    """Return the values of the features, with NaN where one is missing."""
    if len(origins) * len(table) > MAX_CELLS:
        raise InputError(f"The {role} have over {MAX_CELLS:,} values, the limit. Use fewer rows.")
    points = np.empty((len(table), len(origins)))
    places = {name: place for place, name in enumerate(origins)}
    for index, words in dict.fromkeys(origins.values()):
        column = table.columns[index]
        table.check_formulas(index)
        if words is not None:
            _fill_words(points, places, table, index, words)
        elif (faults := np.isinf(column.numbers) | column.text_rows).any():
            raise _not_a_number(table, int(faults.argmax()), index, role)
    for place, (index, words) in enumerate(origins.values()):
        if words is None:
            points[:, place] = table.columns[index].numbers
    return points


def _fill_words(
    points: Floats, places: Mapping[str, int], table: Table, index: int, words: WordColumn
) -> None:
    found = find_classes(table.columns[index], keep_case=True)
    if found is None:
        raise _too_many_words(table, index)
    known = {label_key(word): word for word in words.words}
    if len(words.words) == 2:  # Saved points have 0 and 1 for the two words.
        known = dict(zip("01", words.words, strict=True)) | known
    own = [name for name in words.features if name in places]
    meanings = np.full((len(found.names) + 1, len(own)), np.nan)
    for code, word in enumerate(found.names):
        try:
            values = words.values(word if word in words.words else known.get(label_key(word), word))
        except InputError as error:
            row = int((found.labels == code).argmax())
            raise InputError(f"{table.place(row, index)}: {error}") from error
        meanings[code] = [values[name] for name in own]
    for name, meaning in zip(own, meanings.T, strict=True):
        points[:, places[name]] = meaning[found.labels]


def _too_many_words(table: Table, index: int) -> OptionNeeded:
    return OptionNeeded(
        f"Column {quoted(table.names[index])} has too many different words. Each is a feature, "
        f"and the limits are {MAX_FEATURES:,} features and {MAX_CELLS:,} values.",
        "Leave it out with --ignore.",
    )


def _not_a_number(table: Table, row: int, index: int, role: str) -> InputError:
    column, place = table.columns[index], table.place(row, index)
    if not column.text_rows[row]:
        return InputError(
            f'{place}: "{column.numbers[row]}" is not a finite number. '
            "Correct it, or empty the cell to leave the row out."
        )
    word = column.words[column.codes[row]]
    cell = f"{place}: {quoted(word)}"
    if has_two_readings(word):
        return OptionNeeded(
            f"{cell} may have a decimal mark or a thousands separator.",
            'Say which mark is decimal with --decimal "." or --decimal ",".',
        )
    if is_number(word):
        return OptionNeeded(
            f'{cell} is not a number with the decimal mark "{table.number_format.decimal}".',
            "Correct it, or change the mark with --decimal.",
        )
    return InputError(f"{cell} is not a number. Correct it, or choose other columns as {role}.")
