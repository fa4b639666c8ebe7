"""A sheet of an xlsx, xls or ods workbook, read as comma-separated text with one line a row.

The workbook is measured first, since calamine aborts the program if memory runs out. It fills the
rectangle around a sheet's cells, and copies a text for each cell that has it.
"""

import io
import re
import struct
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING
from xml.parsers import expat

from perceptron_gui.base.errors import InputError, Progress, unwatched
from perceptron_gui.base.limits import MAX_SHEET_CELLS
from perceptron_gui.files.tables.cells import is_number, name_key
from perceptron_gui.files.tables.formats.delimited import read_delimited
from perceptron_gui.files.tables.formats.refusals import any_fault_as, check_unpacked, not_a_table
from perceptron_gui.files.tables.formats.text import Text
from perceptron_gui.files.tables.options import OptionNeeded, ReadOptions
from perceptron_gui.files.tables.table import Table, check_size
from perceptron_gui.text.names import listed, quoted

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

_DAMAGED = (
    "This is not an xlsx, xls or ods workbook, or it is damaged or has a password. "
    "Unpack an archive; save another kind of file as CSV."
)
_SAMPLE_ROWS = 100
Merge = tuple[tuple[int, int], tuple[int, int]]
"""The row and column, counted from 0, of the first and the last of some merged cells."""

_ADDRESS = re.compile(r"([A-Za-z]*)([0-9]+)")
_XLS_DIMENSIONS = re.compile(rb"\x00\x02\x0e\x00(..\0\0..[\0\1]\0.\0.[\0\1])\0\0", re.DOTALL)


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_sheet(data: bytes, options: ReadOptions, progress: Progress) -> Table:
    from python_calamine import CalamineWorkbook

    with any_fault_as(_DAMAGED):
        ods_merges = _survey(data, lambda share: progress(0.6 * share))
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            names = tuple(book.sheet_names)
            sheet = _pick(book, options.sheet, with_merges=ods_merges is None)
        check_size(sheet.height, sheet.width)
        merges = sheet.merged_cell_ranges if ods_merges is None else ods_merges.get(sheet.name, [])
        rows = _rows(sheet, merges, lambda share: progress(0.6 + 0.3 * share))
        text = Text.of_rows(enumerate(rows, 1)).without_first(options.skip_lines)
    table = read_delimited(text, replace(options, separator=","), lambda s: progress(0.9 + 0.1 * s))
    if options.sheet is None and (others := [name for name in names if name != sheet.name]):
        table.notes.append(f"Read sheet {quoted(sheet.name)}, not {listed(others)}.")
    kind = f"Sheet {quoted(sheet.name)}"
    return replace(table, kind=kind, separator=None, sheets=names, sheet=sheet.name)


def sheet_cells(data: bytes) -> dict[str, list[list[str]]]:
    """Return the text of each cell, for every visible sheet that has any."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    with any_fault_as(_DAMAGED):
        _survey(data, unwatched)
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            shown = (own for own in book.sheets_metadata if own.visible == SheetVisibleEnum.Visible)
            sheets = (book.get_sheet_by_name(own.name, load_merged_cells=False) for own in shown)
            return {sheet.name: [*_texts(sheet)] for sheet in sheets if sheet.start}


def _rows(
    sheet: "CalamineSheet", merges: Iterable[Merge], progress: Progress
) -> Iterator[list[str]]:
    """Yield each row. A cell merged down from a row of data fills its rows; a heading does not."""
    if not sheet.start:
        return
    starting: defaultdict[int, dict[int, int]] = defaultdict(dict)
    for (top, left), (bottom, _) in merges:
        if 0 <= left - sheet.start[1] < sheet.width:
            starting[top][left - sheet.start[1]] = bottom
    covering: dict[int, tuple[str, int]] = {}
    repeats = Counter(pair for cells in _first_rows(sheet) for pair in enumerate(cells) if pair[1])
    for number, cells in enumerate(_texts(sheet)):
        for column, (cell, bottom) in covering.items():
            if number <= bottom and any(cells):
                cells[column] = cell
        if number in starting and (
            number >= _SAMPLE_ROWS
            or _has_values(cells)
            or any(repeats[pair] > 1 for pair in enumerate(cells))
        ):
            covering |= {column: (cells[column], end) for column, end in starting[number].items()}
        if number % 500 == 0:
            progress(number / (sheet.start[0] + sheet.height))
        yield cells


def _pick(book: "CalamineWorkbook", wanted: str | None, with_merges: bool) -> "CalamineSheet":
    """Load the named sheet, or else the first visible one that has a table."""
    from python_calamine import SheetVisibleEnum

    names, load = book.sheet_names, partial(book.get_sheet_by_name, load_merged_cells=with_merges)
    if wanted is not None:
        known = {str(number): name for number, name in enumerate(names, 1)}
        known |= {name_key(name): name for name in names}
        if (name := wanted if wanted in names else known.get(name_key(wanted))) is None:
            raise OptionNeeded(
                f"There is no sheet {quoted(wanted)}. The sheets are {listed(names)}.",
                "Give --sheet one of these.",
            )
        return load(name)
    fallback = None
    for about in book.sheets_metadata:
        if about.visible == SheetVisibleEnum.Visible:
            sheet = load(about.name)
            if sheet.width > 1 and _is_table(_first_rows(sheet)):
                return sheet
            if fallback is None or (sheet.width > 1 and sheet.height > fallback.height):
                fallback = sheet
    return fallback or load(names[0])


def _is_table(rows: list[list[str]]) -> bool:
    """Tell whether rows have numbers, truth values, or words that repeat in most columns."""
    columns = [[cell for cell in cells if cell] for cells in zip(*rows, strict=True)]
    repeating = [len(set(cells)) < len(cells) for cells in columns if cells]
    return sum(map(_has_values, rows)) > 1 or 4 * sum(repeating) >= 3 * len(repeating) > 3


def _has_values(cells: list[str]) -> bool:
    return any(cell in ("TRUE", "FALSE") or is_number(cell) for cell in cells)


def _first_rows(sheet: "CalamineSheet") -> list[list[str]]:
    return list(islice(_texts(sheet), _SAMPLE_ROWS))


def _texts(sheet: "CalamineSheet") -> Iterator[list[str]]:
    """Yield each row's cells. An error such as #DIV/0! keeps its text, so it is not empty."""
    from python_calamine import CellError

    def as_text(cell: object) -> str:
        if isinstance(cell, float):
            return repr(cell).removesuffix(".0")
        if isinstance(cell, CellError):
            return cell.value
        return str(cell).upper() if isinstance(cell, bool) else str(cell)

    return (list(map(as_text, row)) for row in sheet.iter_rows(preserve_errors=True))


def _survey(data: bytes, progress: Progress) -> dict[str, list[Merge]] | None:
    """Refuse what is too large. For an ods file, return each sheet's merges, as calamine cannot."""
    if not data.startswith(b"PK"):
        _check_xls(data)
        return None
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = archive.namelist()
        if "project.json" in names:
            raise InputError("This is a project, not a table. Open it in the window.")
        if "xl/workbook.xml" not in names and "content.xml" not in names:
            raise not_a_table("it is an archive or a document, and no xlsx or ods workbook")
        total = sum(member.file_size for member in archive.infolist())
        check_unpacked(total)
        xlsx, ods, done = _Xlsx(), _Ods(), 0
        for member in archive.infolist():
            if not member.filename.lower().endswith(".xml"):
                continue
            handler = ods if member.filename.lower() == "content.xml" else xlsx
            handler.start_sheet()
            parser = expat.ParserCreate()
            parser.buffer_text = True
            parser.StartElementHandler = handler.element
            parser.CharacterDataHandler = handler.characters
            with archive.open(member) as stream:
                while chunk := stream.read(1 << 16):
                    parser.Parse(chunk)
                    done += len(chunk)
                    progress(done / total)
    check_unpacked(sum(size * xlsx.uses[str(i)] for i, size in enumerate(xlsx.string_sizes)))
    return None if "xl/workbook.xml" in names else ods.merges


def _check_xls(data: bytes) -> None:
    """Refuse an xls file whose sheets, which are all held at once, reach too far between them."""
    cells = 0
    for record in _XLS_DIMENSIONS.finditer(data):
        _, height, _, width = struct.unpack("<IIHH", record[1])
        _check_reach(height, width, cells)
        cells += height * width


def _check_reach(height: int, width: int, other_cells: int = 0) -> None:
    if height * width + other_cells > MAX_SHEET_CELLS:
        raise InputError(
            f"A sheet reaches row {height:,} and column {width:,}, and the limit "
            f"is {MAX_SHEET_CELLS:,} cells. Delete stray cells, or save the table as CSV."
        )


class _Xlsx:
    """An XML handler that notes how far an xlsx sheet reaches, and how often strings are used."""

    def __init__(self) -> None:
        self.string_sizes: list[int] = []
        self.uses: Counter[str] = Counter()

    def start_sheet(self) -> None:
        self.row = self.column = self.height = self.width = 0
        self.in_string = self.in_shared_cell = False

    def element(self, name: str, attributes: dict[str, str]) -> None:
        tag = name.rpartition(":")[2]
        if tag in ("row", "c"):
            address = _ADDRESS.fullmatch(attributes.get("r", ""))
            self.row = int(address[2]) if address else self.row + (tag == "row")
            self.column = 0 if tag == "row" else self.column + 1
            if address and address[1]:
                self.column = 0
                for letter in address[1].upper():
                    self.column = 26 * self.column + ord(letter) - ord("A") + 1
            self.in_shared_cell = attributes.get("t") == "s"
        elif tag in ("v", "is"):
            self.height, self.width = max(self.height, self.row), max(self.width, self.column)
            _check_reach(self.height, self.width)
        elif tag == "si":
            self.in_string = True
            self.string_sizes.append(0)

    def characters(self, text: str) -> None:
        if self.in_string:
            self.string_sizes[-1] += len(text)
        elif self.in_shared_cell:
            self.uses[text.strip()] += 1


class _Ods:
    """An XML handler that adds up the repeated rows and cells of all the sheets of an ods file."""

    def __init__(self) -> None:
        self.merges: defaultdict[str, list[Merge]] = defaultdict(list)
        self.sheet = ""
        self.earlier_cells = self.text_size = self.height = self.width = 0

    def start_sheet(self) -> None:
        self.earlier_cells += self.height * self.width
        self.top = self.row = self.column = self.height = self.width = self.copies = 0

    def element(self, name: str, attributes: dict[str, str]) -> None:
        def count(key: str) -> int:
            return max(1, int(attributes.get(key, 1)))

        if name == "table:table":
            self.start_sheet()
            self.sheet = attributes.get("table:name", "")
        elif name == "table:table-row":
            self.top, self.column = self.row, 0
            self.row += count("table:number-rows-repeated")
        elif name in ("table:table-cell", "table:covered-table-cell"):
            left, repeats = self.column, count("table:number-columns-repeated")
            self.column += repeats
            self.copies = repeats * (self.row - self.top)
            if (rows := count("table:number-rows-spanned")) > 1:
                self.merges[self.sheet].append(((self.top, left), (self.top + rows - 1, left)))
            if any("value" in key or "formula" in key for key in attributes):
                self.height, self.width = self.row, max(self.width, self.column)
                _check_reach(self.height, self.width, self.earlier_cells)
                self._add_text(len(attributes.get("office:string-value", "")))
        elif name == "text:s":
            self._add_text(count("text:c"))

    def characters(self, text: str) -> None:
        self._add_text(len(text.strip("\n")))

    def _add_text(self, size: int) -> None:
        self.text_size += size * self.copies
        check_unpacked(self.text_size)
