"""A model with two hidden layers, which no rule trains yet, through all that walks the layers."""

import runpy
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import onnxruntime
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter
from scipy.special import expit, softmax

from perceptron_gui.data.dataset import Dataset
from perceptron_gui.document.project import new_project
from perceptron_gui.explain.equation import equation_lines
from perceptron_gui.explain.weight_table import BLANK
from perceptron_gui.files.exports import export_model
from perceptron_gui.geometry.blend import alike, blend
from perceptron_gui.geometry.grid_scores import grid_layers
from perceptron_gui.geometry.projection import FeaturePlane
from perceptron_gui.learning.model import Model
from perceptron_gui.learning.settings import Settings
from perceptron_gui.plots.charts.diagram import Focus
from perceptron_gui.plots.charts.network_diagram import NetworkDiagram
from perceptron_gui.plots.paint.theme import LIGHT
from perceptron_gui.runs.run import Run
from perceptron_gui.session.frame import Frame
from perceptron_gui.ui.panels.weights import weight_table

ACTIVATIONS = {"tanh": np.tanh, "sigmoid": expit, "relu": lambda z: z.clip(0)}
POINTS = np.random.default_rng(0).normal(size=(30, 2))


@pytest.fixture(params=ACTIVATIONS)
def deep(request):
    chance = np.random.default_rng(1)
    layers = tuple(chance.normal(size=shape) for shape in [(4, 3), (2, 5), (3, 3)])
    settings = Settings(rule="network", activation=request.param)
    return Model(("a", "b"), ("p", "q", "r"), settings, layers)


def scores_by_hand(model, points):
    for layer in model.layers:
        sums = layer[:, 0] + points @ layer[:, 1:].T
        points = ACTIVATIONS[model.settings.activation](sums)
    return sums


def test_it_predicts_as_its_exports_do(deep, tmp_path):
    scores = scores_by_hand(deep, POINTS)
    assert deep.scores(POINTS) == pytest.approx(scores)
    for suffix in ("py", "onnx", "npz"):
        export_model(deep, tmp_path / f"m.{suffix}")
    session = onnxruntime.InferenceSession(tmp_path / "m.onnx")
    for probabilities in (
        deep.probabilities(POINTS),
        runpy.run_path(tmp_path / "m.py")["probabilities"](POINTS.tolist()),
        session.run(["probabilities"], {"X": POINTS})[0],
    ):
        np.testing.assert_allclose(probabilities, softmax(scores, axis=1))
    with np.load(tmp_path / "m.npz") as arrays:
        assert arrays["hidden2_weights"].tolist() == deep.layers[1][:, 1:].tolist()
        assert arrays["terms"].tolist() == ["h5", "h6"]


def test_the_plane_shades_its_scores_and_glides_through_every_layer(deep):
    data = Dataset(POINTS, np.zeros(len(POINTS), np.uint8), deep.features, deep.classes)
    x, y = POINTS.T
    grid = grid_layers(deep, FeaturePlane(data, (0, 1), np.zeros(2)), x, y)[-1]
    assert pytest.approx(scores_by_hand(deep, POINTS)) == grid.diagonal(axis1=1, axis2=2).T
    other = deep.with_layers(deep.layers[0], 3 * deep.layers[1], deep.layers[2])
    assert blend(deep, other, 0.5).layers[1] == pytest.approx(2 * deep.layers[1])
    assert not alike(deep, other) and alike(deep, blend(deep, other, 0))


def test_its_equations_and_its_table_number_the_units_through(deep):
    lines = equation_lines(deep)
    units = ["h₁", "h₂", "h₃", "h₄", "h₅", "h₆"]
    assert [line.split(" = ")[0] for line in lines] == ["z(p)", "z(q)", "z(r)", *units]
    assert "·h₆" in lines[0] and "·b" in lines[3] and "·h₄" in lines[-1]
    table = weight_table(SimpleNamespace(model=deep, snapshot=None, last_step=None))
    assert table.rows == [*units[:4], "", *units[4:], "", "p", "q", "r"]
    assert table.columns == ("a", "b", "bias", "", "")
    assert table.captions == {4: (*units[:4], "bias"), 7: (*units[4:], "bias", "", "")}
    cells = [table.values[places[places != BLANK]].tolist() for places in table.places]
    rows = [[*weights, bias] for layer in deep.layers for bias, *weights in layer.tolist()]
    assert cells == [*rows[:4], [], *rows[4:6], [], *rows[6:]]


def test_its_diagram_has_a_column_for_each_layer(deep, qapp):
    data = Dataset(POINTS, np.ones(len(POINTS), np.uint8), deep.features, deep.classes)
    project = new_project(data, deep.settings)
    frame = Frame(project, Run.of(project))
    vars(frame)["model"] = deep
    diagram = NetworkDiagram(frame, QRectF(0, 0, 700, 400), LIGHT, False, Focus())
    image = QImage(700, 400, QImage.Format.Format_RGB32)
    image.fill(LIGHT.paper)
    with patch.object(QPainter, "drawText") as drawn, QPainter(image) as painter:
        diagram.draw(painter)
    lefts = {call.args[-1]: call.args[0].center().x() for call in drawn.call_args_list}
    assert lefts["a"] < lefts["h₁"] == lefts["h₄"] < lefts["h₅"] == lefts["h₆"] < lefts["class p"]
