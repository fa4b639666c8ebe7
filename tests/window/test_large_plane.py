"""A large set is projected while the window goes on. Here that work is held up."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from perceptron_gui.document.project import new_project
from perceptron_gui.document.scene import Lecture, Scene, View
from perceptron_gui.geometry.projection import Cloud
from perceptron_gui.plots.plane import placement
from perceptron_gui.session.origin import Origin
from tests.window.driver import LEFT, PLAIN, wait_until
from tests.window.holding_up import held_up, letting_go_when_awaited
from tests.window.showing import IRIS, load


@pytest.fixture
def deciding(user, monkeypatch):
    monkeypatch.setattr(placement, "_MOST_QUICK_VALUES", 0)
    load(user, IRIS)
    user.playback.seek(200)
    user.settle()
    assert user.plane.picture.decision_view
    return user


def test_the_plane_keeps_a_whole_picture_until_the_next_is_projected(deciding):
    user, before = deciding, deciding.plane.placement
    with held_up(Cloud, "_two_axes"):
        for step in (400, 700):
            user.playback.seek(step)
            wait_until(lambda: not user.playback.busy)
        width = user.plane.view.right - user.plane.view.left
        user.scroll((0, 0), 3)
        assert user.plane.view.right - user.plane.view.left < width
        assert user.frame.step == 700 and user.plane.placement is before
    user.settle()
    assert user.plane.picture.frame is user.frame
    wanted = Cloud(IRIS, "none").by_weights(user.frame.model)
    assert np.array_equal(user.plane.projection.places, wanted.places)


def test_leaving_the_decision_view_does_not_wait_for_it(deciding):
    user = deciding
    with held_up(Cloud, "_two_axes"):
        user.playback.seek(700)
        wait_until(lambda: not user.playback.busy)
        user.press("D")
        assert user.plane.picture.frame.step == 700 and not user.plane.picture.decision_view
    user.settle()
    assert user.plane.projection is user.plane.features


def test_a_click_just_after_an_edit_finds_the_point_in_its_new_row(deciding, monkeypatch):
    user = deciding
    user.press("S")
    x, y = user.plane.projection.places
    row = int(y.argmax())
    at, point = user.pixel((x[row], y[row])), user.data.points[row].tolist()
    user.document.select(np.array([0 if row else 1]))
    with held_up(Cloud, "_two_axes") as go:
        user.press("Delete", wait=False)
        assert len(user.data) == 149 and len(user.plane.projection.places[0]) == 150
        letting_go_when_awaited(user.plane.job, go, monkeypatch)
        QTest.mouseClick(user.window.windowHandle(), LEFT, PLAIN, at)
    assert user.data.points[user.document.selection].tolist() == [point]


def test_a_scene_gets_its_view_once_it_is_projected(deciding):
    user, view = deciding, View((-1.0, 2.0, -3.0, 0.5), False, True)
    scene = Scene(user.document.project, view, 500)
    user.press("D")
    with held_up(Cloud, "_two_axes"):
        user.document.open(Lecture((scene,), 0), Origin())
        assert user.document.scenes.current().scene.view == view
    user.settle()
    assert user.plane.wanted_bounds == view.bounds and user.plane.picture.frame.step == 500


def test_what_is_kept_or_exported_meanwhile_has_the_view_on_its_way(deciding):
    user = deciding
    user.press("D")
    with held_up(Cloud, "_two_axes"):
        user.press("D", wait=False)
        for scene in (
            user.document.scenes.current().scene,
            user.window.exporter._scene_run().scene,
        ):
            assert scene.view.decision and scene.view.bounds is None


def test_a_stroke_ends_when_the_plane_takes_other_coordinates(deciding):
    user, handle = deciding, deciding.window.windowHandle()
    user.press("D", "B")
    at = user.pixel((6, 3))
    QTest.mousePress(handle, LEFT, PLAIN, at)
    user.press("D")
    QTest.mouseMove(handle, at + QPoint(30, 0))
    QTest.mouseRelease(handle, LEFT, PLAIN, at + QPoint(30, 0))
    assert len(user.data) == 155 and user.data.points[150:, 0].min() > 5


def test_a_step_does_not_glide_from_the_picture_of_another_run(deciding):
    user = deciding
    user.playback.set_speed(1)
    with held_up(Cloud, "_two_axes"):
        user.document.change_settings(lift="quadratic")
        wait_until(lambda: not user.playback.busy)
        user.playback.next_mistake()
        wait_until(lambda: not user.playback.busy)
    user.window.plane.job.wait(60)
    assert user.plane.drawn_model().matrix.shape == (3, 15)


def test_a_click_on_the_last_scenes_picture_erases_nothing(deciding, monkeypatch):
    user = deciding
    other = Scene(new_project(IRIS.with_rows(np.arange(149))), step=200)
    user.document.open(Lecture((user.document.scenes.on_screen(), other), 0), Origin())
    user.settle()
    user.press("E")
    x, y = user.plane.projection.places
    with held_up(Cloud, "_two_axes") as go:
        user.document.scenes.go_to(1)
        letting_go_when_awaited(user.plane.job, go, monkeypatch)
        QTest.mouseClick(user.window.windowHandle(), LEFT, PLAIN, user.pixel((x[70], y[70])))
    assert len(user.data) == 149 and user.plane.picture.frame.project is other.project


def test_new_points_are_in_sight_if_the_decision_view_is_left_before_it_comes(deciding):
    user = deciding
    user.press("D")
    with held_up(Cloud, "_two_axes"):
        far = new_project(replace(IRIS, points=IRIS.points + 100))
        user.document.open(Lecture.of(far), Origin())
        user.press("D")
    assert len(user.plane.scatter.visible_rows) == 150
