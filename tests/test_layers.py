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
from perceptron_gui.explain.kinds import step_lines
from perceptron_gui.explain.weight_table import BLANK
from perceptron_gui.files.exports import export_model
from perceptron_gui.geometry.blend import alike, blend
from perceptron_gui.geometry.grid_scores import grid_layers
from perceptron_gui.geometry.projection import FeaturePlane
from perceptron_gui.learning.model import Model
from perceptron_gui.learning.settings import Settings
from perceptron_gui.learning.step import LayerPass, LayerUpdate, Step, Visit
from perceptron_gui.plots.charts.diagram import Focus
from perceptron_gui.plots.charts.network_diagram import NetworkDiagram
from perceptron_gui.plots.paint.theme import LIGHT
from perceptron_gui.runs.run import Run
from perceptron_gui.session.frame import Frame
from perceptron_gui.ui.panels.weights import weight_table
from tests.written import value_of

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


def one_step(model, point, truth):
    """Record a step of backpropagation through tanh units, at a rate of 1."""
    inputs, sums = [np.append(1.0, point)], []
    for layer in model.layers:
        sums.append(layer @ inputs[-1])
        inputs.append(np.append(1.0, np.tanh(sums[-1])))
    values = [*map(np.tanh, sums[:-1]), softmax(sums[-1])]
    deltas = [np.eye(3)[truth] - values[-1]]
    for layer, own in zip(model.layers[:0:-1], values[-2::-1], strict=True):
        deltas.insert(0, (1 - own**2) * (deltas[0] @ layer[:, 1:]))
    passes = tuple(
        LayerPass(inputs=x, sums=z, values=h, gains=delta)
        for x, z, h, delta in zip(inputs, sums, values, deltas, strict=False)
    )
    changes = map(np.outer, deltas, inputs)
    updates = tuple(
        LayerUpdate(before=layer, change=change, after=layer + change)
        for layer, change in zip(model.layers, changes, strict=True)
    )
    judged = {"truth": truth, "guess": 0, "tied": False, "outputs": (1, 1, 1), "loss": 1.0}
    visit = Visit(point=0, inputs=inputs[0], layers=passes, quantities=(), **judged)
    return Step(number=1, epoch=1, place=1, mistakes=1, updated=True, layers=updates, visit=visit)


@pytest.mark.parametrize("deep", ["tanh"], indirect=True)
def test_its_step_is_written_forwards_and_then_backwards(deep):
    data = Dataset(POINTS, np.ones(len(POINTS), np.uint8), deep.features, deep.classes)
    lines = step_lines(one_step(deep, POINTS[0], 1), Run(data, deep.settings))
    deltas = {line.name: line.text for line in lines if line.name.startswith("δ h")}
    assert [name[-1] for name in deltas] == list("₅₆₁₂₃₄")
    values = [line.text for line in lines if line.name.startswith("h")]
    assert len(values) == 6
    for text in (*values, *deltas.values()):
        *_, numbers, result = text.partition(";")[0].split(" = ")
        assert value_of(" ".join(numbers.split())) == pytest.approx(value_of(result), abs=1e-4)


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
