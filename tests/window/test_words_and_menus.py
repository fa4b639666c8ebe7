"""The figures that the tabs, the status line and the class bar put into words, and the menus."""

import re

import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sklearn.model_selection import LeaveOneOut

from perceptron_gui import train
from tests.window.driver import RIGHT


def wrong_by(user, **options):
    data = user.data
    model = train(data.points, data.labels, **options)
    return int((model.predict(data.points) != data.labels).sum())


def test_the_proofs_rows_are_numbered_as_in_the_points_tab(user):
    user.example("xor")
    why = user.open_tab(user.panes.why)
    assert why.figures.text() == "The proof is ringed on the plane: rows 1, 2, 3, 4."


def test_the_chips_say_which_class_is_positive(user):
    user.example("and")
    first, second = user.window.classes.chips[:2]
    assert "Class -1, the negative one" in first.toolTip()
    assert "Class 1, the positive one" in second.toolTip()


def test_the_pockets_errors_are_told_apart_from_those_of_the_last_weights(user):
    user.lesson("pocket")
    user.go_to_scene(3)
    user.press("End")
    last, pocket = wrong_by(user, epochs=20), wrong_by(user, epochs=20, keep="pocket")
    assert last != pocket
    assert f"{last} points wrong · {pocket} by the pocket weights" in user.status
    user.command("pin")
    assert re.findall(r"(\d+) wrong", user.panes.compare.runs.text()) == [str(pocket)] * 2


def test_cross_validation_states_the_mean_and_spread_of_its_folds(user, table_file):
    user.open(table_file("x,class\n-4,a\n-3,a\n-2,a\n3,a\n2,b\n4,b\n5,b\n6,b\n"))
    user.choose(user.panes.training.order, "As in the file")
    points, labels = user.data.points, user.data.labels
    scores = [
        train(points[rest], labels[rest], order="file").predict(points[one]) == labels[one]
        for rest, one in LeaveOneOut().split(points)
    ]
    folds = user.panes.testing.folds
    folds.folds.setValue(len(points))
    folds.repeats.setValue(1)
    user.command("folds")
    mean, spread = map(float, re.findall(r"([\d.]+)%", folds.outcome.text()))
    assert 0 < mean < 100
    assert (mean, spread) == pytest.approx((100 * np.mean(scores), 100 * np.std(scores)), abs=0.06)


def test_the_zoom_keys_go_the_ways_that_they_are_named(user):
    def width():
        return user.plane.view.right - user.plane.view.left

    before = width()
    user.press("Ctrl+=")
    assert width() == pytest.approx(before / 1.4, rel=0.03)
    user.press("Ctrl+-", "Ctrl+-")
    assert width() == pytest.approx(before * 1.4, rel=0.03)


def test_the_selections_menu_moves_it_to_the_class_that_is_chosen(user):
    user.example("and")
    user.press("S")
    QTest.mouseClick(user.window.windowHandle(), RIGHT, pos=user.pixel((0, 1)))
    menu = QApplication.activePopupWidget()
    menu.actions()[0].menu().actions()[1].trigger()
    menu.close()
    assert user.data.labels.tolist() == [0, 1, 0, 1]
