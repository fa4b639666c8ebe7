"""LIBSVM: a class, then index:value for each feature that is not zero."""

import re
from array import array

import numpy as np

from perceptron_gui.base.errors import InputError, Progress
from perceptron_gui.base.limits import MAX_FEATURES
from perceptron_gui.data.classes import class_name
from perceptron_gui.files.tables.cells import POINT
from perceptron_gui.files.tables.formats.text import Text
from perceptron_gui.files.tables.table import SHOWN_ROWS, Column, Table, check_size
from perceptron_gui.text.names import quoted
from perceptron_gui.text.numbers import NUMBER

_ROW = re.compile(r"[^\s:;]+(?:\s+(?:[0-9]+|qid):[^\s:,;]+)+")
_ENTRY = re.compile(rf"([0-9]{{1,18}}):({NUMBER.pattern})")


def is_libsvm(text: Text) -> bool:
    rows = [row for line in text.head[:200] if len((row := _uncommented(line)).split()) > 1]
    return 2 * sum(_ROW.fullmatch(row) is not None for row in rows) >= len(rows) > 0


def read_libsvm(text: Text, progress: Progress) -> Table:
    labels: dict[str, int] = {}
    which, lines, lengths, indices, values = (*(array("i") for _ in range(4)), array("d"))
    highest = 0
    for number, line in text.lines(0, progress):
        if not (cells := _uncommented(line).split()):
            continue
        if ":" in cells[0]:
            cells.insert(0, "")
        entries = _entries(cells[1:], number)
        highest = max(highest, max(entries, default=0))
        if highest > MAX_FEATURES:
            raise InputError(
                f"Line {number} has feature {highest:,}, and the limit is {MAX_FEATURES:,} "
                "features. Use fewer features."
            )
        which.append(labels.setdefault(cells[0], len(labels)))
        lines.append(number)
        lengths.append(len(entries))
        indices.extend(entries)
        values.extend(entries.values())
        check_size(len(lines), highest + 1)

    matrix = np.zeros((highest + 1, len(lines)))
    matrix[indices, np.repeat(np.arange(len(lines)), lengths)] = values
    lowest = 0 if 0 in indices else 1  # scikit-learn counts from 0.
    shown = zip(matrix[lowest:, :SHOWN_ROWS].T.tolist(), which, strict=False)
    classes = list(labels)
    return Table(
        kind="LIBSVM",
        columns=[
            *map(Column.of_numbers, matrix[lowest:]),
            Column.of_text(classes, np.array(which, np.intp), POINT),
        ],
        headings=[*(f"x{index}" for index in range(lowest, highest + 1)), "class"],
        lines=np.array(lines, np.intp),
        first_rows=[[*map(class_name, row), classes[label]] for row, label in shown],
        sparse=True,
    )


def _uncommented(line: str) -> str:
    return line.partition("#")[0].strip()


def _entries(cells: list[str], line: int) -> dict[int, float]:
    entries: dict[int, float] = {}
    for cell in cells:
        entry = _ENTRY.fullmatch(cell)
        if entry and int(entry[1]) not in entries:
            entries[int(entry[1])] = float(entry[2])
        elif not cell.startswith("qid:"):
            fault = "repeats an index" if entry else "is not an index and a number, such as 3:0.5"
            raise InputError(f"Line {line}: {quoted(cell)} {fault}. Correct it.")
    return entries
