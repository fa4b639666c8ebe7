"""The buttons above the plane, and those that stand in for them during a presentation."""

from collections.abc import Callable

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QMenu, QMenuBar, QToolButton, QWidget

from perceptron_gui.session.options import Tool
from perceptron_gui.session.session import Session
from perceptron_gui.ui.lessons.scene_bar import Pager
from perceptron_gui.ui.panels.classes import ClassBar
from perceptron_gui.ui.widgets.actions import Actions
from perceptron_gui.ui.widgets.controls import action_button, control
from perceptron_gui.ui.widgets.layouts import holder, row
from perceptron_gui.ui.widgets.look import Look


def toolbar(actions: Actions, classes: ClassBar, targets: QWidget) -> QWidget:
    def button(name: str, text: str = "") -> QToolButton:
        made = action_button(actions[name], text=text)
        made.setIconSize(QSize(20, 20))
        return made

    classes.append(button("add-class"))
    tools = row(*(button(tool) for tool in Tool if tool != Tool.PICK), spacing=2)
    edits = [button(name) for name in ("undo", "redo", "fit")]
    named = button("live-fit", "Live fit"), button("export-weights", "Export weights")
    middle = row(classes, targets)  # One of the two is hidden.
    return holder(row(tools, middle, row(*edits, *named, spacing=2), spacing=24, growing=middle))


def presentation_buttons(
    session: Session, actions: Actions, look: Look, menu_bar: QMenuBar, stop: Callable[[], None]
) -> QWidget:
    """Make what a presentation has in place of the menu bar and the scene bar."""
    document = session.document
    menus = control(QToolButton(), "Menus", "Every command, without leaving the presentation")
    menus.setMenu(QMenu(menus))
    menus.menu().addActions(menu_bar.actions())
    menus.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    leave = control(QToolButton(), "Leave", "Leave the presentation (Escape)")
    leave.clicked.connect(lambda: stop())
    look.give_icon(menus, "menu")
    look.give_icon(leave, "fullscreen-exit")
    reset = action_button(actions["reset-scene"], text="Reset")
    reset.hide()

    def offer_reset() -> None:
        reset.setVisible(document.scenes.lecture.current in document.scenes.improvised)

    document.changed.connect(offer_reset)
    document.scenes.history.cleanChanged.connect(offer_reset)
    return holder(row(reset, Pager(session, actions), menus, leave, spacing=4))
