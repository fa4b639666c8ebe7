"""What a screen reader is given to say, and when it is left in peace."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from perceptron_gui.document.scene import Show
from perceptron_gui.session.arithmetic import arithmetic_of
from tests.exports.samples import AND
from tests.window.driver import wait_until
from tests.window.showing import XOR, load
from tests.window.test_check_work import AND as TYPED_AND
from tests.window.test_check_work import SLIPPED, Student

BY_HAND = {"order": "file", "rate": 1, "update": "label"}


def test_a_step_is_told_with_its_numbers_and_its_verdict(user, listener):
    load(user, AND, **BY_HAND)
    assert listener.heard()[-1] == "At the start, 0 updates, 3 points wrong."
    said = listener.after("Right")
    assert said.startswith("Step 1. Row 1: x = (1, 0, 0). Score: z = 0·1 + 0·0 + 0·0 = 0.")
    assert "mistake" in said and "(−1, 0, 0)" in said
    assert listener.after("V") == ""
    assert listener.after("Right", "Left") == said


def test_beats_tell_each_line_once_and_none_too_soon(user, listener):
    load(user, AND, **BY_HAND)
    user.session.options.show(Show.BEATS, True)
    for step, beats in (1, 4), (2, 3):  # The second step changes nothing.
        said = [listener.after("Right") for _ in range(beats)]
        assert (user.frame.step, user.frame.stage) == (step, None)
        assert said[0] == f"Step {step}. Row {step}: x = (1, 0, {step - 1})."
        assert ["Truth" in each for each in said] == [False, False, True, False][:beats]
        lines = (f"{line.name}: {line.text}." for line in arithmetic_of(user.frame).lines)
        assert " ".join(said).split() == f"Step {step}. {' '.join(lines)}".split()


def test_a_held_key_and_playing_are_silent_until_they_stop(user, listener):
    load(user, XOR, epochs=10_000, **BY_HAND)
    listener.heard()
    user.press(*["Right"] * 12, wait=False)
    user.settle()
    assert [said[:8] for said in listener.heard()] == ["Step 12."]
    user.playback.set_speed(2)  # Each step rests for longer than the voice waits.
    user.press("Space")
    wait_until(lambda: user.frame.step >= 14)
    user.window.narrator.voice.timer.timeout.emit()
    wait_until(lambda step=user.frame.step: user.frame.step > step)
    user.press("Space")
    assert [said[:8] for said in listener.heard()] == [f"Step {user.frame.step}."]


def test_the_ending_and_the_verdict_are_told_once(user, listener):
    load(user, XOR, epochs=3, **BY_HAND)
    said = listener.after("End")
    assert said.startswith("Not converged") and "Step" not in said
    user.open_tab(user.panes.why)
    said, verdict = " ".join(listener.heard()), user.panes.why.sentence.text()
    assert said.startswith("The run is no better than guessing") and said.endswith(verdict)
    assert listener.after("F") == "" and verdict not in listener.after("Left")


def test_a_caption_is_told_when_it_changes_and_a_conclusion_not_before(user, listener):
    user.lesson("pocket")
    first, second = user.document.scenes.lecture.scenes[:2]
    said = " ".join(listener.heard())
    while user.document.scenes.lecture.current == 0:
        assert (first.conclusion in said) == user.session.clicker.is_concluded
        said += listener.after("PgDown")
    assert [said.count(text) for text in (first.caption, first.conclusion)] == [1, 1]
    assert second.caption in said


def test_a_large_networks_step_is_cut_to_its_verdict(user, listener):
    load(user, XOR, rule="network", hidden=30, init="random")
    said = listener.after("Right")
    [verdict] = (line for line in arithmetic_of(user.frame, digits=3).lines if line.is_verdict)
    assert len(said) < 400 and " ".join(verdict.text.split()) in said


def test_without_a_screen_reader_no_work_is_done(user, listener):
    listener.is_on = False
    user.press("Right", "A")
    assert not user.window.narrator.voice.timer.isActive() and listener.heard() == []


def test_check_my_work_says_its_verdict_and_gives_nothing_away(user, listener):
    student = Student(user)
    student.type(student.window.points, TYPED_AND)
    listener.heard()
    student.type(student.window.weights, SLIPPED)
    verdict = student.window.checker.job.result
    [said] = listener.heard()
    assert said.startswith(verdict.headline)
    assert not verdict.solution or verdict.solution not in said


def test_practice_says_its_hint(user, listener):
    user.command("practice")
    window = user.window.practice
    assert "Fill in step 1, and press Enter." in listener.heard()
    for field in window.fields:
        QTest.keyClicks(field, "99")
    QTest.keyClick(window.fields[-1], Qt.Key.Key_Return)
    assert "Fill in" not in window.hint.text()
    assert listener.heard() == [" ".join(window.hint.text().split())]
