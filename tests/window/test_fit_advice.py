"""The chart of the loss and the Why tab, for numeric targets, test points and the widest line."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt

from perceptron_gui.document.project import new_project
from perceptron_gui.document.scene import Lecture
from perceptron_gui.learning.settings import Settings
from perceptron_gui.session.origin import Origin
from tests.engine.advising import curve, numeric, overfitted
from tests.engine.cases import AND
from tests.window.homework import colour_at, is_near, legend, words_in
from tests.window.showing import load


def run_to_end(user, project):
    user.document.open(Lecture.of(project), Origin())
    user.settle()
    user.press("End")


def rmse(model, data):
    return np.sqrt(np.mean((model.values(data.points) - data.targets.values) ** 2))


@pytest.mark.parametrize("standardize", [False, True])
def test_numeric_targets_chart_only_the_loss_as_the_rmse_of_the_data(user, standardize):
    data = numeric(curve(6).points, 40 * curve(6).targets.values)
    load(user, data, "End", rate=0.02, epochs=8, standardize=standardize, standardize_targets=True)
    chart = user.panes.errors
    user.click((4, 1), chart=chart)
    height = rmse(user.frame.model, data)
    user.press("End")
    assert is_near(colour_at(chart, (4, height)), chart.theme.ink)
    assert (legend(chart), chart.y_axis.labelText) == (["loss"], "RMSE")
    assert not chart.loss_axis.isVisible()
    load(user, AND, "End")
    assert (chart.y_axis.labelText, chart.y_axis.whole) == ("", True)


def test_standardized_targets_of_unlike_sizes_are_said_to_be_in_z_scores(user):
    load(user, numeric([1, 2, 3], [[1, 50], [2, 10], [4, 30]]), "End", epochs=3, standardize=True)
    assert legend(user.panes.errors) == ["loss", "in z-scores of the targets"]


def test_one_button_keeps_the_weights_at_the_marked_lowest_test_loss(user):
    run_to_end(user, project := overfitted())
    chart, test = user.panes.errors, project.split.test
    epoch = int(user.frame.snapshot.history.test_losses.argmin()) + 1
    assert legend(chart) == ["training loss", "test loss"]
    assert [curve.stroke.style() for curve in chart.losses.curves] == [
        Qt.PenStyle.SolidLine,
        Qt.PenStyle.DashLine,
    ]
    assert f"lowest at epoch {epoch}" in words_in(chart)
    assert "overfitting" in user.status and "optimistic" in user.message
    before = rmse(user.frame.kept, test)
    user.take_remedy("Lowest test loss")
    assert user.frame.snapshot.best_epoch == epoch
    assert rmse(user.frame.kept, test) < before
    assert "optimistic" in user.panes.why.remarks.text()
    assert "overfitting" not in user.status + user.message + user.panes.why.failure.text()


def test_a_pinned_fit_keeps_its_test_loss_on_the_chart(user):
    run_to_end(user, overfitted())
    before = user.frame.snapshot.history.test_losses.copy()
    user.command("pin")
    user.document.change_settings(epochs=5)
    user.settle()
    pinned = user.panes.errors.losses.curves[-1]
    assert (pinned.stroke.style(), pinned.losses.tolist()) == (Qt.PenStyle.DashLine, [*before])


def test_a_test_loss_that_only_falls_gets_no_mark(user):
    project = new_project(AND, Settings(rule="batch-logistic", rate=1, epochs=40))
    run_to_end(user, replace(project, test_file=AND.with_rows(np.arange(12) % 4)))
    chart = user.panes.errors
    assert legend(chart) == ["wrong after", "test points wrong", "training loss", "test loss"]
    assert not any("lowest" in words for words in words_in(chart))


def test_numeric_targets_get_figures_to_compare_with_and_no_verdict(user):
    load(user, numeric([0, 1, 2], [1, 3, 5]), "End", epochs=200)
    why = user.open_tab(user.panes.why)
    assert why.figures.text().endswith("the best straight line, by least squares, gives 0.")
    assert not any(each.isVisible() for each in (why.sentence, why.widest, why.band, why.offers))


def test_the_why_tab_answers_an_exercise_on_the_hard_margin(user):
    load(user, AND)
    assert user.open_tab(user.panes.why).band.text().splitlines() == [
        "Widest boundary (hard-margin SVM): w = (2, 2), b = −3",
        "Its margin is 1/‖w‖ = 0.3536. Support points, which score ±1: rows 2, 3, 4",
    ]
