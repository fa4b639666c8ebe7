"""The conversion of words in X to the features that stand for them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.base.errors import InputError
from perceptron_gui.base.limits import MAX_CELLS, MAX_FEATURES
from perceptron_gui.data.words import WordColumn, columns_of
from perceptron_gui.text.numbers import NUMBER

Cells = NDArray[np.object_]


def cells_with_text(X: Any) -> Cells | None:
    """Return X as a table of cells, if it is one and its first row has a word."""
    if isinstance(X, np.ndarray) and X.dtype.kind not in "OUT":
        return None
    try:
        if not any(map(_is_word, np.asarray(X[:MAX_FEATURES], object).flat[:MAX_FEATURES])):
            return None
        cells = np.atleast_2d(np.asarray(X, object))
    except (TypeError, ValueError, LookupError):  # It is no table, as `_matrix` will say.
        return None
    return cells if cells.ndim == 2 else None


def find_words(cells: Cells, names: Sequence[str]) -> tuple[WordColumn, ...]:
    """Find the columns of words. A column with any number in it is numeric, with a typo."""
    columns = tuple(
        WordColumn.of(name, column)
        for name, column in zip(names, cells.T.tolist(), strict=True)
        if all(map(_is_word, column))
    )
    count = len(names) + sum(len(column.features) - 1 for column in columns)
    if count > MAX_FEATURES or count * len(cells) > MAX_CELLS:
        raise InputError(
            f"The words of X make {count:,} features. It may have up to {MAX_FEATURES:,}, and "
            f"{MAX_CELLS:,} values. Leave out columns of names."
        )
    return columns


def features_of(cells: Cells, features: Sequence[str], words: Sequence[WordColumn]) -> Cells:
    """Convert cells to features. The cells have a column for each of `columns_of` the features."""
    values: dict[str, Any] = {}
    for (name, column), own in zip(columns_of(features, words).items(), cells.T, strict=True):
        if column is None:
            values[name] = own
            continue
        distinct, places = np.unique(own.astype(str), return_inverse=True)
        meanings = [column.values(word) for word in distinct.tolist()]
        for feature in column.features:
            values[feature] = np.array([meaning[feature] for meaning in meanings])[places]
    return np.column_stack([values[feature] for feature in features])


def _is_word(value: Any) -> bool:
    return isinstance(value, str) and not NUMBER.fullmatch(value.strip())
