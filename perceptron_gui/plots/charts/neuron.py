"""The model as a neuron or a network, with the current point's numbers flowing through it."""

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QHideEvent, QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QWidget

from perceptron_gui.explain.step_parts import WeightPlace
from perceptron_gui.plots.charts.diagram import Diagram, Focus
from perceptron_gui.plots.charts.network_diagram import NetworkDiagram
from perceptron_gui.plots.charts.panes import PaintedPane
from perceptron_gui.plots.charts.weight_field import WeightField
from perceptron_gui.plots.kinds import drawing_for
from perceptron_gui.plots.paint.theme import Theme
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.session import Session


class Neuron(PaintedPane):
    """A diagram. On a network's, units can be pointed at, and weights chosen and typed."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "The neuron")
        self._session, self._options = session, session.options
        self._made: tuple[object, Diagram] | None = None
        self._pointer: QPointF | None = None
        self.field = WeightField(self, session, self._box_of)
        self.setMouseTracking(True)
        for signal in (session.picture_changed, self.field.moved):
            signal.connect(self.update)
        session.playback.state_changed.connect(self._follow_the_pace)

    @property
    def _parts(self) -> tuple[Frame, QRectF, Theme, bool, Focus]:
        """All that the diagram is made from."""
        playback, selection = self._session.playback, self._session.document.editable_selection
        focus = Focus(
            weight=self.field.place or self._options.weight,
            is_typing=self.field.place is not None,
            row=int(selection[0]) if len(selection) == 1 else None,
            shows_hints=self.shows_hints,
        )
        return playback.frame, self.room, self.theme, playback.too_fast, focus

    @property
    def diagram(self) -> Diagram:
        parts = self._parts
        if self._made is None or self._made[0] != parts:
            self._made = parts, drawing_for(parts[0].model).diagram(*parts)
        return self._made[1]

    def draw(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if isinstance(diagram := self.diagram, NetworkDiagram):
            diagram.pointed_unit, diagram.pointed_weight = self._under(self._pointer)
        diagram.draw(painter)

    def type_weights(self) -> None:
        """Start typing a network's weights, from the selected one or else the first."""
        if isinstance(self.diagram, NetworkDiagram):
            self._options.select_weight(weight := self._options.weight or WeightPlace(0, 0, 1))
            self.field.open(weight)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(event.position() / self.scale)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        diagram = self.diagram
        if event.button() != Qt.MouseButton.LeftButton or not isinstance(diagram, NetworkDiagram):
            return
        unit, weight = self._under(event.position() / self.scale)
        if unit and self._session.playback.frame.model.settings.bias:
            weight = WeightPlace(*unit, 0)
        # While a step is on show, a first click is for the chain rule, and leaves the keys alone.
        types = weight == self._options.weight or diagram.numbers.step is None
        self._options.select_weight(weight)
        if weight and types:
            self.field.open(weight)

    def leaveEvent(self, event: QEvent) -> None:
        self._point_at(None)

    def hideEvent(self, event: QHideEvent) -> None:
        self._point_at(None)
        self._made = None

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.field.follow()

    def _follow_the_pace(self) -> None:
        # The state is announced at every tick, and seldom changes the diagram.
        if self._made and self._made[0] != self._parts:
            self.update()

    def _under(self, at: QPointF | None) -> tuple[tuple[int, int] | None, WeightPlace | None]:
        """Return the unit at a place, or else the weight."""
        if at is None or not isinstance(diagram := self.diagram, NetworkDiagram):
            return None, None
        unit = diagram.layout.unit_at(at)
        return unit, None if unit else diagram.layout.weight_at(at)

    def _point_at(self, at: QPointF | None) -> None:
        before, now, self._pointer = self._under(self._pointer), self._under(at), at
        shape = Qt.CursorShape
        self.setCursor(shape.PointingHandCursor if any(now) else shape.ArrowCursor)
        self._options.point_at(now[0])
        if now != before:
            self.update()

    def _box_of(self, weight: WeightPlace) -> QRect:
        font, diagram = self.font(), self.diagram
        font.setPointSizeF(font.pointSizeF() * self.scale)
        self.field.setFont(font)
        box = QRect(0, 0, round(68 * self.scale), self.field.sizeHint().height())
        assert isinstance(diagram, NetworkDiagram)
        box.moveCenter((diagram.layout.box_of(weight).center() * self.scale).toPoint())
        box.moveRight(min(box.right(), self.width() - 1))
        return box
