"""The bar that shows where a lecture has got to, with its caption and buttons."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QFrame, QLabel, QSizePolicy, QWidget

from perceptron_gui.document.scene import THE_END, Show
from perceptron_gui.session.clicker import Cue
from perceptron_gui.session.scenes import Scenes
from perceptron_gui.session.session import Session
from perceptron_gui.ui.widgets.actions import Actions
from perceptron_gui.ui.widgets.controls import action_button, scale_font
from perceptron_gui.ui.widgets.layouts import column, label, row

_CUES = {
    Cue.STEP: "Next step",
    Cue.PLAY: "Run it",
    Cue.SKIP: "Skip ahead",
    Cue.CONCLUDE: "Answer",
    Cue.NEXT_SCENE: "Next scene",
    Cue.END: "The end",
}


def start_of(scenes: Scenes) -> str:
    """Say where the scene on screen starts, as in "at step 4"."""
    start = scenes.start
    place = "at the end" if start.step == THE_END else f"at step {start.step:,}"
    if start.carried == scenes.cursor().carried:
        return place
    return f"{place}, from other weights"


class Pager(QWidget):
    """The clicker's two buttons, of which the forward one says what it will do."""

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._session = session
        self.place = action_button(actions["scene-list"], text="Scenes")
        self.place.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
        self.buttons = [action_button(actions["previous-scene"])]
        self.buttons.append(action_button(actions["next-scene"], "outlined", "Next"))
        self.buttons[1].installEventFilter(self)
        self.setLayout(row(self.buttons[0], self.place, self.buttons[1], spacing=2))
        session.document.changed.connect(self._refresh)
        session.clicker.changed.connect(self._refresh)
        session.options.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        lecture, cue = self._session.document.scenes.lecture, self._session.clicker.cue
        self.place.defaultAction().setIconText(f"{lecture.current + 1} of {len(lecture.scenes)}")
        is_a_beat = cue is Cue.STEP and Show.BEATS in self._session.options.shown
        self.buttons[1].defaultAction().setIconText("Next beat" if is_a_beat else _CUES[cue])
        self.setVisible(lecture.is_prepared)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Give the forward button room for any cue, so that it stays under the pointer."""
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.Polish):
            metrics = self.buttons[1].fontMetrics()
            widest = max(map(metrics.horizontalAdvance, _CUES.values()))
            self.buttons[1].setFixedWidth(widest + 3 * metrics.height())
        return False


class _WholeOrBlank(QLabel):
    """A remark that asks for no room, and is not drawn where it would be cut."""

    def __init__(self) -> None:
        super().__init__(alignment=Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setProperty("role", "muted")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setContentsMargins(0, 0, 6, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.sizeHint().width() <= self.width():
            super().paintEvent(event)


class SceneBar(QFrame):
    """The bar above the plane, which appears once a project has a caption or a second scene."""

    def __init__(self, session: Session, actions: Actions) -> None:
        super().__init__()
        self._document, self._clicker = session.document, session.clicker
        self.start = _WholeOrBlank()
        self.start.setAccessibleName("Start")
        self.start_here = action_button(actions["start-here"], text="Start here")
        self.record = action_button(actions["record"], text="Record")
        self.caption, self.pager = label(wrap=True, name="Caption"), Pager(session, actions)
        self.caption.setContentsMargins(6, 0, 2, 2)
        scale_font(self.caption, 1.1)
        buttons = row(
            self.pager,
            self.start,
            self.start_here,
            self.record,
            *(action_button(actions[name]) for name in ("caption", "add-scene")),
            action_button(actions["present"], text="Present"),
            spacing=2,
            growing=self.start,
        )
        self.setProperty("role", "note")
        self.setMinimumWidth(1)  # A button that comes and goes must not move the panes.
        self.setLayout(column(buttons, self.caption, spacing=0, margin=4))
        session.document.changed.connect(self._refresh)
        session.clicker.changed.connect(self._refresh)
        session.playback.state_changed.connect(self._show_start)
        self.hide()

    def _refresh(self) -> None:
        lecture = self._document.scenes.lecture
        self.caption.setText(self._clicker.caption or "No caption yet. Press F2 to write one.")
        self.setVisible(lecture.is_prepared)
        self._show_start()

    def _show_start(self) -> None:
        """Say what the scene does, except in a built-in lesson, which nobody is preparing."""
        scenes = self._document.scenes
        clicker, is_own = self._clicker, not scenes.is_lesson
        action, done = clicker.action, clicker.recorded()
        # Rehearsing the action is no reason to offer another.
        is_new = is_own and not (
            action
            and done
            and (done.step, done.beats) <= (action.step, action.beats)
            and done.plays == action.plays
        )
        if scenes.scene_is_new:
            self.start.setText("Starts where you leave it")
        elif is_own and (action or scenes.is_away_from_start):
            self.start.setText(
                f"Starts {start_of(scenes)}" + (f", {clicker.in_words(action)}" if action else "")
            )
        else:
            self.start.clear()
        self.start_here.setVisible(is_new and scenes.is_away_from_start)
        self.record.setVisible(is_new and done is not None)
