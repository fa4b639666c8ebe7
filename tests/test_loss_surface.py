import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from perceptron_gui.data.generators import Generation
from perceptron_gui.geometry.loss_surface import LossSurface
from perceptron_gui.learning.rules import RULES
from perceptron_gui.learning.settings import Settings
from perceptron_gui.plots.charts.curves import LossScale
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.sampling import descent_path
from perceptron_gui.runs.timeline import Timeline

SQUARED, ENTROPY = (RULES[name].arithmetic().loss for name in ("adaline", "logistic"))


def points(shape="overlap", count=80, noise=0.9):
    data = Generation(shape, count, noise, 1).points()
    return np.column_stack([np.ones(count), data.points]), data.labels


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-9, 0), (1e9, 0), (1, 1e4)])
def test_the_lowest_squared_error_is_that_of_least_squares_in_any_units(scale, shift):
    inputs, labels = points()
    best = inputs @ np.linalg.lstsq(inputs, 2.0 * labels - 1 + 0.5)[0]
    inputs[:, 1] = inputs[:, 1] * scale + shift
    lowest = LossSurface(SQUARED, inputs, labels, threshold=0.5).lowest
    assert inputs @ lowest == pytest.approx(best, abs=1e-6)


@pytest.mark.parametrize("bias", [True, False])
def test_the_lowest_cross_entropy_is_that_of_scikit_learn(bias):
    inputs, labels = points()
    inputs[:, 0] = bias
    fit = LogisticRegression(C=1e12, tol=1e-10, fit_intercept=bias).fit(inputs[:, 1:], labels)
    expected = [*np.ravel(fit.intercept_), *fit.coef_[0]]
    assert LossSurface(ENTROPY, inputs, labels).lowest == pytest.approx(expected, abs=1e-3)


def test_no_lowest_point_is_made_up():
    inputs, labels = points("blobs", noise=0.2)
    endless = LossSurface(ENTROPY, inputs, labels)
    assert (endless.lowest, endless.has_level_floor) == (None, False)
    touching = np.array([[1.0, -1], [1, 0], [1, 0], [1, 1]])
    assert LossSurface(ENTROPY, touching, np.array([0, 0, 1, 1], np.uint8)).lowest is None
    inputs[:, 2] = 2 * inputs[:, 1]
    level = LossSurface(SQUARED, inputs, labels)
    assert (level.lowest, level.has_level_floor) == (None, True)


@pytest.mark.parametrize("loss", [SQUARED, ENTROPY, lambda t, z: (t - z) ** 4])
def test_the_loss_is_the_same_all_along_a_contour(loss):
    inputs, labels = points()
    contours = LossSurface(loss, inputs, labels).contours(
        np.array([-0.7, 9, 9]), (1, 2), (-1, 2, -2, 1)
    )
    assert len(contours) > 8
    for contour in contours:
        scores = (np.vstack(contour.lines)[::9] @ inputs[:, 1:].T) - 0.7
        losses = np.vectorize(loss)(2.0 * labels - 1, scores).mean(axis=1)
        assert losses == pytest.approx(contour.level, rel=0.02)


def test_the_bowl_of_a_sample_has_its_bottom_where_that_of_all_the_points_is():
    inputs, labels = points(count=20_000)
    best = np.linalg.lstsq(inputs, 2.0 * labels - 1)[0]
    surface = LossSurface(SQUARED, inputs, labels)
    bounds = best[1] - 0.1, best[1] + 0.1, best[2] - 0.1, best[2] + 0.1
    [innermost] = surface.contours(best, (1, 2), bounds)[0].lines
    assert surface.sampled == 500
    assert (innermost.min(axis=0) + innermost.max(axis=0)) / 2 == pytest.approx(best[1:], abs=1e-3)


def test_a_long_descent_is_thinned_and_in_the_units_that_it_trains_in():
    data = Generation("overlap", 10, 0.9, 1).points()
    settings = Settings(rule="batch-adaline", rate=1e-4, epochs=20_000, standardize=True)
    steps, path = descent_path(Timeline(Run(data, settings)))
    scaled = (data.points - data.points.mean(axis=0)) / data.points.std(axis=0)
    inputs, expected = np.column_stack([np.ones(10), scaled]), [np.zeros(3)]
    for _ in range(20_000):
        errors = 2.0 * data.labels - 1 - inputs @ expected[-1]
        expected.append(expected[-1] + 1e-4 * errors @ inputs / 10)
    assert (len(steps) < 1500, steps[500], steps[-1]) == (True, 500, 20_000)
    assert path[:, 0] == pytest.approx(np.array(expected)[steps], abs=1e-9)


def test_a_loss_scale_is_logarithmic_only_over_decades_and_takes_any_number():
    plain = LossScale.around(np.array([0.9, 0.2]))
    assert plain.ticks(2) == [(0, "0"), (0.5, "0.5"), (1, "1")]
    assert LossScale.around(np.array([0.9, 0.2]), diverged=True).logarithmic
    wild = np.array([0, 0.01, 100, 1e6, np.inf, np.nan])
    scale = LossScale.around(wild)
    assert scale.shares(wild) == pytest.approx([0, 0, 0.5, 1, 1, 1])
    assert scale.ticks(4)[::2] == [(0, "0.01"), (0.5, "100"), (1, "1e6")]
