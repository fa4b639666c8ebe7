"""The arrangement of the panes between the toolbar and the transport."""

import math
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSplitter, QWidget

from perceptron_gui.plots.paint.chart import Chart
from perceptron_gui.plots.plane.live_plane import LivePlane
from perceptron_gui.state.session import Session
from perceptron_gui.ui.menus.context import Experiment
from perceptron_gui.ui.panels.banner import Banner
from perceptron_gui.ui.panels.companion import CompanionPanel
from perceptron_gui.ui.panels.data import DataPanel
from perceptron_gui.ui.panels.errors import ErrorsPanel
from perceptron_gui.ui.panels.scenes import SceneBar
from perceptron_gui.ui.panels.training import TrainingPanel
from perceptron_gui.ui.panels.weights import WeightsPanel
from perceptron_gui.ui.parts.actions import Actions
from perceptron_gui.ui.parts.look import Look
from perceptron_gui.ui.parts.side import Side
from perceptron_gui.ui.parts.splitter_loan import Loan
from perceptron_gui.ui.parts.widgets import (
    STRETCH,
    column,
    holder,
    scrolled,
)
from perceptron_gui.ui.preferences import Preferences
from perceptron_gui.ui.tabs.details import Details

_LEAST_TABS, _LEAST_ERRORS, _LEAST_WEIGHTS = 200, 170, 190


def _splitter(way: Qt.Orientation, *panes: tuple[QWidget, int, int]) -> QSplitter:
    """Each pane with its first size and its share of any extra room."""
    splitter = QSplitter(way, handleWidth=6, childrenCollapsible=False)
    for index, (widget, _, stretch) in enumerate(panes):
        splitter.addWidget(widget)
        splitter.setStretchFactor(index, stretch)
    splitter.setSizes([size for _, size, _ in panes])
    return splitter


class Workspace(QWidget):
    def __init__(
        self, session: Session, look: Look, actions: Actions, plane: LivePlane, banner: Banner
    ) -> None:
        super().__init__()
        self._session, self._look, self._plane, self._banner = session, look, plane, banner
        self._weights_height = 0
        self._heights: list[int] = []
        """Of the right-hand panes, before a companion took their room."""
        self.data = DataPanel(session, actions["change-reading"])
        self.training = TrainingPanel(session, look)
        self.scenes = SceneBar(session.document, actions)
        self.weights = WeightsPanel(session, look)
        self.weights.typed.connect(plane.setFocus)
        self.errors = ErrorsPanel(session, look)
        self.errors.setProperty("role", "card")
        self.companion = CompanionPanel(session, look)
        self.tabs = Details(session, look, actions)
        for pane in (self.errors, self.tabs):  # So that the window fits 1920 × 1080 at 200%.
            pane.setMinimumHeight(90)

        settings = column(self.training, self.data, STRETCH, spacing=14)
        settings.setContentsMargins(2, 2, 4, 0)
        left = scrolled(settings)
        left.setMinimumWidth(self.fontMetrics().horizontalAdvance("Quadratic features") + 80)
        self._splitters = {
            "right": _splitter(
                Qt.Orientation.Vertical,
                (self.weights, 132, 0),
                (self.errors, 175, 1),
                (holder(column(self.tabs, margin=3), "card"), 288, 2),
            )
        }
        self._side = Side(self.companion, self._splitters["right"])
        self._card = column(plane, margin=3)
        self._middle = column(self.scenes, banner, holder(self._card, "card"))
        self._middle.setStretch(2, 1)
        self._splitters["across"] = _splitter(
            Qt.Orientation.Horizontal,
            (left, 200, 0),
            (holder(self._middle), 650, 1),
            (self._side, 400, 0),
        )
        self.setLayout(column(self._splitters["across"]))
        self._taller_weights = Loan(self._splitters["right"], 0, 2)
        self._wider_table = Loan(self._splitters["across"], 2, 1)
        # Queued, so that at the first launch the splitters have their sizes by then.
        self.weights.height_wanted.connect(self._fit_weights, Qt.ConnectionType.QueuedConnection)
        self.tabs.table.width_wanted.connect(self._fit_table)
        self.tabs.points.grid.typed.connect(plane.reveal)
        session.options.changed.connect(self._show_panes)
        self._side.resized.connect(self._show_panes)
        look.changed.connect(self._style_charts)
        self._style_charts()
        self._show_panes()

    def take_back(self) -> None:
        """What a presentation has borrowed."""
        self._middle.insertWidget(1, self._banner)
        self._card.addWidget(self._plane)
        self._side.put_on_top(self.companion)
        self.companion.magnify(1.0)
        self._style_charts()
        self._show_panes()  # While it still has its size, and not the whole screen's.
        self.show()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_panes()

    def experiment(self, name: Experiment) -> None:
        testing, compare = self.tabs.testing, self.tabs.compare
        experiments: dict[Experiment, tuple[QWidget, Callable[[], None]]] = {
            "hold-out": (testing, lambda: testing.hold_out(testing.share.value())),
            "folds": (testing, testing.cross_validate),
            "pin": (compare, self._session.comparison.pin),
            "unpin": (compare, self._session.comparison.clear),
            "seeds": (compare, compare.seeds.start),
        }
        tab, run = experiments[name]
        self.tabs.open(tab)
        run()

    def restore_layout(self, preferences: Preferences) -> None:
        for name, splitter in self._splitters.items():
            splitter.restoreState(preferences.state(f"layout/{name}"))
        self.training.more.setChecked(preferences.text("layout/more") == "open")

    def remember_layout(self, preferences: Preferences) -> None:
        self._fit_weights(0)
        self._fit_table(0)
        for name, splitter in self._splitters.items():
            preferences.put(f"layout/{name}", splitter.saveState())
        preferences.put("layout/more", "open" if self.training.more.isChecked() else "closed")

    def _fit_weights(self, height: int) -> None:
        self._weights_height = height
        if not self.weights.isHidden():  # Otherwise it has no size to add to.
            self._taller_weights.grow_to(min(height, self.height() * 34 // 100))

    def _fit_table(self, width: int) -> None:
        # The plane keeps the centre.
        self._wider_table.grow_to(min(width, self.width() * 47 // 100))

    def _style_charts(self) -> None:
        for chart in self.findChildren(Chart):
            if not self.companion.isAncestorOf(chart):
                chart.set_look(self._look.theme)

    def _show_panes(self) -> None:
        """A companion takes its room from the weights, then the errors, never from the tabs."""
        if self._session.document.presenting:
            return
        accompanied = self._session.options.companion is not None
        spare = self._side.spare_height(_LEAST_TABS) if accompanied else math.inf
        weights = spare >= _LEAST_ERRORS + _LEAST_WEIGHTS
        if not (weights or self.weights.isHidden()):
            self._taller_weights.grow_to(0)
            self._heights = self._splitters["right"].sizes()
        self.errors.setVisible(spare >= _LEAST_ERRORS)
        if weights == self.weights.isHidden():
            self._show_weights(weights)

    def _show_weights(self, on: bool) -> None:
        self.weights.setVisible(on)
        self._side.settle()
        if on:
            self._splitters["right"].setSizes(self._heights)
        self._fit_weights(self._weights_height)
