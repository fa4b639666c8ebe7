"""The window as a cursor on a run."""

from types import SimpleNamespace

import numpy as np
import pytest
from PySide6.QtCore import QPoint

from perceptron_gui.runs.timeline import Timeline
from perceptron_gui.session import playback
from tests.window.driver import naming, wait_until
from tests.window.holding_up import held_up

MISTAKE_STEPS = [1, 4, 5, 6, 8]  # Of the AND gate in file order.


def endless(user):
    user.example("xor")
    user.type_in(user.panes.training.fields["epochs"], "10000000")


def test_keys_move_by_step_mistake_and_epoch(user):
    user.example("and")
    for step in MISTAKE_STEPS:
        user.press("Shift+Right")
        assert user.frame.step == step
    visited = []
    for chord in (
        "Shift+Left",
        "Left",
        "Ctrl+Right",
        "Ctrl+Right",
        "Right",
        "Ctrl+Left",
        "Home",
        "Left",
    ):
        user.press(chord)
        visited.append(user.frame.step)
    assert visited == [6, 5, 8, 12, 13, 12, 0, 0]


def test_quick_keys_all_count(user):
    user.press(*["Right"] * 7, "Left", wait=False)
    user.settle()
    assert user.frame.step == 6


def test_going_back_shows_what_stepping_showed(user):
    seen = []
    for _ in range(25):
        user.press("Right")
        seen.append((user.weights.tobytes(), user.status, user.panes.step.text.toPlainText()))
    for expected in reversed(seen):
        assert (user.weights.tobytes(), user.status, user.panes.step.text.toPlainText()) == expected
        user.press("Left")


def test_the_slider_the_error_plot_and_a_typed_number_all_seek(user):
    user.example("and")
    slider = user.window.transport.slider
    user.click_on(slider, QPoint(slider.width() // 2, 8))
    assert user.frame.step == 12
    user.press("End")
    user.click((2, 1), chart=user.panes.errors)
    assert user.frame.step == 8
    user.will_answer(naming("17"))
    user.press("Ctrl+G")
    assert user.frame.step == 17


def test_play_reaches_the_end_and_stops(user):
    user.example("and")
    user.press(*"]" * 6, "Space")
    wait_until(lambda: not user.playback.playing)
    assert user.frame.snapshot.converged


def test_pause_stays_on_the_step_that_was_on_screen(user):
    endless(user)
    user.press("End", wait=False)
    wait_until(lambda: user.frame.step)
    shown = user.frame.step
    assert "Pause" in user.panes.step.text.toPlainText()
    user.playback.pause()
    user.settle()
    assert user.frame.step == shown
    assert "z = " in user.panes.step.text.toPlainText()


def test_no_frame_of_an_old_run_follows_an_edit(user):
    endless(user)
    user.press(*"]" * 14, "Space", wait=False)
    wait_until(lambda: user.frame.step)
    user.click((0.5, 1.3))
    frames = []
    user.playback.frame_changed.connect(lambda: frames.append(user.frame))
    wait_until(lambda: len(frames) > 2)
    assert user.playback.playing
    assert {len(frame.snapshot.run.data) for frame in frames if frame.snapshot} == {5}


def test_at_the_limit_play_offers_to_go_on(user):
    user.example("xor")
    user.press("End")
    assert user.window.transport.buttons["play"].text() == "Go on"
    user.press("Space")
    assert user.frame.step >= 120
    user.press("End")
    assert user.frame.snapshot.epochs_done == 60
    assert not user.document.unsaved


def test_an_edit_keeps_the_boundary_and_home_returns_to_the_start(user):
    user.press("End")
    trained = user.weights
    user.click((0, 0.9))
    assert user.frame.step == 0
    assert np.array_equal(user.weights, trained)
    user.press("Home")
    assert not user.weights.any()


@pytest.mark.parametrize("change", ["rate", "class"])
def test_a_setting_or_a_new_class_restarts(user, change):
    user.press("End")
    if change == "rate":
        user.type_in(user.panes.training.fields["rate"], "2")
    else:
        user.command("add-class")
    assert (user.frame.step, user.weights.any()) == (0, False)


def test_renaming_a_class_keeps_the_place(user):
    user.press("Ctrl+Right", "Right")
    weights = user.weights
    user.will_answer(naming("cats"))
    user.command("rename-class")
    assert (user.frame.step, user.frame.model.classes) == (21, ("cats", "B"))
    assert np.array_equal(user.weights, weights)


def test_live_fit_follows_a_dragged_point(user):
    user.example("and")
    user.press("Ctrl+L")
    user.drag((1, 0), (1.3, 0.4))
    assert user.frame.snapshot.converged
    assert user.frame.model.guesses(user.data.points).tolist() == [0, 0, 0, 1]


def test_closing_while_training_ends_the_worker(user):
    endless(user)
    user.press("End", wait=False)
    user.window.interrupt()
    assert not user.is_open()  # The fixture checks the threads.


@pytest.mark.parametrize("slip", ["click", "drag the boundary"])
def test_undo_brings_the_run_back(user, slip):
    user.example("and")
    user.press("End")
    before = user.status, user.weights.tobytes()
    if slip == "click":
        user.click((0.5, 0.2))
    else:
        user.drag((1.25, 0.5), (0.3, 0.2))
    assert user.status != before[0]
    user.press("Ctrl+Z")
    assert (user.status, user.weights.tobytes()) == before


@pytest.mark.parametrize(("speed", "steps"), [(2000, 1001), (60, 1)])
def test_fast_play_makes_up_for_a_slow_frame_and_slow_play_waits(user, monkeypatch, speed, steps):
    endless(user)
    user.playback.set_speed(speed)
    times = [0.0, *(n / 16 for n in range(9))]  # Half a second passes, and then the clock stands.
    clock = SimpleNamespace(perf_counter=lambda: times.pop(0) if len(times) > 1 else times[0])
    monkeypatch.setattr(playback, "time", clock)
    with held_up(Timeline, "snapshot"):
        user.press("Space", wait=False)
        wait_until(lambda: user.playback._last_tick == 0.5)
    wait_until(lambda: user.frame.step and not user.playback.busy)
    assert user.frame.step == steps


def test_the_slider_keeps_to_the_step_on_screen_while_play_awaits_a_frame(user):
    endless(user)
    user.press("Ctrl+Right", "Ctrl+Right", "Home")
    with held_up(Timeline, "snapshot"):
        user.press("Space", wait=False)
        wait_until(lambda: user.playback.busy)
        user.press("]", wait=False)  # The transport shows the new speed, and the place again.
        assert (user.frame.step, user.window.transport.slider.value()) == (0, 0)
    user.press("Space")


@pytest.mark.parametrize("then", ["edit", "pause"])
def test_a_playing_run_keeps_its_place_before_an_edits_frame_has_come(user, then):
    endless(user)
    user.playback.set_speed(0.5)
    user.press("Ctrl+Right", "Ctrl+Right")
    user.press("Space", wait=False)
    wait_until(lambda: user.frame.step >= 9 and not user.playback.busy)
    with held_up(Timeline, "snapshot"):
        user.document.change_settings(epochs=5000)
        if then == "edit":
            user.document.change_settings(epochs=6000)
        user.press("Space", wait=False)
    user.settle()
    assert user.frame.step >= 9 and not user.playback.running
