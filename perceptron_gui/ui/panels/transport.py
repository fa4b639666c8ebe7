"""The buttons, slider and status line that move through the run."""

import math

from PySide6.QtCore import QSignalBlocker, QSize
from PySide6.QtWidgets import QLabel, QSizePolicy, QToolButton, QWidget

from perceptron_gui.explain.advice.shortcomings import shortcoming_in_brief
from perceptron_gui.runs.snapshot import Snapshot
from perceptron_gui.session.frame import Frame, rmse_in_words
from perceptron_gui.session.playback import SPEEDS, Playback
from perceptron_gui.text.numbers import counted
from perceptron_gui.ui.widgets.actions import Actions
from perceptron_gui.ui.widgets.controls import Slider, action_button, scale_font
from perceptron_gui.ui.widgets.layouts import column, label, row
from perceptron_gui.ui.widgets.look import Look

_BUTTONS = (
    *("reset", "previous-epoch", "previous-mistake", "previous-step", "play"),
    *("next-step", "next-mistake", "next-epoch", "end"),
)
_SPARE_BUTTONS = "previous-epoch", "previous-mistake", "next-epoch"
_MOST_NOTCHES = 2**30


def status_of(playback: Playback) -> str:
    snapshot = playback.frame.snapshot
    if playback.obstacle:
        return playback.obstacle
    if snapshot is None:
        return "Preparing the run…"
    frame, settings = playback.frame, snapshot.run.settings
    figures = _errors(frame) if settings.targets else _mistakes(frame, snapshot)
    if settings.why_untrainable:
        return "  ·  ".join(["Forwards only, as step units cannot train", *figures])
    tally = [counted(snapshot.updates, "update"), *figures]
    if failure := shortcoming_in_brief(snapshot):
        tally.append(failure)
    if playback.carried is not None:
        start = "weights" if settings.targets else "boundary"
        tally.append(f"from the {start} before the edit (Home resets)")
    if (step := playback.frame.shown_step) is None:
        where = "At the start"
    elif playback.frame.ends_the_list:
        where = f"Step {step.number:,}, the last of the listed rows"
    elif snapshot.finished:
        where = snapshot.ending.replace("Converged after", "Converged in")
    elif snapshot.epoch_steps == 1:
        where = f"Epoch {step.epoch:,}"
    else:
        taken = "batch" if settings.takes_batches else "point"
        where = f"Epoch {step.epoch:,}, {taken} {step.place:,} of {snapshot.epoch_steps:,}"
    return "  ·  ".join([where, *tally])


def _mistakes(frame: Frame, snapshot: Snapshot) -> list[str]:
    noun = "training point" if frame.project.split.test else "point"
    tally = [f"{counted(len(snapshot.wrong_rows), noun)} wrong"]
    if frame.keep != "last":
        tally.append(f"{snapshot.kept_wrong:,} by the {frame.kept_name}")
    elif (test := snapshot.run.test) and _ends_with_an_epoch(snapshot):
        missed = snapshot.history.test_wrong[snapshot.epochs_done - 1]
        tally.append(f"{missed:,} of {counted(len(test), 'test point')} wrong")
    return tally


def _errors(frame: Frame) -> list[str]:
    run, tally = frame.run, []
    if frame.fit and not frame.diverged:
        whose = "training " if frame.project.split.test else ""
        tally.append(whose + rmse_in_words(frame.fit, run.data))
    if run.test and frame.test_fit and not frame.diverged:
        tally.append(f"test {rmse_in_words(frame.test_fit, run.test)}")
        if frame.keep != "last" and frame.kept_test_fit:
            kept = rmse_in_words(frame.kept_test_fit, run.test).removeprefix("RMSE ")
            whose = "kept weights" if frame.keep == "best-test" else frame.kept_name
            tally[-1] += f", or {kept} by the {whose}"
    return tally


def _ends_with_an_epoch(snapshot: Snapshot) -> bool:
    """Tell whether the run has ended with a whole epoch, after which test points are counted."""
    is_whole = snapshot.step > 0 and snapshot.step % snapshot.epoch_steps == 0
    return snapshot.finished and is_whole and not snapshot.divergence


class Transport(QWidget):
    def __init__(
        self, playback: Playback, actions: Actions, look: Look, for_presenting: QWidget
    ) -> None:
        super().__init__()
        self._for_presenting = for_presenting
        self._playback, self._look = playback, look
        self._play_action = actions["play"]
        self._steps_a_notch = 1
        self.buttons = {
            name: action_button(actions[name], role="primary", text="Play")
            if name == "play"
            else action_button(actions[name])
            for name in _BUTTONS
        }
        self.slider = Slider("Step", "Drag to any step of the run")
        self.slider.valueChanged.connect(lambda notch: playback.seek(notch * self._steps_a_notch))
        self.speed = Slider("Speed", "How fast Play goes")
        self.speed.setRange(0, len(SPEEDS) - 1)
        self.speed.setFixedWidth(120)
        self.speed.valueChanged.connect(lambda notch: playback.set_speed(SPEEDS[notch]))
        self._speed_text, self.status = label(role="muted"), label(name="Status")
        self.status.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.status.setContentsMargins(6, 0, 0, 0)
        controls = row(
            row(*self.buttons.values(), spacing=2),
            self.slider,
            self.speed,
            self._speed_text,
            for_presenting,
            spacing=16,
        )
        self.setLayout(column(controls, self.status, spacing=3))
        self.magnify(1.0)
        playback.state_changed.connect(self._refresh)
        for name in _BUTTONS:
            actions[name].visibleChanged.connect(self._show_buttons)

    def magnify(self, factor: float, slim: bool = False) -> None:
        """Scale the controls. With `slim` they are one row, with the presentation's buttons."""
        self.status.setVisible(not slim)
        self._slim = slim
        self._show_buttons()
        self._for_presenting.setVisible(slim)
        self._speed_text.setVisible(not slim)
        for widget in (*self.findChildren(QLabel), *self.findChildren(QToolButton)):
            scale_font(widget, 1.15 if widget is self.status else factor)
        for button in self.findChildren(QToolButton):
            button.setIconSize(QSize(22, 22) * factor)
        self.buttons["play"].setFixedWidth(round(88 * factor))
        self._speed_text.setFixedWidth(
            self._speed_text.fontMetrics().horizontalAdvance("1,000,000 steps/s ")
        )

    def _show_buttons(self) -> None:
        for name, button in self.buttons.items():
            is_spare = self._slim and name in _SPARE_BUTTONS
            button.setVisible(button.defaultAction().isVisible() and not is_spare)

    def _refresh(self) -> None:
        playback, snapshot = self._playback, self._playback.frame.snapshot
        self.status.setText(status_of(playback))
        face = "Pause" if playback.running else "Go on" if playback.at_limit else "Play"
        self._play_action.setIconText(face)
        icon = "pause" if playback.running else "play"
        self._look.give_icon(self._play_action, icon, on_accent=True)
        self._speed_text.setText(
            "flat out" if playback.speed == math.inf else f"{playback.speed:,} steps/s"
        )
        with QSignalBlocker(self.speed):
            self.speed.setValue(SPEEDS.index(playback.speed))
        self.slider.setEnabled(not playback.obstacle)
        if snapshot is not None and not self.slider.isSliderDown():
            self._steps_a_notch = snapshot.length // _MOST_NOTCHES + 1
            with QSignalBlocker(self.slider):
                self.slider.setRange(0, math.ceil(snapshot.length / self._steps_a_notch))
                self.slider.setValue(min(playback.position, snapshot.length) // self._steps_a_notch)
