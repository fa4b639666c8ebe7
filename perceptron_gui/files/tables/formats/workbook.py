"""A sheet of an xlsx, xls or ods workbook, read as comma-separated text with one line a row."""

import io
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from perceptron_gui.base.errors import Progress
from perceptron_gui.files.tables.cells import is_number, name_key
from perceptron_gui.files.tables.formats.delimited import read_delimited
from perceptron_gui.files.tables.formats.refusals import any_fault_as
from perceptron_gui.files.tables.formats.text import Text
from perceptron_gui.files.tables.formats.workbook_survey import Merge, survey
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


def is_workbook(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_sheet(data: bytes, options: ReadOptions, progress: Progress) -> Table:
    from python_calamine import CalamineWorkbook

    with any_fault_as(_DAMAGED):
        ods_merges = survey(data, lambda share: progress(0.6 * share))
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
