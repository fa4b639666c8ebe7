"""The one companion that is open, under a header to switch or close it."""

from typing import cast

from PySide6.QtCore import QSignalBlocker, QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QStackedWidget, QTabBar, QToolButton, QWidget

from perceptron_gui.document.scene import Companion
from perceptron_gui.plots.charts.neuron import Neuron
from perceptron_gui.plots.kinds import drawing_for
from perceptron_gui.session.session import Session
from perceptron_gui.ui.companions import COMPANIONS
from perceptron_gui.ui.widgets.controls import control, scale_font, tip
from perceptron_gui.ui.widgets.layouts import column, row
from perceptron_gui.ui.widgets.look import Look

_LEAST_SIDE = 360
"""The side in pixels that a companion needs. It is magnified no further than leaves it this."""


class CompanionPanel(QFrame):
    def __init__(self, session: Session, look: Look) -> None:
        super().__init__()
        self._session, self._look, self._scale = session, look, 1.0
        self.panes = {name: entry.make(self, session) for name, entry in COMPANIONS.items()}
        self.switch = control(QTabBar(expanding=False, drawBase=False), "Companion")
        self.closer = control(QToolButton(), "Close", "Close, and show the weights and errors")
        look.give_icon(self.closer, "close")
        self._stack = QStackedWidget()
        self._stack.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        for name, entry in COMPANIONS.items():
            self._stack.addWidget(cast(QWidget, self.panes[name]))
            tab = self.switch.addTab(entry.plain_title)
            self.switch.setTabToolTip(tab, tip(f"{entry.hint} ({entry.key})"))
        header = row(self.switch, self.closer, growing=self.switch)
        self.setProperty("role", "card")
        self.setLayout(column(header, self._stack, spacing=0, margin=3))
        options = session.options
        self.switch.currentChanged.connect(lambda at: options.open_companion([*COMPANIONS][at]))
        self.closer.clicked.connect(lambda: options.open_companion(None))
        options.changed.connect(self._follow)
        session.document.changed.connect(self._follow)
        look.changed.connect(self._style)
        self._style()
        self._follow()

    def magnify(self, scale: float) -> None:
        self._scale = scale
        self._style()

    def type_weights(self) -> None:
        """Start typing on the diagram, if that is in sight."""
        if (diagram := cast(Neuron, self.panes[Companion.NEURON])).isVisible():
            diagram.type_weights()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._scale != 1:
            self._style()

    def _follow(self) -> None:
        chosen, frame = self._session.options.companion, self._session.playback.frame
        if chosen and COMPANIONS[chosen].needs_classes and frame.project.data.targets:
            self._session.options.open_companion(None)
            return
        if chosen is not None:
            names = [*COMPANIONS]
            self._stack.setCurrentIndex(names.index(chosen))
            with QSignalBlocker(self.switch):
                for index, (name, entry) in enumerate(COMPANIONS.items()):
                    self.switch.setTabVisible(index, name == chosen or entry.is_for(frame))
                self.switch.setCurrentIndex(names.index(chosen))
            title = drawing_for(frame.model).diagram_title
            self.switch.setTabText(names.index(Companion.NEURON), title)
        self.setVisible(chosen is not None)

    def _style(self) -> None:
        scale = max(1.0, min(self._scale, min(self.width(), self.height()) / _LEAST_SIDE))
        self.closer.setIconSize(QSize(16, 16) * scale)
        scale_font(self.switch, scale)
        for pane in self.panes.values():
            pane.set_look(self._look.theme, scale)
