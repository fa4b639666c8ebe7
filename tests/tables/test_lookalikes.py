"""Tables in which a pixel, a gate or a bias input could pass for something else."""

import numpy as np
import pytest
from scipy.io import savemat
from sklearn.datasets import load_digits

from perceptron_gui.base.errors import InputError
from perceptron_gui.files.tables.options import OptionNeeded, Pasted, ReadOptions
from perceptron_gui.files.tables.reading import read_dataset, read_test_set

BITS = np.random.default_rng(1).integers(0, 2, (20, 15))
DIGITS = np.arange(20) % 10
GATES = "x1,x2,AND,OR\n0,0,0,0\n0,1,0,1\n1,0,0,1\n1,1,1,1\n"


def table(*columns):
    return "\n".join(" ".join(f"{v:g}" for v in row) for row in np.column_stack(columns))


def read(text, **options):
    return read_dataset(Pasted(text), ReadOptions(**options)).dataset


def test_one_bitmap_for_each_digit_has_its_class_last():
    data = read(table(BITS[:10], DIGITS[:10]))
    assert (data.points.tolist(), data.labels.tolist()) == (BITS[:10].tolist(), [*range(10)])


@pytest.mark.parametrize("grey", [False, True])
def test_the_last_pixel_is_not_taken_for_the_class(grey):
    pixels, digits = load_digits(return_X_y=True) if grey else (BITS, DIGITS)
    with pytest.raises(OptionNeeded, match='any of "x1", "x'):
        read(table(digits[:200], pixels[:200]))


@pytest.mark.parametrize("inked", [0, 7, 14])
def test_a_pixel_that_is_always_inked_is_no_bias_input(inked):
    pixels = BITS.copy()
    pixels[:, inked] = 1
    assert read(table(pixels, DIGITS)).points.tolist() == pixels.tolist()


def test_a_bias_input_beside_a_whole_picture_is_one():
    assert read(table(np.ones(20), BITS, DIGITS)).points.tolist() == BITS.tolist()


def test_of_two_gates_one_is_chosen_and_the_other_is_no_feature():
    with pytest.raises(OptionNeeded, match='"AND", "OR"'):
        read(GATES)
    assert read(GATES, label="OR").features == ("x1", "x2")


def test_counts_above_a_truth_table_are_asked_about():
    with pytest.raises(OptionNeeded, match="--skip-lines 1"):
        read("4 2 1\n0 0 0\n0 1 0\n1 0 0\n1 1 1\n")


def test_dummies_of_a_feature_may_not_be_the_class():
    rows = table(np.arange(6) + 0.5, [0, 1, 1, 0, 0, 1], np.eye(3)[[0, 1, 2, 2, 1, 0]])
    with pytest.raises(OptionNeeded, match='may be "bought"'):
        read(f"age bought city_N city_S city_W\n{rows}")


def test_remarks_do_not_hide_one_hot_targets():
    data = read("a,p,q,r,note\n.5,1,0,0,\n.6,0,1,0,odd\n.7,0,0,1,\n.8,0,1,0,\n")
    assert (data.features, data.classes) == (("a",), ("p", "q", "r"))


def test_a_bias_column_is_not_the_class_of_a_test_file_that_has_none():
    inputs = np.ones(4), [0.5, 1.5, 2.5, 3.5], [2.5, 0.5, 3.5, 1.5]
    like = read(table(*inputs, [1, 1, -1, -1]))
    with pytest.raises(OptionNeeded, match="no classes"):
        read_test_set(Pasted(table(*inputs)), like)


@pytest.mark.parametrize("labels", ["0\n-1\n1\n1\n", "3\n-1\n1\n1\n", ",0\n0,-1\n1,1\n2,1\n"])
def test_a_labels_file_may_start_with_a_number_that_is_no_class(tmp_path, labels):
    (path := tmp_path / "y.csv").write_text(labels)
    data = read(".5 1.5\n2.5 .25\n.75 3.5\n", labels=path, label="2" if "," in labels else None)
    assert (data.classes, data.labels.tolist()) == (("-1", "1"), [0, 1, 1])


def test_one_class_too_many_points_to_line_1(tmp_path):
    (path := tmp_path / "y.csv").write_text("0\n0\n1\n1\n")
    with pytest.raises(InputError, match="line 1"):
        read(".5 1.5\n2.5 .25\n.75 3.5\n", labels=path)


def test_matlabs_inputs_and_targets_are_a_pair(tmp_path):
    inputs, classes = np.arange(12).reshape(2, 6) + 0.5, [0, 1, 2, 2, 1, 0]
    savemat(
        path := tmp_path / "iris.mat", {"irisInputs": inputs, "irisTargets": np.eye(3)[classes].T}
    )
    data = read_dataset(path).dataset
    assert (data.points.tolist(), data.labels.tolist()) == (inputs.T.tolist(), classes)
