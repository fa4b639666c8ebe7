"""Each export, run as its user would run it."""

import itertools
import json
import runpy
import subprocess
import sys
from fractions import Fraction

import numpy as np
import onnx
import onnxruntime
import pandas as pd
import pytest
from sklearn.linear_model import Perceptron
from sklearn.preprocessing import PolynomialFeatures

from perceptron_gui.base.errors import InputError
from perceptron_gui.files.exports import MODEL_FORMATS, export_model
from perceptron_gui.files.model_file import read_model
from perceptron_gui.files.spreadsheet import unescape_formula
from perceptron_gui.learning.model import Model
from perceptron_gui.learning.settings import Settings
from tests.exports.samples import AND, ODD_CLASSES, csv_rows, iris, model_of


def by_json(path, points):
    model = read_model(path)
    return [model.classes[guess] for guess in model.guesses(points)]


def by_module(path, points):
    return runpy.run_path(path)["predict"](points.tolist())


def by_onnx(path, points):
    onnx.checker.check_model(path, full_check=True)
    return onnxruntime.InferenceSession(path).run(["label"], {"X": points})[0].tolist()


def lifted(points, lift):
    return PolynomialFeatures({"none": 1, "quadratic": 2}[lift]).fit_transform(points)


def by_scikit_learn(path, points):
    with np.load(path) as saved:
        peer = Perceptron()
        peer.coef_, peer.intercept_ = saved["weights"], saved["bias"]
        peer.classes_ = saved["classes"]
        return peer.predict(lifted(points, saved["lift"].item())[:, 1:]).tolist()


def by_spreadsheet(path, points):
    header, *rows = csv_rows(path)
    inputs = lifted(points, rows[0][header.index("lift")])
    scores = inputs @ np.array([row[1 : 1 + inputs.shape[1]] for row in rows], float).T
    if len(rows) > 1:
        return [unescape_formula(rows[best][0]) for best in scores.argmax(axis=1)]
    negative = header.index("negative class")
    return [unescape_formula(rows[0][0 if score > 0 else negative]) for score in scores[:, 0]]


USERS = {
    ".json": by_json,
    ".csv": by_spreadsheet,
    ".npz": by_scikit_learn,
    ".py": by_module,
    ".onnx": by_onnx,
}


def exported(model, path):
    export_model(model, path)
    return path


@pytest.mark.parametrize("suffix", MODEL_FORMATS)
@pytest.mark.parametrize(("classes", "rule"), [(2, "online"), (2, "kesler"), (3, "kesler")])
@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("lift", ["none", "quadratic"])
def test_export_predicts_as_the_app_does(tmp_path, suffix, classes, rule, standardize, lift):
    data = iris(classes)
    model = model_of(data, rule=rule, standardize=standardize, lift=lift, init="random")
    expected = [data.classes[guess] for guess in model.guesses(data.points)]
    assert set(expected) == set(data.classes)
    assert USERS[suffix](exported(model, tmp_path / f"m{suffix}"), data.points) == expected


@pytest.mark.parametrize("suffix", [".json", ".py", ".onnx"])
@pytest.mark.parametrize("tie", ["positive", "negative", "mistake"])
@pytest.mark.parametrize("unit", [1, 1e-30])
@pytest.mark.parametrize(
    "tenths",
    [[[-3, 1, 2]], [[0, 0, 0]], [[-3, 0, 0, 3, 0, 3]], [[3, 0, 0], [0, 1, 2], [-4, 7, 0]]],
)
def test_points_on_the_boundary_follow_exact_arithmetic(tmp_path, suffix, tie, unit, tenths):
    lift = "quadratic" if len(tenths[0]) == 6 else "none"
    classes = ODD_CLASSES[: max(2, len(tenths))]
    model = Model(
        ("a", "b"), classes, Settings(tie=tie, lift=lift), (np.array(tenths) / 10 * unit,)
    )
    grid = list(itertools.product([Fraction(n, 5) for n in range(-10, 11)], repeat=2))
    expected, ties = [], 0
    for a, b in grid:
        inputs = (1, a, b, a * a, a * b, b * b)
        scores = [sum(w * x for w, x in zip(row, inputs, strict=False)) for row in tenths]
        if len(scores) == 1:
            ties += scores[0] == 0
            expected.append(classes[scores[0] > 0 or (scores[0] == 0 and tie == "positive")])
        else:
            ties += scores.count(max(scores)) > 1
            expected.append(classes[scores.index(max(scores))])
    assert ties > 1
    path = exported(model, tmp_path / f"m{suffix}")
    assert USERS[suffix](path, np.array(grid, float)) == expected


def test_onnx_scores_have_the_same_bits(tmp_path):
    data = iris()
    model = model_of(data, lift="quadratic", standardize=True)
    session = onnxruntime.InferenceSession(exported(model, tmp_path / "m.onnx"))
    index, scores = session.run(["class_index", "scores"], {"X": data.points})
    assert np.array_equal(scores, model.scores(data.points))
    assert np.array_equal(index, model.guesses(data.points))
    assert json.loads(session.get_modelmeta().custom_metadata_map["features"]) == [*data.features]


def test_module_imports_with_nothing_installed(tmp_path):
    export_model(model_of(AND, order="file"), tmp_path / "gate.py")
    program = "import gate; print(gate.predict([1, 1]), gate.predict({'x2': 0, 'x1': 1}))"
    printed = subprocess.check_output([sys.executable, "-S", "-c", program], cwd=tmp_path)
    assert printed.split() == [b"1", b"-1"]


def test_module_matches_a_data_frame_by_name_and_refuses_bad_points(tmp_path):
    model = Model(("a", "b"), ("no", "yes"), Settings(), (np.array([[0.0, 1, -1]]),))
    predict = runpy.run_path(exported(model, tmp_path / "m.py"))["predict"]
    assert predict(pd.DataFrame({"b": [1, 3], "a": [2, 2]})) == ["yes", "no"]
    assert predict(np.array([[2, 1], [2, 3]])) == ["yes", "no"]
    with pytest.raises(ValueError, match="needs 2 values"):
        predict([1, 2, 3])
    with pytest.raises(ValueError, match="missing"):
        predict([1, float("nan")])


@pytest.mark.parametrize(("tie", "winner"), [("positive", "positive"), ("mistake", "negative")])
def test_tables_and_arrays_say_who_wins_a_tie(tmp_path, tie, winner):
    model = model_of(AND, tie=tie)
    header, row = csv_rows(exported(model, tmp_path / "m.CSV"))
    assert row[header.index("tie")] == winner
    with np.load(exported(model, tmp_path / "m.Npz")) as saved:
        assert saved["tie"] == winner


def test_names_are_not_formulas(tmp_path):
    header, *rows = csv_rows(exported(model_of(iris()), tmp_path / "m.csv"))
    assert "'=1+1" in header
    assert rows[1][0] == "'@猫|_$%&"


def test_unknown_suffix_and_missing_extra_write_nothing(tmp_path, monkeypatch):
    with pytest.raises(InputError, match=r"\.json or \.csv"):
        export_model(model_of(AND), tmp_path / "m.pkl")
    monkeypatch.setitem(sys.modules, "onnx", None)
    with pytest.raises(InputError, match=r'pip install "\.\[onnx\]"'):
        export_model(model_of(AND), tmp_path / "m.onnx")
    assert not list(tmp_path.iterdir())
