"""This module splits delimited text into columns, a block of lines at a time."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from perceptron_gui.base.arrays import Indices
from perceptron_gui.base.errors import InputError, Progress, unwatched
from perceptron_gui.base.limits import MAX_CLASSES
from perceptron_gui.files.tables.cells import MISSING, POINT
from perceptron_gui.files.tables.formats.header import declared_roles
from perceptron_gui.files.tables.formats.layout import SEPARATORS, TextLayout, find_layout
from perceptron_gui.files.tables.formats.refusals import no_rows, not_a_table
from perceptron_gui.files.tables.formats.text import COMMENT, Text, each_row, split
from perceptron_gui.files.tables.options import BLANKS, OptionNeeded, ReadOptions
from perceptron_gui.files.tables.table import SHOWN_ROWS, Column, Table, check_size
from perceptron_gui.text.names import quoted
from perceptron_gui.text.numbers import counted

if TYPE_CHECKING:
    import pandas as pd

_BLOCK_CHARACTERS = 1 << 21
_BLOCK_CELLS = 1 << 24
_RAGGED = "its lines do not split into like rows of values"


def read_delimited(text: Text, options: ReadOptions, progress: Progress) -> Table:
    layout = find_layout(text, options)
    try:
        return _table(layout, *_read(text, layout, progress))
    except OptionNeeded:
        if not options.lenient:
            raise
    rows = layout.rows
    columns = [
        Column.of_text(
            [row.cell(column) for row in rows], np.arange(len(rows)), layout.number_format
        )
        for column in range(max(layout.width, *(row.length for row in rows)))
    ]
    return _table(layout, columns, np.array([row.line for row in rows]))


def read_rows(kind: str, headings: list[str], rows: Iterable[tuple[int, Iterable[str]]]) -> Table:
    """Make a table of cells that another format has split. Each row comes with its line."""
    text = Text.of_rows(rows, quote_all=True)
    if not (first := split(text.head, ",")):
        raise no_rows()
    layout = TextLayout(",", POINT, headings, len(headings), first)
    return replace(_table(layout, *_read(text, layout, unwatched)), kind=kind, separator=None)


def _table(layout: TextLayout, columns: list[Column], lines: Indices) -> Table:
    headings, width = layout.headings or [], len(columns)
    label, unused = declared_roles(layout.roles[:width])
    return Table(
        kind=f"Separated by {SEPARATORS.get(layout.separator) or quoted(layout.separator)}",
        columns=columns,
        headings=headings + [""] * (width - len(headings)),
        lines=lines,
        first_rows=[list(map(row.cell, range(width))) for row in layout.rows[:SHOWN_ROWS]],
        header=layout.headings is not None,
        number_format=layout.number_format,
        separator=layout.separator,
        declared_label=label[0] if len(label) == 1 else None,
        declared_unused=unused,
        notes=list(layout.notes),
    )


def _read(text: Text, layout: TextLayout, progress: Progress) -> tuple[list[Column], Indices]:
    """Return the columns, and the line on which each row starts."""
    check_size(0, layout.fields - 1)
    parts: list[list[Column]] = [[] for _ in range(layout.width)]
    lines: list[Indices] = []
    line = layout.rows[0].line
    rest = _blocks(text, layout, progress)
    for block in rest:
        if lines and block.isspace():
            line += block.count("\n")
        else:
            if (frame := _parse(block, layout)) is None:  # It may have been cut inside quotes.
                block += next(rest, "")
                if (frame := _parse(block, layout)) is None:
                    raise _fault(block, line, layout)
            offsets = _offsets(frame, block)
            columns, starts = _split(frame, block, line, offsets[:-1], layout)
            for part, column in zip(parts, columns, strict=True):
                part.append(column)
            lines.append(starts)
            line += int(offsets[-1])
        # Blank lines take time too.
        check_size(max(sum(map(len, lines)), line // 3), layout.width)
    return [Column.joined(parts.pop(0)) for _ in range(layout.width)], np.concatenate(lines)


def _blocks(text: Text, layout: TextLayout, progress: Progress) -> Iterator[str]:
    # Each column of a block has a fixed cost, so a wide table takes larger blocks.
    size = _BLOCK_CHARACTERS * (1 + layout.width // 200)
    most = _BLOCK_CELLS // layout.fields  # Short lines are padded to the full width.
    for block in text.blocks(layout.rows[0].line - 1, size, progress):
        if any(mark in block for mark in "#%/`\x1a"):
            block = COMMENT.sub("", block)
        if size <= most or block.count("\n") <= most:
            yield block
            continue
        lines = io.StringIO(block)
        while piece := "".join(islice(lines, most)):
            yield piece


def _parse(block: str, layout: TextLayout) -> "pd.DataFrame | None":
    import pandas as pd

    # pandas cuts a first row that is too long without complaint, so give it one that fits.
    full_row = layout.separator.join(["NA"] * layout.fields)
    try:
        return pd.read_csv(
            io.BytesIO(f"{full_row}\n{block}".encode(errors="replace")),
            sep=r"\s+" if layout.separator == BLANKS else layout.separator,
            decimal=layout.number_format.decimal,
            header=None,
            dtype=dict(_word_types(layout)),
            na_values=list(MISSING),
            keep_default_na=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,
        ).iloc[1:]
    except pd.errors.ParserError:
        return None


def _word_types(layout: TextLayout) -> Iterator[tuple[int, str]]:
    """Choose how pandas holds each column of words. Categories are quick, but respell TRUE."""
    for column in range(layout.width):
        words = [row.cells[column].lower() for row in layout.rows if column in row.words]
        if len(words) > sum(column in row.amounts for row in layout.rows):
            plain = len(set(words)) <= MAX_CLASSES and {"true", "false"}.isdisjoint(words)
            yield column, "category" if plain else "object"


def _offsets(frame: "pd.DataFrame", block: str) -> Indices:
    """Count the lines of the block that lie above each row, and above its end."""
    offsets = np.arange(len(frame) + 1)
    if '"' in block and block.count("\n", 0, -1) >= len(frame):
        for _, cells in frame.select_dtypes(exclude="number").items():
            offsets[1:] += np.cumsum([str(cell).count("\n") for cell in cells])
    return offsets


def _split(
    frame: "pd.DataFrame", block: str, line: int, offsets: Indices, layout: TextLayout
) -> tuple[list[Column], Indices]:
    columns = [_column(cells, layout) for _, cells in frame.items()]
    for spare in columns[layout.width :]:
        if not (absent := spare.missing()).all():
            raise _too_long(line + int(offsets[absent.argmin()]), layout)
    columns = columns[: layout.width]
    doubtful = np.flatnonzero(columns[-1].missing())
    if not len(doubtful):
        return columns, line + offsets

    # Only a row's text tells a blank row from missing values, or a short row from a last NA.
    texts = np.array(block.split("\n"), object)[offsets[doubtful]]
    rows = np.arange(len(frame))
    if layout.separator == BLANKS:  # Nothing says which value a short row lacks.
        rows[doubtful[[len(text.split()) < layout.width for text in texts]]] = -1
    blank = doubtful[[not text.strip(f' \t\xa0\0"{layout.separator}') for text in texts]]
    rows = np.delete(rows, blank)
    return [column.taken(rows) for column in columns], line + np.delete(offsets, blank)


def _column(cells: "pd.Series", layout: TextLayout) -> Column:
    if cells.dtype.kind in "iuf":
        return Column.of_numbers(cells.to_numpy(np.float64))
    which, distinct = cells.factorize()
    return Column.of_text(map(str, distinct.tolist()), which.astype(np.intp), layout.number_format)


def _fault(block: str, first_line: int, layout: TextLayout) -> InputError:
    """Find out why pandas gave up: a row is too long, or the last one never ends."""
    for row in each_row(block.split("\n"), layout.separator):
        line = first_line + row.line - 1
        if len(row.cells) > layout.fields:
            return _too_long(line, layout)
    if layout.is_ragged:
        return not_a_table(_RAGGED)
    return InputError(
        f"Line {line} opens a quotation mark that is never closed. Close or remove it."
    )


def _too_long(line: int, layout: TextLayout) -> OptionNeeded:
    cause = (
        f"Line {line} has more than the {counted(layout.width, 'cell')} of the "
        f"{'header' if layout.headings else 'other rows'}."
    )
    if layout.is_ragged:
        return OptionNeeded(
            f"This is not a table: {_RAGGED}. {cause}",
            "Write one point a row, or set --separator or --skip-lines.",
        )
    if line == layout.rows[0].line and not layout.headings:
        return OptionNeeded(cause, "Correct it, or use --skip-lines if it is not a point.")
    return OptionNeeded(
        f"{cause} A cell that holds the separator or a decimal comma may lack its quotation marks.",
        "Correct the line, or set --separator or --no-header.",
    )
