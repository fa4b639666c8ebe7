"""JSON objects: a record for each point, or a list for each column."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from perceptron_gui.base.errors import InputError, Progress
from perceptron_gui.base.limits import MAX_SHEET_CELLS
from perceptron_gui.files.tables.formats.delimited import read_rows
from perceptron_gui.files.tables.formats.refusals import not_a_table
from perceptron_gui.files.tables.formats.text import COMMENT, Text
from perceptron_gui.files.tables.table import Table, check_size

_START = re.compile(r"""\s*(\[\s*)?\{\s*(\}|("[^"\n]*"|'[^'\n]*')\s*:)""")
_BLANKS = re.compile(r"\s*")


def is_json(text: Text) -> bool:
    return _START.match(COMMENT.sub("", "\n".join(text.head))) is not None


def read_records(text: Text, progress: Progress) -> Table:
    whole = COMMENT.sub("", text.whole())
    if sum(map(whole.count, ",[{")) > MAX_SHEET_CELLS:
        raise InputError(
            f"There are more than {MAX_SHEET_CELLS:,} values, the limit for JSON. Save it as CSV."
        )
    rows: list[dict[str, str]] = []
    names: dict[str, str] = {}
    try:
        documents = list(_documents(whole))
        records = _records(documents[0]) if len(documents) == 1 else documents
        for number, record in enumerate(records):
            if not isinstance(record, dict | list):
                raise not_a_table(f"item {number + 1} of its JSON is not a record")
            rows.append(dict(_cells("", record)))
            names |= rows[-1]
            check_size(len(records), len(names))
            if number % 5_000 == 0:
                progress(number / len(records))
    except RecursionError as error:
        raise not_a_table("its JSON is nested too deeply") from error
    except json.JSONDecodeError as error:
        raise InputError(
            f"Line {error.lineno}, character {error.colno} is not valid JSON ({error.msg}). "
            "Correct it."
        ) from error
    cells = ([row.get(name, "NA") for name in names] for row in rows)
    return replace(read_rows("JSON", list(names), enumerate(cells, 1)), line_name="Row")


def _documents(whole: str) -> Iterator[Any]:
    """Yield each JSON document, of which JSON Lines has many. Numbers stay as they are written."""
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str)
    end = 0
    while (blanks := _BLANKS.match(whole, end)) and blanks.end() < len(whole):
        document, end = decoder.raw_decode(whole, blanks.end())
        yield document


def _records(document: Any) -> list[Any]:
    if isinstance(document, list):
        return document
    if str(document.get("format")).startswith("perceptron-gui/"):
        raise InputError("This is a saved model, not a table. Give a file of points here.")
    parts = {name: part for name, part in document.items() if isinstance(part, list | dict)}
    names, rows = parts.get("columns"), parts.get("data")
    if names and rows and all(isinstance(r, list) and len(r) == len(names) for r in rows):
        return [dict(zip(map(str, names), row, strict=True)) for row in rows]
    tables = [part for part in parts.values() if isinstance(part, list)]
    if len(tables) == 1 and all(isinstance(row, list | dict) for row in tables[0]):
        return tables[0]
    if not parts:
        return [document]
    # pandas writes each column as an object, keyed by row.
    columns = [dict(enumerate(part)) if isinstance(part, list) else part for part in parts.values()]
    first = columns[0]
    of_records = any(isinstance(cell, dict) for cell in first.values())
    if len(columns) < 2 or of_records or any(c.keys() != first.keys() for c in columns):
        raise not_a_table("its JSON holds neither one list of records nor columns of one length")
    if all(str(name).isdigit() for name in parts) and not str(next(iter(first), 0)).isdigit():
        return columns
    return [dict(zip(parts, (column[row] for column in columns), strict=True)) for row in first]


def _cells(name: str, value: Any) -> Iterator[tuple[str, str]]:
    """Spread the lists and objects inside a record over columns, such as x1 and size.width."""
    if isinstance(value, dict):
        for key, part in value.items():
            yield from _cells(f"{name}.{key}" if name else key, part)
    elif isinstance(value, list):
        check_size(0, len(value))
        for number, part in enumerate(value, 1):
            joint = "." if name[-1:].isdigit() else ""
            yield from _cells(
                name if name and len(value) == 1 else f"{name or 'x'}{joint}{number}", part
            )
    elif value is None:
        yield name, "NA"
    else:
        yield name, json.dumps(value) if isinstance(value, bool) else value
