"""A file's cells by column, before anything is decided about features and classes."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import Self

import numpy as np

from perceptron_gui.base.arrays import Counts, Floats, Indices, Mask
from perceptron_gui.base.errors import InputError
from perceptron_gui.base.limits import MAX_CELLS, MAX_FEATURES, MAX_ROWS
from perceptron_gui.data.classes import class_name
from perceptron_gui.files.tables.cells import (
    MISSING,
    POINT,
    NumberFormat,
    is_amount,
    is_error,
    is_fraction,
    is_gap,
    name_key,
    unique_names,
)
from perceptron_gui.text.names import quoted

MAX_COLUMNS = MAX_FEATURES + 100
SHOWN_ROWS = 50
NO_WORD = -1
_MAX_SPELLINGS = 5_000
"""This is more than there can be classes, as spellings merge and the user may keep only some."""


def check_size(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise too_many_features(columns)
    if rows > MAX_ROWS:
        raise InputError(f"There are more than {MAX_ROWS:,} rows, the limit. Use fewer rows.")
    if rows * columns > MAX_CELLS:
        raise InputError(
            f"There are more than {MAX_CELLS:,} cells, the limit. Use fewer rows or columns."
        )


def too_many_features(columns: int) -> InputError:
    return InputError(
        f"There are {columns:,} columns, and the limit is {MAX_FEATURES:,} features. "
        "Use fewer columns."
    )


@dataclass(frozen=True, slots=True, eq=False)
class Spellings:
    """A column's cells as text: a row holds `texts[which[row]]`, or nothing where that is -1."""

    texts: list[str]
    which: Indices
    counts: Counter[str]


@dataclass(frozen=True, eq=False)
class Column:
    """A column, each of whose cells is a number, a word or missing.

    `numbers` is NaN where a cell is no number. `codes` index `words`, which may repeat, and are
    NO_WORD for other cells.
    """

    numbers: Floats
    codes: Counts
    words: Sequence[str] = ()

    @classmethod
    def of_numbers(cls, numbers: Floats) -> Self:
        return cls(numbers, np.broadcast_to(np.int32(NO_WORD), len(numbers)))

    @classmethod
    def of_text(cls, cells: Iterable[str], which: Indices, number_format: NumberFormat) -> Self:
        """Make the column whose rows hold `cells[which]`, where -1 picks a missing value."""
        texts = [cell.strip().strip("\0") for cell in cells]
        numbers = [None if text[:1].isalpha() else number_format.number(text) for text in texts]
        is_word = [
            n is None and text not in MISSING for n, text in zip(numbers, texts, strict=True)
        ]
        codes = np.where(is_word, np.cumsum(is_word) - 1, NO_WORD).astype(np.int32)
        distinct = cls(np.array(numbers, np.float64), codes, list(compress(texts, is_word)))
        return distinct.taken(which)

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        numbers = np.concatenate([part.numbers for part in parts])
        if not any(part.words for part in parts):
            return cls.of_numbers(numbers)
        codes: list[Counts] = []
        words: list[str] = []
        for part in parts:
            codes.append(np.where(part.codes == NO_WORD, NO_WORD, part.codes + len(words)))
            words += part.words
        return cls(numbers, np.concatenate(codes), words)

    def taken(self, rows: Indices) -> Self:
        """Take these rows, where -1 picks a missing value."""
        numbers = np.append(self.numbers, np.nan)[rows]
        if not self.words:
            return self.of_numbers(numbers)
        return type(self)(numbers, np.append(self.codes, np.int32(NO_WORD))[rows], self.words)

    def missing(self) -> Mask:
        return np.asarray(np.isnan(self.numbers) & (self.codes == NO_WORD))

    def rows_with(self, chosen_words: Iterable[bool]) -> Mask:
        if not self.words:
            return np.zeros(len(self.numbers), np.bool_)
        return np.array([*chosen_words, False])[self.codes]

    @cached_property
    def spellings(self) -> Spellings | None:
        """The cells as text, or None if there are far too many different ones for classes."""
        import pandas as pd

        codes, values = pd.factorize(self.numbers)
        if len(values) + len(set(self.words)) > _MAX_SPELLINGS:
            return None
        texts = [*self.words, *map(class_name, values.tolist())]
        which = np.where(codes < 0, self.codes, codes + len(self.words))
        counts: Counter[str] = Counter()
        for text, count in zip(texts, np.bincount(which + 1)[1:].tolist(), strict=False):
            counts[text] += count
        return Spellings(texts, which, +counts)

    @cached_property
    def number_count(self) -> int:
        return len(self.numbers) - int(np.count_nonzero(np.isnan(self.numbers)))

    @cached_property
    def text_rows(self) -> Mask:
        """The rows that hold neither a number nor a sign for a missing one."""
        return self.rows_with(not is_gap(word) for word in self.words)

    @cached_property
    def is_text(self) -> bool:
        """Whether most cells are words. A few typos do not make text of a column of numbers."""
        meant = (is_amount(w) or (self.number_count > 0 and is_fraction(w)) for w in self.words)
        amounts = np.count_nonzero(self.rows_with(meant))
        return bool(np.count_nonzero(self.text_rows) - amounts > self.number_count + amounts)

    @property
    def is_empty(self) -> bool:
        return not self.number_count and not self.text_rows.any()

    @cached_property
    def is_whole(self) -> bool:
        """Whether there are numbers, and none has a fraction."""
        parts = (self.numbers[:100], self.numbers)
        return self.number_count > 0 and not any((part > np.floor(part)).any() for part in parts)


@dataclass(eq=False)
class Table:
    """Columns of equal length, and how they were found. Blank rows are gone."""

    kind: str
    columns: list[Column]
    headings: list[str]
    """The header's cells as written, or empty strings if there is no header."""
    lines: Indices
    """The line of the file on which each row starts."""
    first_rows: list[list[str]]
    header: bool = True
    number_format: NumberFormat = POINT
    separator: str | None = None
    encoding: str | None = None
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    declared_label: int | None = None
    """The class column, where the format says which it is."""
    declared_targets: Sequence[int] = ()
    """The columns of numbers to predict, where the file says which they are."""
    declared_unused: Sequence[int] = ()
    """The columns that the file itself marks as no features."""
    sparse: bool = False
    """Whether a feature that the file never mentions is zero."""
    line_name: str = "Line"
    """What `lines` count: "Row" in a format that has no lines."""
    files: dict[Path, int] = field(default_factory=dict)
    """The row before which each file ends, if there are several files."""
    notes: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def names(self) -> list[str]:
        return unique_names(self.headings)

    def with_columns(self, columns: list[Column], headings: list[str]) -> Self:
        return replace(self, columns=self.columns + columns, headings=self.headings + headings)

    def named(self, name: str) -> int | None:
        if name in self.names:
            return self.names.index(name)
        return self._keys.get(name_key(name))

    def place(self, row: int, column: int) -> str:
        file = next((f" of {path.name}" for path, end in self.files.items() if row < end), "")
        return f"{self.line_name} {self.lines[row]}, column {quoted(self.names[column])}{file}"

    def check_formulas(self, index: int) -> None:
        """Refuse a spreadsheet's error in a column, where it would pass for a word or a class."""
        column = self.columns[index]
        if (failed := column.rows_with(map(is_error, column.words))).any():
            row = int(failed.argmax())
            raise InputError(
                f"{self.place(row, index)}: {quoted(column.words[column.codes[row]])} is a "
                "spreadsheet's error. Correct the formula, or empty the cell to leave the row out."
            )

    @cached_property
    def _keys(self) -> dict[str, int]:
        return {name_key(name): index for index, name in reversed(list(enumerate(self.names)))}
