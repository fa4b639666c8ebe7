"""A grid of pixels to draw on."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from perceptron_gui.base.arrays import Floats
from perceptron_gui.data.brush import Brush
from perceptron_gui.data.pixels import Pixels
from perceptron_gui.plots.paint.strokes import polygon
from perceptron_gui.plots.paint.theme import LIGHT, Theme, pen
from perceptron_gui.plots.paint.tiles import Tile, draw_tile
from perceptron_gui.ui.widgets.controls import described

_HINT = (
    "The cells are what is classified. A line is first fitted to the size of the data’s figures."
)
_PATH_STEPS = 80
"""The number of places on a drawn path that spans the height of the pad."""


class DrawingPad(QWidget):
    """A picture to draw. The mouse sets two-valued pixels, and inks grey ones with a brush."""

    drawn = Signal()

    def __init__(self) -> None:
        super().__init__()
        described(self, "Drawing", _HINT)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setMinimumSize(100, 100)
        self.inked: Floats = np.zeros((1, 1))
        self._path: Floats = np.empty((0, 2))
        self._last: Floats | None = None
        self._pixels: Pixels | None = None
        self._brush: Brush | None = None
        self._theme = LIGHT

    @property
    def box(self) -> QRectF:
        rows, columns = self.inked.shape
        side = min((self.width() - 1) / columns, (self.height() - 1) / rows)
        side = side // 1 or side
        return QRectF((self.width() - side * columns) // 2, 0, side * columns, side * rows)

    def follow(self, pixels: Pixels, theme: Theme) -> None:
        old, self._pixels, self._theme = self._pixels, pixels, theme
        if pixels is not old:
            self._brush = None if pixels.two_valued else Brush.like(pixels)
            if old is None or (old.shape, old.two_valued) != (pixels.shape, pixels.two_valued):
                self.inked, self._path = np.zeros(pixels.shape), self._path[:0]
        self.update()

    def clear(self) -> None:
        self._path = self._path[:0]
        self._show(np.zeros_like(self.inked))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._last = self._place(event)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._last is None:
            return
        start, self._last = self._last, self._place(event)
        steps = np.linalg.norm(self._last - start) / len(self.inked) * _PATH_STEPS
        places = np.linspace(self._last, start, int(steps) + 1, endpoint=False)
        places = places[((places >= 0) & (places < self.inked.shape[::-1])).all(axis=1)]
        erasing = bool(event.buttons() & Qt.MouseButton.RightButton)
        if self._brush is None:
            inked, (x, y) = self.inked.copy(), places.astype(np.intp).T
            inked[y, x] = not erasing
            self._show(inked)
            return
        if erasing:
            gaps = np.linalg.norm(self._path[:, None] - places, axis=-1)
            self._path = self._path[(gaps > self._brush.width * 0.75).all(axis=1)]
        else:
            self._path = np.vstack([self._path, places])
        self._show(self._brush.picture(self._path))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._last = None
        # Fitting any sooner would slide the ink from under the pointer.
        if self._brush is not None:
            self._show(self._brush.picture(self._brush.fitted(self._path)))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._pixels is None:
            return
        box, (rows, columns) = self.box, self.inked.shape
        side, in_use = box.width() / columns, self.inked.ravel()[list(self._pixels.used)]
        with QPainter(self) as painter:
            draw_tile(painter, Tile(self._pixels.laid_out(in_use)), box, self._theme)
            painter.translate(box.topLeft())
            painter.setPen(pen(self._theme.line, opacity=0.6))
            for x in range(1, columns):
                painter.drawLine(QLineF(x * side, 0, x * side, box.height()))
            for y in range(1, rows):
                painter.drawLine(QLineF(0, y * side, box.width(), y * side))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen(self._theme.accent, 3))
            painter.drawPoints(polygon(self._path * side))

    def _place(self, event: QMouseEvent) -> Floats:
        at = (event.position() - self.box.topLeft()) * len(self.inked) / self.box.height()
        return np.array([at.x(), at.y()])

    def _show(self, inked: Floats) -> None:
        self.inked = inked
        self.update()
        self.drawn.emit()
