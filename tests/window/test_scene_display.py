"""What is staged in a scene is work: it is marked, copied for recovery, and outlasts undo."""

from dataclasses import replace

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest

from perceptron_gui.document.scene import THE_END, Lecture, View
from perceptron_gui.files.project_file import read_project, save_project
from perceptron_gui.runs.timeline import Timeline
from tests.window.driver import accepting, naming, wait_until
from tests.window.holding_up import held_up
from tests.window.lecturing import caption, on_screen, pressing
from tests.window.test_time import endless


def untick_equal_scales(user):
    def untick(dialog):
        QTest.keyClick(dialog.equal, Qt.Key.Key_Space)
        accepting(dialog)

    user.will_answer(untick)
    user.command("axis-ranges")


DISPLAY_CHANGES = {
    "speed": lambda user: user.press("]"),
    "wheel": lambda user: user.scroll((0.5, 0.5), 2),
    "pan": lambda user: user.drag((0.5, 0.5), (0.7, 0.7), Qt.MouseButton.MiddleButton),
    "scales": untick_equal_scales,
    "toggle": lambda user: user.press("V"),
}


@pytest.mark.parametrize("how", DISPLAY_CHANGES)
def test_restaging_is_marked_and_copied_for_recovery(user, prepared, how):
    def copies():
        return list(user.window.preferences.recovery_folder.glob("*.perceptron"))

    timers = user.window.recovery.findChildren(QTimer)
    for timer in timers:
        timer.setInterval(1)
    wait_until(lambda: not any(timer.isActive() for timer in timers))
    assert not copies()
    DISPLAY_CHANGES[how](user)
    user.settle()
    assert user.window.isWindowModified()
    wait_until(lambda: not any(timer.isActive() for timer in timers))
    (copy,) = copies()
    assert read_project(copy).scene.looks_like(user.document.scenes.on_screen())


@pytest.mark.parametrize(
    "rearrange", [lambda user: caption(user, "Typo"), lambda user: pressing(user, "earlier")]
)
def test_undoing_a_change_of_the_list_keeps_later_staging(user, prepared, rearrange):
    rearrange(user)
    user.press("PgUp", "PgUp", "M")
    user.command("pin")
    user.command("zoom-in")
    staged = on_screen(user)
    user.press("Ctrl+Z")
    assert on_screen(user) == prepared[2] and user.window.isWindowModified()
    user.press("PgUp", "PgUp")
    assert on_screen(user) == staged != prepared[0]


def test_undoing_a_new_scene_leaves_the_one_it_was_copied_from(user, prepared):
    user.press("Ctrl+M", "Home", "V", "Ctrl+Z")
    assert on_screen(user) == prepared[2]


def test_undo_brings_back_the_pins_that_a_new_class_put_away(user, prepared):
    user.command("add-class")
    assert not user.plane.picture.pinned
    user.press("Ctrl+Z")
    assert on_screen(user) == prepared[2]


def test_a_chosen_speed_comes_back_with_its_rule(user):
    user.press("]", "]")
    speed = user.playback.speed
    user.choose(user.panes.training.fields["rule"], "Adaline")
    assert user.playback.speed != speed
    user.press("Ctrl+Z")
    assert user.playback.speed == speed


@pytest.fixture
def left_at_step_30(user):
    endless(user)
    user.will_answer(naming("30"))
    user.command("go-to")
    user.press("Ctrl+M", "Home")


@pytest.mark.parametrize(("key", "step"), [("Right", 31), ("Left", 29)])
def test_a_key_goes_on_from_the_step_that_a_scene_is_reaching(user, left_at_step_30, key, step):
    with held_up(Timeline, "snapshot"):
        user.press("PgUp", key, wait=False)
    user.settle()
    assert user.frame.step == step


def test_space_plays_on_from_the_step_that_a_scene_is_reaching(user, left_at_step_30):
    with held_up(Timeline, "snapshot"):
        user.press("PgUp", "Space", wait=False)
    wait_until(lambda: user.frame.snapshot)
    assert user.playback.playing and user.frame.step >= 30
    user.press("Space")


def test_work_saved_on_the_way_to_a_huge_step_opens(user, tmp_path):
    endless(user)
    user.will_answer(naming(path := tmp_path / "far.perceptron"))
    user.press("Ctrl+S")
    with held_up(Timeline, "snapshot"):
        user.will_answer(naming("5e18"))
        user.window.commands["go-to"].trigger()
        user.window.saver.save()
        assert user.window.saver.finish()
        user.playback.pause()
    assert read_project(path).scene.step in (4 * 10_000_000, THE_END)


@pytest.mark.parametrize("decision", [False, True])
def test_a_look_at_the_other_view_and_back_changes_no_scene(user, tmp_path, decision):
    user.example("iris")
    fitted = View(decision=decision)  # As a lesson's scenes are.
    scene = replace(user.document.scenes.on_screen(), view=fitted, caption="Iris")
    save_project(path := tmp_path / "lecture.perceptron", Lecture((scene,)))
    user.open(path)
    user.press("D")
    assert user.window.isWindowModified()
    user.press("D")
    assert not user.window.isWindowModified()


def test_unticking_equal_scales_and_nothing_else_is_saved(user, prepared, tmp_path):
    untick_equal_scales(user)
    user.press("Ctrl+S")
    assert not user.plane.equal_scales
    assert not read_project(tmp_path / "lecture.perceptron").scene.view.equal_scales
