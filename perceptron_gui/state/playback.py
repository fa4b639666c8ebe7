"""The cursor on the run: playing, stepping, and starting anew when the document changes."""

import math
import time
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QObject, Qt, QTimer, Signal

from perceptron_gui.core.dataset import Dataset
from perceptron_gui.core.errors import InputError
from perceptron_gui.core.inputs import any_two_classes
from perceptron_gui.core.limits import MAX_EPOCHS
from perceptron_gui.core.project import Project
from perceptron_gui.engine.snapshot import Run
from perceptron_gui.engine.timeline import END, Timeline
from perceptron_gui.engine.worker import Move, Worker
from perceptron_gui.files.project_file import Saved
from perceptron_gui.state.document import Document
from perceptron_gui.state.frame import Frame

SPEEDS = (0.5, 1, 2, 4, 8, 15, 30, 60, 150, 500, 2_000, 10_000, 100_000, 1_000_000, math.inf)
"""Steps a second."""

_FAULT = "Training stopped on an error. Press Home to start again."
_FASTEST_READABLE = 150
_FRAME_MILLISECONDS = 15
_PATIENCE_SECONDS = 0.015
"""How long a gesture waits for the worker, so that small runs answer within the same frame."""


_Place = tuple[tuple[float, ...] | None, int]
"""The carried weights and the step."""


def _to(step: int) -> Move:
    return lambda timeline: timeline.walk(step)


class Playback(QObject):
    """Owns the worker and publishes `frame`. Its timer runs only while something moves."""

    frame_changed = Signal()
    state_changed = Signal()
    problem_changed = Signal()

    def __init__(self, parent: QObject, document: Document) -> None:
        super().__init__(parent)
        self.playing = False
        self.busy = False
        self.live_fit = False
        self.speed: float = SPEEDS[3]
        self.carried: tuple[float, ...] | None = None
        self.frame = Frame(document.project, self._run_of(document.project))
        self._document = document
        self._worker = Worker()
        self._goal: int | None = None
        self._left_at: WeakKeyDictionary[Project, _Place] = WeakKeyDictionary()
        self._going_on = False
        self._steps_owed = self._last_tick = 0.0
        self._timer = QTimer(self, interval=_FRAME_MILLISECONDS)
        self._timer.setTimerType(Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        document.opened.connect(self._open)
        document.edited.connect(self._follow_edit)

    @property
    def obstacle(self) -> str:
        """Why there is nothing to train, if so."""
        if self.frame.problem or any_two_classes(self.frame.run.data):
            return self.frame.problem
        if len(self.frame.run.data):
            return "Add points of another class: a perceptron needs two."
        return "No points yet. Click the plane to add some."

    @property
    def running(self) -> bool:
        """Whether Pause has anything to stop."""
        return self.playing or self.destination > self.frame.step

    @property
    def racing(self) -> bool:
        """Whether many steps pass in each frame, so that what belongs to one would only flicker."""
        return self.destination == END or (self.playing and self.speed > _FASTEST_READABLE)

    @property
    def at_limit(self) -> bool:
        snapshot = self.frame.snapshot
        return bool(snapshot and snapshot.step and snapshot.finished and not snapshot.converged)

    @property
    def destination(self) -> int:
        """The step that a seek is on its way to, or else the one on screen."""
        return self._goal if self.busy and self._goal is not None else self.frame.step

    @property
    def position(self) -> int:
        """The destination, but for the end of the run, which has no number until it is reached."""
        return self.frame.step if self.destination == END else self.destination

    def toggle(self) -> None:
        if self.running:
            self.pause()
        else:
            self.play()

    def play(self) -> None:
        if self.obstacle:
            return
        if self.at_limit:
            self._raise_limit()
        elif self.frame.snapshot and self.frame.snapshot.converged:
            self.seek(0)
        self.playing, self._steps_owed, self._last_tick = True, 1.0, time.perf_counter()
        self._tick()

    def pause(self) -> None:
        """Stop on the step that is on screen, even if the worker has got further."""
        self.seek(self.frame.step)

    def seek(self, step: int) -> None:
        self.playing, self._goal = False, step
        self._worker.go(self.frame.run, _to(step))
        self._collect(_PATIENCE_SECONDS)

    def to_end(self) -> None:
        self.seek(END)

    def reset(self) -> None:
        if self.carried is None:
            self.seek(0)
        else:
            self.playing, self.carried = False, None
            self._start(0)

    def step_by(self, steps: int) -> None:
        self._move(lambda timeline: timeline.walk(timeline.step + steps))

    def next_epoch(self) -> None:
        self._move(lambda line: line.walk((line.step // line.epoch_steps + 1) * line.epoch_steps))

    def previous_epoch(self) -> None:
        self._move(lambda line: line.walk((line.step - 1) // line.epoch_steps * line.epoch_steps))

    def next_mistake(self) -> None:
        self._move(Timeline.walk_to_next_mistake)

    def previous_mistake(self) -> None:
        self._move(Timeline.walk_to_previous_mistake)

    def set_speed(self, speed: float) -> None:
        was_flat_out, self.speed = self.playing and self.speed == math.inf, speed
        if was_flat_out:
            self.pause()
            self.play()
        self.state_changed.emit()

    def shift_speed(self, notches: int) -> None:
        self.set_speed(SPEEDS[min(max(SPEEDS.index(self.speed) + notches, 0), len(SPEEDS) - 1)])

    def set_live_fit(self, on: bool) -> None:
        self.live_fit = on
        if on:
            self.to_end()

    def close(self) -> None:
        self._timer.stop()
        self._worker.close()

    def _move(self, move: Move) -> None:
        if self.running:
            self.pause()
        self._goal = None
        self._worker.then(move)
        self._collect(_PATIENCE_SECONDS)

    def _raise_limit(self) -> None:
        untouched, self._going_on = not self._document.unsaved, True
        self._document.change_settings(epochs=min(2 * self.frame.run.settings.epochs, MAX_EPOCHS))
        self._going_on = False
        if untouched:  # Watching for longer is not work to save.
            self._document.undo_stack.setClean()

    def _open(self, saved: Saved) -> None:
        self.playing, self.carried = False, saved.carried
        # Slow enough to follow, yet an epoch takes seconds.
        self.speed = next(speed for speed in SPEEDS[2:] if speed >= len(saved.project.data) / 7)
        self._start(saved.step)

    def _follow_edit(self) -> None:
        before, after = self.frame.project, self._document.project
        goal = self.frame.step if self.playing else self.destination
        self._left_at[before] = self.carried, goal
        restarts = _restarts(before, after) and not self._going_on
        if not restarts and _same_points(before.split.train, after.split.train):
            same_history = _same_points(before.split.test, after.split.test)
            self._start(goal, continues=self.frame.run if same_history else None)
            return
        self.playing &= not restarts
        if after in self._left_at:  # Undo and redo bring a project's run back with it.
            self.carried, step = self._left_at[after]
        elif restarts:
            # Live fit would whisk away weights that were just typed or dragged.
            old, new = before.settings, after.settings
            by_hand = not isinstance(new.init, str) and (new.init != old.init or new == old)
            self.carried, step = None, END if self.live_fit and not by_hand else 0
        else:
            if self.frame.updates:
                self.carried = tuple(self.frame.model.matrix.ravel().tolist())
            step = END if self.live_fit or goal == END else 0
        self._start(step)

    def _start(self, step: int, continues: Run | None = None) -> None:
        project = self._document.project
        self.frame, self._goal = Frame(project, self._run_of(project)), step
        self._worker.go(self.frame.run, _to(step), continues)
        self._collect(_PATIENCE_SECONDS, is_new=True)

    def _run_of(self, project: Project) -> Run:
        settings = project.settings
        if self.carried is not None:
            settings = replace(settings, init=self.carried)
        return Run(project.split.train, settings, project.split.test)

    def _tick(self) -> None:
        self._collect()
        now = time.perf_counter()
        elapsed, self._last_tick = min(now - self._last_tick, 0.1), now
        if not self.playing or self.busy:
            return
        self._steps_owed += self.speed * elapsed if self.speed < math.inf else END
        if self._steps_owed >= 1:
            steps, self._steps_owed = divmod(self._steps_owed, 1)
            self._goal, self.busy = min(self.frame.step + int(steps), END), True
            self._worker.go(self.frame.run, _to(self._goal))

    def _collect(self, patience: float = 0.0, is_new: bool = False) -> None:
        news, self.busy = self._worker.take(patience)
        project, run, problem = self.frame.project, self.frame.run, self.frame.problem
        if isinstance(news, Exception):
            self.playing = False
            self.frame = Frame(
                project, run, problem=str(news) if isinstance(news, InputError) else _FAULT
            )
        elif news is not None:
            self.playing = self.playing and not news.finished
            self.frame = Frame(project, run, news)
        if not (self.playing or self.busy):
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start()
        if is_new or news is not None:
            self.frame_changed.emit()
        if problem != self.frame.problem:
            self.problem_changed.emit()
        self.state_changed.emit()
        if isinstance(news, Exception) and not isinstance(news, InputError):
            raise news


def _restarts(before: Project, after: Project) -> bool:
    """Settings count by identity: setting the same starting weights again goes back to them."""
    return (
        before.settings is not after.settings
        or before.weight_meaning != after.weight_meaning
        or before.test_share != after.test_share
    )


def _same_points(first: Dataset | None, second: Dataset | None) -> bool:
    if first is None or second is None:
        return first is second
    pairs = (first.labels, second.labels), (first.points, second.points)
    return all(old is new or np.array_equal(old, new) for old, new in pairs)
