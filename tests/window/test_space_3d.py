import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from perceptron_gui.data.generators import Generation
from perceptron_gui.geometry.cube import Camera
from perceptron_gui.plots.charts.space_3d import Space3D
from tests.exports.samples import dataset
from tests.window.driver import LEFT, PLAIN
from tests.window.homework import words_in
from tests.window.showing import IRIS, TWO_IRISES, XOR, load

THREE_FEATURES = TWO_IRISES.with_features([0, 1, 2])
ABC = ("a", "b", "<b>c")


@pytest.fixture
def space(user):
    user.press("T")
    space = user.window.findChild(Space3D)
    assert space.isVisible()
    return space


def drawn(space):
    space.grab()
    return space.scene


def in_data_units(scene, places):
    return scene.low + (places + 1) / 2 * (scene.high - scene.low)


def drag(user, space, by):
    start = space.mapTo(user.window, space.rect().center())
    user._stroke([start, start + by / 2, start + by], LEFT)


def test_three_features_have_their_plane_seen_nearly_edge_on(user, space):
    load(user, THREE_FEATURES, "End", standardize=True)
    scene, [(bias, *weights)] = drawn(space), user.weights
    [border] = scene.borders
    assert in_data_units(scene, scene.places) == pytest.approx(THREE_FEATURES.points)
    assert in_data_units(scene, border.corners) @ weights == pytest.approx(-bias)
    assert abs(space.camera.eye @ border.normal) < 0.2
    assert set(THREE_FEATURES.features) <= set(words_in(space))


@pytest.mark.parametrize("data", [XOR, Generation("circles", 60, 0.1, 1).points()])
def test_lifted_points_start_flat_and_end_on_two_sides_of_a_flat_plane(user, space, data):
    load(user, data, lift="quadratic")
    scene = drawn(space)
    assert (scene.places[:, 2].any(), scene.borders, scene.wrong.any()) == (False, [], False)
    user.press("End")
    scene, (_, _, _, xx, xy, yy) = drawn(space), user.weights[0]
    for places in (scene.places, scene.mesh[np.abs(scene.mesh[:, :, 2]) < 0.999]):
        x, y, height = in_data_units(scene, places).T
        assert height == pytest.approx(xx * x * x + xy * x * y + yy * y * y)
    [border] = scene.borders
    assert np.array_equal((scene.places - border.corners[0]) @ border.normal > 0, data.labels)
    assert abs(space.camera.eye @ border.normal) < 0.2


def test_two_plain_features_have_the_score_as_height(user, space):
    load(user, XOR, "End", rule="batch-adaline", epochs=1, init=(1, 2, -4))
    scene, (bias, *weights) = drawn(space), user.weights[0]
    assert in_data_units(scene, scene.places)[:, 2] == pytest.approx(bias + XOR.points @ weights)
    assert in_data_units(scene, scene.borders[0].corners)[:, 2] == pytest.approx(0)


def test_the_plane_veils_only_the_point_behind_it(user, space):
    def veiled():
        image, scene = space.grab().toImage(), space.scene
        pixels = space.painting(scene).pixels(scene.places[:2]).round().astype(int).tolist()
        # Red is all but absent from the first class's blue, and grey brings some.
        return [QColor(image.pixel(*pixel)).red() > 25 for pixel in pixels]

    points = [[-0.4, 0, 0.1], [0.4, 0, -0.1], [-1, -1, -1], [1, 1, 1]]
    load(user, dataset(points, [0, 0, 1, 1], ABC), init=(0, 0, 0, 1))
    drawn(space)
    space.camera = Camera(0, 1.5)
    assert veiled() == [False, True]
    space.camera = Camera(0, -1.5)
    assert veiled() == [True, False]


def test_dragging_turns_the_near_side_with_the_pointer_and_the_view_then_stays(user, space):
    load(user, THREE_FEATURES)
    scene, first = drawn(space), space.camera
    before = space.painting(scene).pixels(first.eye)
    drag(user, space, QPoint(60, 30))
    assert (space.painting(scene).pixels(first.eye) - before > 15).all()
    turned = space.camera
    user.hover((0, 0))
    user.press("End")
    [border] = drawn(space).borders
    assert space.camera == turned
    at = space.mapTo(user.window, space.rect().center())
    QTest.mouseDClick(user.window.windowHandle(), LEFT, PLAIN, at)
    assert space.camera == Camera.along([border]) != turned


def test_many_points_are_a_fair_sample_with_the_wrong_and_the_current_marked(user, space):
    points = np.random.default_rng(0).normal(size=(20_000, 3))
    data = dataset(points, np.arange(20_000) % 2, ABC)
    load(user, data, "Right", "Right", "Right")
    scene, (bias, *weights) = drawn(space), user.weights[0]
    assert {"A random 1,000 of 20,000 points", "<b>c"} <= set(words_in(space))
    assert scene.labels.mean() == pytest.approx(0.5, abs=0.06)
    assert scene.rows[scene.current] == user.frame.visit.point
    assert np.array_equal(scene.wrong, (points[scene.rows] @ weights + bias > 0) != scene.labels)


def test_it_says_what_it_needs_and_does_no_work_out_of_sight(user, space):
    load(user, IRIS)
    assert "needs three features" in words_in(space)[0]
    space.hide()
    load(user, IRIS.with_features([0, 2, 3]), "End")
    assert space.scene is None
    space.show()
    assert {(0, 1), (1, 2)} <= {border.between for border in drawn(space).borders}


@pytest.mark.parametrize("scale", [1e-60, 0, 1e30])
@pytest.mark.parametrize("options", [{"lift": "quadratic"}, {"rule": "logistic"}])
def test_any_units_are_drawn_here_and_in_weight_space(user, space, scale, options):
    data = dataset(XOR.points * scale, [0, 0, 0, 1])
    load(user, data, "W", "End", epochs=5, **options)
    user.panes.weight_space.grab()
    assert np.abs(drawn(space).places).max() <= 1


def test_scores_past_any_box_get_a_sentence(user):
    user.document.change_settings(init=(0, 1e200, 1))
    user.press("T")
    space = user.panes.space_3d
    space.repaint()
    assert space.scene is None and "too large" in space.sentence
