"""Mazur's step in the Step tab: beat by beat, and weight by weight."""

import pytest
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QLabel

from perceptron_gui.document.project import new_project
from perceptron_gui.document.scene import Lecture
from perceptron_gui.explain.step_parts import WeightPlace
from perceptron_gui.plots.plane.weight_marks import update_of
from perceptron_gui.session.origin import Origin
from perceptron_gui.ui.tabs.step import StepTab
from tests.engine.cases import dataset
from tests.engine.textbooks import MAZUR, run_of


@pytest.fixture
def student(user):
    user.document.open(Lecture.of(new_project(MAZUR.data, MAZUR.settings)), Origin())
    user.settle()
    return user


def said(user):
    return user.panes.step.text.toPlainText().replace("\xa0", " ")


def place_of(user, words):
    """Where some words first stand, in the Step tab's viewport."""
    text = user.panes.step.text
    cursor = QTextCursor(text.document())
    cursor.setPosition(said(user).index(words) + 2)
    return text.cursorRect(cursor).center()


def is_in_view(user, words):
    return user.panes.step.text.viewport().rect().contains(place_of(user, words))


def click(user, words):
    bar = user.panes.step.text.verticalScrollBar()
    bar.setValue(bar.value() + place_of(user, words).y() - 20)
    user.click_on(user.panes.step.text.viewport(), place_of(user, words))


def test_each_beat_brings_one_layers_numbers_into_view_and_left_takes_them_back(student):
    news = "(1, 0.05", "0.3775", "1.10591", "0.298371", "−0.138499", "−0.00877135", "0.082167"
    student.press("Shift+B")
    there = []
    for place, number in enumerate(news):
        there.append(said(student))
        student.press("Right")
        assert is_in_view(student, number)
        assert not any(later in said(student) for later in news[place + 1 :])
        assert student.frame.step == (number == news[-1])
    for text in reversed(there):
        student.press("Left")
        assert said(student) == text


def test_a_click_on_a_gradient_shows_its_chain_rule_until_it_is_hidden(student):
    student.press("Right")
    click(student, "0.000438568")
    assert student.session.options.weight == WeightPlace(0, 0, 1)
    assert is_in_view(student, "from x₁ to h₁") and "0.0363503·0.241301·0.05" in said(student)
    student.press("Right")
    assert student.frame.step == 2 and "w − η ∂E/∂w = 0.149781 − " in said(student)
    click(student, "Hide")
    assert student.session.options.weight is None and "from x₁" not in said(student)


def test_a_chain_rule_waits_for_its_layers_delta(student):
    student.session.options.select_weight(WeightPlace(0, 0, 1))
    student.press("Shift+B", *["Right"] * 5)
    assert "0.000438568" not in said(student) and "on the way back" in said(student)
    student.press("Right")
    assert "0.000438568" in said(student) and "0.149781" not in said(student)


@pytest.mark.parametrize(
    ("weight", "changes", "stays"),
    [
        ((1, 1, 2), {"rate": 0.1}, True),
        ((1, 1, 2), {"hidden": 1}, False),
        ((0, 1, 2), {"hidden": 1}, False),
        ((0, 0, 2), {"hidden": 1}, True),
        ((1, 0, 1), {"hidden": 0, "activation": "tanh"}, False),
        ((0, 0, 0), {"bias": False, "fixed_bias": False}, False),
    ],
)
def test_a_selected_weight_goes_when_the_network_loses_it(student, weight, changes, stays):
    student.press("Right")
    student.session.options.select_weight(WeightPlace(*weight))
    student.document.change_settings(init="random", **changes)
    student.press("Right")
    assert (student.session.options.weight == weight) == stays == ("Hide" in said(student))


def test_step_units_promise_no_step(student):
    student.document.change_settings(activation="step")
    student.settle()
    assert "no slope" in said(student) and "Press" not in said(student)


def test_a_presentation_has_only_the_beats_own_lines(student):
    student.press("Shift+B", *["Right"] * 4)
    shown = student.present((1280, 720)).findChild(StepTab).text.toPlainText()
    assert "0.2984" in shown and "0.3775" not in shown


def test_a_table_too_wide_to_lay_out_says_that_it_is_cut(student, monkeypatch):
    monkeypatch.setattr("perceptron_gui.ui.tabs.table._MOST_COLUMNS", 12)
    tab = student.open_tab(student.panes.table)
    assert tab.grid.columnCount() == 12 and "first 12 columns" in tab.statement.text()
    assert "mistake" not in " ".join(label.text() for label in tab.findChildren(QLabel))


@pytest.mark.parametrize(
    ("changes", "name"), [({"rate_decay": "inverse"}, "0.25·x"), ({"momentum": 0.5}, "the update")]
)
def test_an_updates_arrow_is_named_for_what_was_added(user, changes, name):
    run = run_of(dataset([[1, 0], [0, 1]], [0, 1]), rule="adaline", rate=0.5, bias=False, **changes)
    user.document.open(Lecture.of(new_project(run.data, run.settings)), Origin())
    user.press("Right", "Right")
    assert name in repr(update_of(user.frame))


def test_a_finished_step_says_what_the_error_has_become(student):
    student.press("Right")
    assert "With the new weights, this point has E = 0.291028." in said(student)
    student.press("Shift+B", "Right")
    assert "With the new weights" not in said(student)
