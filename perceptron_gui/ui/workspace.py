"""The arrangement of the panes between the toolbar and the transport."""

import math

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QSplitter, QWidget

from perceptron_gui.explain.weight_table import has_layers
from perceptron_gui.plots.paint.chart import Chart
from perceptron_gui.plots.plane.live_plane import LivePlane
from perceptron_gui.session.session import Session
from perceptron_gui.ui.lessons.scene_bar import SceneBar
from perceptron_gui.ui.panels.banner import Banner
from perceptron_gui.ui.panels.companion import CompanionPanel
from perceptron_gui.ui.panels.data import DataPanel
from perceptron_gui.ui.panels.errors import ErrorsPanel
from perceptron_gui.ui.panels.training import TrainingPanel
from perceptron_gui.ui.panels.weights import WeightsPanel
from perceptron_gui.ui.preferences import Preferences
from perceptron_gui.ui.tabs.tab_widget import TabWidget
from perceptron_gui.ui.widgets.actions import Actions
from perceptron_gui.ui.widgets.layouts import STRETCH, column, holder, scrolled
from perceptron_gui.ui.widgets.lending_splitter import LendingSplitter
from perceptron_gui.ui.widgets.look import Look

_LEAST_TABS, _LEAST_ERRORS, _LEAST_WEIGHTS = 200, 170, 190
_LEAST_FOR_ERRORS_BELOW = 540


class _SideColumn(QWidget):
    """A column with a square pane on top, and the rest beneath."""

    resized = Signal()

    def __init__(self, square: QWidget, rest: QSplitter) -> None:
        super().__init__()
        self.panes, self._rest = column(square, rest), rest
        self.setLayout(self.panes)

    def spare_height(self, kept: int) -> int:
        """Make the top pane as square as leaves `kept` pixels below, and return any to spare."""
        room = self.height() - self.panes.spacing()
        top = max(min(self.width(), room - kept), 1)
        # These are shares, since a fixed height would keep the window from shrinking.
        self.panes.setStretch(0, top)
        self.panes.setStretch(1, room - top)
        return room - top - kept

    def minimumSizeHint(self) -> QSize:
        """Ask the splitter, as the layout's stale hint at launch would enlarge the window."""
        return self._rest.minimumSizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.resized.emit()


class Workspace(QWidget):
    def __init__(
        self, session: Session, look: Look, actions: Actions, plane: LivePlane, banner: Banner
    ) -> None:
        super().__init__()
        self._session, self._look, self.plane, self.banner = session, look, plane, banner
        self._weights_height, self._errors_are_displaced = 0, False
        self.data = DataPanel(session, actions["change-reading"])
        self.training = TrainingPanel(session, look)
        self.scenes = SceneBar(session, actions)
        self.weights = WeightsPanel(session, look)
        self.errors = ErrorsPanel(session, look)
        self.errors.setProperty("role", "card")
        self.companion = CompanionPanel(session, look)
        self.tabs = TabWidget(session, look, actions)
        for pane in (self.errors, self.tabs):  # The window must fit 1920 × 1080 at 200%.
            pane.setMinimumHeight(90)

        settings = column(self.training, self.data, STRETCH, spacing=14)
        settings.setContentsMargins(2, 2, 4, 0)
        left = scrolled(settings)
        left.setMinimumWidth(self.fontMetrics().horizontalAdvance("Quadratic features") + 80)
        self._right = LendingSplitter(
            Qt.Orientation.Vertical,
            (self.weights, 132, 0),
            (self.errors, 175, 1),
            (holder(column(self.tabs, margin=3), "card"), 288, 2),
            borrower=0,
            lender=2,
        )
        self._side = _SideColumn(self.companion, self._right)
        self._card = column(plane, margin=3)
        card = holder(self._card, "card")
        self._middle = column(self.scenes, banner, card, growing=card)
        self.errors_below = ErrorsPanel(session, look)
        self.errors_below.setProperty("role", "card")
        self.errors_below.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.errors_below.setMinimumHeight(150)
        self._middle.addWidget(self.errors_below, 1)
        self._middle.setStretchFactor(card, 3)
        self._across = LendingSplitter(
            Qt.Orientation.Horizontal,
            (left, 200, 0),
            (holder(self._middle), 650, 1),
            (self._side, 400, 0),
            borrower=2,
            lender=1,
        )
        self.setLayout(column(self._across))
        # This is queued, so that at the first launch the splitters have their sizes by then.
        self.weights.height_wanted.connect(self._fit_weights, Qt.ConnectionType.QueuedConnection)
        self.tabs.table.width_wanted.connect(self._fit_table)
        self.tabs.points.grid.typed.connect(plane.reveal)
        session.options.changed.connect(self._show_panes)
        session.document.changed.connect(self._show_errors_below)
        self._side.resized.connect(self._show_panes)
        look.changed.connect(self._style_charts)
        self._style_charts()
        self._show_panes()

    def take_back(self) -> None:
        """Take back the widgets that a presentation has borrowed."""
        self._middle.insertWidget(1, self.banner)
        self._card.addWidget(self.plane)
        self._side.panes.insertWidget(0, self.companion)
        self.companion.magnify(1.0)
        self._style_charts()
        self.show()
        self._show_panes()

    def restore_layout(self, preferences: Preferences) -> None:
        self._right.restore(preferences.text("layout/heights"))
        self._across.restore(preferences.text("layout/widths"))
        self.training.more.setChecked(preferences.text("layout/more") == "open")

    def remember_layout(self, preferences: Preferences) -> None:
        preferences.put("layout/heights", " ".join(map(str, self._right.own)))
        preferences.put("layout/widths", " ".join(map(str, self._across.own)))
        preferences.put("layout/more", "open" if self.training.more.isChecked() else "closed")

    def _fit_weights(self, height: int) -> None:
        self._weights_height = height
        self._right.grow_to(
            0 if self.weights.isHidden() else min(height, self.height() * 34 // 100)
        )

    def _fit_table(self, width: int) -> None:
        # The plane keeps the centre.
        self._across.grow_to(min(width, self.width() * 47 // 100))

    def _style_charts(self) -> None:
        for chart in self.findChildren(Chart):
            if not self.companion.isAncestorOf(chart):
                chart.set_look(self._look.theme)

    def _show_errors_below(self) -> None:
        """Keep a network's loss in sight, under the plane, once a companion has taken its place."""
        is_network = has_layers(self._session.playback.frame.model)
        has_room = self._side.height() >= _LEAST_FOR_ERRORS_BELOW
        self.errors_below.setVisible(self._errors_are_displaced and is_network and has_room)

    def _show_panes(self) -> None:
        """Show the panes that fit. A companion takes the weights' room, then the errors'."""
        if self._session.document.scenes.presenting:
            return
        accompanied = self._session.options.companion is not None
        spare = self._side.spare_height(_LEAST_TABS) if accompanied else math.inf
        self.errors.setVisible(spare >= _LEAST_ERRORS)
        self._errors_are_displaced = spare < _LEAST_ERRORS
        self._show_errors_below()
        self.weights.setVisible(spare >= _LEAST_ERRORS + _LEAST_WEIGHTS)
        # The panes get their sizes now, rather than at the next turn of the event loop.
        self._side.panes.activate()
        self._right.refresh()
        self._fit_weights(self._weights_height)
