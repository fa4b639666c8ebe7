import io
import re
import struct
import zipfile
from pathlib import Path

import openpyxl
import pytest

from perceptron_gui.base.errors import InputError
from perceptron_gui.files.tables.options import ReadOptions
from perceptron_gui.files.tables.previewing import preview
from perceptron_gui.files.tables.reading import read_dataset
from tests.tables.pets import ROWS, rows_of

BY_CLASS = sorted(ROWS, key=lambda row: row[2])
ODS = "application/vnd.oasis.opendocument.spreadsheet"


def ods(*sheets):
    tables = "".join(
        f'<table:table table:name="S{n}">{s}</table:table>' for n, s in enumerate(sheets)
    )
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("mimetype", ODS)
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f"<office:spreadsheet>{tables}</office:spreadsheet>")
    return stream.getvalue()


def row(*cells, times=1):
    return (
        f'<table:table-row table:number-rows-repeated="{times}">{"".join(cells)}</table:table-row>'
    )


def cell(value="", times=1, span=1):
    start = (
        f'<table:table-cell table:number-columns-repeated="{times}" '
        f'table:number-rows-spanned="{span}"'
    )
    if isinstance(value, float):
        return f'{start} office:value-type="float" office:value="{value}"/>'
    text = f'{start} office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
    return text if value else f"{start}/>"


def test_ods_with_merged_classes_and_empty_rows_to_the_end(saved):
    pets = [
        row(cell(), cell(h), cell(w), "<table:covered-table-cell/>" if n % 3 else cell(pet, span=3))
        for n, (h, w, pet) in enumerate(BY_CLASS)
    ]
    sheet = row(cell(), times=2) + "".join(pets) + row(cell(times=1024), times=1_048_000)
    assert rows_of(read_dataset(saved(ods(sheet))).dataset) == BY_CLASS


def test_xls_with_merged_classes():
    path = Path(__file__).with_name("merged_pets.xls")
    assert rows_of(read_dataset(path).dataset) == BY_CLASS
    assert rows_of(read_dataset(path, ReadOptions(skip_lines=3)).dataset) == BY_CLASS[1:]


def test_merged_cells_cover_rows_of_data_but_not_of_units(saved):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for cells in [("height", "weight", "class"), ("m", "kg"), *BY_CLASS, (1, 2)]:
        book.active.append(cells)
    for cells in ("C1:C2", "C3:C5", "C6:C8"):
        book.active.merge_cells(cells)
    book.save(stream)
    reading = read_dataset(saved(stream.getvalue()))
    assert (rows_of(reading.dataset), reading.skipped_rows) == (BY_CLASS, 1)
    assert reading.dataset.features == ("height", "weight")


@pytest.mark.parametrize(
    ("sheets", "message"),
    [
        ([row(cell(1.0, times=999), times=10**6)], "20,000,000 cells"),
        ([row(cell(1.0, times=999), times=10**4)] * 3, "20,000,000 cells"),
        ([row(cell("x" * 9999), times=10**6)], "1 GB"),
    ],
    ids=["repeats", "sheets", "text"],
)
def test_limits_of_ods(saved, sheets, message):
    with pytest.raises(InputError, match=message):
        read_dataset(saved(ods(*sheets)))


def test_the_limit_on_xls(saved):
    reach, far = struct.pack("<IIHH", 1, 8, 1, 4), struct.pack("<IIHH", 1, 65_536, 1, 500)
    data = Path(__file__).with_name("merged_pets.xls").read_bytes().replace(reach, far)
    with pytest.raises(InputError, match="20,000,000 cells"):
        read_dataset(saved(data))


def xlsx(*sheets, hidden=(), merged=()):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"S{number}")
        sheet.sheet_state = "hidden" if number in hidden else "visible"
        for cells in rows:
            sheet.append(cells)
    for cells in merged:
        sheet.merge_cells(cells)
    book.active = len(sheets) - 1
    book.save(stream)
    return stream.getvalue()


PETS = [("height", "weight", "class"), *ROWS]
AND = [("a", "b", "class"), *((a, b, a and b) for a in (False, True) for b in (False, True))]
WALKS = [("sky", "wind", "class")] + [
    (sky, wind, "go" if sky == "sun" else "stay")
    for sky in ("sun", "cloud", "rain")
    for wind in ("low", "high")
]
CODEBOOK = [("name", "type", "meaning"), ("height", "real", "in m"), ("weight", "real", "in kg")]


@pytest.mark.parametrize(
    ("sheets", "hidden", "read"),
    [
        ([AND, PETS], [], "S0"),
        ([WALKS, PETS], [], "S0"),
        ([PETS, AND], [0], "S1"),
        ([PETS, [("Notes",)], [WALKS[0], WALKS[1], WALKS[4]]], [0], "S2"),
        ([[], CODEBOOK, PETS], [], "S2"),
    ],
)
def test_the_first_visible_sheet_with_a_table_is_read(saved, sheets, hidden, read):
    assert preview(saved(xlsx(*sheets, hidden=hidden))).sheet == read


@pytest.mark.parametrize(
    ("rows", "merged"), [(WALKS, ["A2:A3", "A6:A7", "C2:C3", "C4:C7"]), (AND, ["A2:A3", "C2:C4"])]
)
def test_merged_cells_among_words_cover_their_rows(saved, rows, merged):
    plain = rows_of(read_dataset(saved(xlsx(rows))).dataset)
    assert rows_of(read_dataset(saved(xlsx(rows, merged=merged))).dataset) == plain
    assert len(plain) == len(rows) - 1


@pytest.mark.parametrize("error", ["#DIV/0!", "#REF!", "#NAME?", "#VALUE!"])
@pytest.mark.parametrize("table", [PETS, WALKS])
@pytest.mark.parametrize(("lines", "column"), [([2], 0), ([3], 2), ([3, 4, 5, 6], 1)])
def test_a_failed_formula_is_named(saved, error, table, lines, column):
    rows = [list(cells) for cells in table]
    for line in lines:
        rows[line - 1][column] = error
    message = f'Line {lines[0]}, column "{table[0][column]}": "{re.escape(error)}" is a spreadsheet'
    for content in (xlsx(rows), "\n".join(",".join(map(str, cells)) for cells in rows)):
        with pytest.raises(InputError, match=message):
            read_dataset(saved(content))


def test_a_failed_formula_in_an_ods_sheet_is_named(saved):
    failed = (
        '<table:table-cell table:formula="of:=1/0" office:value-type="string" '
        'office:string-value="" calcext:value-type="error"><text:p>#DIV/0!</text:p>'
        "</table:table-cell>"
    )
    rows = [row(cell(h), failed if h == 1.4 else cell(w), cell(pet)) for h, w, pet in ROWS]
    with pytest.raises(InputError, match=r"Line 3.*#DIV/0!"):
        read_dataset(saved(ods("".join(rows))))


def test_a_value_that_is_not_available_is_missing(saved):
    reading = read_dataset(saved(xlsx([*PETS, (1.0, "#N/A", "cat")])))
    assert (rows_of(reading.dataset), reading.skipped_rows) == (ROWS, 1)
