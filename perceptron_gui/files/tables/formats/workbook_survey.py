"""This module measures a workbook first, since calamine aborts the program if memory runs out.

calamine fills the rectangle around a sheet's cells, and copies a text for each cell that has it.
"""

import io
import re
import struct
import zipfile
from collections import Counter, defaultdict
from xml.parsers import expat

from perceptron_gui.base.errors import InputError, Progress
from perceptron_gui.base.limits import MAX_SHEET_CELLS
from perceptron_gui.files.tables.formats.refusals import check_unpacked, not_a_table

Merge = tuple[tuple[int, int], tuple[int, int]]
"""The row and column, counted from 0, of the first and the last of some merged cells."""

_ADDRESS = re.compile(r"([A-Za-z]*)([0-9]+)")
_XLS_DIMENSIONS = re.compile(rb"\x00\x02\x0e\x00(..\0\0..[\0\1]\0.\0.[\0\1])\0\0", re.DOTALL)


def survey(data: bytes, progress: Progress) -> dict[str, list[Merge]] | None:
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
