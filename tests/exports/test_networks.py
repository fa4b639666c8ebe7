"""Every shape of network in every format, against a forward pass written out here."""

import json
import runpy
from dataclasses import replace

import numpy as np
import onnx
import onnxruntime
import pytest
from scipy.special import expit, softmax

from perceptron_gui import load_model
from perceptron_gui.data.dataset import Dataset, Targets
from perceptron_gui.explain.equation import equation_latex, equation_lines, equation_text
from perceptron_gui.files.exports.formats import holds_something_else
from perceptron_gui.files.spreadsheet import unescape_formula
from perceptron_gui.learning.settings import Settings
from tests.exports.samples import ODD_CLASSES, ODD_FEATURES, csv_rows, dataset, model_of
from tests.exports.test_weights import USERS, exported

FUNCTIONS = {
    "tanh": np.tanh,
    "sigmoid": expit,
    "relu": lambda z: np.where(z > 0, z, 0),
    "linear": lambda z: z,
    "bipolar": lambda z: 2 * expit(z) - 1,
    "step": lambda z: np.where(z >= 0, 1.0, 0.0),
    "softmax": lambda z: softmax(z, axis=1),
}
NETWORKS = [
    {"hidden": (3, 2, 3), "activation": "tanh", "output": "linear", "bias_input": -1},
    {"hidden": 3, "activation": "sigmoid", "output": "tanh", "bias": False},
    {"hidden": (4, 3), "activation": "relu", "output": "bipolar"},
    {"hidden": 2, "activation": "linear", "output": "sigmoid", "bias_input": -1},
    {"hidden": (3, 3), "activation": "bipolar", "output": "softmax"},
    {"hidden": (5, 3), "activation": "step", "output": "linear"},
    {"hidden": 0, "output": "bipolar"},
    {"hidden": 0, "output": "softmax", "bias": False},
]
every_network = pytest.mark.parametrize("options", NETWORKS, ids=lambda each: str([*each.values()]))
POINTS = np.random.default_rng(1).normal(0, 2, (40, 4))


def network(options, data):
    """Return a model of given weights, and its scores and outputs at POINTS."""
    settings = Settings(rule="network", targets=len(data.target_names), **options)
    random, values, start = np.random.default_rng(2), POINTS, []
    for units, width in settings.layer_shapes(4, len(data.classes)):
        layer = random.normal(size=(units, width - 1 + settings.bias))
        start += layer.ravel().tolist()
        lead = np.full((len(POINTS), int(settings.bias)), settings.bias_input)
        scores = np.hstack([lead, values]) @ layer.T
        values = FUNCTIONS[settings.activation](scores)
    model = model_of(data, rule="network", init=tuple(start), stop_after=0, **options)
    return model, scores, FUNCTIONS[settings.output](scores)


def numeric(names, features=ODD_FEATURES):
    return Dataset.numeric(
        POINTS, features, Targets(np.full((40, len(names)), 1 / len(names)), names)
    )


def outputs_by(path):
    if path.suffix == ".json":
        return load_model(path).predict(POINTS)
    if path.suffix == ".py":
        return np.array(runpy.run_path(path)["predict"](POINTS.tolist()))
    if path.suffix == ".onnx":
        onnx.checker.check_model(path, full_check=True)
        return onnxruntime.InferenceSession(path).run(["outputs"], {"X": POINTS})[0]
    with np.load(path) as saved:
        values = POINTS
        for prefix in ("hidden_", "hidden2_", "hidden3_"):
            if f"{prefix}bias" in saved:
                sums = values @ saved[f"{prefix}weights"].T + saved[f"{prefix}bias"]
                values = FUNCTIONS[saved["activation"].item()](sums)
        return FUNCTIONS[saved["output"].item()](values @ saved["weights"].T + saved["bias"])


@every_network
@pytest.mark.parametrize("count", [1, 3])
def test_numbers_come_out_of_every_format(tmp_path, options, count):
    model, _, expected = network(options, numeric(ODD_CLASSES[:count]))
    for suffix in (".json", ".py", ".onnx", ".npz"):
        got = outputs_by(path := exported(model, tmp_path / f"m{suffix}"))
        assert got.ndim == (1 if count == 1 and suffix in (".json", ".py") else 2)
        np.testing.assert_allclose(got.reshape(expected.shape), expected, rtol=1e-9, atol=1e-12)
        assert not holds_something_else(path, "weights")
    names = list(ODD_CLASSES[:count])
    assert runpy.run_path(tmp_path / "m.py")["TARGETS"] == names
    stated = {each.key: each.value for each in onnx.load(tmp_path / "m.onnx").metadata_props}
    assert json.loads(stated["targets"]) == names and "classes" not in stated


@every_network
@pytest.mark.parametrize("count", [2, 3])
def test_classes_come_out_of_every_format(tmp_path, options, count):
    data = dataset(POINTS, np.arange(40) % count, ODD_FEATURES, ODD_CLASSES[:count])
    model, scores, _ = network(options, data)
    guesses = scores.argmax(axis=1) if scores.shape[1] > 1 else (scores[:, 0] >= 0).astype(int)
    for suffix in (".json", ".py", ".onnx"):
        got = USERS[suffix](exported(model, tmp_path / f"m{suffix}"), POINTS)
        assert got == [ODD_CLASSES[guess] for guess in guesses]


@pytest.mark.parametrize("suffix", [".json", ".py", ".onnx"])
def test_a_step_unit_fires_on_a_sum_that_is_0_on_paper(tmp_path, suffix):
    data = dataset([[0, 0]], [0])
    start = (0.3, -0.1, -0.2, -0.5, 1)
    model = model_of(data, rule="network", hidden=1, activation="step", init=start, stop_after=0)
    assert USERS[suffix](exported(model, tmp_path / f"m{suffix}"), np.ones((1, 2))) == ["1"]


@every_network
def test_the_equations_work_out_to_the_outputs(options):
    model, _, expected = network(options, numeric(("h1", "z1"), ("a", "b", "c", "d")))
    known = {
        "exp": np.exp,
        "tanh": np.tanh,
        "max": np.maximum,
        **dict(zip("abcd", POINTS.T, strict=True)),
    }
    lines = [line.split(" = ") for line in equation_text(model).splitlines()]
    units = [line for line in lines[2:] if line[0].startswith("h")]
    for name, formula in [*units, *(line for line in lines[2:] if line not in units), *lines[:2]]:
        known[name] = eval(formula, known)  # The text is the program's own.
    np.testing.assert_allclose(np.column_stack([known["h1"], known["z1"]]), expected, atol=1e-9)
    assert len(equation_lines(model)) == len(lines) == equation_latex(model).count("&=")


def test_an_adaline_on_numbers_is_written_out_and_fits_a_table(tmp_path):
    data = replace(numeric(("=cost",), ("x1", "b")), points=POINTS[:, :2])
    model = model_of(data, init=(0.5, 2, -3), bias_input=-1, stop_after=0)
    assert equation_text(model) == "[=cost] = 2*x1 - 3*b - 0.5"
    assert equation_lines(model) == ["=cost = 2·x₁ − 3·b − 0.5"]
    header, (name, *row) = csv_rows(path := exported(model, tmp_path / "m.csv"))
    assert header == ["target", "bias", "x1", "b", "output", "lift"]
    assert [unescape_formula(name), *row] == ["=cost", "-0.5", "2.0", "-3.0", "linear", "none"]
    assert not holds_something_else(path, "weights")
