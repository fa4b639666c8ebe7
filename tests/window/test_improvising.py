"""What is done while a lecture is presented lasts until its author lets it go."""

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QToolButton

from perceptron_gui.files.project_file import read_project
from perceptron_gui.session import scenes
from tests.window.driver import Button, cancelling, clicking, naming, wait_until
from tests.window.lecturing import AS_NEW, CAPTIONS, IN_PLACE, caption, on_screen, pressing

PREPARED = [4, 6, 6]
"""The number of points in each scene."""


def sizes(lecture):
    return [len(scene.project.data) for scene in lecture.scenes]


def saved(tmp_path):
    return read_project(tmp_path / "lecture.perceptron")


@pytest.fixture
def improvised(user, prepared):
    """Scene 1 has another point and has been stepped. It is on screen, in a presentation."""
    user.press("PgUp", "PgUp", "F5")
    user.click((0.5, 0.2))
    user.press("Shift+Right", "M")
    return on_screen(user)


def test_each_scene_comes_back_as_it_was_left_with_its_own_undo(user, prepared, improvised):
    user.press("PgDown")
    assert on_screen(user) == prepared[1]
    user.press("Ctrl+Z", "Q", "End")
    second = on_screen(user)
    assert second["settings"].lift == "quadratic" and second["points"] == prepared[1]["points"]
    user.press("PgUp")
    assert on_screen(user) == improvised
    user.press("Ctrl+Z", "Ctrl+Z")
    assert user.data.points.tolist() == prepared[0]["points"]
    user.press("PgDown")
    assert on_screen(user) == second


def test_r_resets_the_scene_and_can_be_undone(user, prepared, improvised):
    reset = user.window.commands["reset-scene"]
    [button] = [b for b in user.window.findChildren(QToolButton) if b.defaultAction() is reset]
    assert button.isVisible() and user.window.isWindowModified()
    user.press("R")
    assert on_screen(user) == prepared[0]
    assert not (button.isVisible() or user.window.isWindowModified())
    user.press("End", "R")
    assert on_screen(user) == prepared[0]
    user.press("Ctrl+Z")
    assert on_screen(user) == improvised
    user.click_on(button)
    user.press("Escape")
    assert not user.document.scenes.presenting


def test_steps_toggles_and_undone_edits_bring_no_question(user, prepared):
    user.press("F5", "Home", "V", "PgUp", "End", "Space", "Q", "Ctrl+Z", "Escape")
    assert on_screen(user) == prepared[1] and not user.window.isWindowModified()
    user.press("F5", "End", "Ctrl+Q")
    assert not user.is_open()


def test_the_list_and_its_captions_wait_until_the_presentation_ends(user, improvised):
    user.press("PgDown")

    def look(dialog):
        assert not any(each.isEnabled() for each in (dialog.remove, dialog.earlier, dialog.later))
        dialog.reject()

    user.will_answer(look)
    user.press("Ctrl+J")
    commands = [user.window.commands[name] for name in ("caption", "record")]
    for command in commands:
        assert not command.isEnabled() and "Leave the presentation" in command.toolTip()
    user.press("F2", "PgUp")
    assert on_screen(user) == improvised
    user.press("PgDown")
    user.will_answer(clicking(IN_PLACE))
    user.press("Escape")
    assert all(command.isEnabled() for command in commands)
    user.press("PgUp")
    pressing(user, "remove")
    user.press("Ctrl+Z")
    assert sizes(user.document.scenes.current()) == [5, 6, 6]


def test_a_new_scene_takes_the_changes_so_nothing_is_left_to_ask(user, prepared, improvised):
    user.press("Ctrl+M", "Escape")
    assert on_screen(user) == improvised | {"caption": ""}
    user.press("PgUp")
    assert on_screen(user) == prepared[0]


def by_the_desktop(user):
    user.window.showNormal()
    user.settle()


LEAVING = {
    "Escape": lambda user: user.press("Escape"),
    "F5": lambda user: user.press("F5"),
    "desktop": by_the_desktop,
    "experiment": lambda user: user.command("folds"),
}


@pytest.mark.parametrize("how", LEAVING)
def test_every_way_out_asks_and_can_be_called_off(user, improvised, how):
    user.press("PgDown")
    user.will_answer(cancelling)
    LEAVING[how](user)
    user.press("PgUp")
    assert user.window.isFullScreen() and on_screen(user) == improvised
    user.will_answer(clicking(AS_NEW))
    LEAVING[how](user)
    assert not user.document.scenes.presenting and on_screen(user) == improvised | {"caption": ""}


@pytest.mark.parametrize(
    ("answer", "expected"),
    [(AS_NEW, [4, 5, 6, 6, 7]), (IN_PLACE, [5, 6, 7]), (Button.Discard, PREPARED)],
)
def test_one_question_covers_all_scenes_and_undo_takes_it_back(
    user, prepared, improvised, answer, expected
):
    def reply(box):
        assert "scenes 1 and 3" in box.text()
        clicking(answer)(box)

    user.press("PgDown", "PgDown")
    user.click((0.5, 0.2))
    user.press("PgUp")
    user.will_answer(reply)
    user.press("Escape")
    assert sizes(user.document.scenes.current()) == expected and on_screen(user) == prepared[1]
    assert user.window.isWindowModified() == (expected != PREPARED)
    if expected != PREPARED:
        user.press("Ctrl+Z")
    user.press("PgUp", "PgUp")
    for scene in prepared:
        assert on_screen(user) == scene
        user.press("PgDown")
    assert not user.window.isWindowModified()


def test_a_scene_kept_in_place_starts_at_its_edit_and_not_where_play_ended(user, improvised):
    user.press("End")
    user.will_answer(clicking(IN_PLACE))
    user.press("Escape")
    assert (user.frame.step, len(user.data)) == (0, 5)
    user.press("Shift+Right")
    assert on_screen(user) == improvised


@pytest.mark.parametrize(
    ("answer", "expected"),
    [(AS_NEW, [4, 5, 6, 6]), (IN_PLACE, [5, 6, 6]), (Button.Discard, PREPARED)],
)
def test_quitting_asks_once(user, improvised, tmp_path, answer, expected):
    user.will_answer(cancelling)
    user.press("Ctrl+Q")
    assert on_screen(user) == improvised
    user.will_answer(clicking(answer))
    user.press("Ctrl+Q")
    assert not user.is_open() and sizes(saved(tmp_path)) == expected
    assert not list((tmp_path / "home").glob("recovery/*.perceptron"))


def test_discarding_the_changes_does_not_discard_an_unsaved_caption(user, prepared, tmp_path):
    user.press("PgUp", "PgUp")
    caption(user, "Look")
    user.press("F5")
    user.click((0.5, 0.2))
    user.will_answer(clicking(Button.Discard), cancelling)
    user.press("Ctrl+Q")
    assert len(user.data) == 5
    user.will_answer(clicking(Button.Discard), clicking(Button.Save))
    user.press("Ctrl+Q")
    assert sizes(saved(tmp_path)) == PREPARED and saved(tmp_path).scene.caption == "Look"


def test_opening_other_work_asks_too(user, improvised, tmp_path):
    user.will_answer(clicking(AS_NEW))
    user.command("lesson-bias")
    assert sizes(saved(tmp_path)) == [4, 5, 6, 6] and user.document.scenes.is_lesson


def test_other_points_can_join_without_ending_the_changes(user, improvised):
    user.will_answer(clicking(Button.Save))
    user.command("example-xor")
    user.press("PgUp")
    assert on_screen(user) == improvised


def test_saving_meanwhile_writes_the_prepared_scenes_and_says_so(user, improvised, tmp_path):
    user.press("Ctrl+S")
    assert "as they were prepared" in user.window.presentation.status.text()
    assert sizes(saved(tmp_path)) == PREPARED and on_screen(user) == improvised
    assert user.window.isWindowModified()


def test_changes_to_a_built_in_lesson_can_be_saved(user, tmp_path):
    user.lesson("bias")
    user.press("F5", "Q", "PgDown")
    user.will_answer(clicking(IN_PLACE), naming(tmp_path / "lecture.perceptron"))
    user.press("Ctrl+Q")
    assert saved(tmp_path).scenes[0].project.settings.lift == "quadratic"


def test_recovery_has_both_the_prepared_and_the_changed_scene(user, improvised, launch, tmp_path):
    user.press("PgDown")
    timers = user.window.recovery.findChildren(QTimer)
    wait_until(lambda: not any(timer.isActive() for timer in timers))
    [copy] = (tmp_path / "home/recovery").glob("*.perceptron")
    assert sizes(read_project(copy)) == [4, 5, 6, 6]
    user.click((0.5, 0.2))
    user.window.interrupt()
    user.window.interrupt()
    assert not any(timer.isActive() for timer in timers)
    later = launch()
    later.click_on(later.window.banner.offers[0])
    assert sizes(later.document.scenes.current()) == [4, 5, 6, 7, 6]
    assert [scene.caption for scene in later.document.scenes.lecture.scenes][::2] == CAPTIONS


def test_a_full_lecture_keeps_changes_in_place(user, improvised, monkeypatch):
    def reply(box):
        assert "New" not in box.text() + "".join(button.text() for button in box.buttons())
        box.defaultButton().click()

    monkeypatch.setattr(scenes, "MAX_SCENES", 3)
    assert sizes(user.document.scenes.all_work()) == [5, 6, 6]
    user.will_answer(reply)
    user.press("Escape")
    assert sizes(user.document.scenes.current()) == [5, 6, 6]


def test_a_typed_default_rate_stays_stated_in_a_scene_that_is_kept_as_new(user, prepared):
    user.press("PgUp", "PgUp")
    user.type_in(user.panes.training.fields["rate"], "0.1")
    user.press("F5")
    user.click((0.5, 0.2))
    user.will_answer(clicking(AS_NEW))
    user.press("F5")
    assert user.document.scenes.lecture.current == 1
    assert "rate" in user.window.checker.checker.stated
