"""The bar that shows where a lecture has got to, with its buttons and its caption's dialog."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QPaintEvent, QShortcut
from PySide6.QtWidgets import QFrame, QLabel, QPlainTextEdit, QSizePolicy, QWidget

from perceptron_gui.base.limits import MAX_CAPTION
from perceptron_gui.document.scene import THE_END
from perceptron_gui.session.document import Document
from perceptron_gui.session.scenes import Scenes
from perceptron_gui.session.session import Session
from perceptron_gui.text.numbers import counted
from perceptron_gui.ui.dialogs.prompts import Dialog, answer
from perceptron_gui.ui.widgets.actions import Actions
from perceptron_gui.ui.widgets.controls import action_button, described, scale_font
from perceptron_gui.ui.widgets.layouts import column, label, row


def start_of(scenes: Scenes) -> str:
    """Say where the scene on screen starts, as in "at step 4"."""
    start = scenes.start
    place = "at the end" if start.step == THE_END else f"at step {start.step:,}"
    if start.carried == scenes.cursor().carried:
        return place
    return f"{place}, from other weights"


class Pager(QWidget):
    def __init__(self, document: Document, actions: Actions) -> None:
        super().__init__()
        self._document = document
        self.place = label(role="heading", name="Scene")
        self.buttons = [action_button(actions[f"{way}-scene"]) for way in ("previous", "next")]
        self.setLayout(row(self.buttons[0], self.place, self.buttons[1], spacing=2))
        document.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        lecture = self._document.scenes.lecture
        self.place.setText(f"Scene {lecture.current + 1} of {len(lecture.scenes)}")
        self.setHidden(len(lecture.scenes) == 1)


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
        self._document = document = session.document
        self.start = _WholeOrBlank()
        self.start.setAccessibleName("Start")
        self.start_here = action_button(actions["start-here"], text="Start here")
        self.caption, self.pager = label(wrap=True, name="Caption"), Pager(document, actions)
        self.caption.setContentsMargins(6, 0, 2, 2)
        scale_font(self.caption, 1.1)
        buttons = row(
            self.pager,
            self.start,
            self.start_here,
            *(action_button(actions[name]) for name in ("caption", "add-scene")),
            action_button(actions["present"], text="Present"),
            spacing=2,
            growing=self.start,
        )
        self.setProperty("role", "note")
        self.setMinimumWidth(1)  # A button that comes and goes must not move the panes.
        self.setLayout(column(buttons, self.caption, spacing=0, margin=4))
        document.changed.connect(self._refresh)
        session.playback.state_changed.connect(self._show_start)
        self.hide()

    def _refresh(self) -> None:
        lecture = self._document.scenes.lecture
        self.caption.setText(lecture.scene.caption or "No caption yet. Press F2 to write one.")
        self.setVisible(lecture.is_prepared)
        self._show_start()

    def _show_start(self) -> None:
        """Say where the scene starts, except in a built-in lesson, which nobody is preparing."""
        scenes = self._document.scenes
        is_away = scenes.is_away_from_start and not scenes.is_lesson
        otherwise = "Starts where you leave it" if scenes.scene_is_new else ""
        self.start.setText(f"Starts {start_of(scenes)}" if is_away else otherwise)
        self.start_here.setVisible(is_away)


def write_caption(parent: QWidget, scenes: Scenes) -> None:
    dialog = CaptionDialog(parent, scenes.lecture.scene.caption)
    if answer(dialog) and (caption := dialog.caption) != scenes.lecture.scene.caption:
        scenes.rearrange("Write Caption", lambda lecture: lecture.with_caption(caption))


class CaptionDialog(Dialog):
    def __init__(self, parent: QWidget, caption: str) -> None:
        super().__init__(parent)
        self.field = described(QPlainTextEdit(caption, tabChangesFocus=True), "Caption")
        self._remark = label(role="muted")
        self.lay_out("The scene’s caption", column(self.field, self._remark))
        self.resize(560, 220)
        self.field.textChanged.connect(self._check)
        QShortcut(QKeySequence("Ctrl+Return"), self, self.ok.click)
        self.field.selectAll()
        self.field.setFocus()
        self._check()

    @property
    def caption(self) -> str:
        """The typed text as one paragraph, which wraps to suit each screen."""
        return " ".join(self.field.toPlainText().split())

    def _check(self) -> None:
        over = len(self.caption) - MAX_CAPTION
        self.ok.setEnabled(over <= 0)
        self._remark.setText(
            f"That is {counted(over, 'character')} too long. Move some to another scene."
            if over > 0
            else "It is shown in large type, so a sentence or two is best."
        )
