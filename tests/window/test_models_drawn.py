"""The neuron, the network and hidden space, against arithmetic done here."""

from itertools import chain, combinations

import numpy as np
import pytest
from PySide6.QtCore import QVariantAnimation

from perceptron_gui.plots.charts import hidden_space
from tests.window.driver import wait_until
from tests.window.homework import colour_at, words_in

CORNERS = np.array([[0, 0], [0, 1], [1, 0], [1, 1.0]])
# An OR unit and an AND unit; the output wants the first without the second.
HIDDEN, OUTPUT = np.array([[-1, 2, 2], [-3, 2, 2.0]]), np.array([-2, 3, -3.0])
SOLVED = (*HIDDEN.ravel().tolist(), *OUTPUT.tolist())
GAPS = "a,b,class\n" + "".join(f"{n % 7},{n % 5},{'vwxyz'[n % 5]}\n" for n in range(30))


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


def through(layer, points):
    return np.tanh(layer[:, 0] + points @ layer[:, 1:].T)


def set_up(user, example, **settings):
    if example:
        user.example(example)
    user.document.change_settings(**settings)
    user.settle()


def go_to(user, step):
    user.playback.seek(step)
    user.settle()


@pytest.fixture
def xor(user):
    set_up(user, "xor", rule="network", hidden=2, rate=0.3, init=SOLVED)
    return user


@pytest.mark.parametrize(
    ("rule", "name", "output"),
    [("adaline", "linear", "out = 0.75"), ("logistic", "sigmoid", "σ = 0.679")],
)
def test_the_neuron_shows_its_activation_and_output(user, rule, name, output):
    set_up(user, "and", rule=rule, init=(0.75, 1, 1))
    user.press("N", "Right")
    assert {name, "z = 0.75", output, "mistake"} <= set(words_in(user.panes.neuron))


def test_a_kernels_inputs_are_the_most_influential_rows_and_add_up(user):
    set_up(user, "iris", rule="kernel", gamma=0.5, standardize=False)
    user.press("N")
    assert any("No point is remembered" in words for words in words_in(user.panes.neuron))
    go_to(user, 299)
    before = user.frame.model
    user.press("Right")
    flow, points = user.panes.neuron.diagram, user.frame.run.data.points
    point = points[user.frame.visit.point]
    alike = np.exp(-0.5 * np.square(before.kernel.points - point).sum(axis=1))
    strengths = sorted(np.abs(before.weights * alike).max(axis=0), reverse=True)
    assert len(flow.names) == 7 < len(alike)
    for column, name in list(flow.names.items())[1:]:
        row = int(name.removeprefix("K(row ")[:-1]) - 1
        assert flow.inputs[column] == pytest.approx(
            np.exp(-0.5 * np.square(points[row] - point).sum())
        )
        strength = np.abs(flow.weights[:, column]).max() * flow.inputs[column]
        assert strength == pytest.approx(strengths[column - 1])
    assert flow.weights @ flow.inputs == pytest.approx(flow.scored.scores)


def test_the_network_has_the_forward_pass_and_each_delta(xor):
    xor.press("N", "Right")
    flow, h = xor.panes.neuron.diagram, np.tanh(HIDDEN[:, 0])
    o = sigmoid(OUTPUT @ [1, *h])
    assert [*chain(*(layer.values for layer in flow.numbers.layers))] == pytest.approx([*h, o])
    deltas = [*((1 - h * h) * OUTPUT[1:] * -o), -o]
    assert [*chain(*(layer.deltas for layer in flow.numbers.layers))] == pytest.approx(deltas)
    bias = f"bias {HIDDEN[1, 0] + 0.3 * deltas[1]:.3f}▴".replace("-", "−")
    assert {"h₁ = −0.762", "o = 0.2142", "δ = −0.2142", bias, "right"} <= set(
        words_in(xor.panes.neuron)
    )
    assert xor.panes.companion.switch.tabText(0) == "Network"


def test_a_race_leaves_out_the_steps_numbers_until_it_is_paused(xor):
    set_up(xor, None, epochs=1_000_000)
    xor.playback.set_speed(2000)
    xor.press("N", "Right", "Space")
    assert "h₁" in words_in(xor.panes.neuron)
    xor.press("Space")
    assert any(words.startswith("h₁ = ") for words in words_in(xor.panes.neuron))


def test_a_units_map_is_its_output_over_the_planes_features(user):
    set_up(user, "iris", rule="network", hidden=3, init="random")
    user.press("N", "Ctrl+Right")
    flow, model, project = user.panes.neuron.diagram, user.frame.model, user.document.project
    point = user.frame.run.data.points.mean(axis=0)
    point[list(project.shown_axes)] = flow.pictures.view.to_data(25.5, 4.5)
    h = through(model.layers[0], point)
    powers = np.exp(model.matrix @ [1, *h])
    assert flow.pictures.responses[0][:, 4, 25] == pytest.approx(h)
    assert flow.pictures.responses[1][:, 4, 25] == pytest.approx(powers / powers.sum())


def test_eight_units_fit_and_of_more_the_strongest_are_shown(user, table_file):
    user.open(table_file(GAPS))
    set_up(user, None, rule="network", hidden=8, init="random")
    user.press("N", "F5")
    assert len(user.panes.neuron.diagram.layout.columns[1].squares) == 8
    user.press("F5")
    set_up(user, None, hidden=32)
    flow, sizes = user.panes.neuron.diagram, np.abs(user.frame.model.weights).max(axis=0)
    assert [*flow.layout.columns[1].squares] == sorted(sizes.argsort()[-6:])
    assert {"⋮", "32", "class v", "class z"} <= set(words_in(user.panes.neuron))


def test_hidden_space_has_xors_corners_apart_named_and_on_their_sides(xor):
    xor.press("H")
    space = xor.panes.hidden_space
    chart, h = space.chart, through(HIDDEN, CORNERS)
    assert np.column_stack([chart.seen.x, chart.seen.y]) == pytest.approx(h)
    assert {"(0, 0)", "(0, 1)", "(1, 0)", "(1, 1)"} <= set(words_in(chart))
    assert h[1].tolist() == h[2].tolist()
    pixels = chart.marker_pixels(chart.seen)
    assert all(np.hypot(*(a - b)) > 24 for a, b in combinations(pixels, 2))
    drawn = np.array([chart.view.to_data(*pixel) for pixel in pixels])
    assert drawn @ OUTPUT[1:] == pytest.approx(h @ OUTPUT[1:])
    positive, negative = colour_at(chart, (0.7, -0.2)), colour_at(chart, (-0.2, 0.3))
    assert positive.red() > positive.blue() + 15 and negative.blue() > negative.red() + 15
    assert not len(chart.wrong) and "now parts them" in space.caption.text()
    set_up(xor, None, init=(*SOLVED[:6], 1.0, 3.0, 0.0))
    assert chart.wrong.tolist() == [3] and "may part" in space.caption.text()


def test_a_single_step_glides_and_a_jump_does_not(xor):
    xor.press("H")
    space, running = xor.panes.hidden_space, QVariantAnimation.State.Running
    places = []
    space.glide.valueChanged.connect(lambda: places.append(space.chart.seen.x[0]))
    xor.press("Right")
    wait_until(lambda: space.glide.state() != running)
    assert places[-1] == pytest.approx(np.tanh(xor.frame.model.layers[0][0, 0]))
    space.glide.start()
    space.glide.setCurrentTime(50)
    assert places[-2] != places[-1]
    assert np.tanh(xor.frame.model.layers[0][0, 0]) < space.chart.seen.x[0] < np.tanh(-1)
    go_to(xor, 40)
    assert space.glide.state() != running


@pytest.mark.parametrize(
    ("example", "units"),
    [("xor", 1), ("blobs", 5), ("three", 1), ("three", 2), ("iris", 4), (None, 4)],
)
def test_any_number_of_units_puts_each_point_in_the_region_of_its_guess(
    user, table_file, example, units
):
    if example is None:
        user.open(table_file(GAPS))
    set_up(user, example, rule="network", hidden=units, init="random")
    user.press("H")
    go_to(user, 25)
    space, model, data = user.panes.hidden_space, user.frame.model, user.frame.run.data
    scores = model.matrix[:, 0] + through(model.layers[0], data.points) @ model.matrix[:, 1:].T
    guesses = scores.argmax(axis=1) if scores.shape[1] > 1 else scores[:, 0] > 0
    seen = space.chart.seen
    regions = (seen.scores @ [np.ones(len(data)), seen.x, seen.y]).argmax(axis=0)
    assert regions.tolist() == (guesses if example else guesses == data.labels).tolist()
    assert space.chart.wrong.tolist() == np.flatnonzero(guesses != data.labels).tolist()
    assert ("unit" in space.caption.text().split(",")[0]) or units == 2


def test_hidden_space_says_how_to_get_there_and_rests_out_of_sight(xor, monkeypatch):
    xor.press("H", "N")
    with monkeypatch.context() as patched:
        patched.setattr(hidden_space, "hidden_view", None)
        xor.press("Right", "End")
    xor.example("and")
    xor.press("H")
    space = xor.panes.hidden_space
    assert not space.chart.isVisible()
    assert "set Rule to “Network”" in space.caption.text()
