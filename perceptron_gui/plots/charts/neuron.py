"""The model as a neuron or a network, with the current point's numbers flowing through it."""

from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QWidget

from perceptron_gui.plots.charts.diagram import Diagram
from perceptron_gui.plots.charts.panes import PaintedPane
from perceptron_gui.plots.kinds import drawing_for
from perceptron_gui.session.session import Session


class Neuron(PaintedPane):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "The neuron")
        self._playback = session.playback
        session.playback.frame_changed.connect(self.update)
        session.playback.state_changed.connect(self.update)

    @property
    def diagram(self) -> Diagram:
        frame, too_fast = self._playback.frame, self._playback.too_fast
        return drawing_for(frame.model).diagram(frame, self.room, self.theme, too_fast)

    def draw(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.diagram.draw(painter)
