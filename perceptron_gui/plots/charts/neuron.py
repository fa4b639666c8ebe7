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
        self._playback, self._too_fast = session.playback, False
        session.playback.frame_changed.connect(self.update)
        session.playback.state_changed.connect(self._follow_pace)

    @property
    def diagram(self) -> Diagram:
        frame = self._playback.frame
        return drawing_for(frame.model).diagram(frame, self.room, self.theme, self._too_fast)

    def draw(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self.diagram.draw(painter)

    def _follow_pace(self) -> None:
        if self._too_fast != self._playback.too_fast:
            self._too_fast = self._playback.too_fast
            self.update()
