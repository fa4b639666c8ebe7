import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_classification
from sklearn.linear_model import Perceptron

from perceptron_gui import InputError, load_model, train

X = [[0, 0], [0, 1], [1, 0], [1, 1]]
Y = [-1, -1, -1, 1]


def test_and_gate_as_on_paper():
    model = train(X, Y, order="file")
    assert model.weights == pytest.approx(np.array([[0.4, 0.2]]))
    assert model.bias == pytest.approx([-0.6])
    assert model.classes == [-1, 1]
    assert model.training.mistakes_per_epoch.tolist() == [2, 3, 3, 2, 1, 0]
    assert model.scores([1, 1]).tolist() == [[0]]
    assert model.predict([]).shape == (0,)


def test_the_preset_gives_scikit_learns_weights_and_options_override_it():
    points, labels = make_classification(random_state=0)
    peer = Perceptron(max_iter=9, tol=None, shuffle=False, eta0=0.5).fit(points, labels)
    model = train(points, labels, preset="scikit-learn", epochs=9, rate=0.5)
    assert model.weights == pytest.approx(peer.coef_)
    assert model.bias == pytest.approx(peer.intercept_)


@pytest.mark.parametrize(
    "y",
    [
        Y,
        [0.0, 0.0, 2.5, 10.0],
        [2**60, 2**60, 2**60, 2**60 + 1],
        np.array([0.1, 0.1, 0.1, 0.2], np.float32),
        [False, False, False, True],
        ["0", "0", "0", "1"],
        ["01", "1", "1.0", " 1"],
        ["cat", "cat", "Cat", "猫"],
        pd.Series(["b", "b", "b", "a"]),
        pd.Series(["b", "b", "b", "a"], dtype="category"),
        pd.Series([3, 3, 3, 1], dtype="Int64"),
    ],
)
def test_predictions_equal_y_before_and_after_saving(tmp_path, y):
    model = train(X, y, epochs=1000)
    model.save(str(tmp_path / "m.json"))
    for each in (model, load_model(tmp_path / "m.json")):
        assert (each.predict(X) == y).all()
        assert isinstance(each.classes[0], bool) == (np.asarray(y).dtype == bool)


def test_classes_go_by_value_unless_one_is_named_positive():
    assert train(X, [10, 10, 10, 9]).classes == [9, 10]
    model = train(X, [10, 10, 10, 9], positive=9)
    assert model.classes == [10, 9]
    assert model.predict(X).tolist() == [10, 10, 10, 9]


def test_data_frames_match_by_name():
    frame = pd.DataFrame(X, columns=["a", "b"]).assign(note="text")
    model = train(frame, frame[["a"]], features=["a", "b"])
    assert model.predict(frame[["note", "b", "a"]]).tolist() == [0, 0, 1, 1]
    assert train(frame[["b", "a"]], Y).features == ["b", "a"]
    assert train(X, Y).predict(frame[["a", "b"]]).tolist() == Y
    with pytest.raises(InputError, match="no column 'b'"):
        model.predict(frame[["a", "note"]])


def test_one_feature_may_be_flat():
    assert train([1, 2, 8, 9], list("aabb")).predict([0, 10]).tolist() == ["a", "b"]


@pytest.mark.parametrize(
    ("points", "y", "options", "message"),
    [
        (X, Y[:3], {}, "each of the 4 rows"),
        ([[0, 0], [1]], [0, 1], {}, "one length"),
        ([["1"], ["8O"]], [0, 1], {}, "numbers"),
        ([[1j], [2]], [0, 1], {}, "complex"),
        ([[0, 0], [1, np.nan]], [0, 1], {}, r"X\[1, 1\] is nan"),
        (np.ma.masked_equal([[0], [9]], 9), [0, 1], {}, r"X\[1, 0\]"),
        (np.zeros((2, 2, 2)), [0, 1], {}, "a row a point"),
        (np.zeros((2, 1001)), [0, 1], {}, "1,000 columns"),
        (np.zeros((65, 1)), range(65), {}, "limit of 64"),
        ([], [], {}, "no points"),
        (X, ["a", np.nan, "a", "b"], {}, r"y\[1\] is nan"),
        (X, [0, 0, None, 1], {}, r"y\[2\] is None"),
        (X, np.array([0, 0, 1, np.nan]), {}, r"y\[3\] is nan"),
        (X, [1, 1, 1, 1], {}, "one class"),
        (X, Y, {"features": ["a", "a"]}, "different name"),
        (X, Y, {"preset": "mine"}, "raschka"),
        (X, Y, {"positive": 7}, "no class"),
        (X, Y, {"rate": 0}, "rate"),
        (X, Y, {"rate": 10**400}, "rate"),
        (X, Y, {"init": [10**400, 0, 0]}, "starting weights"),
    ],
)
def test_bad_input_is_named(points, y, options, message):
    with pytest.raises(InputError, match=message):
        train(points, y, **options)


def test_a_misspelt_option_and_a_wrong_width_are_refused():
    with pytest.raises(TypeError, match=r"max_iter.*epochs"):
        train(X, Y, max_iter=5)
    with pytest.raises(InputError, match="needs 2 values"):
        train(X, Y).predict([[1, 2, 3]])


def test_loading_and_predicting_import_nothing_heavy(tmp_path):
    train(X, Y).save(tmp_path / "m.json")
    program = (
        "import sys, perceptron_gui; print(*perceptron_gui.load_model('m.json').predict([1, 1]),"
        " *{'PySide6', 'numba', 'pandas', 'scipy', 'onnx'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path).split() == [b"1"]
