"""The plane and its companions under a course's symbols and conventions."""

import numpy as np
import pytest
from PySide6.QtWidgets import QLabel

from perceptron_gui.geometry.regions import sides, uphill_marks
from tests.window.homework import (
    LI_HANG,
    ZURADA,
    colour_at,
    follow_course,
    is_near,
    legend,
    set_option,
    shown_weights,
    type_weights,
    words_in,
    words_in_picture,
)


@pytest.fixture
def three_points(user, table_file):
    user.open(table_file(LI_HANG))
    return user


@pytest.fixture
def neurons(user, table_file):
    user.open(table_file(ZURADA))
    follow_course(user, "Zurada")
    return user


def has_colour_near(user, place, label, within=1):
    wanted = user.plane.theme.class_colour(user.document.project.styles[label])
    around = range(-within, within + 1)
    return any(is_near(colour_at(user.plane, place, x, y), wanted) for x in around for y in around)


def test_each_neurons_line_is_drawn_in_its_colour_even_when_curved(neurons):
    set_option(neurons, "lift")
    type_weights(neurons, [0, 0, 1, 0, 1, 16], [1, 0, 0, 0, 0, 7], [0, 0, 0, 0, 0, 99])
    assert all(has_colour_near(neurons, place, 0) for place in [(0, 4), (-4, 0), (4, 0)])
    assert has_colour_near(neurons, (7, -3), 1)
    assert any("a neuron’s net = 0" in words for words in words_in_picture(neurons))
    neurons.choose(neurons.panes.training.rule, "Multi-class (Kesler)")
    assert not has_colour_near(neurons, (0, 4), 0)


def test_the_arrows_on_a_line_point_to_where_the_score_is_positive():
    inside_circle = np.array([-5000 + 30**2, 100, 100, -1, 0, -1.0])
    places, ways = uphill_marks(inside_circle, sides(inside_circle, 100, 100).borders, 40)
    assert len(places) == 5
    assert places + 30 * ways == pytest.approx(np.full((5, 2), 50), abs=0.2)


def test_the_decision_view_says_that_it_leaves_the_lines_out(user, table_file):
    user.open(table_file("a,b,c,class\n1,2,3,x\n2,0,1,y\n5,1,7,z\n"))
    follow_course(user, "Hagan")
    user.press("End")
    assert "Not in the decision view: each neuron’s line" in legend(user.plane)
    assert not user.plane.marks.neuron_lines
    user.press("D")
    assert len(user.plane.marks.neuron_lines) == 3


def test_a_margin_shades_the_band_in_which_the_guess_is_0(three_points):
    def colours():
        return [colour_at(three_points.plane, (x, 2.3)) for x in (1.3, 1.7, 3.3, 3.7)]

    follow_course(three_points, "Li Hang")
    type_weights(three_points, [1, 0, -2.5])
    plain = colours()
    set_option(three_points, "margin", "1")
    assert [a != b for a, b in zip(plain, colours(), strict=True)] == [False, True, True, False]
    assert "undecided: −1 ≤ z ≤ 1" in legend(three_points.plane)
    three_points.press("N", "Right")
    assert {"z = 0.5", "ŷ = 0", "neither", "mistake"} <= set(words_in(three_points.panes.neuron))


def test_every_pane_has_the_books_symbols(three_points):
    user, panes = three_points, three_points.panes
    user.open_tab(panes.predict)
    user.scroll((2, 2), 2)
    view = user.plane.view
    follow_course(user, "Duda and Hart")
    assert user.plane.view == view
    assert {"y₁", "y₂"} <= {caption.text() for caption in panes.predict.findChildren(QLabel)}
    type_weights(user, [-4, 1, 1])
    for field in panes.predict.fields:
        user.type_in(field, "1/2")
    assert panes.predict.scores.text() == "g = −3"
    assert user.open_tab(panes.points).grid.columns[:2] == ["y₁", "y₂"]
    assert (user.plane.x_axis.labelText, user.plane.y_axis.labelText) == ("y₁", "y₂")
    assert "a" in words_in(user.plane)
    user.press("P")
    user.hover((2, 2.5))
    assert [line.split()[0] for line in user.plane.probed.splitlines()] == ["Class", "g", "y₁"]


def test_a_bias_input_of_minus_one_can_be_dragged_and_seen_in_weight_space(three_points):
    follow_course(three_points, "Zurada")
    set_option(three_points, "threshold", "1")
    type_weights(three_points, [1, 0, 1])
    three_points.drag((2, 1.3), (2.5, 1.3))
    assert shown_weights(three_points)[0] == pytest.approx([1, 0, 1.5], abs=0.02)
    type_weights(three_points, [1, 0, 2])
    three_points.press("W")
    space = three_points.panes.weight_space
    assert legend(space)[0] == "Slice at w₃ = 2, threshold 1"
    assert space.x_axis.labelText == "w₁: weight of y₁"


def test_weight_space_has_only_the_solutions_that_clear_the_threshold_and_margin(three_points):
    def is_solution(*weights):
        colour = colour_at(space, weights)
        return colour.green() > colour.red() + 20

    space = three_points.panes.weight_space
    set_option(three_points, "bias")
    set_option(three_points, "threshold", "6")
    three_points.press("W")
    space.set_bounds((0, 4, 0, 4))
    assert [is_solution(w, w) for w in (0.8, 1.3, 1.7, 3.3)] == [False, True, True, False]
    set_option(three_points, "margin", "2.5")
    space.set_bounds((0, 4, 0, 4))
    assert [is_solution(w, w) for w in (1.3, 1.58, 1.9)] == [False, True, False]


def test_a_threshold_takes_the_boundary_off_the_origin(three_points):
    set_option(three_points, "bias")
    type_weights(three_points, [0, 1, 0])
    assert "origin" in legend(three_points.plane)
    set_option(three_points, "threshold", "2")
    assert "origin" not in legend(three_points.plane)
    three_points.drag((2, 1.3), (2.5, 1.3))
    assert shown_weights(three_points)[0] == pytest.approx([0, 0.8, 0], abs=0.01)
    three_points.press("N")
    assert "z = Σ − θ, with θ = 2" in words_in(three_points.panes.neuron)


def test_a_slice_away_from_the_origin_does_not_mark_it(user, table_file):
    user.open(table_file("a,b,c,class\n1,2,3,x\n2,0,1,y\n"))
    set_option(user, "bias")
    user.press("D")
    assert legend(user.plane) == ["Slice at c = 2"]
