"""Numeric targets in the window: choosing them, typing them, and the figures that they give."""

import re

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score, root_mean_squared_error
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from tests.window.driver import naming
from tests.window.numeric import LINE, forwards, new_numeric, open_numeric, wavy


def figures(text):
    return [float(each.replace("−", "-")) for each in re.findall(r"(?:RMSE|R²) (−?[\d.]*\d)", text)]


def test_mazurs_point_is_typed_into_an_empty_window(user):
    user.press("Ctrl+N")
    tab = user.open_tab(user.panes.points)
    user.choose(tab.targets, "2 numbers")
    for value, key in (("0.05", "Tab"), ("0.1", "Tab"), ("0.01", "Tab"), ("0.99", "Return")):
        user.type(value, key)
    assert user.data.points.tolist() == [[0.05, 0.1]]
    assert user.data.targets.values.tolist() == [[0.01, 0.99]]
    assert tab.grid.columns[:4] == ["x₁", "x₂", "t1", "t2"]
    user.press("Escape", "Right")
    rate = user.frame.run.settings.rate
    assert user.weights == pytest.approx(rate * np.outer([0.01, 0.99], [1, 0.05, 0.1]))


def test_switching_says_what_it_changes_and_can_be_undone(user):
    user.example("and")
    user.document.change_settings(rule="online", keep="pocket")
    user.settle()
    before, tab = user.document.project, user.open_tab(user.panes.points)
    user.choose(tab.targets, "1 number")
    assert user.data.targets.values.ravel().tolist() == [-1, -1, -1, 1]
    assert "no use for the rule Perceptron" in user.message and "keep pocket" in user.message
    user.choose(tab.inputs, "1 input")
    assert 'The values of "x2" are removed' in user.message
    user.choose(tab.targets, "a class")
    assert (user.data.classes, user.data.labels.tolist()) == (("-1", "1"), [0, 0, 0, 1])
    user.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert user.document.project is before
    assert (tab.inputs.currentText(), tab.targets.currentText()) == ("2 inputs", "a class")


def test_classes_become_a_target_each_and_fractions_become_two_classes(user):
    user.example("and")
    tab = user.open_tab(user.panes.points)
    user.choose(tab.targets, "2 numbers")
    assert user.data.targets.values.tolist() == [[1, 0], [1, 0], [1, 0], [0, 1]]
    open_numeric(user, [[1], [2], [3], [4]], [0.5, 2.5, 1.5, 3.5])
    user.choose(tab.targets, "a class")
    assert user.data.labels.tolist() == [0, 1, 0, 1]
    assert "t up to 1.5 are now class A" in user.message


def test_cells_are_pasted_into_the_table_as_one_edit(user):
    tab = new_numeric(user, "1 input", "2 numbers")
    QApplication.clipboard().setText("1\t0,5\t2\n3\t4\t1/4\n")
    user.press("Ctrl+V")
    assert user.data.cells(np.arange(2), range(3)).tolist() == [[1, 0.5, 2], [3, 4, 0.25]]
    user.click_cell(tab.table, 0, 2)
    for text, said in (("7, 8", "up to 1 number from this cell"), ("7\nx", "is not a number")):
        QApplication.clipboard().setText(text)
        user.press("Ctrl+V")
        assert said in user.message
    assert user.data.targets.values.tolist() == [[0.5, 2], [4, 0.25]]
    user.press("Ctrl+Z")
    assert not len(user.data)


def test_what_needs_classes_is_absent_and_comes_back(user):
    window = user.window

    def offered():
        names = "add-class", "class-2", "relabel", "next-mistake", "keep", "proof", "widest_line"
        parts = window.classes, window.transport.buttons["next-mistake"]
        return {part.isVisible() for part in (*parts, *(window.commands[name] for name in names))}

    user.press("O")
    user.choose(user.open_tab(user.panes.points).targets, "1 number")
    assert offered() == {False}
    assert not user.panes.companion.isVisible()
    assert not any(
        m.menuAction().isVisible() for m in window.commands.menus.values() if m.title() == "Cla&ss"
    )
    user.press("B", "End")
    assert "class" not in user.message and "wrong" not in user.status
    user.press("Ctrl+Z")
    assert offered() == {True}
    assert window.commands["next-mistake"].isEnabled()


def test_the_test_tab_status_and_predictions_agree_with_scikit_learn(user):
    open_numeric(user, *wavy(30, inputs=2, targets=2), rule="network", hidden=(3, 2), epochs=5)
    user.command("hold-out")
    user.press("End")
    split, layers = user.document.project.split, user.frame.model.layers
    truth, predicted = split.test.targets.values, forwards(layers, split.test.points)
    rmse = root_mean_squared_error(truth.ravel(), predicted.ravel())
    tab = user.panes.testing
    assert figures(tab.accuracy.text()) == pytest.approx([rmse, r2_score(truth, predicted)], 1e-3)
    each = figures(tab.fit_details.text())[1:4:2]
    assert each == pytest.approx(r2_score(truth, predicted, multioutput="raw_values"), 1e-3)
    assert not tab.matrix.isVisible() and not tab.caveat.isVisible()
    misses = split.train.targets.values - forwards(layers, split.train.points)
    assert figures(user.status) == pytest.approx([np.sqrt(np.mean(misses**2)), rmse], 1e-3)

    tab = user.open_tab(user.panes.predict)
    for field, value in zip(tab.fields, ("0.5", "-1"), strict=True):
        user.type_in(field, value)
    said = re.findall(r"(t\d) = (\S*\d)", tab.answer.text().replace("−", "-"))
    assert [name for name, _ in said] == ["t1", "t2"]
    assert [float(value) for _, value in said] == pytest.approx(
        forwards(layers, [[0.5, -1]])[0], 1e-5
    )


def test_the_lowest_test_loss_is_called_optimistic_only_once_it_has_chosen(user):
    open_numeric(user, *wavy(20), rule="network", epochs=8, keep="best-test")
    tab = user.open_tab(user.panes.testing)
    user.press("End")
    assert not tab.caveat.isVisible() and "lowest" not in tab.accuracy.text() + user.status
    assert "takes these weights" in user.panes.weights.kept.text()
    user.command("hold-out")
    best = user.frame.snapshot.history.test_losses.argmin() + 1
    assert tab.caveat.isVisible()
    assert f"epoch {best}." in tab.caveat.text() and "optimistic" in tab.caveat.text()
    assert "Export takes the weights with the lowest test loss" in user.panes.weights.kept.text()
    test, frame = user.document.project.split.test, user.frame
    last, kept = (
        float(f"{np.sqrt(np.mean((forwards(layers, test.points) - test.targets.values) ** 2)):.4g}")
        for layers in (frame.model.layers, frame.kept.layers)
    )
    assert user.status.endswith(f"test RMSE {last}, or {kept} by the kept weights")
    user.command("pin")
    assert user.session.comparison.pinned[0].end.best_epoch == best
    assert figures(user.panes.compare.runs.text())[1::2] == [kept] * 2


def test_cross_validation_and_seeds_give_the_rmse(user):
    open_numeric(user, *LINE, rule="batch-adaline", rate=0.3, epochs=200)
    folds = user.panes.testing.folds
    folds.folds.setValue(len(user.data))
    folds.repeats.setValue(1)
    user.command("folds")
    points, truth = LINE
    guessed = cross_val_predict(LinearRegression(), points, truth, cv=LeaveOneOut())
    pooled = root_mean_squared_error(truth, guessed), r2_score(truth, guessed)
    expected = [np.abs(truth - guessed).mean(), *pooled]
    assert figures(folds.outcome.text()) == pytest.approx(expected, 1e-3)
    assert folds.chart.counts.sum() == len(points) and np.count_nonzero(folds.chart.counts) > 2

    user.document.change_settings(epochs=2, init="random")
    (seeds := user.panes.compare.seeds).seeds.setValue(5)
    user.command("seeds")
    assert "Mean training RMSE" in seeds.outcome.text()
    assert seeds.chart.counts.sum() == 5 and "RMSE" in seeds.chart.accessibleName()


def test_a_deep_model_loads_onto_targets_in_another_order(user, tmp_path):
    points, targets = wavy(12, inputs=2, targets=2)
    open_numeric(user, points, targets, rule="network", hidden=(3, 2), epochs=3)
    user.press("End")
    predicted = forwards(user.frame.model.layers, points)
    user.export(path := tmp_path / "model.json")
    open_numeric(user, points, targets[:, ::-1], names=("t2", "t1"))
    user.open(path)
    assert forwards(user.frame.model.layers, points) == pytest.approx(predicted[:, ::-1])
    user.example("and")
    user.open(path)
    assert "The model has the targets t1, t2, and these points have the classes" in user.message


def test_a_project_keeps_its_shown_target(user, tmp_path):
    open_numeric(user, *wavy(6, targets=2))
    user.choose(user.window.targets.shown, "t2")
    user.will_answer(naming(path := tmp_path / "two.perceptron"))
    user.press("Ctrl+S")
    user.press("Ctrl+N")
    user.open(path)
    assert user.plane.projection.axis_names == ("x₁", "t2")
