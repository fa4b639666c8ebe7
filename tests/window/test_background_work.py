"""A large set is projected and saved while the window goes on. Here that work is held up."""

import threading
from contextlib import contextmanager

import numpy as np
import pytest
from PySide6.QtTest import QTest

from perceptron_gui.editing.scene import Lecture, Scene, View
from perceptron_gui.files import atomic
from perceptron_gui.files.project_file import read_project
from perceptron_gui.geometry.projection import Cloud
from perceptron_gui.plots.plane import placement
from perceptron_gui.state.origin import Origin
from perceptron_gui.ui.dialogs.prompts import Button
from tests.window.driver import LEFT, PLAIN, clicking, naming, wait_until
from tests.window.showing import IRIS, load


@contextmanager
def held_up(owner, name):
    """Yields the event that lets the calls go on. They must not come from the GUI thread."""
    go, original = threading.Event(), getattr(owner, name)

    def slowly(*arguments):
        assert threading.current_thread() is not threading.main_thread()
        go.wait(60)
        return original(*arguments)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(owner, name, slowly)
        try:
            yield go
        finally:
            go.set()


def letting_go_when_awaited(job, go, monkeypatch):
    wait = job.wait
    monkeypatch.setattr(job, "wait", lambda patience: (go.set(), wait(patience)))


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
    with held_up(Cloud, "plane"):
        for step in (400, 700):
            user.playback.seek(step)
            wait_until(lambda: not user.playback.busy)
        width = user.plane.view.right - user.plane.view.left
        user.scroll((0, 0), 3)
        assert user.plane.view.right - user.plane.view.left < width
        assert user.frame.step == 700 and user.plane.placement is before
    user.settle()
    assert user.plane.picture.frame is user.frame
    wanted = Cloud(IRIS, "none").plane(user.frame.model)
    assert np.array_equal(user.plane.projection.places, wanted.places)


def test_leaving_the_decision_view_does_not_wait_for_it(deciding):
    user = deciding
    with held_up(Cloud, "plane"):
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
    with held_up(Cloud, "plane") as go:
        user.press("Delete", wait=False)
        assert len(user.data) == 149 and len(user.plane.projection.places[0]) == 150
        letting_go_when_awaited(user.plane.job, go, monkeypatch)
        QTest.mouseClick(user.window.windowHandle(), LEFT, PLAIN, at)
    assert user.data.points[user.document.selection].tolist() == [point]


def test_a_scene_gets_its_view_once_it_is_projected(deciding):
    user, view = deciding, View((-1.0, 2.0, -3.0, 0.5), False, True)
    scene = Scene(user.document.project, view, 500)
    user.press("D")
    with held_up(Cloud, "plane"):
        user.document.open(Lecture((scene,), 0), Origin())
        assert user.document.current().scene.view == view
    user.settle()
    assert user.plane.wanted_bounds == view.bounds and user.plane.picture.frame.step == 500


def points_in(path):
    return len(read_project(path).scene.project.data)


@pytest.fixture
def saved(user, tmp_path):
    """A file of 20 points, open in a window that has one more."""
    user.will_answer(naming(path := tmp_path / "work.perceptron"))
    user.press("Ctrl+S")
    user.click((0, 0.9))
    return path


def add_a_point(user):
    QTest.mouseClick(user.window.windowHandle(), LEFT, PLAIN, user.pixel((0.4, 0.9)))


def test_an_edit_made_while_saving_stays_unsaved(user, saved):
    with held_up(atomic, "commit"):
        user.press("Ctrl+S", wait=False)
        assert user.window.banner.bars[2].isVisible()
        add_a_point(user)
    user.settle()
    assert (points_in(saved), len(user.data)) == (21, 22) and user.window.isWindowModified()
    user.press("Ctrl+S")
    assert points_in(saved) == 22 and not user.window.isWindowModified()


def test_cancelled_saving_leaves_the_old_file_and_the_work_unsaved(user, saved):
    with held_up(atomic, "commit"):
        user.press("Ctrl+S", wait=False)
        user.window.banner.bars[2].cancel.click()
    wait_until(lambda: not list(saved.parent.glob(".*.part")))
    user.settle()
    assert points_in(saved) == 20 and user.window.isWindowModified()


@pytest.mark.parametrize("leave", ["close", "interrupt"])
def test_the_window_closes_only_once_the_file_is_written(user, saved, monkeypatch, leave):
    with held_up(atomic, "commit") as go:
        user.press("Ctrl+S", wait=False)
        letting_go_when_awaited(user.window.saver.job, go, monkeypatch)
        getattr(user.window, leave)()
        assert points_in(saved) == 21 and not user.is_open()


def test_work_that_is_saved_on_the_way_out_is_written_before_it_goes(user, saved, monkeypatch):
    job, waits = user.window.saver.job, []
    with held_up(atomic, "commit") as go:
        wait = job.wait
        # The first wait is the short one for a small file.
        monkeypatch.setattr(job, "wait", lambda s: (waits and go.set(), waits.append(wait(s))))
        user.will_answer(clicking(Button.Save))
        user.press("Ctrl+N")
    assert points_in(saved) == 21 and not len(user.data)
