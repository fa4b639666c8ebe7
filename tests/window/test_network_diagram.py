"""What the diagram of a network draws and says, and what pointing at it shows on the plane."""

from itertools import combinations
from unittest.mock import patch

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QPainter

from perceptron_gui.document.scene import Companion, Show
from perceptron_gui.geometry.grid_scores import grid_sums
from perceptron_gui.geometry.projection import FeaturePlane
from tests.window.diagrams import (
    MAZUR,
    classes,
    click_edge,
    mazurs_point,
    numbers,
    open_network,
    point_at_unit,
    scattered,
)
from tests.window.driver import wait_until
from tests.window.homework import colour_at, words_in

CORNERS = [[0, 0], [0, 1], [1, 0], [1, 1]]


def words(user):
    return set(words_in(user.panes.neuron))


def pens(user):
    """The pen of each edge, by the place of its weight."""
    pane = user.panes.neuron
    with patch.object(QPainter, "strokePath") as stroked:
        pane.grab()
    edges = pane.diagram.layout.edges
    used = [call.args[-1] for call in stroked.call_args_list][-len(edges) :]
    return dict(zip(edges, used, strict=True))


def lit(user):
    return {place for place, pen in pens(user).items() if pen.color().alphaF() > 0.5}


def test_mazurs_numbers_come_beat_by_beat_and_then_his_new_weights(user):
    open_network(user, mazurs_point(), **MAZUR)
    user.session.options.show(Show.BEATS, True)
    beats = [
        ({"0.05", "0.1"}, {0, 1}),
        ({"h₁ = 0.5933", "h₂ = 0.5969"}, {0}),
        ({"o₁ = 0.7514", "o₂ = 0.7729"}, {1}),
        ({"t = 0.01", "t = 0.99"}, {0, 1}),
        ({"δ = −0.1385", "δ = 0.0381"}, set()),
        ({"δ = −0.0088", "δ = −0.01"}, {1}),
        ({"0.1498▾", "0.1996▾", "0.2498▾", "0.2995▾", "0.3589▾", "0.5614▴"}, {0, 1}),
    ]
    for new, layers in beats:
        assert not new & words(user)
        user.press("Right")
        assert new | {"bias 0.35", "bias 0.6"} <= words(user)
        assert {place.layer for place in lit(user)} == layers
    user.press("Left")
    assert {"0.15", "0.55", "δ = −0.0088"} <= words(user)


def test_a_click_during_a_step_selects_a_weight_and_its_path_and_leaves_the_keys(user):
    open_network(user, mazurs_point(), **MAZUR)
    user.press("Right")
    click_edge(user, 0, 0, 1)
    assert user.session.options.weight == (0, 0, 1) and not user.panes.neuron.field.isVisible()
    assert lit(user) == {(0, 0, 1), (1, 0, 1), (1, 1, 1)}
    assert "The weight from x₁ to h₁: 0.15 → 0.149781" in words(user)
    assert "0.000438568" in user.panes.step.text.toPlainText()
    click_edge(user, 1, 1, 1)
    assert lit(user) == {(1, 1, 1)}
    click_edge(user, 1, 1, 1)
    assert user.panes.neuron.field.text().startswith("0.51130127")
    user.press("Escape", "Escape")
    assert user.session.options.weight is None and user.frame.step == 1


def test_an_edge_shows_its_sign_by_dashes_and_its_size_by_width(user):
    open_network(user, scattered(), hidden=2, init=(0, 4, -4, 0, 1, -2, 0, 0, 3))
    found, layers = pens(user), user.frame.model.layers
    weights = {place: layers[place.layer][place.unit, place.input] for place in found}
    for place, pen in found.items():
        assert (pen.style() != Qt.PenStyle.SolidLine) == (weights[place] < 0)
    for one, other in combinations(found, 2):
        wider = np.sign(found[one].widthF() - found[other].widthF())
        assert wider == np.sign(abs(weights[one]) - abs(weights[other]))


def test_threshold_units_send_each_row_of_xor_forwards(user):
    # The AND unit's sum for (1, 1) is 0 on paper, and just below it in floats.
    weights = (0.8, 0.7, 0.1, 0.5, 1, 1, 0.5, -2, 1)
    data = classes(CORNERS, [0, 1, 1, 0])
    open_network(user, data, hidden=2, activation="step", bias_input=-1, init=weights)
    for row, (both, either) in enumerate([(0, 0), (0, 1), (0, 1), (1, 1)], start=1):
        said = {f"row {row}", f"h₁ = {both}", f"h₂ = {either}", f"class {either - both}", "right"}
        assert said | {"0.8 × −1"} <= words(user)
        user.press("Right")
    user.press("Left", "H")
    seen = user.panes.hidden_space.chart.seen
    assert [*zip(seen.x, seen.y, strict=True)] == [(0, 0), (0, 1), (0, 1), (1, 1)]


def test_pointing_at_a_unit_shades_the_plane_by_it_and_leaves_the_view_still(user):
    first = [[0, 3, 0], [0, 0, 3]]
    second = [[0, 0, 0], [-3, 3, -3]]  # It is high only where x₁ > 0 > x₂.
    start = (*np.ravel(first), *np.ravel(second), 0, 0, 0)
    open_network(user, classes([[-2, -2], [2, 2]], [0, 1]), hidden=(2, 2), init=start)
    view = user.plane.view
    assert not user.plane.hidden_lines()

    def purple():
        places = (1.3, 1.3), (-1.3, 1.3), (-1.3, -1.3), (1.3, -1.3)
        colours = [colour_at(user.plane, place) for place in places]
        return [colour.blue() - colour.green() > 40 for colour in colours]

    point_at_unit(user, 0, 1)
    assert purple() == [True, True, False, False]
    point_at_unit(user, 1, 1)
    assert purple() == [False, False, False, True] and user.plane.view == view
    assert "h₄, from −1 to 1" in words_in(user.plane)
    user.press("N")
    assert not any(purple())


def test_hidden_lines_are_drawn_for_one_layer_of_up_to_four_units(user):
    for hidden, drawn in ((4, True), (5, False), ((2, 2), False), (0, False)):
        open_network(user, scattered(), None, hidden=hidden)
        assert ("hidden unit’s line" in words_in(user.plane)) == drawn


def test_on_one_input_a_unit_is_a_curve_and_numeric_targets_have_no_hidden_space(user):
    start = (-0.48, -0.27, -0.13, -0.41, 0.48, 0.09, -0.17)
    data = numbers([[1], [-2], [2]], [[1.707], [0], [2]])
    options = {"activation": "sigmoid", "notation": "hagan", "error_factor": 2}
    open_network(user, data, hidden=2, init=start, **options)
    pictures = user.panes.neuron.diagram.pictures
    p = np.array([pictures.view.to_data(node + 0.5, 0)[0] for node in range(32)])
    assert pictures.responses[0][1, 0] == pytest.approx(1 / (1 + np.exp(0.13 + 0.41 * p)))
    user.press("Right")
    assert {"h₁ = 0.3208", "a = 0.4463", "s = −2.521", "t = 1.707"} <= words(user)
    point_at_unit(user, 0, 1)
    assert "h₂, on its own scale from 0 to 1" in words_in(user.plane)
    user.session.options.open_companion(Companion.HIDDEN_SPACE)
    assert not user.panes.hidden_space.isVisible()


def test_every_shape_fits_the_pane_and_a_large_layer_is_summarised(launch):
    user = launch(size=(1024, 768))
    for data, options, shown in (
        (scattered(), {"hidden": 0}, [2, 1]),
        (scattered(), {"hidden": 3, "activation": "relu", "bias": False}, [2, 3, 1]),
        (scattered(), {"hidden": (8, 8), "activation": "bipolar"}, [2, 8, 8, 1]),
        (scattered(), {"hidden": 2, "activation": "linear", "output": "softmax"}, [2, 2, 2]),
        (scattered(), {"hidden": (20,) * 6, "batch_size": 4}, [2, *[6] * 6, 1]),
        (scattered(10, 100, 10), {"hidden": 16, "batch_size": 5}, [6, 6, 10]),
    ):
        open_network(user, data, **options)
        user.press("Right")
        pane, layout = user.panes.neuron, user.panes.neuron.diagram.layout
        assert [len(column.squares) for column in layout.columns] == shown
        cards = [column.card(unit) for column in layout.columns for unit in column.squares]
        boxes = [*cards, *layout.labels.values()]
        assert all(map(pane.room.contains, boxes))
        assert not any(one.intersects(other) for one, other in combinations(boxes, 2))
        assert ("⋮" in words(user)) == (6 in shown)
        assert options.get("bias", True) or not any("bias" in each for each in words(user))
    assert {"100", "16"} <= words(user)
    strongest = np.abs(user.frame.model.weights).max(axis=0).argsort()[-6:]
    assert [*layout.columns[1].squares] == sorted(strongest)
    user.click_on(pane, QPoint(3, 3))
    assert user.session.options.weight is None


def test_hidden_space_is_the_last_hidden_layer_of_a_deep_network(user):
    open_network(user, scattered(), Companion.HIDDEN_SPACE, hidden=(5, 2), activation="bipolar")
    seen, values = user.panes.hidden_space.chart.seen, user.data.points
    for layer in user.frame.model.hidden_layers:
        values = 2 / (1 + np.exp(-layer[:, 0] - values @ layer[:, 1:].T)) - 1
    assert np.column_stack([seen.x, seen.y]) == pytest.approx(values)
    assert seen.limits == (-1, 1) and seen.axis_names[0].startswith("h₆")


def test_a_long_step_is_not_written_out_while_it_plays_too_fast_to_read(user):
    open_network(user, scattered(), hidden=(3, 2), epochs=1_000_000)
    user.playback.set_speed(30)
    user.press("Right", "Space")
    wait_until(lambda: user.frame.step > 2)
    assert user.panes.step.text.toPlainText().startswith("Pause")
    assert any(each.startswith("o = ") for each in words(user))
    user.press("Space")
    assert "h₅" in user.panes.step.text.toPlainText()


def test_a_huge_networks_interpolated_grid_stays_near_its_true_sums():
    chance = np.random.default_rng(0)
    shapes = (256, 3), (256, 257), (1, 257)
    layers = [chance.normal(size=shape) / shape[1] ** 0.5 for shape in shapes]
    x, y = np.linspace(-2, 2, 120), np.linspace(3, -1, 100)
    grid = grid_sums(layers, "tanh", FeaturePlane(scattered(), (0, 1), np.zeros(2)), x, y)[0]
    values = np.column_stack([x[:100], y])
    for layer in layers:
        values = np.tanh(sums := layer[:, 0] + values @ layer[:, 1:].T)
    assert grid.diagonal() == pytest.approx(sums[:, 0], abs=1e-3 * np.ptp(grid))
