"""The conversion of arrays, lists and data frames, of numbers or words, to datasets."""

from collections.abc import Sequence, Sized
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.base.arrays import Floats, Labels
from perceptron_gui.base.errors import InputError
from perceptron_gui.base.limits import MAX_CELLS, MAX_CLASSES, MAX_FEATURES, MAX_ROWS, MAX_TARGETS
from perceptron_gui.data.classes import (
    MEASUREMENT,
    are_measurements,
    class_name,
    class_order,
    with_all_classes,
    with_positive,
)
from perceptron_gui.data.dataset import Dataset, Targets
from perceptron_gui.data.words import WordColumn, columns_of
from perceptron_gui.text.numbers import NUMBER

_LABEL_TYPES = {"b": "boolean", "i": "number", "u": "number", "f": "number", "U": "text"}
_AS_TARGETS = "To predict its values (regression), pass it as targets=, in place of y."
Cells = NDArray[np.object_]


def labelled_points(
    X: Any,
    y: Any,
    targets: Any,
    features: Sequence[str] | None,
    all_classes: Sequence[object] | None,
    positive: object,
) -> tuple[Dataset, str]:
    """Return the points, and the type in which their classes are to be given back."""
    if (y is None) == (targets is None):
        raise InputError("Give either y, the classes, or targets, the numbers to predict.")
    if targets is not None:
        if all_classes is not None or positive is not None:
            raise InputError("all_classes and positive are for classes, and targets have none.")
        return _numeric_points(X, targets, features), "number"
    points, names, words = _named_points(X, features)
    labels, classes, label_type = _labels(y, len(points), stated=all_classes is not None)
    data = Dataset(points, labels, names, classes, words)
    if all_classes is not None:
        data = with_all_classes(data, all_classes)
        if label_type == "boolean" and set(data.classes) != {"False", "True"}:
            label_type = "text"
        if label_type == "number" and not all(map(NUMBER.fullmatch, data.classes)):
            label_type = "text"
    if positive is not None:
        data = with_positive(data, str(positive))
    return data, label_type


def _numeric_points(X: Any, targets: Any, features: Sequence[str] | None) -> Dataset:
    asked = [targets] if isinstance(targets, str) else targets
    if isinstance(asked, list | tuple) and asked and all(map(_is_word, asked)):
        if lacking := [name for name in asked if name not in _column_names(X)]:
            raise InputError(
                f"X has no column {lacking[0]!r}. As targets, give numbers, or the names of a "
                "data frame's columns."
            )
        X, targets = X[[name for name in X.columns if name not in asked]], X[list(asked)]
    points, feature_names, words = _named_points(X, features)
    values = _target_values(targets, len(points))
    width, own = values.shape[1], getattr(targets, "name", None)
    names = _column_names(targets) or ((own,) if isinstance(own, str) else ())
    if not names:
        letter = "t"
        while {letter, *_numbered(width, letter)} & {*feature_names}:
            letter += "t"
        names = _numbered(width, letter) if width > 1 else (letter,)
    if len({*names, *feature_names}) < width + len(feature_names):
        raise InputError(
            f"The targets {list(names)} need names that differ, and that no feature has. "
            "Leave a target out of X."
        )
    return Dataset.numeric(points, feature_names, Targets(values, names), words)


def _target_values(targets: Any, rows: int) -> Floats:
    # A flat list is a column, unless there is just one point. The caller may change its array.
    values = _matrix(targets, flat_is_column=rows != 1, name="targets").copy()
    if len(values) != rows or not 1 <= values.shape[1] <= MAX_TARGETS:
        raise InputError(
            f"targets needs 1 to {MAX_TARGETS} numbers for each of the {rows:,} rows of X, "
            f"not {values.shape}."
        )
    return values


def points_to_test(test: Any, like: Dataset) -> Dataset:
    """Convert a pair (X, y) with the features of `like`, and its targets or some of its classes."""
    if not isinstance(test, tuple | list) or len(test) != 2:
        raise InputError("The test points must be a pair: test=(X_test, y_test).")
    if isinstance(test[0], Sized) and not len(test[0]):
        raise InputError("There are no test points. Give one at least, or leave test out.")
    try:
        points = points_with(like.features, like.words, test[0])
        if names := like.target_names:
            is_named = set(names) <= set(_column_names(test[1]))
            values = _target_values(test[1][list(names)] if is_named else test[1], len(points))
            if values.shape[1] != len(names):
                raise InputError(f"Each needs {len(names)} targets, not {values.shape[1]}.")
            return Dataset.numeric(points, like.features, Targets(values, names))
        labels, classes, _ = _labels(test[1], len(points), stated=True)
    except InputError as error:
        raise InputError(f"In the test points: {error}") from error
    if unknown := [name for name in classes if name not in like.classes]:
        raise InputError(
            f"Some test points are of the class {unknown[0]!r}, which training does not know. "
            "Leave them out, or add it to all_classes."
        )
    places = np.array([like.classes.index(name) for name in classes], np.uint8)
    return Dataset(points, places[labels], like.features, like.classes)


def points_with(features: tuple[str, ...], words: tuple[WordColumn, ...], X: Any) -> Floats:
    """Convert X to these features. A data frame's columns are matched by name."""
    if words and _cells_with_text(X) is not None:
        asked = tuple(columns_of(features, words))
        cells = np.atleast_2d(np.asarray(_picked(asked, X), object))
        cells = cells.reshape(-1, 1) if len(asked) == 1 and np.ndim(X) == 1 else cells
        _require_width(asked, cells.shape[1])
        return _matrix(_features_of(cells, features, words), flat_is_column=False)
    X = _picked(features, X)
    points = _matrix(X, flat_is_column=len(features) == 1)
    if points.size == 0 and np.ndim(X) == 1:
        return np.empty((0, len(features)))
    _require_width(features, points.shape[1])
    return points


def _picked(features: tuple[str, ...], X: Any) -> Any:
    columns = _column_names(X)
    trained_on_array = features == _numbered(len(features))
    if columns and not (trained_on_array and set(features).isdisjoint(columns)):
        if lacking := [name for name in features if name not in columns]:
            raise InputError(f"X has no column {lacking[0]!r}. It needs {list(features)}.")
        return X[list(features)]
    return X


def _require_width(features: tuple[str, ...], width: int) -> None:
    if width != len(features):
        raise InputError(
            f"Each row of X needs {len(features)} values, for {list(features)}, not {width}."
        )


def _numbered(count: int, letter: str = "x") -> tuple[str, ...]:
    return tuple(f"{letter}{number}" for number in range(1, count + 1))


def _column_names(X: Any) -> tuple[str, ...]:
    columns = tuple(getattr(X, "columns", ()))
    return columns if all(isinstance(name, str) for name in columns) else ()


def _named_points(
    X: Any, features: Sequence[str] | None
) -> tuple[Floats, tuple[str, ...], tuple[WordColumn, ...]]:
    names = columns = _column_names(X)
    if features is not None:
        names = (features,) if isinstance(features, str) else tuple(map(str, features))
        if lacking := [name for name in names if columns and name not in columns]:
            raise InputError(f"X has no column {lacking[0]!r}. Choose among {list(columns)}.")
        X = X[list(names)] if columns else X
    words: tuple[WordColumn, ...] = ()
    if (cells := _cells_with_text(X)) is not None and np.ndim(X) == 2:
        X, names, words = _without_words(cells, names or _numbered(cells.shape[1]), bool(features))
    points = _matrix(X, flat_is_column=True)
    rows, width = points.shape
    if rows > MAX_ROWS or not 1 <= width <= MAX_FEATURES or points.size > MAX_CELLS:
        raise InputError(
            f"X is {rows:,} by {width:,}. It may have up to {MAX_ROWS:,} rows, "
            f"1 to {MAX_FEATURES:,} columns and {MAX_CELLS:,} values."
        )
    names = names or _numbered(width)
    if not len(set(names)) == len(names) == width:
        raise InputError(f"X has {width} columns, which need a different name each: {list(names)}.")
    return points, names, words


def _without_words(
    cells: Cells, names: tuple[str, ...], named: bool
) -> tuple[Cells, tuple[str, ...], tuple[WordColumn, ...]]:
    if not len(set(names)) == len(names) == cells.shape[1]:
        return cells, names, ()
    words = {column.name: column for column in _find_words(cells, names)}
    # Beside numbers, a column of words that nobody asked for may well be the answers.
    if words and not named and len(words) < len(names):
        raise InputError(
            f"X must be a table of numbers, but {next(iter(words))!r} holds words. "
            "Leave it out, or name every column to train on in features."
        )
    features = tuple(f for n in names for f in (words[n].features if n in words else [n]))
    columns = tuple(words.values())
    return _features_of(cells, features, columns), features, columns


def _matrix(X: Any, flat_is_column: bool, name: str = "X") -> Floats:
    try:
        values = np.ma.asarray(X) if np.ma.isMaskedArray(X) else np.asarray(X)
        if values.dtype.kind in "cmM":
            raise TypeError(f"it holds {values.dtype}")
        points: Floats = np.ma.filled(values.astype(np.float64, copy=False), np.nan)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(
            f"{name} must be a dense table of numbers, with rows of one length: {error}"
        ) from error
    if points.ndim == 1:
        points = points[:, None] if flat_is_column else points[None, :]
    if points.ndim != 2:
        raise InputError(f"{name} must have rows and columns, a row a point, not {points.shape}.")
    if not np.isfinite(points).all():
        row, column = np.argwhere(~np.isfinite(points))[0]
        raise InputError(
            f"{name}[{row}, {column}] is {points[row, column]}. Fill it in, or leave the row out."
        )
    return points


def _labels(y: Any, rows: int, *, stated: bool) -> tuple[Labels, tuple[str, ...], str]:
    """Return each row's class index, the class names and the type of y.

    If the classes are `stated`, y is never taken for measurements.
    """
    # Left to itself, numpy would turn the None or NaN in a list of text into a class.
    values = np.asarray(y) if hasattr(y, "dtype") else np.asarray(y, object)
    if values.shape not in ((rows,), (rows, 1)):
        way_out = f" {_AS_TARGETS}" if values.ndim == 2 and len(values) == rows else ""
        raise InputError(
            f"y needs one class for each of the {rows:,} rows of X, not {values.shape}.{way_out}"
        )
    values = values.ravel()
    if values.dtype.kind in "OT":
        values = _of_one_type(values.tolist())
    label_type = _LABEL_TYPES.get(values.dtype.kind)
    if label_type is None:
        raise InputError(f"y must hold numbers, text or booleans, not {values.dtype}.")
    if values.dtype.kind == "f" and not np.isfinite(values).all():
        raise _no_class(values, int(np.isfinite(values).argmin()))
    if values.dtype.kind == "f" and not stated and are_measurements(values):
        raise InputError(f"y {MEASUREMENT} {_AS_TARGETS}")
    distinct = np.unique(values)
    if len(distinct) > MAX_CLASSES:
        way_out = f" {_AS_TARGETS}" if label_type == "number" else ""
        raise InputError(
            f"y has {len(distinct):,} classes, past the limit of {MAX_CLASSES}.{way_out}"
        )
    names = [value if label_type == "text" else class_name(value) for value in distinct.tolist()]
    classes = class_order(names)
    indices = np.array([classes.index(name) for name in names], np.uint8)
    return indices[np.searchsorted(distinct, values)], tuple(classes), label_type


def _of_one_type(values: list[Any]) -> NDArray[Any]:
    text = any(isinstance(value, str) for value in values)
    allowed = str if text else (int, float, np.number, np.bool_)
    for row, value in enumerate(values):
        if not isinstance(value, allowed):
            raise _no_class(values, row)
    return np.array(values)


def _no_class(values: Any, row: int) -> InputError:
    return InputError(
        f"y[{row}] is {values[row]}. Give every row a class, all numbers or all text, "
        "or leave the row out."
    )


def _cells_with_text(X: Any) -> Cells | None:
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


def _find_words(cells: Cells, names: Sequence[str]) -> tuple[WordColumn, ...]:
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


def _features_of(cells: Cells, features: Sequence[str], words: Sequence[WordColumn]) -> Cells:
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
