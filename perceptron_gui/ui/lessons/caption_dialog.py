"""The dialog in which an author writes a scene's question and conclusion."""

from dataclasses import replace

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from perceptron_gui.base.limits import MAX_CAPTION
from perceptron_gui.document.scene import Scene
from perceptron_gui.session.scenes import Scenes
from perceptron_gui.text.mathematics import typeset
from perceptron_gui.text.numbers import counted
from perceptron_gui.ui.dialogs.prompts import Dialog, answer
from perceptron_gui.ui.widgets.controls import described
from perceptron_gui.ui.widgets.layouts import column, label

_ADVICE = r"A sentence or two is best. For mathematics, type $w_1$, $\eta$ or $\frac{1}{2}$."


def write_caption(parent: QWidget, scenes: Scenes) -> None:
    scene = scenes.lecture.scene
    dialog = CaptionDialog(parent, scene)
    if answer(dialog) and (texts := dialog.texts) != [scene.caption, scene.conclusion]:
        scenes.rearrange(
            "Write Caption",
            lambda own: own.with_scene(replace(own.scene, caption=texts[0], conclusion=texts[1])),
        )


class CaptionDialog(Dialog):
    def __init__(self, parent: QWidget, scene: Scene) -> None:
        super().__init__(parent)
        self.field, self.conclusion = (
            described(QPlainTextEdit(text, tabChangesFocus=True), name)
            for text, name in ((scene.caption, "Question"), (scene.conclusion, "Conclusion"))
        )
        self.remark = label(role="muted", wrap=True)
        self.remark.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        question = label("The question, shown first", "heading")
        conclusion = label("The conclusion, shown after the action (optional)", "heading")
        parts = question, self.field, conclusion, self.conclusion, self.remark
        self.lay_out("The scene’s caption", column(*parts))
        self.resize(580, 360)
        for field in (self.field, self.conclusion):
            field.textChanged.connect(self._check)
        QShortcut(QKeySequence("Ctrl+Return"), self, self.ok.click)
        self.field.selectAll()
        self.field.setFocus()
        self._check()

    @property
    def texts(self) -> list[str]:
        """The question and the conclusion, each as one paragraph that wraps to suit the screen."""
        return [*map(typeset, self._typed)]

    @property
    def _typed(self) -> list[str]:
        return [" ".join(field.toPlainText().split()) for field in (self.field, self.conclusion)]

    def _check(self) -> None:
        over, remark = max(map(len, self.texts)) - MAX_CAPTION, _ADVICE
        self.ok.setEnabled(over <= 0)
        own = int(self.conclusion.hasFocus())
        if over > 0:
            remark = f"That is {counted(over, 'character')} too long. Move some to another scene."
        elif self.texts[own] != self._typed[own]:
            remark = f"It will read: {self.texts[own]}"
        self.remark.setText(remark)
