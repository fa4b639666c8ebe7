import csv

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from perceptron_gui.base.errors import Cancelled
from perceptron_gui.data.classes import class_order
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.files.points_csv import save_points
from perceptron_gui.files.spreadsheet import escape_formula, unescape_formula, write_csv
from perceptron_gui.files.tables.options import ReadOptions
from perceptron_gui.files.tables.reading import read_dataset
from tests.tables.pets import CSV, read

AWKWARD = ["<b>x", "a<5", "=1+1", "@x", "-a", "'=b", "'tis", "'q'", "None", "NA", "?", "-", "a,b"]
AWKWARD += ['say "hi"', "a;b", "1", "-1", "1,5", "01", "cat", "Cat", "TRUE", "inf", "是", "id", "#"]
AWKWARD += ["class", "label", "y", "# of legs", "5 kg", "a b", "1:2"]
names = st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=4, unique=True)


@given(st.text("'=+-@1a \t\r"))
def test_no_text_starts_a_formula_and_all_of_it_comes_back(text):
    cell = escape_formula(text)
    assert unescape_formula(cell) == text
    if cell.lstrip().startswith(("=", "+", "-", "@")):
        assert float(cell) == float(text)


def test_csv_for_spreadsheets(tmp_path):
    write_csv(tmp_path / "a.csv", iter([["=1+1", "-1", "é"], [0.1 + 0.2, -3, np.float64(1e-300)]]))
    expected = "\ufeff'=1+1,-1,é\r\n0.30000000000000004,-3,1e-300\r\n"
    assert (tmp_path / "a.csv").read_bytes() == expected.encode()


@settings(max_examples=200)
@given(names, names, st.lists(st.floats(allow_infinity=False), min_size=1, max_size=12))
@example(["day", "b"], ["=1+1", "NA"], [])
def test_saved_points_read_back_bit_for_bit(tmp_path_factory, features, classes, values):
    points = np.tile(np.arange(12.0)[:, None], len(features))
    points[1 : len(values), -1] = [np.nan if value != value else value for value in values[1:]]
    labels = (np.arange(12) % len(classes)).astype(np.uint8)
    data = Dataset(points, labels, tuple(features), tuple(class_order(classes)))
    path = tmp_path_factory.getbasetemp() / "points.csv"
    save_points(path, data)

    back = read_dataset(path, ReadOptions(keep_incomplete=True)).dataset
    assert (back.features, back.classes) == (data.features, data.classes)
    assert back.points.tobytes() == points.tobytes()
    assert back.labels.tolist() == labels.tolist()
    with path.open(encoding="utf-8-sig", newline="") as stream:
        assert not any(cell.startswith(("=", "@", "-a")) for r in csv.reader(stream) for cell in r)


def test_a_cancelled_save_leaves_the_old_file(saved):
    def cancel(share):
        raise Cancelled

    path = saved("old")
    with pytest.raises(Cancelled):
        save_points(path, read(CSV).dataset, cancel)
    assert path.read_text() == "old"
