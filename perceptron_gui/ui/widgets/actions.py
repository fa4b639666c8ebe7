"""Menu items and commands, which are data, and the Qt actions that are made from them."""

from collections.abc import Callable, Mapping
from operator import call
from typing import NamedTuple

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from perceptron_gui.ui.widgets.controls import tip
from perceptron_gui.ui.widgets.look import Look

SEPARATOR = None
Obstacle = Callable[[], str]
"""A function that says why a command cannot be used just now, or returns "" if it can."""

_Role = QAction.MenuRole
_ROLES = {"quit": _Role.QuitRole, "about": _Role.AboutRole}
"""Without a role, macOS would guess one from a title such as Settings, and move the entry."""


class Item(NamedTuple):
    """How a command appears in a menu, and on any button that is made from its action."""

    name: str
    title: str
    hint: str
    keys: str = ""
    icon: str = ""


class Menu:
    def __init__(self, title: str, *entries: "Item | Menu | None") -> None:
        self.title, self.entries = title, entries


def unless(condition: Callable[[], object], reason: str) -> Obstacle:
    """Return an obstacle that stands while `condition` is false."""
    return lambda: "" if condition() else reason


class Command:
    """What a menu item does, and what can stand in its way. One with `checked` is a toggle."""

    def __init__(
        self,
        run: Callable[[], object],
        *obstacles: Obstacle,
        checked: Callable[[], bool] | None = None,
    ) -> None:
        self.run, self.obstacles, self.checked = run, obstacles, checked


Commands = dict[str, Command]


class Actions(QObject):
    """A window's actions, by the names of their items. `refresh` brings them up to date.

    `variants` gives the items that read differently just now, with None for those that are absent.
    """

    def __init__(
        self,
        window: QWidget,
        look: Look,
        commands: Mapping[str, Command],
        before_each: Callable[[], None],
        variants: Callable[[], Mapping[str, Item | None]],
    ) -> None:
        super().__init__(window)
        self._variants = variants
        self.items: list[Item] = []
        self.menus: dict[Menu, QMenu] = {}
        self._window, self._look = window, look
        self._commands, self._before_each = commands, before_each
        self._actions: dict[str, QAction] = {}
        self._states: dict[str, tuple[Item | None, str]] = {}

    def __getitem__(self, name: str) -> QAction:
        return self._actions[name]

    def build(self, menu: Menu) -> QMenu:
        built = self.menus[menu] = QMenu(menu.title, self._window, toolTipsVisible=True)
        built.menuAction().setMenuRole(_Role.NoRole)
        for entry in menu.entries:
            if entry is SEPARATOR:
                built.addSeparator()
            elif isinstance(entry, Item):
                built.addAction(self._add(entry))
            elif isinstance(entry, Menu):
                built.addMenu(self.build(entry))
        return built

    def refresh(self) -> None:
        variants = self._variants()
        for usual in self.items:
            command, action = self._commands[usual.name], self[usual.name]
            if command.checked is not None:
                action.setChecked(command.checked())
            obstacle = next(filter(None, map(call, command.obstacles)), "")
            state = variants.get(usual.name, usual), obstacle
            if state != self._states.get(usual.name):
                self._states[usual.name], item = state, state[0] or usual
                keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
                action.setVisible(state[0] is not None)
                action.setEnabled(not obstacle)
                action.setText(item.title)
                action.setToolTip(tip(obstacle or item.hint + (f" ({keys})" if keys else "")))
        for menu, built in self.menus.items():
            if menu.entries:
                built.menuAction().setVisible(not built.isEmpty())

    @property
    def on_offer(self) -> list[Item]:
        """The items as they read now, without those that are absent."""
        variants = self._variants()
        return [item for usual in self.items if (item := variants.get(usual.name, usual))]

    def _add(self, item: Item) -> QAction:
        command = self._commands[item.name]
        action = QAction(item.title, self, checkable=command.checked is not None)
        action.setShortcuts(QKeySequence.listFromString(item.keys) if item.keys else [])
        action.setMenuRole(_ROLES.get(item.name, _Role.NoRole))
        action.setIconVisibleInMenu(False)
        if item.icon:
            self._look.give_icon(action, item.icon)
        action.triggered.connect(lambda: self._run(command))
        self._window.addAction(action)  # Keys must work while the menu bar is hidden.
        self.items.append(item)
        self._actions[item.name] = action
        return action

    def _run(self, command: Command) -> None:
        self._before_each()
        command.run()
        self.refresh()
