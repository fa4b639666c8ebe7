"""Where a lecture has got to, and the way to its other scenes."""

from PySide6.QtWidgets import QFrame, QWidget

from perceptron_gui.state.document import Document
from perceptron_gui.ui.parts.actions import Actions
from perceptron_gui.ui.parts.widgets import STRETCH, action_button, column, label, row, scale_font


class Pager(QWidget):
    def __init__(self, document: Document, actions: Actions) -> None:
        super().__init__()
        self._document = document
        self.place = label(role="heading")
        self.place.setAccessibleName("Scene")
        self.buttons = [action_button(actions[f"{way}-scene"]) for way in ("previous", "next")]
        self.setLayout(row(self.buttons[0], self.place, self.buttons[1], spacing=2))
        document.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        lecture = self._document.lecture
        self.place.setText(f"Scene {lecture.current + 1} of {len(lecture.scenes)}")
        self.setHidden(len(lecture.scenes) == 1)


class SceneBar(QFrame):
    """Above the plane, once a project has a caption or a second scene."""

    def __init__(self, document: Document, actions: Actions) -> None:
        super().__init__()
        self._document = document
        self.caption, self.pager = label(wrap=True), Pager(document, actions)
        self.caption.setAccessibleName("Caption")
        self.caption.setContentsMargins(6, 0, 2, 2)
        scale_font(self.caption, 1.1)
        actions["present"].setIconText("Present")
        buttons = row(
            self.pager,
            STRETCH,
            *(action_button(actions[name]) for name in ("caption", "add-scene")),
            action_button(actions["present"], text=True),
            spacing=2,
        )
        self.setProperty("role", "note")
        self.setLayout(column(buttons, self.caption, spacing=0, margin=4))
        document.changed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        lecture = self._document.lecture
        self.caption.setText(lecture.scene.caption or "No caption yet. Press F2 to write one.")
        self.setVisible(lecture.is_prepared)
