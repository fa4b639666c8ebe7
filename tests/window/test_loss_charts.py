import numpy as np
import pytest
from PySide6.QtCore import QPoint

from perceptron_gui.data.generators import Generation
from perceptron_gui.plots.charts.descent import DescentMoment
from perceptron_gui.plots.charts.small_charts import Histogram
from tests.exports.samples import AND
from tests.window.driver import in_widget
from tests.window.exporting import exported
from tests.window.homework import colour_at, is_near, legend, words_in
from tests.window.showing import LENGTHS, XOR, load


def squared_error(data, weights):
    return np.mean((2.0 * data.labels - 1 - weights[0] - data.points @ weights[1:]) ** 2)


def test_the_loss_is_drawn_at_the_height_that_its_own_axis_gives(user, tmp_path):
    load(user, LENGTHS, "End", rule="batch-adaline", rate=0.03, epochs=10)
    chart = user.panes.errors
    heights, texts = zip(*chart.loss_axis._tickLevels[0], strict=True)
    user.click((5, 0), chart=chart)
    loss = squared_error(LENGTHS, user.weights[0])
    height = loss * heights[1] / float(texts[1])
    user.press("End")
    assert is_near(colour_at(chart, (5, height)), chart.theme.ink)
    assert chart.loss_axis.range == [chart.view.bottom, chart.view.top]
    svg = exported(user, tmp_path / "errors.svg", plot="Errors per epoch").read_bytes()
    assert svg.count(b">loss") == 2  # In the legend, and on its axis.


def test_a_rule_without_a_loss_gets_the_whole_chart_back(user):
    load(user, AND, "End")
    before = user.panes.errors.view
    load(user, AND, "End", rule="logistic")
    assert user.panes.errors.view.width < before.width
    load(user, AND, "End")
    assert user.panes.errors.view == before
    assert legend(user.panes.errors) == ["mistakes during", "wrong after the epoch"]


def test_a_diverging_loss_is_logarithmic_and_an_instant_one_is_put_in_words(user):
    chart = user.panes.errors
    load(user, LENGTHS, "End", rule="batch-adaline", rate=0.07)
    assert chart.loss_axis.labelText == "loss (log)"
    load(user, LENGTHS, "End", rule="adaline", rate=1)
    assert any("before the first epoch was over" in words for words in words_in(chart))


def test_a_long_loss_keeps_its_extremes_when_thinned(user):
    load(user, AND, "End", rule="batch-logistic", rate=1, epochs=200_000)
    [curve] = user.panes.errors.losses.curves
    _, lows, highs = curve.envelope.thinned(100)
    assert (lows.min(), highs.max()) == (curve.losses[-1], curve.losses[0])
    assert legend(user.panes.errors)[-1] == "loss"


def test_only_pins_with_the_same_loss_have_theirs_drawn(user):
    load(user, AND, rule="batch-adaline")
    for rule in ("logistic", "online", "adaline"):
        user.command("pin")
        user.document.change_settings(rule=rule)
        user.settle()
    _, pinned = user.panes.errors.losses.curves
    assert pinned.losses is user.session.comparison.pinned[0].end.history.losses


@pytest.mark.parametrize("rule", ["online", "adaline", "batch-logistic"])
def test_weight_space_has_equal_axes_and_the_whole_path_in_view(user, rule):
    load(user, LENGTHS, "W", "End", rule=rule, rate=0.01, epochs=5)
    space = user.panes.weight_space
    for size in ((1280, 720), (1100, 900)):
        user.window.resize(*size)
        user.settle()
        across, down = space.view.per_pixel
        assert across == pytest.approx(-down)
        assert all(
            space.view.rect.contains(space.view.point(*w[1:])) for w in space.survey.result.path
        )


def moment_of(user):
    space = user.panes.weight_space
    return DescentMoment(space.survey.result, user.frame.model, user.frame.step, space.view)


def test_each_batch_step_leaves_its_contour_at_a_right_angle_downhill(user):
    load(user, LENGTHS, "W", "Right", rule="batch-adaline", rate=0.04)
    space = user.panes.weight_space
    for _ in range(3):
        moment = moment_of(user)
        assert legend(space)[0].startswith("loss at the current bias ")
        for contour in moment.contours(space.view):
            on_it = [user.weights[0, 0], *contour.lines[0][0]]
            assert squared_error(LENGTHS, on_it) == pytest.approx(contour.level, rel=0.01)
        nudges, heights = 0.02 * np.eye(3)[1:], moment.descent.surface.heights
        downhill = heights(moment.held - nudges) - heights(moment.held + nudges)
        user.press("Right")
        [step] = np.diff(moment_of(user).trail[-2:, 1:], axis=0)
        assert step @ downhill / np.hypot(*step) / np.hypot(*downhill) > 0.999


def test_standardizing_makes_the_bowl_of_one_feature_and_the_bias_round(user):
    def roundness():
        lowest = space.survey.result.surface.lowest[::-1]
        radii = np.hypot(*(np.vstack(moment_of(user).contours(space.view)[1].lines) - lowest).T)
        return radii.min() / radii.max()

    space, petals = user.panes.weight_space, LENGTHS.with_features([1])
    load(user, petals, "W", "End", rule="batch-adaline")
    assert roundness() < 0.5
    load(user, petals, "End", rule="batch-adaline", standardize=True)
    assert roundness() > 0.98
    assert space.x_axis.labelText == "weight of standardized petal length"
    assert space.y_axis.labelText == "bias"
    assert moment_of(user).weights == pytest.approx(space.survey.result.surface.lowest, abs=1e-3)


def test_the_lowest_point_stays_marked_while_a_run_diverges(user):
    load(user, LENGTHS, "W", "End", rule="batch-adaline", rate=0.07)
    space = user.panes.weight_space
    inputs = np.column_stack([np.ones(100), LENGTHS.points])
    best = np.linalg.lstsq(inputs, 2.0 * LENGTHS.labels - 1)[0]
    assert is_near(colour_at(space, best[1:]), space.theme.good)
    assert "The weights have left the picture" in legend(space)


def test_weight_space_says_what_it_cannot_show(user):
    space = user.panes.weight_space
    load(user, AND, "W", rule="logistic")
    assert "No lowest point: the loss falls for ever" in legend(space)
    load(user, Generation("overlap", 3000, 0.9, 1).points(), rule="logistic", epochs=1)
    assert "contours from 500 of the points" in legend(space)
    for rule, subject in {"kernel": "A kernel has no", "network": "A hidden layer has"}.items():
        load(user, XOR, rule=rule)
        assert words_in(space)[-1].startswith(subject)


@pytest.mark.parametrize("values", [[0, 0, 1, 3], [0, 2, 3, 9, 140]])
def test_a_histogram_starts_at_0_and_keeps_its_mean_out_of_the_legend(qtbot, values):
    qtbot.addWidget(chart := Histogram("runs"))
    chart.resize(380, 135)
    chart.show()
    chart.show_values(np.array(values, float), "Updates", "updates", whole=True)
    image, below = chart.grab().toImage(), 0.2 * chart.view.left
    assert chart.counts.sum() == len(values)
    foot = in_widget(chart, (below, 0.5)).toPoint() - QPoint(2, 0)
    assert is_near(image.pixelColor(foot), chart.theme.paper)
    top = in_widget(chart, (np.mean(values), chart.view.top)).toPoint()
    between = range(round(chart.strip.geometry().bottom()), top.y())
    assert {image.pixelColor(top.x(), y).name() for y in between} == {chart.theme.paper}
