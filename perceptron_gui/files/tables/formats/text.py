"""A file's bytes, read as lines of text, and its first lines split into rows of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Self

from perceptron_gui.base.errors import Progress, unwatched
from perceptron_gui.files.tables.cells import is_amount, is_fraction, is_gap
from perceptron_gui.files.tables.formats.refusals import check_unpacked, not_a_table
from perceptron_gui.files.tables.options import BLANKS, OptionNeeded
from perceptron_gui.text.names import quoted

COMMENT = re.compile(r"^ *(?:(?:#+|%+|//)(?: .*)?|(?:##|%%|```).*|\x1a)$", re.MULTILINE)

_HEAD_CHARACTERS = 1 << 19
_SAMPLE_BYTES = 1 << 22
_WAY_OUT = "Name the file's encoding with --encoding, such as utf-8 or cp1252."
_SAMPLE_ROWS = 200
_SAMPLE_CELLS = 20_000


@dataclass(frozen=True)
class Text:
    """Text that is decoded a piece at a time, so that a gigabyte is not held twice."""

    data: bytes
    encoding: str = "utf-8"

    @classmethod
    def detected(cls, data: bytes) -> Self:
        import chardet

        encoding = chardet.detect(
            data,
            encoding_era=chardet.EncodingEra.MODERN_WEB,
            max_bytes=_SAMPLE_BYTES,
            compat_names=False,
            exclude_encodings=["cp1258"],  # It ties with cp1252 on Portuguese.
        )["encoding"]
        if encoding is None:
            raise not_a_table("it is not text, a workbook, or a NumPy or MATLAB file")
        return cls(data, "utf-8" if encoding == "ascii" else encoding)

    @classmethod
    def of_rows(cls, rows: Iterable[tuple[int, Iterable[str]]], *, quote_all: bool = False) -> Self:
        """Write rows as CSV, each on the line that it names if that line is still free."""
        text, line = io.StringIO(), 0
        writer = csv.writer(
            text, lineterminator="\n", quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
        )
        for number, cells in rows:
            text.write("\n" * (number - line - 1))
            writer.writerow([" ".join(cell.splitlines()) for cell in cells])
            line = max(number, line + 1)
            check_unpacked(text.tell())
        return cls(text.getvalue().encode(errors="replace"))

    def whole(self, skipped_lines: int = 0) -> str:
        return "".join(self.blocks(skipped_lines, 1 << 22, unwatched))

    def without_first(self, count: int) -> Self:
        """Blank the first lines, so that the others keep their numbers."""
        if count < 0:
            raise OptionNeeded(f"{count} lines cannot be skipped.", "Give --skip-lines 0 or more.")
        if not count:
            return self
        if not (rest := self.whole(min(count, len(self.data)))).strip():
            raise OptionNeeded(f"Nothing follows line {count}.", "Lower --skip-lines.")
        return type(self)(b"\n" * count + rest.encode(errors="replace"))

    @cached_property
    def head(self) -> list[str]:
        """The first lines, to find the layout from. Bad bytes are no error yet."""
        with self._opened(io.BytesIO(self.data), "replace") as stream:
            start = stream.read(_HEAD_CHARACTERS)
        lines = start.removeprefix("\ufeff").split("\n")
        return lines[:-1] if len(start) == _HEAD_CHARACTERS and len(lines) > 1 else lines

    def blocks(self, skipped_lines: int, size: int, progress: Progress) -> Iterator[str]:
        """Yield whole lines, about `size` characters at a time, so that other threads can run."""
        with self._opened(raw := io.BytesIO(self.data), "strict") as stream:
            for _ in islice(stream, skipped_lines):
                pass
            while block := stream.read(size) + stream.readline():
                yield block.removeprefix("\ufeff")
                progress(raw.tell() / len(self.data))

    def lines(self, skipped_lines: int, progress: Progress) -> Iterator[tuple[int, str]]:
        """Yield each line, stripped, with its number."""
        blocks = map(io.StringIO, self.blocks(skipped_lines, 1 << 16, progress))
        return enumerate((line.strip() for block in blocks for line in block), skipped_lines + 1)

    @contextmanager
    def _opened(self, raw: io.BytesIO, errors: str) -> Iterator[io.TextIOWrapper]:
        try:
            yield io.TextIOWrapper(raw, self.encoding, errors)
        except UnicodeError as error:
            cause = f"The text is not in the encoding {self.encoding}."
            raise OptionNeeded(cause, _WAY_OUT) from error
        except (LookupError, ValueError) as error:
            raise OptionNeeded(f"{quoted(self.encoding)} is not an encoding.", _WAY_OUT) from error


@dataclass(frozen=True)
class TextRow:
    line: int
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    @cached_property
    def length(self) -> int:
        """The number of cells, without empty ones at the end."""
        return max((number for number, cell in enumerate(self.cells, 1) if cell), default=0)

    @cached_property
    def amounts(self) -> set[int]:
        """The columns whose cells were meant as numbers."""
        cells = enumerate(self.cells)
        return {column for column, cell in cells if is_amount(cell) or is_fraction(cell)}

    @cached_property
    def words(self) -> set[int]:
        return {column for column, cell in enumerate(self.cells) if not is_gap(cell)} - self.amounts


def each_row(lines: Iterable[str], separator: str) -> Iterator[TextRow]:
    """Split lines into rows, and stop at a cell that never ends."""
    if separator == BLANKS:
        lines = (line.replace("\t", " ").strip() for line in lines)
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            yield TextRow(line, [cell.strip() for cell in cells])
            line = reader.line_num + 1
    except csv.Error:
        yield TextRow(line, [])


def split(lines: Sequence[str], separator: str) -> list[TextRow]:
    """Return the first rows that are not blank."""
    rows: list[TextRow] = []
    cell_count = 0
    for row in each_row(lines, separator):
        if any(row.cells):
            rows.append(row)
            cell_count += len(row.cells)
        if len(rows) == _SAMPLE_ROWS or (cell_count > _SAMPLE_CELLS and len(rows) > 2):
            break
    return rows


def commonest(lengths: Iterable[int]) -> int:
    counts = Counter(lengths)
    return max(counts, key=lambda length: (counts[length], length), default=0)
