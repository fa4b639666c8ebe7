"""Typing and pasting a network's weights, on its diagram and in its grids."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from perceptron_gui.base.errors import InputError
from perceptron_gui.session.weight_entry import read_block
from tests.window.diagrams import MAZUR, click_edge, mazurs_point, open_network, scattered
from tests.window.homework import words_in

IN_THE_BOOK = "0.15 0.2 0.25 0.3 0.35 0.35 0.4 0.45 0.5 0.55 0.6 0.6"


def layers(user):
    return [layer.tolist() for layer in user.frame.model.learnt]


def paste(user, text):
    QApplication.clipboard().setText(text)
    user.press("Ctrl+V")


def test_mazurs_example_is_entered_from_an_empty_window(user):
    panel = user.panes.training
    user.press("Ctrl+N")
    user.choose(user.open_tab(user.panes.points).targets, "2 numbers")
    for value in ("0.05", "0.1", "0.01", "0.99"):
        user.type(value, "Tab")
    user.choose(panel.rule, "Network")
    user.type_in(panel.fields["hidden"], "2")
    user.choose(panel.fields["activation"], "Sigmoid")
    user.type_in(panel.rate, "0.5")
    user.click_on(panel.more)
    user.choose(panel.fields["output"], "Sigmoid")
    user.click_on(panel.fields["fixed_bias"])
    user.press("Return")
    for place, weight in enumerate(IN_THE_BOOK.split()):
        user.type(weight, "Tab" if place % 2 else "Return")
    assert user.document.project.settings.init == MAZUR["init"]
    user.press("Right")
    assert user.weights[:, 1:].ravel() == pytest.approx(
        [0.35891648, 0.408666186, 0.511301270, 0.561370121]
    )
    assert user.panes.step.isVisible() and "0.298371" in user.panes.step.text.toPlainText()


def test_bad_text_stays_to_be_mended_and_escape_and_undo_take_typing_back(user):
    open_network(user, mazurs_point(), **MAZUR)
    field, before = user.panes.neuron.field, layers(user)
    click_edge(user, 1, 0, 2)
    user.type("1/2x")
    assert "not a number" in user.message and layers(user) == before
    assert field.hasFocus() and field.text() == "1/2x"
    user.press("Backspace", "Return")
    assert layers(user)[1][0] == [0.6, 0.4, 0.5] and "not a number" not in user.message
    assert "The weight from h₁ to o₂" in words_in(user.panes.neuron)
    user.press("Shift+Tab")
    assert field.accessibleName() == "The weight from h₂ to o₁"
    user.press("Ctrl+Z")
    assert layers(user) == before
    user.press("Return")
    user.type("9", "Escape")
    assert layers(user) == before and user.plane.hasFocus() and not field.isVisible()
    click_edge(user, 0, 0, 1)
    user.type("7", "8")
    user.click_on(user.panes.training.rate)
    assert layers(user)[0][0] == [0.35, 78, 0.2]


def test_typing_reaches_units_that_a_summary_hides_and_ends_if_the_network_changes(user):
    open_network(user, scattered(), hidden=20, bias=False)
    user.press("Return")
    paste(user, " ".join(["1"] * 39))
    pane = user.panes.neuron
    assert pane.field.place == (0, 19, 2) and 19 in pane.diagram.layout.columns[1].squares
    user.type("3")
    assert pane.field.place == (1, 0, 1) and layers(user)[0][19] == [0, 1, 3]
    user.document.change_settings(hidden=0)
    user.settle()
    assert not pane.field.isVisible() and user.plane.hasFocus()


def test_each_layer_has_a_grid_that_takes_typing_and_a_pasted_block(user):
    open_network(user, scattered(), None, hidden=(2, 9), init="zeros", bias_input=-1)
    panel = user.panes.weights
    assert panel.grid.columns[:3] == ("x₁", "x₂", "w₀")
    assert [panel.grid.index(2, column).data() for column in range(3)] == ["h₁", "h₂", "w₀"]
    user.click_cell(panel.table, 0, 0)
    assert user.session.options.weight == (0, 0, 1)
    paste(user, "1\t2\t3\n4\t5\t6\n")
    user.type("7")
    assert layers(user)[0] == [[3, 1, 2], [6, 4, 5]] and layers(user)[1][0] == [0, 7, 0]
    before = layers(user)
    paste(user, "1 2 3\n4 5 6")
    assert "2 rows of 3, and from here the layer has 9 rows of 2" in user.message
    assert layers(user) == before
    user.press("Ctrl+Z", "Ctrl+Z")
    assert not user.frame.model.start.any()
    user.click_cell(panel.table, 13, 9)
    user.type("2")
    assert layers(user)[2][0][0] == 2 and user.plane.hasFocus()
    assert panel.grid.headerData(0, Qt.Orientation.Horizontal) == "h₁"
    user.click_on(panel.diagram)
    assert user.panes.neuron.isVisible()


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("[[0.15, 0.2], [−0.25, 1 / 4]]", [[0.15, 0.2], [-0.25, 0.25]]),
        ("0,15\t0,2\r\n1;-3\r\n", [[0.15, 0.2], [1, -3]]),
        ("0.1,0.2\n1,2,3", [[0.1, 0.2], [1, 2, 3]]),
        ("1, 2", [[1, 2]]),
        (" \n", []),
    ],
)
def test_a_block_is_read_as_spreadsheets_and_programs_write_it(text, rows):
    assert read_block(text) == rows


def test_a_block_with_a_word_is_refused():
    with pytest.raises(InputError, match='"w1" is not a number'):
        read_block("w1 0.15")
