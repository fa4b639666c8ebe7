"""Weka's ARFF: declared attributes, then rows of values."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from perceptron_gui.base.errors import InputError, Progress
from perceptron_gui.data.classes import class_name
from perceptron_gui.files.tables.cells import POINT, is_gap, says_class, unquoted
from perceptron_gui.files.tables.formats.delimited import read_rows
from perceptron_gui.files.tables.formats.text import Text
from perceptron_gui.files.tables.labels import label_key
from perceptron_gui.files.tables.table import Table, check_size
from perceptron_gui.text.names import listed, quoted
from perceptron_gui.text.numbers import counted

_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|%.*|[{}]|[^\s,{}%]+""")

_Declared = dict[str, str]
"""The values of a nominal attribute, each with the cell that stands for it."""


def is_arff(text: Text) -> bool:
    lines = (line.strip().lower() for line in text.head)
    first = next((line for line in lines if line and not line.startswith("%")), "")
    return re.match(r"@(relation|attribute)\s", first) is not None


def read_arff(text: Text, progress: Progress) -> Table:
    lines = ((n, tokens) for n, line in text.lines(0, progress) if (tokens := _tokens(line)))
    headings: list[str] = []
    declared: list[_Declared] = []
    for _, (keyword, *rest) in lines:
        if keyword.lower() == "@attribute" and rest:
            headings.append(unquoted(rest[0]))
            declared.append(_declared(rest[2:]) if rest[1:2] == ["{"] else {})
            check_size(0, len(headings))
        elif keyword.lower() == "@data" and headings:
            break
    else:
        raise InputError("ARFF needs @attribute lines and then a @data line. Add what is missing.")
    notes: set[str] = set()
    table = read_rows("ARFF", headings, _rows(lines, declared, notes))
    table.notes += notes
    if declared[-1] and not any(map(says_class, headings)):
        table.declared_label = len(headings) - 1  # Weka takes the last attribute too.
    return table


def _tokens(line: str) -> list[str]:
    tokens: list[str] = _TOKEN.findall(line)
    return tokens[:-1] if tokens and tokens[-1].startswith("%") else tokens


def _declared(tokens: list[str]) -> _Declared:
    """Mark with an apostrophe each value that would be merged, or taken as missing or a typo."""
    keys = {v: label_key(class_name(v)) for v in (unquoted(t) for t in tokens if t != "}")}
    spellings = Counter(keys.values())
    words = {value for value in keys if POINT.number(value) is None}
    typos = words if len(words) < len(keys) else set()
    return {
        value: f"'{value}" if spellings[key] > 1 or is_gap(value) or value in typos else value
        for value, key in keys.items()
    }


def _rows(
    lines: Iterable[tuple[int, list[str]]], declared: list[_Declared], notes: set[str]
) -> Iterator[tuple[int, list[str]]]:
    zeros = [next(iter(values.values()), "0") for values in declared]
    positions = {str(index): index for index in range(len(declared))}
    for count, (line, tokens) in enumerate(lines, 1):
        check_size(count, len(declared))
        if len(tokens) > 3 and tokens[-3::2] == ["{", "}"]:
            notes.add("The rows' weights, in braces, are not used.")
            del tokens[-3:]
        entries: Iterable[tuple[int, str]] = enumerate(tokens)
        if tokens[0] == "{":  # This is a sparse row, such as {0 1.5, 3 yes}.
            indices = tokens[1:-1:2]
            if len(tokens) % 2 or tokens[-1] != "}" or not all(i in positions for i in indices):
                raise InputError(
                    f"Line {line}: a sparse row needs an index from 0 to {len(declared) - 1} "
                    "before each value, and a closing brace. Correct it."
                )
            entries = zip(map(int, indices), tokens[2::2], strict=True)
        elif len(tokens) != len(declared):
            raise InputError(
                f"Line {line} has {counted(len(tokens), 'value')} for "
                f"{counted(len(declared), 'attribute')}. Write ? for a missing value, and put "
                "quotation marks round one with blanks."
            )
        cells = zeros.copy()
        for index, token in entries:
            cells[index] = _cell(token, declared[index], line)
        yield line, cells


def _cell(token: str, declared: _Declared, line: int) -> str:
    value = unquoted(token)
    if token == "?" or not declared:
        return value
    if value not in declared:
        raise InputError(
            f"Line {line}: {quoted(value)} is none of the declared values, "
            f"{listed(list(declared))}. Correct it, or add it to its @attribute line."
        )
    return declared[value]
