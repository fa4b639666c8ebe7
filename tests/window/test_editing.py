"""Tools, classes and the table of points."""

import re

import numpy as np
import pytest
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from perceptron_gui.base.limits import MAX_CLASSES
from perceptron_gui.ui.tabs.points import PointGrid
from tests.window.driver import LEFT, PLAIN, RIGHT, accepting, in_widget, naming


@pytest.fixture
def gate(user):
    user.example("and")
    return user


def test_dragging_a_point_is_one_undo_and_leaves_the_view(gate):
    view = gate.plane.view
    gate.drag((1, 1), (1.3, 0.6))
    assert gate.data.points[3] == pytest.approx([1.3, 0.6], abs=0.011)
    assert gate.plane.view == view
    gate.press("Ctrl+Z")
    assert gate.data.points[3].tolist() == [1, 1]
    assert not gate.document.unsaved
    gate.press("Ctrl+Shift+Z")
    assert gate.data.points[3] == pytest.approx([1.3, 0.6], abs=0.011)


def test_clicking_a_point_selects_it_for_deleting(gate):
    gate.click((0, 1))
    gate.press("Del")
    assert gate.data.points.tolist() == [[0, 0], [1, 0], [1, 1]]


def test_panning_and_zooming_change_only_the_view(gate):
    before = gate.plane.view
    gate.drag((0.3, 0.5), (0.8, 0.5))
    assert gate.plane.view.left == pytest.approx(before.left - 0.5, abs=0.01)
    pixel = gate.pixel((0, 1))
    gate.scroll((0, 1), 3)
    assert gate.plane.view.per_pixel[0] < before.per_pixel[0] / 1.5
    assert (gate.pixel((0, 1)) - pixel).manhattanLength() <= 2
    assert not gate.document.unsaved


def test_digits_choose_the_class_and_right_click_takes_the_next(gate):
    gate.command("add-class")
    gate.press("2")
    gate.click((0.5, 0.2))
    gate.click((0.5, 0.5), RIGHT)
    gate.press("3")
    gate.click((0.5, 0.8), RIGHT)
    assert gate.data.labels[4:].tolist() == [1, 2, 0]


def test_a_class_too_many_leaves_the_current_one_chosen(user, table_file):
    user.open(table_file("x,y,class\n" + "".join(f"{n},1,c{n}\n" * 3 for n in range(MAX_CLASSES))))
    user.command("add-class")
    assert "classes at most" in user.message
    assert user.document.current_class == 0


def test_a_brush_stroke_and_an_eraser_stroke_are_one_undo_each(gate):
    gate.press("B")
    gate.drag((0.2, 0.5), (0.8, 0.5))
    sprayed = gate.data.points[4:]
    assert len(sprayed) > 10
    assert np.abs(sprayed[:, 1] - 0.5).max() < 0.15
    gate.press("E")
    gate.drag((-0.2, 0), (1.2, 0))
    assert len(gate.data) == len(sprayed) + 2
    gate.press("Ctrl+Z", "Ctrl+Z")
    assert len(gate.data) == 4


def test_a_rubber_band_selects_points_to_move_relabel_and_delete(gate):
    gate.press("S")
    gate.drag((-0.2, 0.8), (1.2, 1.2))
    gate.drag((0, 1), (0, 0.7))
    assert gate.data.points[[1, 3]] == pytest.approx(np.array([[0, 0.7], [1, 0.7]]), abs=0.011)
    gate.press("2", "L")
    assert gate.data.labels.tolist() == [0, 1, 0, 1]
    gate.press("Del")
    assert gate.data.points.tolist() == [[0, 0], [1, 0]]


def test_the_boundary_can_be_slid_and_turned_by_hand(gate):
    gate.press("End")
    gate.drag((1.25, 0.5), (0.3, 0.2))
    [[bias, first, second]] = gate.weights
    assert (first, second) == pytest.approx((0.4, 0.2))
    assert bias == pytest.approx(-0.16, abs=0.005)
    assert "2 points wrong" in gate.status

    normal = np.array([2, 1]) / 5**0.5
    foot = np.array([0.5, 0.5]) - normal * (0.3 + bias) / 0.2**0.5
    gate.drag(foot + normal * 58 * gate.plane.view.per_pixel[0], foot + np.array([0, 0.5]))
    assert gate.weights[0, 1:] == pytest.approx([0, 0.2**0.5], abs=0.02)
    gate.press("End")
    assert gate.frame.snapshot.converged


def test_classes_can_be_recoloured_made_positive_and_removed(gate):
    def choose_red(dialog):
        dialog.setCurrentColor(QColor("#ff0000"))
        dialog.accept()

    gate.will_answer(choose_red)
    gate.command("recolour-class")
    gate.command("positive-class")
    assert gate.data.classes == ("1", "-1")
    assert gate.data.labels.tolist() == [1, 1, 1, 0]
    assert gate.document.project.styles[1].colour == "#ff0000"
    gate.command("add-class")
    gate.press("2")
    gate.command("remove-class")
    assert (gate.data.classes, len(gate.data)) == (("1", "A"), 1)


def test_a_name_that_is_taken_is_refused(gate):
    gate.will_answer(naming("1.0"))
    gate.command("rename-class")
    assert "already" in gate.message
    assert gate.data.classes == ("-1", "1")


def test_homework_can_be_typed_into_the_table_by_keyboard(user):
    user.press("Ctrl+N")
    table = user.open_tab(user.panes.points).table
    user.click_cell(table, 0, 0)
    for cell in ("3", "3", "1", "4", "3", "1", "1", "1", "-1"):
        user.type(cell, then="Tab")
    assert user.data.points.tolist() == [[3, 3], [4, 3], [1, 1]]
    assert (user.data.classes, user.data.labels.tolist()) == (("-1", "1"), [1, 1, 0])
    assert len(user.plane.scatter.visible_rows) == 3
    user.press("Escape", "Escape", "End")  # Out of the next cell, then out of the table.
    assert user.frame.snapshot.converged


def test_the_table_and_the_plane_share_a_selection(gate):
    table = gate.open_tab(gate.panes.points).table
    gate.click((1, 0))
    assert [index.row() for index in table.selectionModel().selectedRows()] == [2]
    gate.click_cell(table, 1, 0)
    assert gate.plane.picture.selection.tolist() == [1]
    gate.type("nonsense")
    assert "not a number" in gate.message
    assert gate.data.points[1].tolist() == [0, 1]


def test_pasted_cells_open_as_unsaved_points(user):
    QApplication.clipboard().setText("a\tb\tkind\n1,5\t2\tx\n3\t4,25\ty\n")
    user.press("Ctrl+V")
    assert user.data.points.tolist() == [[1.5, 2], [3, 4.25]]
    assert user.document.unsaved


def test_generated_points_follow_size_and_seed(user):
    def moons(dialog):
        user.choose(dialog.shape, "Moons")
        dialog.points.setValue(64)
        accepting(dialog)

    made = []
    for _ in range(2):
        user.will_answer(moons)
        user.command("generate")
        made.append(user.data.points)
    assert made[0].shape == (64, 2)
    assert np.array_equal(*made)


def test_the_probe_reads_the_score_under_the_pointer(gate):
    gate.press("End", "P")
    gate.hover((0.5, 0.5))
    guess, score, place = gate.plane.probed.replace("−", "-").splitlines()
    x, y = map(float, re.fullmatch("x₁ = (.*), x₂ = (.*)", place).groups())
    assert (x, y) == pytest.approx((0.5, 0.5), abs=0.011)
    assert (guess, score) == ("Class -1", f"z = {0.4 * x + 0.2 * y - 0.6:.4g}")
    gate.press("A")
    assert not gate.plane.probed


def test_selecting_many_rows_does_not_visit_each_of_them(user, table_file, monkeypatch):
    user.open(table_file("a,b,class\n" + "1.5,2.5,x\n2.5,1.5,y\n" * 5000))
    asked, flags = [], PointGrid.flags
    monkeypatch.setattr(PointGrid, "flags", lambda *both: asked.append(1) or flags(*both))
    table = user.open_tab(user.panes.points).table
    user.press("Ctrl+A")
    table.grab()
    assert 0 < len(asked) < 5000


@pytest.mark.parametrize("rule", ["Perceptron", "Batch perceptron", "Multi-class (Kesler)", "Hebb"])
def test_adding_a_class_never_changes_a_chosen_rule(gate, rule):
    gate.choose(gate.panes.training.rule, rule)
    chosen = gate.frame.model.settings.rule
    gate.command("add-class")
    gate.click((0.5, 0.5))
    gate.press("Right")
    assert gate.panes.training.rule.currentText() == rule
    assert (gate.frame.model.settings.rule, gate.frame.step) == (chosen, 1)


def test_a_stroke_whose_release_was_lost_erases_no_more(user):
    user.press("E")
    QTest.mousePress(user.plane.viewport(), LEFT, PLAIN, in_widget(user.plane, (0, 0.9)).toPoint())
    QTest.mouseRelease(user.window.banner, LEFT)
    count = len(user.data)
    for place in user.data.points[:5].tolist():
        user.hover(place)
    assert len(user.data) == count
