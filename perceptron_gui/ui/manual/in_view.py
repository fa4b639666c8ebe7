"""Which page of the manual is about what the user is looking at."""

from PySide6.QtWidgets import QApplication, QWidget

from perceptron_gui.document.scene import Companion, Side
from perceptron_gui.session.session import Session
from perceptron_gui.ui.homework.checker.dialog import CheckWindow
from perceptron_gui.ui.homework.marks import MarksWindow
from perceptron_gui.ui.homework.practice import PracticeWindow

_OF_WINDOWS: dict[type[QWidget], str] = {
    CheckWindow: "check-my-work.md",
    MarksWindow: "worksheets.md#marking",
    PracticeWindow: "worksheets.md#practice",
}


def page_in_view(window: QWidget, session: Session) -> str:
    """Return the page's address. If a heading is renamed, its page opens at the top."""
    shown = [
        (child, page)
        for kind, page in _OF_WINDOWS.items()
        for child in window.findChildren(kind)
        if child.isVisible()
    ]
    if shown:
        active = QApplication.activeWindow()
        return next((page for child, page in shown if child is active), shown[0][1])
    scenes, options = session.document.scenes, session.options
    if scenes.presenting or scenes.lecture.is_prepared:
        return "lessons.md"
    if options.side == Side.WHY:
        return "verdict.md"
    if options.companion == Companion.PICTURES or session.document.project.data.image:
        return "pictures.md"
    if session.playback.frame.model.hidden_layers:
        return "beyond-lines.md#networks"
    return "window.md"
