"""What a clicker's two buttons do: they go through a scene's action, and then to the next scene."""

from enum import Enum, auto

from PySide6.QtCore import QObject, Signal

from perceptron_gui.document.scene import THE_END, Action, Show
from perceptron_gui.explain.step_parts import Stage, stages
from perceptron_gui.runs.timeline import END
from perceptron_gui.session.beats import Beats
from perceptron_gui.session.document import Document
from perceptron_gui.session.options import Options
from perceptron_gui.session.playback import Playback
from perceptron_gui.text.numbers import counted

_AN_EARLIER_RUN = object()
_MOST_STEPS_BY_HAND = 20
"""An action that goes further is played, however its author got there."""


class Cue(Enum):
    """What the forward button does next."""

    STEP = auto()
    PLAY = auto()
    SKIP = auto()
    CONCLUDE = auto()
    NEXT_SCENE = auto()
    END = auto()


class Clicker(QObject):
    """The buttons go by where the cursor is, so any other key may be used between two presses."""

    changed = Signal()

    def __init__(
        self,
        parent: QObject,
        document: Document,
        playback: Playback,
        beats: Beats,
        options: Options,
    ) -> None:
        super().__init__(parent)
        self._scenes, self._playback, self._beats = document.scenes, playback, beats
        self._options = options
        self._concluded_in: object = None
        """The run in which the scene came to its conclusion. Only moving in it takes that back."""
        self._has_played = False
        self._last_told: object = None
        document.opened.connect(self._begin)
        document.changed.connect(self._follow)
        playback.state_changed.connect(self._follow)

    @property
    def action(self) -> Action | None:
        """The scene's action, unless its start has since been moved past that."""
        action = self._scenes.lecture.scene.action
        return action if action and self._end_of(action) > self._start else None

    @property
    def is_concluded(self) -> bool:
        """Whether the scene has done all that it does."""
        if self._concluded_in is not None:
            return True
        return not (self.action or self._scenes.lecture.scene.conclusion)

    @property
    def is_asking(self) -> bool:
        """Whether a question is on screen, whose conclusion is still to come."""
        return bool(self._scenes.lecture.scene.conclusion) and not self.is_concluded

    @property
    def caption(self) -> str:
        scene = self._scenes.lecture.scene
        return (self.is_concluded and scene.conclusion) or scene.caption

    @property
    def cue(self) -> Cue:
        lecture, action = self._scenes.lecture, self.action
        if len(lecture.scenes) == 1 and not (action or lecture.scene.conclusion):
            return Cue.STEP
        if self.is_concluded:
            return Cue.NEXT_SCENE if lecture.current + 1 < len(lecture.scenes) else Cue.END
        if action is None:
            return Cue.CONCLUDE
        return Cue.SKIP if self._playback.running else Cue.PLAY if action.plays else Cue.STEP

    @property
    def can_go_back(self) -> bool:
        lecture = self._scenes.lecture
        return bool(
            lecture.current or self._has_begun or (self.cue is Cue.STEP and not self.action)
        )

    def pick_the_point_in_question(self) -> None:
        """Give a scene that has just opened at its start the beat that it opens on."""
        if self._start == self._place < self._opening:
            self._go_to(*self._opening)

    def forward(self) -> None:
        cue, action, playback = self.cue, self.action, self._playback
        if cue is Cue.NEXT_SCENE:
            self._scenes.go_to(self._scenes.lecture.current + 1)
        elif cue is Cue.CONCLUDE:
            self._concluded_in = playback.frame.run
        elif action and cue is not Cue.END and self._place < self._start:
            self._go_to(*self._opening)
        elif action and cue is Cue.SKIP:
            self._go_to_the_end_of(action)
        elif action and cue is Cue.PLAY:
            playback.play(until=END if action.step == THE_END else action.step)
        elif cue is Cue.STEP:
            self._beats.forward()
        self._follow()

    def back(self) -> None:
        action, lecture, playback = self.action, self._scenes.lecture, self._playback
        if self._has_begun:
            self._concluded_in = None
            if action and (action.plays or playback.running):
                self._go_to(*self._opening)
            elif action and self._place > self._end_of(action):
                self._go_to_the_end_of(action)
            elif action:
                self._beats.back()
            if action:
                playback.forget_later_epochs()
        elif lecture.current:
            self._scenes.go_to(lecture.current - 1)
            # A scene that was improvised on comes back as it was left.
            is_as_prepared = lecture.current - 1 not in self._scenes.improvised
            if self.action and is_as_prepared and self._place < self._end_of(self.action):
                self._go_to_the_end_of(self.action)
            if not (self.action and is_as_prepared):
                self._concluded_in = _AN_EARLIER_RUN
        elif self.cue is Cue.STEP and not action:
            self._beats.back()
        self._follow()

    def recorded(self) -> Action | None:
        """Return what has been done since the scene's start, as an action."""
        (step, beats), snapshot = self._place, self._playback.frame.snapshot
        if (step, beats) <= self._start or self._scenes.start.carried != self._playback.carried:
            return None
        if self._has_played or step - self._start[0] > _MOST_STEPS_BY_HAND:
            is_the_end = self._playback.destination == END or (snapshot and snapshot.finished)
            return Action(THE_END if is_the_end else step, plays=True)
        return Action(step, beats)

    def in_words(self, action: Action) -> str:
        if action.plays:
            return (
                "plays to the end" if action.step == THE_END else f"plays to step {action.step:,}"
            )
        parts = (
            counted(n, unit)
            for n, unit in ((action.step - self._start[0], "step"), (action.beats, "beat"))
            if n
        )
        return f"takes {' and '.join(parts)}"

    @property
    def _has_begun(self) -> bool:
        """Whether the scene has done anything that the back button undoes."""
        if self.action:
            return self._place > self._opening or self._playback.running
        return self._concluded_in is not None and bool(self._scenes.lecture.scene.conclusion)

    @property
    def _start(self) -> tuple[int, int]:
        return self._scenes.start.step, 0

    @property
    def _opening(self) -> tuple[int, int]:
        start = self._scenes.start
        is_picked = self._scenes.lecture.scene.at(start).asks_about_the_next_point
        return start.step, int(is_picked and bool(self._stages()))

    @property
    def _place(self) -> tuple[int, int]:
        """The step that was last asked for, and how many beats of the next one."""
        return self._playback.position, self._beats_up_to(self._playback.stage)

    def _stages(self) -> list[Stage]:
        is_on = Show.BEATS in self._options.shown
        return stages(self._playback.frame.run.settings) if is_on else []

    def _beats_up_to(self, stage: Stage | None) -> int:
        return sum(not each.is_past(stage) for each in self._stages()) if stage else 0

    def _end_of(self, action: Action) -> tuple[int, int]:
        """Return where an action ends. With beats off, a part of a step is all of it."""
        if action.beats > len(self._stages()):
            return action.step + 1, 0
        return action.step, action.beats

    def _go_to_the_end_of(self, action: Action) -> None:
        self._go_to(*self._end_of(action))

    def _go_to(self, step: int, beats: int) -> None:
        self._playback.seek(
            END if step == THE_END else step, self._stages()[beats - 1] if beats else None
        )

    def _begin(self) -> None:
        self._concluded_in, self._has_played = None, False
        self._follow()

    def _follow(self) -> None:
        playback, frame = self._playback, self._playback.frame
        self._has_played = playback.playing or (self._has_played and self._place > self._start)
        if (action := self.action) and frame.snapshot and self._concluded_in in (None, frame.run):
            shown = frame.step, self._beats_up_to(frame.stage)
            has_arrived = frame.snapshot.finished or shown >= self._end_of(action)
            is_leaving = playback.busy and playback.destination < frame.step
            self._concluded_in = frame.run if has_arrived and not is_leaving else None
        if (state := (self.cue, self.caption, self.can_go_back)) != self._last_told:
            self._last_told = state
            self.changed.emit()
