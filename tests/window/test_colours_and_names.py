"""Each colour, arrow and axis name in the charts stands for what the reader is told it does."""

import numpy as np
import pytest

from perceptron_gui.plots.charts.small_charts import SampleChart
from tests.exports.samples import AND
from tests.window.homework import colour_at, is_near, words_in
from tests.window.showing import XOR, load


@pytest.mark.parametrize("sign", [1, -1])
def test_a_networks_edges_have_the_colour_that_its_key_gives_their_sign(user, sign):
    load(user, XOR, "N", rule="network", hidden=1, init=(0, sign, sign, 0, sign))
    pane = user.panes.neuron
    image = pane.grab().toImage()
    # These columns of pixels, wider than the gap between dashes, lie before the hidden unit.
    column = [image.pixelColor(x, y) for x in range(72, 78) for y in range(40, image.height())]
    seen = [
        any(is_near(pixel, colour) for pixel in column)
        for colour in (pane.theme.accent, pane.theme.wrong)
    ]
    assert seen == [sign > 0, sign < 0]


def test_the_neuron_marks_a_weight_that_rose_and_one_that_fell(user):
    options = {"order": "file", "rate": 1, "update": "label"}
    load(user, AND, "N", "Right", **options)
    assert [words for words in words_in(user.panes.neuron) if " to " in words] == ["▼ to −1"]
    user.press("Right", "Right", "Right")
    marks = [words for words in words_in(user.panes.neuron) if " to " in words]
    assert marks == ["▲ to 0", "▲ to 1", "▲ to 1"]


def test_the_key_of_a_probability_runs_from_the_first_class_to_the_one_it_names(user):
    load(user, AND, rule="logistic", init=(0, 1, 1))
    user.plane.grab()
    [key] = (key for key in user.plane.legend() if key.text.startswith("probability of class"))
    first, second = map(user.plane.theme.class_colour, user.document.project.styles)
    assert key.text.endswith(AND.classes[1])
    assert (key.swatch[0], key.swatch[-1]) == (first, second)


def test_a_kernels_table_marks_the_row_that_has_just_been_counted(user):
    load(user, XOR, "Right", "Right", rule="kernel", order="file")
    table = user.panes.weights.grid.table
    assert dict(zip(table.rows, table.changes, strict=True)) == {"row 1": 0, "row 2": 1}


def test_each_axis_of_hidden_space_adds_up_the_units_that_it_names(user):
    load(user, XOR, "H", rule="network", hidden=5, init="random")
    seen, (hidden, [output]) = user.panes.hidden_space.chart.seen, user.frame.model.layers
    terms = np.tanh(hidden[:, 0] + XOR.points @ hidden[:, 1:].T) * output[1:]
    assert seen.axis_names == ("score from h₁ to h₃", "score from h₄ and h₅")
    assert seen.x == pytest.approx(terms[:, :3].sum(axis=1))
    assert seen.y == pytest.approx(terms[:, 3:].sum(axis=1))


def test_a_right_sample_is_green_and_a_wrong_one_red(qtbot):
    qtbot.addWidget(chart := SampleChart(None))
    chart.resize(400, 150)
    chart.show_classes(("p", "q"), np.array([0, 0], np.uint8), np.array([0, 1], np.uint8))
    chart.show()
    chart.grab()
    assert is_near(colour_at(chart, (1, 0)), chart.theme.good)
    assert is_near(colour_at(chart, (2, 1)), chart.theme.wrong)
