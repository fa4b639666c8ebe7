import re

import numpy as np
import pytest

from perceptron_gui.base.errors import InputError
from perceptron_gui.files.tables.options import Pasted, ReadOptions
from perceptron_gui.files.tables.reading import read_items, read_test_set
from tests.tables.pets import CSV, read, rows_of

NAMES = ("height", "weight")
NUMBERED_ROWS = "".join(f"{n},1.5,60\n" for n in range(1, 11))


@pytest.mark.parametrize(
    ("text", "features"),
    [
        ("Weight , HEIGHT\n60,1.5", NAMES),
        ("id,class,weight,age,height\n7,cat,60,3,1.5", NAMES),
        ("body height\tweight\n1.5\t60", ("Body_height", "weight")),
        ("1.5,60", NAMES),
        ("1.5 60 cat", NAMES),
        ("1.5,60,1", NAMES),
        ("1,1.5,60\n2,2.5,61\n1,3.5,62\n2,4.5,63", NAMES),
        (NUMBERED_ROWS, NAMES),
        (NUMBERED_ROWS, ("x1", "x2")),
        ("1.5,9.5,60,9.5,cat", ("x1", "x3")),
        ("1.5,9.5,60,9.5", ("x1", "x3")),
        ("1.5,60", ("x1", "x3")),
        ("60,1.5,cat", ("x2", "x1")),
        ("1,1.5,60", ("x2", "x3")),
        ("1.5,60", ("x2", "x3")),
        ("1 1:1.5 2:60", NAMES),
    ],
)
def test_columns_match_by_name_or_position(text, features):
    assert read_items(Pasted(text), features).points[0].tolist() == [1.5, 60]


def test_items_line_up_with_the_rows():
    items = read_items(Pasted("height,weight\n1,\n\nNA,NA\n3,4\n"), NAMES)
    np.testing.assert_array_equal(items.points, [[1, np.nan], [np.nan, np.nan], [3, 4]])
    assert "lines 2, 4" in items.notes[0]


def test_a_missing_column_is_named():
    with pytest.raises(InputError, match='no column "weight"'):
        read_items(Pasted("height,mass\n1,2"), NAMES)


def test_too_many_unnamed_columns_are_not_guessed():
    source = Pasted("1.5,2.5,3.5")
    with pytest.raises(InputError, match="--features"):
        read_items(source, NAMES)
    chosen = read_items(source, NAMES, ReadOptions(features=("3", "1")))
    assert chosen.points.tolist() == [[3.5, 1.5]]


def test_a_sparse_file_may_leave_features_out():
    assert read_items(Pasted("1 2:5"), ("x1", "x2", "x3")).points.tolist() == [[0, 5, 0]]


@pytest.mark.parametrize("text", ["class,weight,height\nDOG,60,1.5", "1.5,60,dog", "dog,1.5,60"])
def test_a_test_set_takes_the_training_classes(text):
    like = read(CSV, positive="cat").dataset
    data = read_test_set(Pasted(text), like).dataset
    assert (data.features, data.classes) == (NAMES, ("dog", "cat"))
    assert rows_of(data) == [(1.5, 60, "dog")]


def test_a_test_set_of_one_class_is_not_confused_with_a_binary_feature():
    like = read("0,0,0\n0,1,0\n1,0,0\n1,1,1").dataset
    data = read_test_set(Pasted("0,1,0\n1,0,0"), like).dataset
    assert rows_of(data) == [(0, 1, "0"), (1, 0, "0")]


def test_an_unknown_class_is_an_error_unless_left_out():
    like, source = read(CSV).dataset, Pasted("height,weight,class\n1,2,cat\n3,4,cow")
    with pytest.raises(InputError, match=r'Line 3.*"cow"'):
        read_test_set(source, like)
    kept = read_test_set(source, like, ReadOptions(classes=("cat", "dog")))
    assert rows_of(kept.dataset) == [(1, 2, "cat")]


@pytest.mark.parametrize(
    ("text", "features", "by_number"),
    [
        ("1 0:5 1:6\n-1 0:7", ("x1", "x2", "x3"), [[6, 0, 0], [0, 0, 0]]),
        ("1 1:5 2:6\n-1 1:7 3:0", ("x0", "x1", "x2"), [[0, 5, 6], [0, 7, 0]]),
    ],
)
def test_a_sparse_file_that_counts_from_another_number_is_a_question(text, features, by_number):
    with pytest.raises(InputError, match="seems to count") as asked:
        read_items(Pasted(text), features)
    answers = re.findall(r"--features ([-,\d]+)", str(asked.value))
    shifted, same = (
        read_items(Pasted(text), features, ReadOptions(features=tuple(answer.split(","))))
        for answer in answers
    )
    assert (shifted.points.tolist(), same.points.tolist()) == ([[5, 6, 0], [7, 0, 0]], by_number)


def test_a_sparse_file_with_all_of_the_models_features_may_have_more():
    assert read_items(Pasted("1 0:4 1:5 2:6 3:7"), ("x1", "x2")).points.tolist() == [[5, 6]]


def test_items_with_a_second_separator_are_refused():
    with pytest.raises(InputError, match=r'"\|" between'):
        read_items(Pasted("0;1|1;0\n1;0|1;1"), NAMES)
