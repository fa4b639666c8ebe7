"""Rows in brackets, as JSON, Python and NumPy write them. They are split as text, never run."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from perceptron_gui.base.errors import InputError, Progress
from perceptron_gui.files.tables.cells import unquoted
from perceptron_gui.files.tables.formats.delimited import read_delimited
from perceptron_gui.files.tables.formats.text import COMMENT, Text
from perceptron_gui.files.tables.options import ReadOptions
from perceptron_gui.files.tables.table import Table, check_size
from perceptron_gui.text.names import quoted
from perceptron_gui.text.numbers import NUMBER, counted

_MAX_DEPTH = 4
_STRING = r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\""""
_ARRAY = r"(?:(?:np|numpy)\.)?array(?=\()"
_LIST = re.compile(
    rf"(?:\s|#.*+)*+(?:\w+\s*=\s*)?(?:{_ARRAY}\(\s*)?[\[(](?=(?:\s|#.*+)*+(?:[\[(]|{_ARRAY}))"
)
_END = re.compile(r"(?:[\s,;)]|#.*+|dtype=[\w.'\"<]+)*+")
_FIRST_CELL = rf"\s*(?:{NUMBER.pattern}|{_STRING})[\s,;]"
_ROW = re.compile(rf"\s*[\[(]*(?:\[{_FIRST_CELL}[^()]*\]|\({_FIRST_CELL}[^\[\]]*\))")
_MARK = re.compile(rf"{_STRING}|#.*|[\[\]()]")
_BETWEEN_ROWS = re.compile(r"(?:[\s,]|#.*+|(?:(?:np|numpy)\.)?array)*+")
_CELL = re.compile(
    rf"#.*|{_ARRAY}|({_STRING}|(?:{NUMBER.pattern})(?![^\s,\])])|[^\s,\[\]()][^\n,#\[\]()]*)"
)


def has_brackets(text: Text) -> bool:
    lines = _first_lines(text)
    rows = list(filter(_ROW.match, lines))
    return bool(_LIST.match("\n".join(lines))) or 2 * len(rows) > len(lines)


def read_brackets(text: Text, options: ReadOptions, progress: Progress) -> Table:
    origins: list[int] = []  # The line of the file from which each line of the CSV comes.

    def checked() -> Iterator[tuple[int, list[str]]]:
        width = 0
        for count, (line, row) in enumerate(_rows(text, progress), 1):
            if not (cells := _cells(row)):
                continue
            check_size(count, len(cells))
            if ";" in re.sub(rf"{_STRING}|#.*", "", row).rstrip("; "):
                raise InputError(f"Line {line} has semicolons in brackets. Remove the brackets.")
            if width and len(cells) != width:
                raise InputError(
                    f"Line {line}: a row has {counted(len(cells), 'value')}, and those above have "
                    f"{width}. Give each row in brackets as many."
                )
            width = width or (len(cells) if row.startswith(("[", "(")) else 0)
            origins.extend([line] * max(1, line - len(origins)))
            yield line, cells

    table = read_delimited(
        Text.of_rows(checked()), replace(options, separator=","), lambda _: progress(1)
    )
    lines = np.array(origins, np.intp)[table.lines - 1]
    return replace(table, kind="Rows in brackets", separator=None, lines=lines)


def _cells(row: str) -> list[str]:
    cells = (cell.strip() for cell in _CELL.findall(row.rstrip("; ")) if cell)
    return ["NA" if cell in ("null", "None") else unquoted(cell) for cell in cells]


def _rows(text: Text, progress: Progress) -> Iterator[tuple[int, str]]:
    """Yield the items of a list that encloses everything, or else the lines."""
    whole = COMMENT.sub("", text.whole())
    if (start := _LIST.match(whole)) and not _has_a_list_a_line(text):
        return _items(whole, start.end(), progress)
    return ((n, row) for n, row in text.lines(0, progress) if row and not COMMENT.match(row))


def _has_a_list_a_line(text: Text) -> bool:
    """Tell whether each line is a whole list, such as ([0, 1], 1), by the first two."""
    lines = _first_lines(text)[:2]
    closed = (sum(map(line.count, "[(")) == sum(map(line.count, "])")) for line in lines)
    return len(lines) == 2 and all(map(_ROW.match, lines)) and all(closed)


def _first_lines(text: Text) -> list[str]:
    return list(islice((row for row in text.head if row.strip() and not COMMENT.match(row)), 200))


def _items(whole: str, start: int, progress: Progress) -> Iterator[tuple[int, str]]:
    depth, line = 0, 1 + whole.count("\n", 0, start)

    def advance(to: int, allowed: re.Pattern[str]) -> None:
        nonlocal start, line
        passed = allowed.match(whole, start, to)
        stop = passed.end() if passed else start
        start, line = stop, line + whole.count("\n", start, stop)
        if stop < to:
            stray = quoted(whole[stop:to].partition("\n")[0])
            raise InputError(
                f"Line {line}: {stray} is outside the rows' brackets. "
                "Give one list of rows, each with its class."
            )

    for count, mark in enumerate(_MARK.finditer(whole, start)):
        if count % 10_000 == 0:
            progress(mark.start() / len(whole))
        if mark[0] in "[(":
            if depth == 0:
                advance(mark.start(), _BETWEEN_ROWS)
            if (depth := depth + 1) > _MAX_DEPTH:
                raise InputError(
                    f"Line {line}: brackets are nested too deeply. Give one list of rows."
                )
        elif mark[0] in "])":
            if (depth := depth - 1) == 0:
                yield line, whole[start : mark.end()]
                start, line = mark.end(), line + whole.count("\n", start, mark.end())
            elif depth < 0:
                advance(mark.start(), _BETWEEN_ROWS)
                start += 1
                advance(len(whole), _END)
                return
    raise InputError(f"Line {line}: a bracket is never closed. Is the file cut short?")
