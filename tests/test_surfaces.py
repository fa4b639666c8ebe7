"""Regions, glides and decision views of kernels and networks, against their own predictions."""

from dataclasses import replace

import numpy as np
import pytest

from perceptron_gui.document.project import new_project
from perceptron_gui.geometry.blend import alike, blend
from perceptron_gui.geometry.grid_scores import grid_layers, kernel_grid
from perceptron_gui.geometry.projection import Cloud, FeaturePlane
from perceptron_gui.geometry.regions import grid_nodes, monomials, thinned
from perceptron_gui.learning.presets import settings_for
from perceptron_gui.plots.kinds import surface_of
from perceptron_gui.plots.paint.viewport import Viewport
from perceptron_gui.plots.plane.probe import score_lines
from perceptron_gui.plots.plane.region_marks import shading_of
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import Timeline
from tests.engine.cases import cloud

VIEW = Viewport(-2.0, 4.0, -1.0, 3.5, 320.0, 240.0)
CURVED = [
    {"rule": "kernel"},
    {"rule": "kernel", "standardize": True},
    {"rule": "kernel", "kernel": "polynomial", "degree": 3, "coef0": 2, "standardize": True},
    {"rule": "network", "standardize": True},
    {"rule": "network", "activation": "relu"},
]


def points(features, classes):
    data = cloud(200, features, classes, noise=0.3)
    return replace(data, points=data.points * np.linspace(1, 2, features) + 1)


def model_of(data, step=500, **options):
    project = new_project(data, settings_for(None, **options))
    line = Timeline(Run.of(replace(project, used=tuple(range(len(data.features))))))
    line.seek(step)
    return line.snapshot().model


def places(plane, pixels):
    return np.array([plane.point_at(*VIEW.to_data(*pixel)) for pixel in pixels])


def classes_at(regions, pixels):
    """A row for each class: whether it holds each pixel, by the even-odd rule."""
    crossings, (x, y) = np.zeros((len(regions), len(pixels))), pixels.T
    for label, rings in enumerate(regions):
        for ring in rings:
            for (x1, y1), (x2, y2) in zip(ring, np.roll(ring, 1, axis=0), strict=True):
                if y1 != y2:
                    ahead = x < x1 + (y - y1) * (x2 - x1) / (y2 - y1)
                    crossings[label] += ahead & ((y1 > y) != (y2 > y))
    return crossings % 2


@pytest.mark.parametrize("options", CURVED, ids=str)
@pytest.mark.parametrize("features, axes", [(1, (0,)), (2, (1, 0)), (4, (2, 1))])
def test_the_grid_has_the_models_own_scores(options, features, axes):
    data = points(features, 3)
    model, plane = model_of(data, **options), FeaturePlane(data, axes, np.linspace(2, 0, features))
    x, y = np.linspace(-2, 3, 150), np.linspace(4, -1, 31)
    nodes = np.array([plane.point_at(across, down) for down in y for across in x])
    is_kernel = options["rule"] == "kernel"
    grid = kernel_grid(model, plane, x, y) if is_kernel else grid_layers(model, plane, x, y)[-1]
    sampled = grid.reshape(3, -1).T
    np.testing.assert_allclose(sampled, model.scores(nodes), atol=1e-6)


@pytest.mark.parametrize("options", CURVED, ids=str)
@pytest.mark.parametrize("classes", [2, 3, 5])
def test_each_place_is_in_the_region_of_its_guess(options, classes):
    data = points(2, classes)
    model, plane = model_of(data, **options), FeaturePlane(data, (0, 1), np.zeros(2))
    parts = surface_of(model, plane, VIEW).divided()
    pixels = np.random.default_rng(0).uniform(0, (VIEW.width, VIEW.height), (600, 2))
    held = classes_at(parts.regions, pixels)
    missed = (held != (model.guesses(places(plane, pixels)) == np.c_[:classes])).any(axis=0)
    assert missed.mean() < 0.01
    for pixel in pixels[missed]:
        assert np.hypot(*(parts.borders[:, :2] - pixel).T).min() < 3


@pytest.mark.parametrize("tie", ["positive", "negative"])
def test_where_every_relu_is_silent_the_tie_setting_decides(tie):
    data = points(2, 2)
    start = (0, 1, 0, 0, 1 if tie == "negative" else -1)
    model = model_of(data, 0, rule="network", hidden=1, activation="relu", init=start, tie=tie)
    plane, pixels = FeaturePlane(data, (0, 1), np.zeros(2)), np.array([(20, 90), (300, 90)])
    held = classes_at(surface_of(model, plane, VIEW).divided().regions, pixels)
    assert held[1].tolist() == ([1, 0] if tie == "positive" else [0, 1])
    assert held[1].tolist() == model.guesses(places(plane, pixels)).tolist()


@pytest.mark.parametrize("options", CURVED, ids=str)
@pytest.mark.parametrize("classes", [2, 3, 5])
def test_the_decision_view_has_each_point_in_the_region_of_its_guess(options, classes):
    data = points(4, classes)
    model = model_of(data, **options)
    view = Cloud(data, "none").by_scores(model)
    drawn = view.class_scores @ monomials(*view.places)
    assert drawn.argmax(axis=0).tolist() == model.guesses(data.points).tolist()
    if classes == 2:
        assert drawn[1] == pytest.approx(model.scores(data.points)[:, 0])


@pytest.mark.parametrize("rule", ["logistic", "network"])
@pytest.mark.parametrize("classes", [2, 3])
def test_the_shade_is_the_lead_in_probability(rule, classes):
    data = points(2, classes)
    model, plane = model_of(data, rule=rule), FeaturePlane(data, (0, 1), np.zeros(2))
    x, y = grid_nodes(VIEW.width, VIEW.height)
    chances = model.probabilities(places(plane, [(across, down) for down in y for across in x]))
    shading = shading_of(model, surface_of(model, plane, VIEW).values)
    np.testing.assert_allclose(shading.depths.ravel(), np.diff(np.sort(chances))[:, -1], atol=1e-9)
    assert (shading.winners.ravel() == chances.argmax(axis=1)).all()


def test_adalines_shade_is_full_at_its_targets():
    scores = np.array([np.zeros(5), [-3, -1, -0.25, 0.5, 1e200]])
    shading = shading_of(model_of(points(2, 2), 0, rule="adaline"), scores)
    assert shading.depths.tolist() == [1, 1, 0.25, 0.5, 1]
    assert shading.winners.tolist() == [0, 0, 0, 1, 1]


@pytest.mark.filterwarnings("error")
def test_scores_too_low_for_a_sigmoid_still_have_a_shade():
    scores = np.array([[-1e4], [-1e4 - np.log(3)], [-1e200]])
    shading = shading_of(model_of(points(2, 3), 0, rule="logistic"), scores)
    assert shading.depths == pytest.approx([3 / 4 - 1 / 4])


@pytest.mark.filterwarnings("error")
def test_a_view_in_which_a_kernel_overflows_is_left_empty():
    data, far = points(2, 2), Viewport(-1e150, 1e150, -1e150, 1e150, 320.0, 240.0)
    model = model_of(data, rule="kernel", kernel="polynomial", degree=3)
    assert not surface_of(model, FeaturePlane(data, (0, 1), np.zeros(2)), far).values.any()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("classes", [2, 3])
def test_a_point_with_a_missing_value_has_no_place_in_the_decision_view(classes):
    data = points(4, classes)
    model, holed = model_of(data, rule="kernel"), data.points.copy()
    holed[7, 2] = np.nan
    x, _ = Cloud(replace(data, points=holed), "none").by_scores(model).places
    assert np.flatnonzero(~np.isfinite(x)).tolist() == [7]


def test_a_gliding_kernel_has_scores_in_between_and_no_point_twice():
    data = points(2, 3)
    old, new = (model_of(data, step, rule="kernel") for step in (50, 300))
    between = blend(old, new, 0.25)
    scores = 0.75 * old.scores(data.points) + 0.25 * new.scores(data.points)
    assert between.scores(data.points) == pytest.approx(scores)
    assert len(between.kernel.points) == len(new.kernel.points)
    assert not alike(old, new) and alike(new, model_of(data, 300, rule="kernel"))


def test_a_thinned_curve_stays_within_half_a_pixel():
    along = np.linspace(0, 12, 1500)
    spiral = np.column_stack([np.cos(along), np.sin(along)]) * (2 + 25 * along[:, None])
    zigzag = np.column_stack([np.arange(300) * 3.0, np.abs(np.arange(300) % 62 - 31) * 0.1])
    for corners in (spiral, zigzag):
        kept = thinned(corners)
        starts, steps = kept[:-1], np.diff(kept, axis=0)
        offsets = corners[:, None] - starts
        shares = ((offsets * steps).sum(axis=2) / (steps**2).sum(axis=1)).clip(0, 1)
        assert np.hypot(*(offsets - shares[..., None] * steps).T).min(axis=0).max() < 0.5
        assert len(kept) < len(corners) / 2


def test_score_lines_add_a_probability_only_where_there_is_one():
    two, three, place = points(1, 2), points(1, 3), np.array([2.0])
    first, second = two.classes
    logistic = model_of(two, 0, rule="logistic", init=(1, -1))
    assert score_lines(logistic, place)[1:] == ["z = −1", f"probability of {first}: 0.731"]
    assert score_lines(logistic, -50 * place)[2] == f"probability of {second}: over 0.999"
    assert score_lines(model_of(two, 0, rule="adaline", init=(1, -1)), place)[1:] == ["z = −1"]
    many = model_of(three, 0, rule="logistic", init=(0, 0, 0, 0, 0, 50))
    assert score_lines(many, place)[3] == f"z({three.classes[2]}) = 100 (probability 0.500)"
