"""This module saves points as a CSV file that reads back unchanged."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from perceptron_gui.base.errors import Progress, unwatched
from perceptron_gui.data.classes import are_measurements, class_name
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.files.spreadsheet import escape_formula, write_csv
from perceptron_gui.files.tables.cells import (
    hints_at_row_number,
    is_error,
    is_gap,
    is_number,
    plain_text,
    says_class,
    says_id,
)
from perceptron_gui.files.tables.columns.roles import is_bias_input
from perceptron_gui.files.tables.columns.row_numbers import counts_rows
from perceptron_gui.files.tables.columns.target_columns import TARGET_MARK
from perceptron_gui.files.tables.labels import label_key
from perceptron_gui.text.numbers import NUMBER

_CELLS_AT_ONCE = 10_000


def save_points(path: Path, data: Dataset, progress: Progress = unwatched) -> None:
    write_csv(path, _rows(data, progress))


def _rows(data: Dataset, progress: Progress) -> Iterator[list[str | float]]:
    targets = [_marked(name + TARGET_MARK, misleading=False) for name in data.target_names]
    yield [*_headings(data), *(targets or ["class"])]
    classes = np.array(_class_cells(data), object)
    step = max(1, _CELLS_AT_ONCE // len(data.features))
    for start in range(0, len(data), step):
        progress(start / len(data))
        rows = slice(start, start + step)
        answers = data.targets.values[rows] if data.targets else classes[data.labels[rows], None]
        for point, own in zip(data.points[rows].tolist(), answers.tolist(), strict=True):
            yield [*(value if value == value else "" for value in point), *own]


def _headings(data: Dataset) -> Iterator[str]:
    for index, name in enumerate(data.features):
        row_numbers = says_id(name) or hints_at_row_number(name)
        counts = index == 0 and counts_rows(data.points[:, 0])
        comment = name.startswith(("#", "%", "//", "```"))
        bias = is_bias_input(data.points[:, index])
        yield _marked(name, row_numbers or counts or comment or bias or says_class(name))


def _class_cells(data: Dataset) -> list[str]:
    classes = data.classes
    keys = Counter(map(label_key, classes))
    numbers = {name for name in classes if NUMBER.fullmatch(name) and class_name(name) == name}
    values = np.array([float(name) if name in numbers else np.nan for name in classes])
    if are_measurements(values[data.labels]):
        numbers = set()
    return [
        name
        if name in numbers
        else _marked(
            name,
            bool(numbers)
            or keys[label_key(name)] > 1
            or "\n" in name
            or any(test(name) for test in (is_error, is_gap, is_number, says_class)),
        )
        for name in classes
    ]


def _marked(name: str, misleading: bool) -> str:
    """Add an apostrophe if the reader would misread the name. A formula gets one when written."""
    needed = misleading or plain_text(name) != name
    return f"'{name}" if needed and escape_formula(name) == name else name
