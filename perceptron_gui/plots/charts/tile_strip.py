"""A row of small pictures."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from perceptron_gui.plots.paint.theme import LIGHT, Theme
from perceptron_gui.plots.paint.tiles import Tile, draw_tile

_HEIGHT, _WIDEST_CELL = 56, 110


class TileStrip(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.tiles: list[Tile] = []
        self._theme = LIGHT
        self.setAccessibleName(name)
        self.magnify(1.0)
        self.hide()

    def magnify(self, factor: float) -> None:
        self._factor = factor
        self.setFixedHeight(round(factor * (_HEIGHT + self.fontMetrics().height() + 6)))

    def show_tiles(self, tiles: list[Tile], theme: Theme) -> None:
        self.tiles, self._theme = tiles, theme
        self.setVisible(bool(tiles))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        # There are cells for the most tiles there can be, so each keeps still from step to step.
        cell = min(self.width() / self._factor / max(len(self.tiles), 5), _WIDEST_CELL)
        with QPainter(self) as painter:
            painter.scale(self._factor, self._factor)
            for index, tile in enumerate(self.tiles):
                rows, columns = tile.levels.shape
                side = min(_HEIGHT / rows, (cell - 6) / columns)
                left = round(cell * (index + 0.5) - side * columns / 2)
                box = QRectF(left, 4, round(side * columns), round(side * rows))
                draw_tile(painter, tile, box, self._theme, cell + 8)
