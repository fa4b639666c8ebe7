"""Turning commands, which are data, into Qt's actions and menus."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from perceptron_gui.ui.widgets.controls import tip
from perceptron_gui.ui.widgets.look import Look

_Role = QAction.MenuRole
_ROLES = {"quit": _Role.QuitRole, "about": _Role.AboutRole}
"""Without a role, macOS would guess one from a title such as Settings, and move the entry."""


@dataclass(frozen=True, slots=True)
class Command:
    """`obstacle` says why it cannot be used just now, if so. `checked` makes it a toggle."""

    name: str
    title: str
    hint: str
    run: Callable[[], object]
    keys: str = ""
    icon: str = ""
    obstacle: Callable[[], str] = str
    checked: Callable[[], bool] | None = None


@dataclass(frozen=True, slots=True)
class Menu:
    """None among the entries is a separator."""

    title: str
    entries: Sequence["Command | Menu | QMenu | None"]


def unless(condition: Callable[[], object], reason: str) -> Callable[[], str]:
    """An obstacle that stands while `condition` is false."""
    return lambda: "" if condition() else reason


class Actions(QObject):
    def __init__(self, window: QWidget, look: Look, before_each: Callable[[], None]) -> None:
        super().__init__(window)
        self._window, self._look, self._before_each = window, look, before_each
        self._actions: dict[str, tuple[Command, QAction]] = {}
        self._obstacles: dict[str, str] = {}
        look.changed.connect(self._paint_icons)

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name][1]

    def commands(self) -> list[Command]:
        return [command for command, _ in self._actions.values()]

    def build(self, menu: Menu) -> QMenu:
        built = QMenu(menu.title, self._window, toolTipsVisible=True)
        built.menuAction().setMenuRole(_Role.NoRole)
        for entry in menu.entries:
            if entry is None:
                built.addSeparator()
            elif isinstance(entry, Command):
                built.addAction(self._add(entry))
            else:
                built.addMenu(entry if isinstance(entry, QMenu) else self.build(entry))
        return built

    def refresh(self) -> None:
        for name, (command, action) in self._actions.items():
            if command.checked is not None:
                action.setChecked(command.checked())
            if (obstacle := command.obstacle()) != self._obstacles.get(name):
                self._obstacles[name] = obstacle
                keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
                action.setEnabled(not obstacle)
                action.setToolTip(tip(obstacle or command.hint + (f" ({keys})" if keys else "")))

    def _add(self, command: Command) -> QAction:
        action = QAction(command.title, self, checkable=command.checked is not None)
        action.setShortcuts(QKeySequence.listFromString(command.keys) if command.keys else [])
        action.setMenuRole(_ROLES.get(command.name, _Role.NoRole))
        action.setIconVisibleInMenu(False)
        if command.icon:
            action.setIcon(self._look.icon(command.icon))
        action.triggered.connect(lambda: self._run(command))
        self._window.addAction(action)  # Keys must work while the menu bar is hidden.
        self._actions[command.name] = command, action
        return action

    def _run(self, command: Command) -> None:
        self._before_each()
        command.run()
        self.refresh()

    def _paint_icons(self) -> None:
        for command, action in self._actions.values():
            if command.icon:
                action.setIcon(self._look.icon(command.icon))
