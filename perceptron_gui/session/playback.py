"""The cursor on the run: playing, stepping, and starting anew when the document changes."""

import math
import time
from collections.abc import Iterator, Mapping
from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from perceptron_gui.base.errors import InputError
from perceptron_gui.base.limits import MAX_EPOCHS
from perceptron_gui.document import edits
from perceptron_gui.document.edits import Edit, Effect
from perceptron_gui.document.project import Project
from perceptron_gui.document.scene import THE_END, Cursor, Scene
from perceptron_gui.explain.step_parts import Stage
from perceptron_gui.learning.model import Outcome
from perceptron_gui.learning.rules.rule import Ending
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import END, Timeline
from perceptron_gui.runs.visits import visited_rows
from perceptron_gui.runs.worker import Move, Worker
from perceptron_gui.session.document import Document
from perceptron_gui.session.frame import Frame

SPEEDS = (0.5, 1, 2, 4, 8, 15, 30, 60, 150, 500, 2_000, 10_000, 100_000, 1_000_000, math.inf)
"""The playing speeds on offer, in steps a second."""

_FAULT = "Training stopped on an error. Press Home to start again."
_FASTEST_READABLE = 150
_FASTEST_FOR_PICTURES = 60
_FRAME_MILLISECONDS = 15
_MOST_STEPS_LISTED = 1000
_PATIENCE_SECONDS = 0.015
"""How long a gesture waits for the worker, so that small runs answer within the same frame."""
_CATCH_UP_SECONDS = 5.0


def _takes_small_steps(project: Project) -> bool:
    return project.settings.rule_for(len(project.styles)).ending is Ending.LIMIT


def speed_for(project: Project) -> float:
    """Choose a speed that can be followed.

    An epoch then takes a few seconds, and a whole run of small steps half a minute.
    """
    settings, wanted = project.run_settings, len(project.data) / 7
    if _takes_small_steps(project):
        batch = settings.rule_for(len(project.styles)).batch
        steps = 1 if batch else math.ceil(len(project.data) / settings.batch_size)
        wanted = settings.epochs * steps / 30
    if project.data.image:  # The first few hundred pictures make the templates.
        wanted = min(wanted, _FASTEST_FOR_PICTURES)
    return next(speed for speed in SPEEDS[2:] if speed >= wanted)


def _move_to(step: int, looking_ahead: bool = False) -> Move:
    def move(timeline: Timeline) -> Iterator[bool]:
        yield from timeline.walk(step)
        if looking_ahead:
            timeline.look_ahead()

    return move


class Playback(QObject):
    """The owner of the worker, which publishes each `frame` while anything moves."""

    frame_changed = Signal()
    state_changed = Signal()
    speed_changed = Signal()
    problem_changed = Signal()

    def __init__(self, parent: QObject, document: Document) -> None:
        super().__init__(parent)
        self._last_problem = "", False
        self.playing = False
        self.busy = False
        self.live_fit = False
        self.stage: Stage | None = None
        """The stage that was asked for. The frame has it once the worker has looked ahead."""
        self.carried: tuple[float, ...] | None = None
        self.picked_from: Run | None = None
        """The run whose steps this one repeats, if it was made by picking a point."""
        self.frame = Frame(document.project, Run.of(document.project))
        self._document = document
        self._worker = Worker()
        self._chosen_speeds: dict[bool, float | None] = {}
        """The user's speed for rules that take small steps (True), and for the others (False)."""
        self._goal: int | None = None
        self._moves_on = False
        """Whether the last order was to move from wherever the cursor gets to."""
        self._until = END
        """The step at which playing stops."""
        self._steps_owed = self._last_tick = 0.0
        self._timer = QTimer(self, interval=_FRAME_MILLISECONDS)
        self._timer.setTimerType(Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        document.scenes.cursor, document.scenes.await_cursor = self._cursor, self.await_cursor
        document.opened.connect(self._open)
        document.edited.connect(self._follow_edit)

    @property
    def chosen_speed(self) -> float | None:
        return self._chosen_speeds.get(_takes_small_steps(self.frame.project))

    @property
    def speed(self) -> float:
        return self.chosen_speed or speed_for(self.frame.project)

    @property
    def obstacle(self) -> str:
        """The reason why there is nothing to train, or "" if there is something."""
        if self.frame.problem or len(self.frame.run.data):
            return self.frame.problem
        return "No points yet. Click the plane to add some."

    @property
    def running(self) -> bool:
        """Whether Pause has anything to stop. Before the first frame, it has nowhere to stop."""
        on_its_way = self.frame.snapshot is not None and self.destination > self.frame.step
        return self.playing or self.destination == END or on_its_way

    @property
    def too_fast(self) -> bool:
        """Whether many steps pass in each frame, so that what belongs to one would only flicker."""
        return self.destination == END or (self.playing and self.speed > _FASTEST_READABLE)

    @property
    def at_limit(self) -> bool:
        snapshot = self.frame.snapshot
        if not (
            snapshot and snapshot.step and "epochs" in snapshot.model.settings.named_rule.options
        ):
            return False
        return snapshot.outcome in (Outcome.LIMIT, Outcome.FINISHED)

    @property
    def destination(self) -> int:
        """The step that a seek is on its way to, or else the one on screen."""
        return self._goal if self.busy and self._goal is not None else self.frame.step

    @property
    def position(self) -> int:
        """The `destination`, or the step on screen while the end of the run has no number yet."""
        return self.frame.step if self.destination == END else self.destination

    def toggle(self) -> None:
        if self.running:
            self.pause()
        else:
            self.play()

    def play(self, until: int = END) -> None:
        if self.obstacle:
            return
        if self.at_limit:
            self._document.raise_limit(epochs=min(2 * self.frame.run.settings.epochs, MAX_EPOCHS))
        elif self.frame.snapshot and self.frame.snapshot.finished:
            self.seek(0)
        self.playing, self.stage, self._moves_on, self._until = True, None, False, until
        self._steps_owed, self._last_tick = 1.0, time.perf_counter()
        self._tick()

    def pause(self) -> None:
        """Stop on the step that is on screen, even if the worker has got further."""
        self.seek(self.frame.step if self.frame.snapshot else self.position)

    def seek(self, step: int, stage: Stage | None = None) -> None:
        """Go to a step. With a `stage`, also show that much of the step after it."""
        self.playing, self._goal, self.stage, self._moves_on = False, step, stage, False
        self._worker.go(self.frame.run, _move_to(step, looking_ahead=stage is not None))
        self._publish_frame(_PATIENCE_SECONDS)

    def forget_later_epochs(self) -> None:
        """Take the epochs after the cursor off the charts, as if it had never passed them."""
        snapshot, step, stage = self.frame.snapshot, self.position, self.stage
        if snapshot and snapshot.history.epochs > step // snapshot.epoch_steps:
            self._start_run(step)
            if stage:
                self.seek(step, stage)

    def await_cursor(self) -> None:
        """Wait for a move such as Next Mistake, which has no `destination` until it is made."""
        if self.busy and self._moves_on:
            self._publish_frame(_CATCH_UP_SECONDS)

    def to_end(self) -> None:
        self.seek(END)

    def try_settings(self, changes: Mapping[str, object]) -> None:
        """Change these settings, and go to the end of the run that they give."""
        self._document.change_settings(**changes)
        self.to_end()

    def reset(self) -> None:
        if self.carried is None:
            self.seek(0)
        else:
            self.playing, self.carried = False, None
            self._start_run(0)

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

    def pick(self, row: int) -> None:
        """Make a row of `project.split.shown` the next step, as an edit that can be undone."""
        self._pause_if_open_ended()
        self._document.edit("Pick Point", partial(self._picked, row))

    def set_speed(self, speed: float) -> None:
        was_flat_out = self.playing and self.speed == math.inf
        self._chosen_speeds[_takes_small_steps(self.frame.project)] = speed
        if was_flat_out:
            self.pause()
            self.play(self._until)
        self.speed_changed.emit()
        self.state_changed.emit()

    def shift_speed(self, notches: int) -> None:
        self.set_speed(SPEEDS[min(max(SPEEDS.index(self.speed) + notches, 0), len(SPEEDS) - 1)])

    def toggle_live_fit(self) -> None:
        self.live_fit = not self.live_fit
        if self.live_fit:
            self.to_end()

    def show_only(self, frame: Frame, playing: bool = False) -> None:
        """Show a frame that was trained elsewhere. The worker ends, so this is for exports."""
        self.close()
        self.frame, self.playing, self.busy = frame, playing, False
        self.frame_changed.emit()
        self.state_changed.emit()

    def close(self) -> None:
        self._timer.stop()
        self._worker.close()

    def _pause_if_open_ended(self) -> None:
        """Stop playing, or training to the end, so that there is a step to go on from."""
        if self.playing or self.destination == END:
            self.pause()

    def _move(self, move: Move) -> None:
        self._pause_if_open_ended()
        if self.destination <= self.frame.step:  # Otherwise the move follows a seek under way.
            self._goal = None
        self.stage, self._moves_on = None, True
        self._worker.then(move)
        self._publish_frame(_PATIENCE_SECONDS)

    def _picked(self, row: int, project: Project) -> Edit:
        if self.position > _MOST_STEPS_LISTED:
            raise InputError(
                f"Points can be picked only in the first {_MOST_STEPS_LISTED:,} steps. "
                "Go back, or press Home."
            )
        return edits.pick(project, row, visited_rows(self.frame.run, self.position))

    def _open(self, scene: Scene) -> None:
        self.playing, self.carried = False, scene.carried
        wanted = scene.display.speed if scene.display else None
        chosen = wanted and next(speed for speed in SPEEDS if speed >= wanted)
        self._chosen_speeds = {_takes_small_steps(scene.project): chosen}
        self._start_run(scene.step)

    def _cursor(self) -> Cursor:
        return Cursor(min(self.destination, THE_END), self.carried)

    def _follow_edit(self, effect: Effect | Cursor) -> None:
        """Start the edited project's run, at the step that the edit's effect calls for."""
        if isinstance(effect, Cursor):
            self.playing, self.carried = False, effect.carried
            self._start_run(effect.step, continues=True)
            return
        if effect is Effect.STEP_ON:
            self._start_run(len(self._document.project.settings.order), picked_from=self.frame.run)
            return
        step = self.destination
        if effect is Effect.CARRY:
            step = self._carry(step)
        elif effect is not Effect.KEEP_PLACE:
            self.playing, self.carried, step = False, None, 0
        if self.live_fit and effect is not Effect.SHOW_START:
            step = END
        self._start_run(step, continues=effect is Effect.KEEP_PLACE)

    def _carry(self, step: int) -> int:
        """Let the next run go on from the weights on screen, and return the step to show."""
        snapshot, start = self.frame.snapshot, self.frame.model.start
        if snapshot is not None and snapshot.updates:
            if start is None or snapshot.divergence:
                # There are no weights to go on from, so the run is made again, as far as it was.
                return END if snapshot.finished else step
            self.carried = tuple(start.tolist())
        return END if step == END else 0

    def _start_run(
        self, step: int, continues: bool = False, picked_from: Run | None = None
    ) -> None:
        project, self.picked_from, self.stage = self._document.project, picked_from, None
        step, self._moves_on = END if step == THE_END else step, False
        self.frame, self._goal = Frame(project, Run.of(project, self.carried)), step
        self._worker.go(self.frame.run, _move_to(step), continues)
        self._publish_frame(_PATIENCE_SECONDS, is_new=True)

    def _tick(self) -> None:
        """Publish the worker's progress and, while playing, ask for the steps that are due."""
        self._publish_frame()
        now = time.perf_counter()
        elapsed, self._last_tick = min(now - self._last_tick, 0.1), now
        # A large set's frames come seldom. Fast play keeps its speed, and slow play waits for each.
        if not self.playing or (self.busy and not self.too_fast):
            return
        owed = min(self._steps_owed + self.speed * elapsed, max(self.speed, 2))
        self._steps_owed = owed if self.speed < math.inf else END
        if self._steps_owed >= 1 and not self.busy:
            steps, self._steps_owed = divmod(self._steps_owed, 1)
            self._goal, self.busy = None, True
            self._worker.go(
                self.frame.run, _move_to(min(self.frame.step + int(steps), self._until))
            )

    def _publish_frame(self, patience: float = 0.0, is_new: bool = False) -> None:
        """Make `frame` from the worker's latest snapshot, waiting up to `patience` seconds."""
        news, self.busy = self._worker.take(patience)
        project, run = self.frame.project, self.frame.run
        if isinstance(news, Exception):
            self.playing = False
            self.frame = Frame(
                project, run, problem=str(news) if isinstance(news, InputError) else _FAULT
            )
        elif news is not None:
            self.playing = self.playing and not news.finished and news.step < self._until
            if news.finished:
                self._document.scenes.note_the_end(news.step)
            if self.stage and not self.busy and news.upcoming is None:
                self.stage = None
            self.frame = Frame(project, run, news, stage=None if self.busy else self.stage)
        if not (self.playing or self.busy):
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start()
        if is_new or news is not None:
            self.frame_changed.emit()
        if self._last_problem != (problem := (self.frame.problem, self.frame.diverged)):
            self._last_problem = problem
            self.problem_changed.emit()
        self.state_changed.emit()
        if isinstance(news, Exception) and not isinstance(news, InputError):
            raise news
