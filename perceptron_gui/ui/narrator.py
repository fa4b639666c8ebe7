"""What a screen reader hears of the main window: the caption, the step, the ending and why."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from perceptron_gui.document.scene import Side
from perceptron_gui.explain.advice.shortcomings import shortcoming
from perceptron_gui.explain.step_lines import Line
from perceptron_gui.session.arithmetic import STILL_WRONG, arithmetic_of, is_still_wrong
from perceptron_gui.session.session import Session
from perceptron_gui.ui.panels.transport import status_of
from perceptron_gui.ui.widgets.voice import Voice

_DIGITS = 3
_MOST_LINES, _MOST_CHARACTERS = 8, 600
_THE_REST = "The Step tab has all the numbers."


class Narrator:
    """The main window's topics. Nothing is said while the run moves."""

    def __init__(self, window: QWidget, session: Session) -> None:
        self._session, self._playback = session, session.playback
        self._told, self._words = self._playback.frame, ""
        """The last frame that was put into words, and those words."""
        self.voice = Voice(
            window,
            lambda: session.clicker.caption,
            self._step,
            self._standing,
            self._failure,
            self._verdict,
            waits=lambda: session.playback.playing or session.playback.busy,
        )
        self.voice.follow(
            session.playback.state_changed,
            session.clicker.changed,
            session.analysis.changed,
            session.options.changed,
        )
        session.notices.posted.connect(lambda notice: self.voice.say(notice.text))
        # The last message was about another scene. This one's own comes after it has opened.
        session.document.opened.connect(lambda: self.voice.say(""))

    def _step(self) -> str:
        """Tell the step on screen or, beat by beat, what has been added to it."""
        before, frame = self._told, self._playback.frame
        if (before.run, before.step, before.stage) == (frame.run, frame.step, frame.stage):
            return self._words
        self._told, self._words, step = frame, "", frame.shown_step
        follows = before.run is frame.run and frame.step - before.step in (0, 1)
        if step is None or not (frame.rests_on_a_step or follows):
            return ""
        has_pictures = frame.project.pixels is not None
        lines: Sequence[Line] = arithmetic_of(frame, has_pictures, _DIGITS).lines
        heard = (
            arithmetic_of(before, has_pictures, _DIGITS).lines if follows and before.stage else ()
        )
        if heard and (added := [line for line in lines if line not in heard]):
            self._words = _spoken(added)
        else:
            lines = [line for line in lines if frame.stage in (None, line.stage)]
            self._words = f"Step {step.number:,}. {_spoken(lines)}"
        if is_still_wrong(frame):
            self._words += f" {STILL_WRONG}"
        return self._words

    def _standing(self) -> str:
        """Tell how the run stands at its start and its end, where no step says it."""
        frame = self._playback.frame
        if frame.shown_step and not (frame.snapshot and frame.snapshot.finished):
            return ""
        return _sentence(status_of(self._playback).replace("  ·  ", ", "))

    def _failure(self) -> str:
        snapshot = self._playback.frame.snapshot
        return shortcoming(snapshot) if snapshot and self._session.options.side == Side.WHY else ""

    def _verdict(self) -> str:
        analysis = self._session.analysis
        if self._session.options.side != Side.WHY or analysis.verdict_job.busy:
            return ""
        return analysis.verdict.sentence if analysis.verdict else analysis.problem


def _spoken(lines: Sequence[Line]) -> str:
    """Read out lines. Of a step that would take minutes, read only the point and its verdict."""
    sentences = [_sentence(f"{line.name}: {line.text}".lstrip(": ")) for line in lines]
    if len(lines) <= _MOST_LINES and sum(map(len, sentences)) <= _MOST_CHARACTERS:
        return " ".join(sentences)
    verdicts = (text for text, line in zip(sentences, lines, strict=True) if line.is_verdict)
    return " ".join([_sentence(lines[0].name), *verdicts, _THE_REST])


def _sentence(text: str) -> str:
    return text if text.endswith((".", "…")) else f"{text}."
