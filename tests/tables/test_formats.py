import io
import zipfile
from contextlib import suppress

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import dump_svmlight_file

from perceptron_gui.base.errors import InputError
from perceptron_gui.base.limits import MAX_CLASSES, MAX_FEATURES, MAX_FILE_BYTES
from perceptron_gui.files.tables import table
from perceptron_gui.files.tables.options import ReadOptions
from perceptron_gui.files.tables.previewing import preview
from perceptron_gui.files.tables.reading import read_dataset, read_items, read_test_set
from tests.tables.pets import BODY, CSV, ROWS, read, rows_of

ARFF = """% Pets
@RELATION pets
@attribute 'body height' REAL
@attribute weight\tnumeric
@attribute pet {cat, dog}
@DATA
"""
LIBSVM = "+1 1:0.5 3:2 # first\n-1\n-1 2:-1e-3\n"


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for row in cells:
            sheet.append(row)
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def zipped(**members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(f"xl/{name}.xml", text)
    return stream.getvalue()


def test_the_sheet_with_the_table_is_read(saved):
    pets = [[], [None, "Pets"], [None, "height", "weight", "class"], *([None, *r] for r in ROWS)]
    path = saved(workbook(About=[["Read me"]], Pets=pets, Other=[["1.5", "a"], ["2", "b"]]))
    assert rows_of(read_dataset(path).dataset) == ROWS
    assert (preview(path).sheet, preview(path).sheets) == ("Pets", ("About", "Pets", "Other"))
    assert rows_of(read_dataset(path, ReadOptions(sheet="other")).dataset) == [(1.5, "a"), (2, "b")]
    with pytest.raises(InputError, match=r"Nope.*About"):
        read_dataset(path, ReadOptions(sheet="Nope"))


def test_a_typo_in_a_sheet_has_its_row(saved):
    rows = [[], [], ["height", "weight", "class"], *ROWS, [1, "8O", "cat"]]
    with pytest.raises(InputError, match=r'Line 10, column "weight"'):
        read_dataset(saved(workbook(Pets=rows)))


@pytest.mark.parametrize(
    "body",
    [
        BODY + "%\n?,1,cat\n",
        BODY.replace("cat", " 'cat'"),
        "".join(f"{{0 {h}, 1 {w}{', 2 dog' * (pet == 'dog')}}}\n" for h, w, pet in ROWS),
        BODY.replace("cat", '"cat" % it\'s one').replace("dog", "'dog', {2}"),
    ],
    ids=["comments", "quotes", "sparse", "remarks and weights"],
)
def test_arff(body):
    data = read(ARFF + body).dataset
    assert (rows_of(data), data.features) == (ROWS, ("body height", "weight"))


@pytest.mark.parametrize("values", ["a,A", "NA,EU", "'?','5%'", "1,1.0", "1,2,3,more"])
def test_arff_keeps_declared_values_as_they_are(values):
    rows = "".join(f"5,2,{value}\n" for value in values.split(","))
    reading = read(ARFF.replace("cat, dog", values) + rows + "5,2,?")
    found = [row[2] for row in rows_of(reading.dataset)]
    assert (found, reading.skipped_rows) == (values.replace("'", "").split(","), 1)


@pytest.mark.parametrize("row", ["1,2,Cat", "1,cat", "{3 1}"])
def test_a_faulty_arff_row_has_its_line(row):
    with pytest.raises(InputError, match="Line 13"):
        read(ARFF + BODY + row)


def test_libsvm():
    assert rows_of(read(LIBSVM).dataset) == [(0.5, 0, 2, "1"), (0, 0, 0, "-1"), (0, -1e-3, 0, "-1")]
    with pytest.raises(InputError, match=r'Line 4: "2:O"'):
        read(LIBSVM + "1 2:O")


@pytest.mark.parametrize("zero_based", [False, True])
def test_libsvm_as_scikit_learn_writes_it(tmp_path, zero_based):
    points = np.random.default_rng(0).integers(-1, 2, (20, 4)) / 4
    dump_svmlight_file(points, np.arange(20) % 3, str(tmp_path / "a"), zero_based=zero_based)
    assert read_dataset(tmp_path / "a").dataset.points.tolist() == points.tolist()


def numbers(rows, columns):
    return f"{'0.5,' * columns}a\n" * rows


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (numbers(3, MAX_FEATURES + 1), "1,000 features"),
        (numbers(3, 50_000), "1,000 features"),
        ("1 1:1\n-1 2000000000:1\n", "1,000 features"),
        ("x,class\n" + "".join(f".5,c{n}\n" for n in range(MAX_CLASSES + 1)), "64 classes"),
        (zipped(workbook='<a><c r="A1"><v/></c><c r="XFD1048576"><v/></c></a>'), "cells"),
        (zipped(workbook=f'<a><row r="999999">{"<c/>" * 999}<c><v/></c></row></a>'), "cells"),
        (
            zipped(
                workbook="<a>" + '<c r="A1" t="s"><v>0</v></c>' * 2000 + "</a>",
                sharedStrings=f"<a><si><t>{'x' * 10**6}</t></si></a>",
            ),
            "1 GB",
        ),
    ],
    ids=["features", "columns", "index", "classes", "far cell", "counted cell", "shared string"],
)
def test_limits(saved, content, message):
    with pytest.raises(InputError, match=message):
        read_dataset(saved(content))


def test_the_limit_on_features_can_be_reached():
    assert read(numbers(3, MAX_FEATURES)).dataset.points.shape == (3, MAX_FEATURES)


@pytest.mark.parametrize("text", [CSV, ARFF + BODY, LIBSVM * 2])
@pytest.mark.parametrize(("limit", "word"), [("MAX_ROWS", "rows"), ("MAX_CELLS", "cells")])
def test_limits_on_rows_and_cells(monkeypatch, text, limit, word):
    monkeypatch.setattr(table, limit, 5)
    with pytest.raises(InputError, match=f"more than 5 {word}"):
        read(text)


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge").open("wb") as stream:
        stream.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="1 GB"):
        read_dataset(tmp_path / "huge")


PIECES = [
    *",;\t \n\n\r\"'#%|\\{}[]():-.\0é",
    "1",
    "0",
    "2.5",
    "1,5",
    "NA",
    "a",
    "class",
    "inf",
    "1:2",
]
SAMPLES = [*(text.encode() for text in (CSV, BODY, ARFF + BODY, LIBSVM)), workbook(Pets=ROWS)]
SAMPLES += [str(ROWS).encode(), b'[{"a": 1.5, "b": [2], "class": "cat"}, {"a": 2, "class": "dog"}]']
scraps = st.lists(st.sampled_from(PIECES), max_size=40).map(lambda parts: "".join(parts).encode())


@st.composite
def damaged(draw):
    data = draw(st.sampled_from(SAMPLES))
    at = draw(st.integers(0, len(data)))
    return data[:at] + draw(scraps) + data[at + draw(st.integers(0, 30)) :]


any_options = st.builds(
    ReadOptions,
    separator=st.sampled_from([None, None, ",", " ", "."]),
    decimal=st.sampled_from([None, None, ","]),
    encoding=st.sampled_from([None, None, "utf-8", "utf-16", "hex"]),
    header=st.sampled_from([None, True, False]),
    label=st.sampled_from([None, "1"]),
)


@settings(max_examples=300)
@given(st.binary() | scraps | damaged(), st.just(ReadOptions()) | any_options)
def test_any_bytes_give_a_result_or_a_clear_error(tmp_path_factory, content, options):
    path = tmp_path_factory.getbasetemp() / "anything"
    path.write_bytes(content)
    like = read(BODY).dataset
    with suppress(InputError):
        seen = preview(path, options)
        assert len(set(seen.columns)) == len(seen.columns)
    with suppress(InputError):
        assert read_items(path, like.features, options).points.shape[1] == 2
    with suppress(InputError):
        assert read_test_set(path, like, options).dataset.classes == like.classes
    try:
        data = read_dataset(path, options).dataset
    except InputError as error:
        assert str(error).startswith("anything: ")
    else:
        assert np.isfinite(data.points).all()
        assert data.points.shape == (len(data), len(data.features))
        assert min(data.class_counts()) > 0
