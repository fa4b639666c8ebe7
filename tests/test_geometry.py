"""What is drawn agrees with what is predicted."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPointF, Qt
from scipy.spatial import ConvexHull

from perceptron_gui.data.dataset import Dataset
from perceptron_gui.data.generators import GENERATORS, Generation
from perceptron_gui.data.terms import term_count
from perceptron_gui.explain.why import explain
from perceptron_gui.geometry.projection import Cloud, FeaturePlane, per_class
from perceptron_gui.geometry.regions import convex_hull, monomials, partition
from perceptron_gui.learning.model import Model
from perceptron_gui.learning.settings import Settings
from perceptron_gui.plots.charts.curves import Envelope
from perceptron_gui.plots.charts.weight_space import solutions
from perceptron_gui.plots.paint.strokes import polygon
from perceptron_gui.plots.paint.viewport import Viewport

seeds = st.integers(0, 10_000)
lifts = st.sampled_from(["none", "quadratic"])


def random_case(seed, features, classes, lift):
    chance = np.random.default_rng(seed)
    points = chance.normal(size=(40, features)) * chance.uniform(0.1, 9, features) + 3
    names = tuple(f"x{index}" for index in range(features)), tuple(map(str, range(classes)))
    weights = chance.normal(size=(classes if classes > 2 else 1, 1 + term_count(features, lift)))
    return Dataset(points, np.zeros(40, np.uint8), *names), Model(
        *names, Settings(lift=lift), (weights,)
    )


def inside(rings, x, y):
    return (
        sum(polygon(ring).containsPoint(QPointF(x, y), Qt.FillRule.OddEvenFill) for ring in rings)
        % 2
    )


@given(seeds, st.integers(2, 6), lifts)
def test_a_place_lies_in_the_region_of_its_predicted_class_alone(seed, classes, lift):
    data, model = random_case(seed, 2, classes, lift)
    view = Viewport(-4, 4, -3, 3, 400, 300)
    parts = partition(
        view.scores(FeaturePlane(data, (0, 1), np.zeros(2)).scores(model.matrix, lift)), 400, 300
    )
    slack = 1e-6 if lift == "none" else 2.0  # Pixels.
    for x, y in np.random.default_rng(seed).uniform((0, 0), (400, 300), (20, 2)):
        around = [
            view.to_data(x + dx, y + dy) for dx in (-slack, 0, slack) for dy in (-slack, 0, slack)
        ]
        if len(guesses := set(model.guesses(np.array(around)).tolist())) == 1:
            assert {
                label for label, rings in enumerate(parts.regions) if inside(rings, x, y)
            } == guesses


def test_vertical_and_absent_boundaries_need_no_special_treatment():
    vertical = partition(per_class(np.array([[-30.0, 1, 0, 0, 0, 0]])), 100, 50)
    assert sorted(vertical.borders.reshape(2, 2).tolist()) == [[30, 0], [30, 50]]
    assert partition(np.zeros((3, 6)), 100, 50).regions == [[], [], []]


@given(seeds, st.integers(3, 5), lifts)
def test_a_slice_scores_as_the_model_does_with_other_features_at_their_means(seed, features, lift):
    data, model = random_case(seed, features, 3, lift)
    point = data.points.mean(axis=0)
    point[[2, 0]] = 1.5, -2.5
    drawn = FeaturePlane(data, (2, 0), data.points.mean(axis=0)).scores(
        model.matrix, lift
    ) @ monomials(np.array(1.5), np.array(-2.5))
    assert drawn == pytest.approx(model.scores(point[None])[0])


@given(seeds, st.sampled_from([3, 4, 9]), st.sampled_from([2, 3]), lifts)
def test_the_decision_view_keeps_every_difference_of_scores(seed, features, classes, lift):
    data, model = random_case(seed, features, classes, lift)
    plane = Cloud(data, lift).by_weights(model)
    scores = per_class(model.scores(data.points).T)
    assert plane.class_scores @ monomials(*plane.places) == pytest.approx(
        scores - scores[0], abs=1e-6
    )
    assert np.std(plane.places, axis=1) == pytest.approx([1, 1], abs=1e-4)


@given(seeds, st.sampled_from([4, 5, 10, 64]), lifts, st.booleans())
def test_on_the_wheel_each_point_is_well_inside_its_predicted_sector(seed, classes, lift, tied):
    data, model = random_case(seed, 3, classes, lift)
    if tied:  # Tenths make ties that rounding blurs.
        data = replace(data, points=np.sign(data.points - 3) / 10)
        model = model.with_layers(model.matrix.round() / 10 + 0.1)
    wheel = Cloud(data, lift).by_weights(model)
    sectors = wheel.class_scores @ monomials(*wheel.places)
    assert np.array_equal(sectors.argmax(axis=0), model.guesses(data.points))
    assert np.diff(np.sort(sectors, axis=0)[-2:], axis=0).min() > 1e-5
    leads = np.diff(np.sort(model.scores(data.points))[:, -2:]).ravel()
    radii = np.hypot(*wheel.places)[leads.argsort()]
    assert np.diff(radii).min() > -1e-9 and radii.max() <= 1 + 1e-9
    assert tied or radii[-1] > radii[20] > radii[0]


def test_on_the_wheel_a_point_leans_to_the_neighbour_that_scores_higher():
    data, model = random_case(0, 4, 4, "none")
    points = np.array([[5, 3, 0, 1], [5, 1, 0, 3], [5, 2, 4, 2], [5, np.nan, 0, 0], [1, 1, 1, 1.0]])
    model = model.with_layers(np.eye(5)[1:])
    x, y = Cloud(replace(data, points=points), "none").by_weights(model).places
    assert x[0] > 0.1 and x[:3] == pytest.approx([x[0], -x[0], 0])  # Class 1 is on the right.
    assert np.isnan(x[3]) and (x[4], y[4]) == pytest.approx((0, 0.1))


@pytest.mark.parametrize("constant", [0, 0.1, 1e6 + 0.1])
def test_a_constant_feature_does_not_disturb_the_decision_view(constant):
    data, model = random_case(1, 3, 2, "none")
    data.points[:, 1] = constant
    plane = Cloud(data, "none").by_weights(model)
    drawn = plane.class_scores[1] @ monomials(*plane.places)
    assert drawn == pytest.approx(model.scores(data.points)[:, 0], abs=1e-6)
    assert np.std(plane.places, axis=1) == pytest.approx([1, 1], abs=1e-4)


@given(seeds, st.integers(8, 60))
def test_the_convex_hull_is_scipys(seed, count):
    points = np.random.default_rng(seed).integers(0, 30, (count, 2)).astype(float)
    x, y = convex_hull(points).T
    area = abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2
    assert area == pytest.approx(ConvexHull(points).volume)


def test_the_shaded_weights_are_those_that_classify_every_point():
    data, view, bias = (
        Generation("blobs", 30, 0.3, 1).points(),
        Viewport(-1, 3, -1, 3, 200, 200),
        -1.0,
    )
    region = solutions(
        [convex_hull(data.points[data.labels == label]) for label in (0, 1)], bias, view
    )
    pixels = np.random.default_rng(0).uniform(0, 200, (300, 2))
    solved = [
        np.array_equal(data.points @ view.to_data(*pixel) + bias > 0, data.labels)
        for pixel in pixels
    ]
    assert any(solved)
    assert [bool(inside([region], *pixel)) for pixel in pixels] == solved


@given(seeds, st.lists(st.integers(1, 60_000), min_size=1, max_size=5), st.integers(1, 300))
def test_thinning_a_growing_curve_keeps_its_peak_in_place(seed, lengths, columns):
    counts, envelope, epochs = np.ones(60_000, np.int32), Envelope(), lengths[-1]
    counts[peak := seed % epochs] = 99
    for length in lengths:
        envelope.follow(counts[:length])
    middles, _, highs = envelope.thinned(columns)
    assert (len(middles) <= columns, highs.max()) == (True, 99)
    assert abs(middles[highs.argmax()] - (peak + 1)) <= epochs / columns


@pytest.mark.parametrize(
    ("name", "separable"),
    [
        ("blobs", True),
        ("margin", True),
        ("line", True),
        ("overlap", False),
        ("moons", False),
        ("circles", False),
    ],
)
def test_generated_shapes_are_separable_as_their_notes_say(name, separable):
    generator = GENERATORS[name]
    assert (
        explain(
            Generation(name, 100, generator.amount, 0, generator.classes).points(), Settings()
        ).separable
        is separable
    )


def test_the_decision_view_of_values_that_overflow_is_empty():
    data, model = random_case(0, 3, 2, "quadratic")
    huge = Dataset(data.points * 1e300, data.labels, data.features, data.classes)
    assert not np.isfinite(Cloud(huge, "quadratic").by_weights(model).places).any()
