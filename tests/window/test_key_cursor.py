"""Points are placed, chosen, moved, relabelled and deleted without the mouse."""

import pytest

from tests.engine.advising import numeric
from tests.exports.samples import AND
from tests.window.homework import colour_at, is_near
from tests.window.showing import IRIS, load


def test_points_are_placed_on_an_empty_plane_and_trained_on(user, listener):
    user.press("Ctrl+N", "X")
    across, up = user.plane.grid_spacing()
    assert listener.after("Right").startswith(f"Cursor at x₁ = {across:g}, x₂ = 0. Enter adds")
    user.press("Return", "Up", "Up", "2", "Return", "Shift+Left", "Shift+Return")
    wanted = [across, 0, across, 2 * up, 0.9 * across, 2 * up]
    assert user.data.points.ravel().tolist() == pytest.approx(wanted)
    assert (user.data.labels.tolist(), user.frame.step) == ([0, 1, 0], 0)
    user.press("Escape", "Right")
    assert user.frame.step == 1 and len(user.data) == 3


def test_a_carried_point_moves_as_one_undo_and_the_cursor_follows_that(user):
    load(user, AND, "X", "Tab", "Tab")
    assert user.message == "Row 2 of 4, class -1, at x₁ = 0, x₂ = 1. Enter picks it up."
    across, up = user.plane.grid_spacing()
    user.press("Return", "Left", "Left", "Shift+Up", "Return", "Down")
    assert user.data.points[1].tolist() == pytest.approx([-2 * across, 1 + up / 10])
    assert not len(user.document.selection)
    user.press("Ctrl+Z")
    assert user.data.points.tolist() == AND.points.tolist()
    user.press("Shift+Tab", "Return", "Right", "Ctrl+Z")
    assert user.message == "Row 1 of 4, class -1, at x₁ = 0, x₂ = 0. Enter picks it up."


def test_the_point_under_the_cursor_is_relabelled_and_deleted(user):
    load(user, AND, "X", "Tab", "2", "L")
    assert user.data.labels.tolist() == [1, 0, 0, 1] and "class 1," in user.message
    user.press("Tab", "Del")
    assert user.data.points.tolist() == [[0, 0], [1, 0], [1, 1]]
    assert user.message.startswith("Cursor at x₁ = 0, x₂ = 1.")
    user.press("Tab")
    assert user.message.startswith("Row 2 of 3, class -1, at x₁ = 1, x₂ = 0.")


def test_the_cursor_is_seen_only_while_it_is_on_and_takes_the_view_along(user):
    load(user, AND, "X", *["Right"] * 14)
    plane, place = user.plane, user.plane.key_cursor.place
    assert place[0] > 2 and plane.view.rect.contains(plane.view.point(*place))
    assert is_near(colour_at(plane, place, dx=-10), plane.theme.ink)
    user.press("X")
    assert not is_near(colour_at(plane, place, dx=-10), plane.theme.ink)


def test_the_run_keeps_its_other_keys_and_a_click_or_a_new_scene_ends_the_cursor(user):
    load(user, AND, "X", "Ctrl+Right")
    assert user.frame.step == 4
    user.click((0, 0))
    user.press("Right")
    assert user.frame.step == 5
    load(user, AND, "X")
    load(user, AND, "Right")
    assert user.frame.step == 1 and not user.window.commands["key-cursor"].isChecked()


def test_escape_puts_down_then_ends_the_cursor_and_only_then_the_presentation(user):
    load(user, AND, "F5", "X", "Tab", "Return", "Escape")
    assert user.plane.key_cursor.is_on
    user.press("Escape")
    assert user.document.scenes.presenting and not user.plane.key_cursor.is_on


def test_the_decision_view_lets_points_be_chosen_but_not_placed(user):
    load(user, IRIS, "Right")
    if not user.plane.picture.decision_view:
        user.press("D")
    user.press("X", "Tab", "Return")
    assert "press D" in user.message and " at " not in user.message
    user.press("Right", "Return", "Tab", "Del")
    assert len(user.data) == len(IRIS) - 1


def test_with_the_pick_tool_enter_takes_the_point_as_the_next_step(user):
    load(user, AND, "K", "X", "Shift+Tab", "Return")
    assert (user.frame.step, user.frame.current_row) == (1, 3)


def test_against_one_input_up_moves_a_numeric_target_and_no_class(user):
    load(user, numeric([1, 2, 3], [1, 2, 4]), "X")
    user.press("Tab", "Return")
    row = user.plane.key_cursor.row
    before = user.data.targets.values[row, 0]
    user.press("Up")
    assert user.data.targets.values[row, 0] > before
    assert user.data.points.ravel().tolist() == [1, 2, 3]
    load(user, AND.with_features([0]), "X", "Up", "Up")
    assert user.plane.key_cursor.place[1] == 0
