"""Columns of numbers to predict: naming them, being offered them, and saving them."""

import re

import numpy as np
import pytest

from perceptron_gui.base.errors import InputError
from perceptron_gui.data.dataset import Dataset, Targets
from perceptron_gui.files.points_csv import save_points
from perceptron_gui.files.tables.options import OptionNeeded, Pasted, ReadOptions
from perceptron_gui.files.tables.previewing import Role, preview
from perceptron_gui.files.tables.reading import read_dataset, read_items, read_test_set

MAZUR = "x1,x2,t1,t2\n0.05,0.1,0.01,0.99\n"
HOUSES = [(1104 + 97 * n, 2 + n % 3, 199_900 + 13_100 * n) for n in range(14)]
BITS = [(0, 0, 0, 0), (0, 1, 1, 0), (1, 0, 1, 0), (1, 1, 0, 1)]


def table(header, rows):
    return "".join(f"{line}\n" for line in [header, *(",".join(map(str, r)) for r in rows)] if line)


def read(text, **options):
    return read_dataset(Pasted(text), ReadOptions(**options))


def values(reading):
    return np.hstack([reading.dataset.points, reading.dataset.targets.values]).tolist()


@pytest.mark.parametrize("typed", ["t1,t2", "3,4", "3-4", "t1-t2", "T1, 4", "t1,t2,t1"])
def test_targets_go_by_name_number_or_range_and_one_row_is_enough(typed):
    reading = read(MAZUR, targets=typed)
    assert values(reading) == [[0.05, 0.1, 0.01, 0.99]]
    assert reading.summary.endswith('1 row, 2 features, 2 numeric targets in "t1", "t2".')


def test_missing_and_repeated_rows_are_left_out_and_told():
    text = "a,t\n1,2\n?,3\n4,\n1,2\n1,5\n"
    reading = read(text, targets="t", drop_duplicates=True)
    assert (values(reading), reading.skipped_rows) == ([[1, 2], [1, 5]], 2)
    assert reading.row_numbers.tolist() == [1, 5]
    assert "lines 3, 4" in reading.notes[0] and "line 5" in reading.notes[1]
    assert read(text, targets="t", keep_incomplete=True).row_numbers.tolist() == [1, 2, 4, 5]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (MAZUR, {"targets": "t3"}, "no column .t3.*Give --targets"),
        (MAZUR, {"targets": "1-4"}, "beside the target"),
        (MAZUR, {"targets": "t1", "features": ("t1",)}, "both the target and a feature"),
        (MAZUR, {"targets": "t1", "label": "t2"}, "--label is for classes"),
        (MAZUR, {"targets": "t1", "classes": ("1",)}, "--classes is for classes"),
        (MAZUR, {"targets": "t1", "all_classes": ("1",)}, "--all-classes is for classes"),
        ("a,t (numeric target)\n1,2\n", {"positive": "2"}, "--positive is for classes"),
        ("a,pet\n1,cat\n2,dog\n", {"targets": "2"}, "holds words.*--label pet"),
        ("a,t\n1,1\n2,2\n3,8O\n", {"targets": "t"}, 'Line 4, column "t": "8O".*as targets'),
        ("a,t\n1,2\n2,inf\n", {"targets": "t"}, "not a finite number"),
        ("a,t\n1,?\n", {"targets": "t"}, "No rows are left.*--targets"),
        (table("", [range(66)] * 2), {"targets": "2-66"}, "65 targets, and the limit is 64"),
    ],
)
def test_a_refusal_names_its_cause(text, options, message):
    with pytest.raises(InputError, match=message):
        read(text, **options)


@pytest.mark.parametrize(
    ("text", "options", "offered"),
    [
        (MAZUR, {}, "t1,t2"),
        ("x1,t\n1,1.707\n", {}, "t"),
        (table("", HOUSES), {}, "3"),
        (table("size,rooms,price in $", HOUSES), {}, "3"),
        (table("2,1,0", [(n / 3, n / 5, n / 7) for n in range(8)]), {"header": True}, "0"),
        (table("x,y", [(n, n * n) for n in range(1, 13)]), {}, "y"),
        (table("a,target", [(n % 2, 30 * n) for n in range(9)]), {}, "target"),
        (table("a,class", [(n % 2, n) for n in range(70)]), {}, "class"),
        (table("a,state,gain", [(n / 3, "NC"[n % 2], n / 7) for n in range(9)]), {}, "gain"),
        (table("a,b,y1,y2", BITS), {}, "y1,y2"),
        (table("a,b,Out_1,Out_2", BITS), {}, "Out_1,Out_2"),
        (table("a,b,sum,carry", BITS), {}, "sum,carry"),
        (table("", BITS), {"label": "3-4"}, "3-4"),
    ],
)
def test_the_question_names_targets_that_then_read(text, options, offered):
    with pytest.raises(OptionNeeded, match=re.escape(f"--targets {offered}")) as asked:
        read(text, **options)
    assert asked.value.targets == offered
    answer = ReadOptions(**options).for_targets(offered)
    seen = preview(Pasted(text), answer)
    data = read_dataset(Pasted(text), seen.confirmed(answer)).dataset
    assert data.target_names == seen.targets == seen.columns[-len(seen.targets) :]
    assert seen.roles[-1] is Role.TARGET and seen.label is None


@pytest.mark.parametrize(
    ("text", "classes"),
    [
        (table("", [(1 + n % 2, n / 3, n / 7) for n in range(9)]), 2),
        (table("a,species,b", [(n / 3, "pq"[n % 2], n / 7) for n in range(9)]), 2),
        (table("a,class", [(n / 3, 100 * n) for n in range(5)]), 5),
        (table("a,target", [(n / 3, n) for n in range(10)]), 10),
        (table("a,t1,t2,t3", [(n / 3, *np.eye(3, dtype=int)[n % 3]) for n in range(6)]), 3),
        (table("t1,t2,t3", [row[:3] for row in BITS]), 2),
        (table("x1,y1,x2,y2", BITS), 2),
        (table("class,a,t1,t2", BITS), 2),
    ],
)
def test_classes_raise_no_such_question(text, classes):
    assert len(read(text).dataset.classes) == classes


@pytest.mark.parametrize("options", [{"targets": "y2"}, {"label": "y2"}])
def test_the_other_outputs_are_not_features(options):
    reading = read(table("a,b,y1,y2", BITS), **options)
    assert reading.dataset.features == ("a", "b")
    assert reading.notes == ('Not used as features (other outputs): "y1".',)


@pytest.mark.parametrize(
    ("answers", "offered", "names"),
    [
        ("0.5\n1.5\n2.25\n7.5\n", "1", ("t",)),
        ("0.5 1.5 2.25 7.5", "1", ("t",)),
        ("id,price\n0,0.5\n1,1.5\n2,2.25\n3,7.5\n", "price", ("price",)),
        ("0.5,1\n1.5,0\n2.25,3\n7.5,1\n", "1-2", ("t1", "t2")),
    ],
)
def test_targets_can_come_from_another_file(saved, answers, offered, names):
    text, labels = "1,2\n3,4\n5,7\n8,1\n", saved(answers, "y.txt")
    with pytest.raises(OptionNeeded, match=f"y.txt.*--targets {offered}"):
        read(text, labels=labels)
    data = read(text, labels=labels, targets=offered).dataset
    assert (data.features, data.target_names) == (("x1", "x2"), names)
    assert data.targets.values[:, 0].tolist() == [0.5, 1.5, 2.25, 7.5]
    assert preview(Pasted(text), ReadOptions(labels=labels, targets=offered)).columns == (
        "x1",
        "x2",
    )
    test = read_test_set(Pasted(text), data, ReadOptions(labels=labels)).dataset
    assert np.array_equal(test.targets.values, data.targets.values)


def test_one_number_too_many_is_not_taken_for_a_heading(saved):
    with pytest.raises(InputError, match="3 rows for 2 points"):
        read("1,2\n3,4\n", labels=saved("0.5\n1.5\n2.5\n"), targets="1")


def test_several_files_are_stacked(saved):
    first, second = saved("a,t\n1,2.5\n", "a.csv"), saved("t,a\n4.5,3\n", "b.csv")
    reading = read_dataset(first, ReadOptions(more_files=(second,), targets="t"))
    assert values(reading) == [[1, 2.5], [3, 4.5]]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("t2,x2,T1,x1,remark\n4,2,3,1,a\n", {}),
        ("1,2,3,4\n", {}),
        ("1,2,3,4\n", {"targets": "t1,t2"}),
        ("3,4,1,2\n", {"targets": "1-2"}),
        ("x1,x2,p,q\n1,2,3,4\n", {"targets": "p,q"}),
    ],
)
def test_a_test_file_is_matched_to_the_targets(text, options):
    like = read(MAZUR.replace("x", "in"), targets="t1,t2").dataset
    reading = read_test_set(Pasted(text.replace("x", "in")), like, ReadOptions(**options))
    assert (values(reading), reading.dataset.target_names) == ([[1, 2, 3, 4]], ("t1", "t2"))


def test_a_test_file_without_a_target_is_refused():
    with pytest.raises(OptionNeeded, match='each of the targets "t1", "t2"'):
        read_test_set(Pasted("x1,x2,t1\n1,2,3\n"), read(MAZUR, targets="3-4").dataset)


@pytest.mark.parametrize("features", [("x1", "x2"), ("size", "rooms")])
@pytest.mark.parametrize("width", [2, 3])
def test_items_may_have_their_targets_or_not(features, width):
    text = table("", [row[:width] for row in HOUSES])
    items = read_items(Pasted(text), features, targets=["x3"])
    assert items.points.tolist() == [list(row[:2]) for row in HOUSES]


@pytest.mark.parametrize("names", [("t",), ("=1+1", "class", "'a", 'b, "c"', "7", "猫")])
@pytest.mark.parametrize("rows", [1, 12])
def test_saved_points_keep_their_targets(tmp_path, names, rows):
    random = np.random.default_rng(0)
    targets = Targets(random.integers(0, 2, (rows, len(names))).astype(float), names)
    data = Dataset.numeric(random.normal(size=(rows, 2)), ("id", "y"), targets)
    save_points(tmp_path / "p.csv", data)
    back = read_dataset(tmp_path / "p.csv").dataset
    assert (back.features, back.target_names) == (data.features, names)
    assert np.array_equal(back.points, data.points)
    assert np.array_equal(back.targets.values, targets.values)
