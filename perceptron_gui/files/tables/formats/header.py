"""This module tells the header, titles and rows of types from the rows of data."""

import re
from collections import Counter
from collections.abc import Sequence

from perceptron_gui.files.tables.cells import hints_at_class, is_gap, is_number, says_class
from perceptron_gui.files.tables.formats.text import TextRow, commonest, split
from perceptron_gui.files.tables.options import BLANKS

_TYPE = re.compile(
    r"discrete|continuous|nominal|ordinal|binary|categor(y|ical)|factor|symbolic|enum|string|text"
    r"|char(acter)?|object|num(eric(al)?|ber)?|real|double|integer|(u?int|float)\d*|bool(ean)?"
    r"|logical|date|time|str|chr|dbl|fc?tr?|lgl|ord",
    re.IGNORECASE,
)
_CLASS_ROLES = frozenset({"class", "c"})
_UNUSED_ROLES = frozenset({"meta", "m", "ignore", "i", "weight", "w"})


class DataShape:
    """What the rows of data look like, so that titles and the header stand out."""

    def __init__(self, rows: list[TextRow], separator: str) -> None:
        self.rows = rows
        self.separator = separator
        numeric = [row for row in rows if row.amounts] or rows
        self.length = commonest(row.length for row in numeric)
        typical = [row for row in numeric if row.length == self.length]
        amounts = Counter(column for row in typical for column in row.amounts)
        words = Counter(column for row in typical for column in row.words)
        self.number_columns = {column for column in amounts if amounts[column] >= words[column]}
        self.used_columns = len(amounts | words)
        self.repeats = Counter(pair for row in rows for pair in enumerate(row.cells))

    def header_and_start(
        self, lines: Sequence[str], stated: bool | None
    ) -> tuple[TextRow | None, int]:
        """Return the header, and the index of the first row of data."""
        rows = self.rows
        if not self.number_columns:
            # A first point that lacks most of its values is no title.
            top = 0 if self._recurs(rows[0]) else _title_count(rows)
            has_header = not self._recurs(rows[top]) if stated is None else stated
            return (rows[top], top + 1) if has_header else (None, top)
        sure = next((index for index, row in enumerate(rows) if self._is_whole_data(row)), None)
        if sure is None:
            sure = next(index for index, row in enumerate(rows) if self._may_be_data(row))
        above = [self._as_header(row) for row in rows[:sure]]
        header = max(filter(None, above), key=_header_rank, default=None)
        if header and header.length < self.length and self._is_title(header, rows[sure:]):
            header = None
        if self._is_numbered_header(rows[sure]):
            header = rows[sure]
        below = 0 if header is None else sum(row.line <= header.line for row in rows)
        if stated is False and header and header.length == self.length:
            return None, below - 1
        start = next(
            (index for index in range(below, sure) if self._may_be_data(rows[index])),
            max(below, sure),
        )
        if header is None and stated is not False:
            header = self._commented_header(lines[: rows[start].line - 1])
        if header is None and stated:
            return rows[start], start + 1
        return (None if stated is False else header), start

    def headings(self, header: TextRow, data: list[TextRow]) -> list[str]:
        """Return the heading of each column. R leaves the column of row names out of the header."""
        short = len(header.cells) == self.length - 1
        if short and self._are_row_names([row.cells[0] for row in data]):
            return ["", *header.cells]
        first, *rest = header.cells
        return [first.removeprefix("#").strip() or first, *rest]

    def _recurs(self, row: TextRow) -> bool:
        """Tell whether a row's words come again below, as a point's do and a header's do not."""
        again = sum(self.repeats[column, row.cells[column]] > 1 for column in row.words)
        return 3 * again >= 2 * len(row.words) > 0 and not any(
            map(hints_at_class, (c for c in row.cells if len(c) > 1))
        )

    def _is_title(self, short: TextRow, data: list[TextRow]) -> bool:
        """Tell whether words too few to name every column are just a title with a separator."""
        if not any(row.line == short.line + 1 for row in self.rows):
            return True
        return self.separator == BLANKS and not self._are_row_names([row.cells[0] for row in data])

    def _are_row_names(self, cells: list[str]) -> bool:
        if self.separator == "," and all(map(str.isdigit, cells)):  # Each may be half of a 1,5.
            return all(cell == str(number) for number, cell in enumerate(cells, 1))
        named = all(cell.isdigit() or not is_number(cell) for cell in cells)
        return named and len(set(cells)) == len(cells)

    def _is_whole_data(self, row: TextRow) -> bool:
        clean = row.amounts & self.number_columns and not row.words & self.number_columns
        return bool(clean) and row.length >= self.length

    def _may_be_data(self, row: TextRow) -> bool:
        """Judge a row generously, so that a typo in the first is reported and not skipped."""
        if not row.words & self.number_columns:
            return bool(row.amounts) or row.length >= self.length
        if self.separator == BLANKS and row.length != self.length:
            return len(row.amounts) >= max(2, self.length - 1)
        return bool(row.amounts & self.number_columns) or self._shares_a_class(row)

    def _shares_a_class(self, row: TextRow) -> bool:
        return any(
            self.repeats[column, row.cells[column]] > 1 and not hints_at_class(row.cells[column])
            for column in row.words - self.number_columns
        )

    def _as_header(self, row: TextRow) -> TextRow | None:
        """Return the row if it could name the columns."""
        words = len(row.words & self.number_columns)
        amounts = len(row.amounts & self.number_columns)
        names_class = any(map(says_class, row.cells))
        if not names_class and (words <= amounts or self._shares_a_class(row)):
            return None
        if self.separator == BLANKS and row.length not in (self.length, self.length - 1):
            return None
        return row if 2 * sum(map(bool, row.cells)) > self.used_columns else None

    def _is_numbered_header(self, row: TextRow) -> bool:
        """Tell whether numbers name the columns, as pandas' 0, 1, 2… or people's years do."""
        lone = [cell for column, cell in enumerate(row.cells) if self.repeats[column, cell] == 1]
        if any(map(says_class, lone)):
            return True
        cells = row.cells[1:] if row.cells[0] == "" else row.cells
        counts = len(cells) > 2 and cells == [str(number) for number in range(len(cells))]
        fractions = any("." in cell for other in self.rows for cell in other.cells)
        return counts and fractions and (len(cells) > 3 or cells[-1] in lone)

    def _commented_header(self, above: Sequence[str]) -> TextRow | None:
        """Read a header in a comment, as NumPy writes it, or one with blanks inside its names."""
        line = above[-1].strip() if above else ""
        text = re.sub(r"^(#|%|//) ", "", line)
        splits = [row.cells for row in split([text], self.separator)]
        if self.separator == BLANKS:
            splits.append(re.split(r"\s*\t\s*|\s{2,}", text))
        rows = (TextRow(len(above), cells) for cells in splits if not cells[0].endswith(":"))
        return next((r for r in rows if r.length == self.length and self._as_header(r)), None)


def _header_rank(row: TextRow) -> tuple[bool, int, bool, int]:
    """Rank a row as the header, which may have group names above it and units below."""
    distinct = len({cell for cell in row.cells if not is_gap(cell)})
    worded = all(cell[:1] not in ("(", "[", "-", ":", "=") for cell in row.cells)
    return any(map(hints_at_class, row.cells)), distinct, worded, row.line


def type_and_role_rows(rows: list[TextRow]) -> list[TextRow]:
    """Return the row of column types under the header, and the row of roles if one follows.

    Orange, R and pandas write such rows.
    """
    cells = [row.cells[: row.length] for row in rows]
    header = _title_count(rows)
    if len(rows) < header + 4 or rows[header].amounts:
        return []
    if not _are_types(cells[header + 1], cells[header + 2 :]):
        return []
    return rows[header + 1 : header + 2 + any(declared_roles(cells[header + 2]))]


def _title_count(rows: list[TextRow]) -> int:
    """Count the rows at the top that fill at most half as many cells as is usual."""
    filled = [sum(map(bool, row.cells)) for row in rows]
    usual = commonest(filled)
    return next(index for index, count in enumerate(filled) if 2 * count > usual)


def _are_types(cells: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Tell whether most cells name their column's type or list its values, and none is a value."""
    points = below[1:] if any(declared_roles(below[0])) else below
    types = 0
    for index, cell in enumerate(cells):
        values = {row[index] for row in points if index < len(row)} - {"", "?"}
        if cell in values:
            return False
        lists_values = len(values) > 1 and values <= set(cell.split())
        types += lists_values or _TYPE.fullmatch(cell.strip("<>()[]")) is not None
    # Letters may as well be a point's values, so each must be one of Orange's.
    in_letters = set(cells) <= set("cdst") and set(cells) != {"t"}
    return in_letters or 2 * types > len(cells)


def declared_roles(cells: Sequence[str]) -> tuple[list[int], list[int]]:
    """Return the class columns and the unused ones, if this is a row of Orange's roles."""
    roles = [{word for word in cell.lower().split() if "=" not in word} for cell in cells]
    if not set().union(*roles) <= _CLASS_ROLES | _UNUSED_ROLES:
        return [], []
    return (
        [index for index, own in enumerate(roles) if own & _CLASS_ROLES],
        [index for index, own in enumerate(roles) if own & _UNUSED_ROLES],
    )
