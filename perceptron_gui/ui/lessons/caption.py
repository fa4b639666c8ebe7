"""The dialog for a scene's caption."""

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from perceptron_gui.base.limits import MAX_CAPTION
from perceptron_gui.session.scenes import Scenes
from perceptron_gui.text.numbers import counted
from perceptron_gui.ui.dialogs.prompts import Dialog, answer
from perceptron_gui.ui.widgets.controls import described
from perceptron_gui.ui.widgets.layouts import column, label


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
