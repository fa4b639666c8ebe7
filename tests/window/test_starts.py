"""Where a scene starts: rehearsing leaves that alone, and a race to the end does not decide it."""

import threading

import pytest

from perceptron_gui.document.scene import THE_END
from perceptron_gui.files.project_file import read_project
from perceptron_gui.runs import ends
from perceptron_gui.runs.timeline import Timeline
from perceptron_gui.runs.worker import Worker
from tests.window.driver import naming
from tests.window.holding_up import held_up
from tests.window.lecturing import caption, on_screen

XOR_END = 400


def starts(lecture):
    return [scene.step for scene in lecture.scenes]


def test_rehearsing_changes_no_scene(user, prepared, tmp_path):
    before = starts(read_project(tmp_path / "lecture.perceptron"))
    user.press("Home", "PgUp", "Home", "End", "PgUp", "Ctrl+Right")
    assert user.panes.scenes.start.text() == "Starts at step 4"
    assert not user.window.isWindowModified()
    user.press("Ctrl+S")
    assert "this scene starting at step 4" in user.message
    assert starts(read_project(tmp_path / "lecture.perceptron")) == before
    user.press("R")
    assert not (user.panes.scenes.start.text() or user.panes.scenes.start_here.isVisible())
    user.press("End", "F5")
    for scene in prepared:
        assert on_screen(user) == scene
        user.press("PgDown")


def test_the_author_can_say_where_it_starts_and_undo_that(user, prepared):
    user.press("PgUp", "PgUp", "Ctrl+Right")
    user.click_on(user.panes.scenes.start_here)
    for key, step in [("Home", 8), ("Ctrl+Z", 4), ("Ctrl+Y", 8)]:
        user.press(key, "PgDown", "PgUp")
        assert user.frame.step == step and user.window.isWindowModified() == (step == 8)


def test_mending_a_caption_or_a_name_after_rehearsing_leaves_the_start(user, prepared):
    user.press("PgUp", "PgUp", "End")
    caption(user, "Mended")
    user.will_answer(naming("cats"))
    user.command("rename-class")
    assert user.frame.snapshot.finished
    user.press("PgDown", "PgUp")
    assert user.frame.step == 4 and "cats" in user.data.classes


def test_an_edit_starts_the_scene_anew_and_undo_brings_the_old_start_back(user, prepared):
    user.press("PgUp", "PgUp", "Ctrl+Right")
    user.click((0.5, 0.2))
    edited = on_screen(user)
    user.press("End", "PgDown", "PgUp")
    assert on_screen(user) == edited
    user.press("Ctrl+Z", "PgDown", "PgUp")
    assert on_screen(user) == prepared[0]


@pytest.mark.parametrize("done", [["Ctrl+S"], ["PgUp", "PgDown"], ["Ctrl+Shift+M"], ["F5", "F5"]])
def test_a_new_scene_starts_where_it_is_first_left(user, prepared, done):
    user.press("Ctrl+M", "Home", "Ctrl+Right")
    assert "where you leave it" in user.panes.scenes.start.text()
    user.press(*done, "End", "PgUp", "PgDown")
    assert user.frame.step == 6


@pytest.fixture
def xor(user, tmp_path):
    user.example("xor")
    user.type_in(user.panes.training.fields["epochs"], "100")
    user.will_answer(naming(path := tmp_path / "xor.perceptron"))
    user.press("Ctrl+S")
    return path


def during_end(user, *keys):
    with held_up(Timeline, "snapshot"):
        user.press("End", *keys, wait=False)
    user.settle()


def test_saving_during_end_stores_the_end(user, xor):
    during_end(user, "Ctrl+S")
    assert starts(read_project(xor)) == [XOR_END] and not user.window.isWindowModified()


def test_scenes_added_or_left_during_end_start_at_the_end(user, xor):
    during_end(user, "Ctrl+M")
    user.press("Home")
    during_end(user, "PgUp", "Ctrl+S")
    assert starts(read_project(xor)) == [XOR_END] * 2 and not user.window.isWindowModified()
    assert user.frame.step == XOR_END and not user.panes.scenes.start_here.isVisible()


def test_a_start_given_during_end_is_for_the_end(user, xor):
    user.press("Ctrl+M", "PgUp")
    during_end(user, "Ctrl+Shift+M")
    user.press("Space", "End", "Ctrl+S")  # Going on past the limit does not move that start.
    assert user.frame.step == 2 * XOR_END and starts(read_project(xor)) == [XOR_END, 0]


def test_going_on_past_the_limit_in_rehearsal_leaves_the_scenes_limit(user, xor):
    def saved():
        user.press("Ctrl+S")
        assert not user.window.isWindowModified()
        return [(scene.project.settings.epochs, scene.step) for scene in read_project(xor).scenes]

    caption(user, "It never ends")
    user.press("End", "Space", "End")
    caption(user, "It never converges")
    assert user.frame.step == 2 * XOR_END and saved() == [(100, 0)]
    user.press("Ctrl+M", "PgUp", "End")
    assert user.frame.step == XOR_END and saved() == [(100, 0), (200, 2 * XOR_END)]
    user.press("Space", "End", "Ctrl+Shift+M")
    assert saved() == [(200, 2 * XOR_END)] * 2


def test_a_presented_scene_left_during_end_comes_back_at_the_end(user, xor):
    user.press("Ctrl+M", "PgUp", "F5")
    during_end(user, "PgDown")
    user.press("PgUp")
    assert user.frame.step == XOR_END


def test_an_end_that_is_far_off_does_not_hold_up_the_saving(user, xor, monkeypatch):
    monkeypatch.setattr(ends, "_PATIENCE_SECONDS", -1)
    during_end(user, "Ctrl+S")
    assert starts(read_project(xor)) == [THE_END]
    user.press("Home")
    user.open(xor)
    assert user.frame.step == XOR_END


@pytest.mark.parametrize("key", ["Ctrl+S", "Ctrl+M"])
def test_a_move_with_no_number_yet_is_waited_for(user, xor, monkeypatch, key):
    go, snapshot, take = threading.Event(), Timeline.snapshot, Worker.take

    def let_go_when_awaited(worker, patience=0.0):
        if patience > 1:
            go.set()
        return take(worker, patience)

    monkeypatch.setattr(Worker, "take", let_go_when_awaited)
    monkeypatch.setattr(Timeline, "snapshot", lambda line: go.wait(10) and snapshot(line))
    user.press("Ctrl+Right", key, wait=False)
    go.set()
    user.settle()
    lecture = read_project(xor) if key == "Ctrl+S" else user.document.scenes.lecture
    assert set(starts(lecture)) == {4}
