"""A table's cells as the text that was typed, for tables that are not points."""

import csv
import html
import io
import re
from collections.abc import Callable
from itertools import count
from pathlib import Path

from perceptron_gui.base.errors import InputError
from perceptron_gui.files.spreadsheet import unescape_formula
from perceptron_gui.files.tables.formats.text import Text, TextRow
from perceptron_gui.files.tables.formats.workbook import is_workbook, sheet_cells
from perceptron_gui.text.names import listed

MOST_BYTES = 20_000_000
_LAST_LINE = "\0"


def read_text(path: Path, encoding: str | None = None) -> str:
    """Read a text file, or a web page or a workbook with tabs between its cells."""
    data = _bytes(path)
    if is_workbook(data):
        return "\n".join("\t".join(row) for rows in sheet_cells(data).values() for row in rows)
    text = _decoded(data, encoding)
    if path.suffix.lower() in (".html", ".htm"):  # Moodle hands over typed answers as web pages.
        text = re.sub(r"(?i)<br\b[^<>]*>|</(?:p|tr|div|li)>", "\n", re.sub(r">\s+<", "><", text))
        return html.unescape(re.sub("<[^<>]*>", "", re.sub("(?i)</t[dh]>(?=<)", "\t", text)))
    return text


def read_cells(
    path: Path, count_headings: Callable[[list[TextRow]], int], encoding: str | None = None
) -> list[TextRow]:
    """Return the rows that are not blank. The separator is the one that finds the most headings."""
    data = _bytes(path)
    if is_workbook(data):
        sheets = {
            name: _filled([*map(TextRow, count(1), rows)])
            for name, rows in sheet_cells(data).items()
        }
        names = [name for name in sheets if count_headings(sheets[name])] or [*sheets]
        if names[1:]:
            raise InputError(
                f"The sheets {listed(names)} each have a table. Put all the rows on one."
            )
        return sheets[names[0]] if names else []
    text = _decoded(data, encoding)

    def merit(rows: list[TextRow]) -> tuple[int, int]:
        return count_headings(rows), min((len(row.cells) for row in rows[-3:-1]), default=0)

    *rows, last = max((_split(text, mark) for mark in "\t;,"), key=merit)
    if last.cells != [_LAST_LINE]:
        raise InputError(
            f"Line {last.line} opens a quotation mark that is never closed. Close or remove it."
        )
    return rows


def _bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            data = stream.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"It cannot be read: {error.strerror}. Check the name.") from None
    if len(data) > MOST_BYTES:
        raise InputError(f"It is larger than {MOST_BYTES // 1_000_000} MB, the limit.")
    return data


def _decoded(data: bytes, encoding: str | None) -> str:
    try:
        if data.startswith(b"%PDF-"):
            raise InputError
        text = Text(data, encoding) if encoding else Text.detected(data or b" ")
    except InputError:
        raise InputError("It is neither text nor a workbook. Save it as CSV.") from None
    return text.whole() if text.data.strip() else ""


def _split(text: str, separator: str) -> list[TextRow]:
    """Split text into rows. A quotation mark that is left open swallows the `_LAST_LINE`."""
    lines = io.StringIO(f"{text}\n{_LAST_LINE}")
    reader, rows, line = csv.reader(lines, delimiter=separator, skipinitialspace=True), [], 1
    try:
        for cells in reader:
            rows.append(TextRow(line, cells))
            line = reader.line_num + 1
    except csv.Error:  # The cell went on past the longest that csv allows.
        rows.append(TextRow(line, ['"']))
    return _filled(rows)


def _filled(rows: list[TextRow]) -> list[TextRow]:
    cleaned = (TextRow(r.line, [unescape_formula(cell).strip() for cell in r.cells]) for r in rows)
    return [row for row in cleaned if row.length and not row.cells[0].startswith("```")]
