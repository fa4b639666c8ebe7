"""The arrangement of the panes between the toolbar and the transport."""

import math
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu, QSplitter, QTabWidget, QWidget

from perceptron_gui.editing import scene
from perceptron_gui.editing.scene import Companion
from perceptron_gui.plots.charts.error_chart import ErrorChart
from perceptron_gui.plots.paint.chart import Chart
from perceptron_gui.plots.picture import Picture
from perceptron_gui.plots.plane.live_plane import LivePlane
from perceptron_gui.state.session import Session
from perceptron_gui.ui.menus.context import Experiment
from perceptron_gui.ui.panels.banner import Banner
from perceptron_gui.ui.panels.companion import CompanionPanel
from perceptron_gui.ui.panels.data import DataPanel
from perceptron_gui.ui.panels.training import TrainingPanel
from perceptron_gui.ui.panels.weights import WeightsPanel
from perceptron_gui.ui.parts.actions import Actions
from perceptron_gui.ui.parts.look import Look
from perceptron_gui.ui.parts.side import Side
from perceptron_gui.ui.parts.splitter_loan import Loan
from perceptron_gui.ui.parts.widgets import (
    STRETCH,
    column,
    control,
    holder,
    label,
    scale_font,
    scrolled,
    tip,
)
from perceptron_gui.ui.preferences import Preferences
from perceptron_gui.ui.tabs.compare import CompareTab
from perceptron_gui.ui.tabs.points import PointsTab
from perceptron_gui.ui.tabs.predict import PredictTab
from perceptron_gui.ui.tabs.step import StepTab
from perceptron_gui.ui.tabs.table import TableTab
from perceptron_gui.ui.tabs.testing import TestingTab
from perceptron_gui.ui.tabs.why import WhyTab

PRESENTATION_SCALE = 1.7

_LEAST_TABS, _LEAST_ERRORS, _LEAST_WEIGHTS = 200, 170, 190
_ERRORS_HINT = (
    "Mistakes during the epoch are points that triggered the rule while the weights were moving. "
    "Wrong after the epoch are points that its final weights misclassify. Click to go to an epoch."
)


def _card(widget: QWidget) -> QWidget:
    return holder(column(widget, margin=3), "card")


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
        self,
        session: Session,
        look: Look,
        actions: Actions,
        plane: LivePlane,
        banner: Banner,
        examples: QMenu,
    ) -> None:
        super().__init__()
        self._session, self._look, self._plane, self._banner = session, look, plane, banner
        self._scale, self._weights_height = 1.0, 0
        self.data = DataPanel(session, examples, actions["open"], actions["change-reading"])
        self.training = TrainingPanel(session, look)
        self.weights = WeightsPanel(session, look)
        self.weights.typed.connect(plane.setFocus)
        self.errors = ErrorChart(self, Picture.of(session))
        self.errors.setToolTip(tip(_ERRORS_HINT))
        self.errors.step_chosen.connect(session.playback.seek)
        self.companion = CompanionPanel(session, look)
        self.neuron = self.companion.panes[Companion.NEURON]
        self.weight_space = self.companion.panes[Companion.WEIGHT_SPACE]
        self.hidden_space = self.companion.panes[Companion.HIDDEN_SPACE]
        self.pictures = self.companion.panes[Companion.PICTURES]
        self.step, self.table = (
            StepTab(session, look),
            TableTab(session, look, actions["export-steps"]),
        )
        self.points, self.why = PointsTab(session, look), WhyTab(session, look)
        self.testing = TestingTab(session, look, actions["test-file"])
        self.predict, self.compare = PredictTab(session, look), CompareTab(session, look)
        self.tabs = control(QTabWidget(), "Details")
        control(self.tabs.tabBar(), "Details")
        for title, tab in {
            "Step": self.step,
            "Table": self.table,
            "Points": self.points,
            "Why": self.why,
            "Test": self.testing,
            "Predict": self.predict,
            "Compare": self.compare,
        }.items():
            self.tabs.addTab(tab, title)

        settings = column(self.training, self.data, STRETCH, spacing=14)
        settings.setContentsMargins(2, 2, 4, 0)
        self._settings, self._tabs_card = scrolled(settings), _card(self.tabs)
        self._settings.setMinimumWidth(
            self.fontMetrics().horizontalAdvance("Quadratic features") + 80
        )
        self._errors_title = label("Errors per epoch", "heading")
        self._errors_title.setContentsMargins(5, 4, 0, 0)
        self._errors_card = holder(
            column(self._errors_title, self.errors, spacing=0, margin=3), "card"
        )
        self._splitters = {
            "right": _splitter(
                Qt.Orientation.Vertical,
                (self.weights, 132, 0),
                (self._errors_card, 175, 1),
                (self._tabs_card, 288, 2),
            )
        }
        self._side = Side(self.companion, self._splitters["right"])
        middle = column(banner, _card(plane))
        middle.setStretch(1, 1)
        self._splitters["across"] = _splitter(
            Qt.Orientation.Horizontal,
            (self._settings, 200, 0),
            (holder(middle), 650, 1),
            (self._side, 400, 0),
        )
        self.setLayout(column(self._splitters["across"]))
        self._taller_weights = Loan(self._splitters["right"], 0, 2)
        self._wider_table = Loan(self._splitters["across"], 2, 1)
        # Queued, so that at the first launch the splitters have their sizes by then.
        self.weights.height_wanted.connect(self._fit_weights, Qt.ConnectionType.QueuedConnection)
        self.table.width_wanted.connect(self._fit_table)
        self.points.grid.typed.connect(plane.reveal)
        self.tabs.currentChanged.connect(self._follow_tab)
        session.picture_changed.connect(self._follow)
        session.options.changed.connect(self._show_panes)
        self._side.resized.connect(self._show_panes)
        look.changed.connect(self._style_charts)
        self._style_charts()
        self._show_panes()

    def present(self, on: bool) -> None:
        self._scale = PRESENTATION_SCALE if on else 1.0
        self._style_charts()
        self.companion.magnify(self._scale)
        self._show_panes()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_panes()

    def experiment(self, name: Experiment) -> None:
        testing, comparison = self.testing, self._session.comparison
        experiments: dict[Experiment, tuple[QWidget, Callable[[], None]]] = {
            "hold-out": (testing, lambda: testing.hold_out(testing.share.value())),
            "folds": (testing, testing.cross_validate),
            "pin": (self.compare, comparison.pin),
            "unpin": (self.compare, comparison.clear),
            "seeds": (self.compare, self.compare.seeds.start),
        }
        tab, run = experiments[name]
        self.tabs.setCurrentWidget(tab)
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
            self._taller_weights.grow_to(min(height, self.window().height() * 28 // 100))

    def _fit_table(self, width: int) -> None:
        # The plane keeps the centre.
        self._wider_table.grow_to(min(width, self.width() * 47 // 100))

    def _follow_tab(self) -> None:
        options = self._session.options
        if self.tabs.currentWidget() is self.why:
            options.put_beside(scene.Side.WHY)
        elif options.side == scene.Side.WHY:
            options.put_beside(scene.Side.STEP)

    def _follow(self) -> None:
        if not self._errors_card.isHidden():
            self.errors.show_picture(Picture.of(self._session))

    @property
    def _errors_scale(self) -> float:
        """Under a companion, text as large as the plane's would crowd out the curves."""
        return min(self._scale, 1.2) if self._session.options.companion else self._scale

    def _style_charts(self) -> None:
        theme, scales = (
            self._look.theme,
            {self._plane: self._scale, self.errors: self._errors_scale},
        )
        scale_font(self._errors_title, self._errors_scale)
        for chart in self.findChildren(Chart):
            if not self.companion.isAncestorOf(chart):
                chart.set_look(theme, scales.get(chart, 1.0))
        self._plane.standalone = self._scale != 1

    def _show_panes(self) -> None:
        """A companion takes its room from the weights, then the errors, never from the tabs."""
        calm, accompanied = self._scale == 1, self._session.options.companion is not None
        for pane in (self._settings, self._banner, self._tabs_card):
            pane.setVisible(calm)
        # On a projector the companion must be legible too, while the plane stays the larger.
        self._side.setMinimumWidth(self.width() * 44 // 100 if accompanied and not calm else 0)
        spare = self._side.spare_height(_LEAST_TABS if calm else 0) if accompanied else math.inf
        errors, weights = spare >= _LEAST_ERRORS, calm and spare >= _LEAST_ERRORS + _LEAST_WEIGHTS
        self._splitters["right"].setVisible(calm or errors)
        if self.errors.magnification != self._errors_scale:
            self._style_charts()
        if errors == self._errors_card.isHidden():
            self._errors_card.setVisible(errors)
            self._follow()
        if weights == self.weights.isHidden():
            self._show_weights(weights)

    def _show_weights(self, on: bool) -> None:
        if not on:
            self._taller_weights.grow_to(0)
        self.weights.setVisible(on)
        self._side.settle()
        self._fit_weights(self._weights_height)
