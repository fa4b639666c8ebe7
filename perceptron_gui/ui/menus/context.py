"""All that the menus may act on."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from PySide6.QtWidgets import QMenu

from perceptron_gui.document.scene import Show
from perceptron_gui.plots.plane.live_plane import LivePlane
from perceptron_gui.session.recovery import Recovery
from perceptron_gui.session.session import Session
from perceptron_gui.ui.exports.exporter import Exporter
from perceptron_gui.ui.files.opener import Opener
from perceptron_gui.ui.files.restorer import Restorer
from perceptron_gui.ui.files.saver import Saver
from perceptron_gui.ui.homework.worksheets.exporter import WorksheetExporter
from perceptron_gui.ui.panels.classes import ClassBar
from perceptron_gui.ui.widgets.actions import Command
from perceptron_gui.ui.widgets.look import Look

ExperimentName = Literal["hold-out", "folds", "pin", "unpin", "seeds"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Context:
    session: Session
    look: Look
    plane: LivePlane
    classes: ClassBar
    opener: Opener
    saver: Saver
    exporter: Exporter
    worksheets: WorksheetExporter
    recovery: Recovery
    restorer: Restorer
    recent_menu: QMenu
    experiment: Callable[[ExperimentName], None]
    """Shows its tab, and runs it."""
    go_to_step: Callable[[], None]
    check_work: Callable[[], None]
    write_caption: Callable[[], None]
    present: Callable[[bool], None]
    show_shortcuts: Callable[[], None]
    show_about: Callable[[], None]
    quit: Callable[[], object]

    def toggle(
        self, what: Show, title: str, hint: str, keys: str = "", obstacle: Callable[[], str] = str
    ) -> Command:
        options = self.session.options
        return Command(
            what,
            title,
            hint,
            lambda: options.show(what, what not in options.shown),
            keys,
            obstacle=obstacle,
            checked=lambda: what in options.shown and not obstacle(),
        )
