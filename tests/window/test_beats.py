"""A step told in parts. The numbers are worked by hand from the first lesson's points."""

import pytest

from perceptron_gui.session.arithmetic import STILL_WRONG
from tests.window.driver import wait_until


def said(user):
    lines = user.panes.step.text.toPlainText().replace("\xa0", " ").split("\n")
    return [line.strip() for line in lines if line.strip()]


def names(user):
    """Each line is a name and its text; a note follows them."""
    return said(user)[:-1:2]


@pytest.fixture
def beating(user):
    user.lesson("first-update")
    user.press("Shift+B")
    return user


def test_a_right_guess_takes_three_beats_and_a_mistake_four(beating):
    user, told = beating, []
    for _ in range(7):
        user.press("Right")
        told.append((user.plane.marks.current_row, names(user)[-1], user.weights[0].tolist()))
    start = [0, 3, -2]
    assert told == [
        (0, "Row 1", start),
        (0, "Guess", start),
        (0, "Update", start),
        (1, "Row 2", start),
        (1, "Guess", start),
        (1, "Truth", start),
        (1, "New w", [1, 4, 1]),
    ]


def test_rings_and_marks_of_change_wait_for_the_update(beating):
    user = beating
    user.press(*["Right"] * 6)
    assert "a mistake" in said(user)[-2] and "point 2 of 8 · 0 updates" in user.status
    assert 1 in user.plane.marks.wrong_rows and not user.plane.marks.boundaries
    user.press("Right")
    assert 1 not in user.plane.marks.wrong_rows
    assert [line.name for line in user.plane.marks.boundaries] == ["previous"]
    assert user.panes.weights.grid.table.changes.tolist() == [1, 1, 3]
    user.press("Right")
    assert not user.plane.marks.boundaries and not user.panes.weights.grid.table.changes.any()


@pytest.mark.parametrize("example", ["and", "three", "moons", "xor-hidden", "outlier", "letters"])
def test_going_back_retraces_every_beat(user, example):
    user.example(example)
    user.press("Shift+B")
    there = []
    for _ in range(22 if example == "xor-hidden" else 14):
        there.append((user.frame.step, user.frame.stage, said(user)))
        user.press("Right")
    assert 3 <= user.frame.step <= 4
    for moment in reversed(there):
        user.press("Left")
        assert (user.frame.step, user.frame.stage, said(user)) == moment


def test_an_update_that_leaves_its_point_wrong_says_that_this_is_normal(user):
    user.lesson("first-update")
    user.go_to_scene(3)
    user.press(*["Right"] * 3)
    assert user.frame.step == 2
    assert STILL_WRONG not in said(user)
    user.go_to_scene(5)
    user.press(*["Right"] * 2)
    assert STILL_WRONG not in said(user)
    user.press("Right")
    assert user.weights[0] @ [1, 1, 3] == -4 and said(user)[-1] == STILL_WRONG


def test_other_moves_start_from_the_last_whole_step(beating):
    user = beating
    user.press("Right", "Right", "Shift+Right")
    assert (user.frame.step, user.frame.beat) == (2, None)
    user.press("Right", "Shift+B")
    assert (user.frame.step, user.frame.beat) == (2, None)
    user.press("Shift+B", "Right", "Space")
    user.playback.set_speed(float("inf"))
    wait_until(lambda: not user.playback.running)
    user.press("Right")
    assert user.status.startswith("Converged") and user.weights[0].tolist() == [1, 1, 5]


def test_a_step_without_a_point_has_no_beats(user):
    user.example("valley")
    user.press("Shift+B", "Right")
    assert user.frame.step == 1
    user.example("and")
    user.document.change_settings(order="first-mistake")
    user.press("End")
    last = user.frame.step
    user.press("Left")
    assert (user.frame.step, user.frame.beat) == (last - 1, None)
    user.press("Right")
    assert user.frame.step == last


def test_keys_pressed_before_the_engine_answers_are_not_lost(user):
    user.example("and")
    user.press("Shift+B")
    user.press(*["Right"] * 4, wait=False)
    user.settle()
    assert (user.frame.step, user.frame.beat) == (1, None)
