"""A model's weights, and a step's change to them, as pictures."""

import numpy as np
from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from perceptron_gui.base.arrays import Floats
from perceptron_gui.data.pixels import Pixels
from perceptron_gui.learning.model import Model
from perceptron_gui.learning.step import Step
from perceptron_gui.plots.kinds import drawing_for
from perceptron_gui.plots.paint.theme import LIGHT, Theme
from perceptron_gui.plots.paint.tiles import Tile, draw_tile
from perceptron_gui.session.frame import Frame
from perceptron_gui.text.names import short_names, unit_names

_MOST_TEMPLATES = 32
_MOST_MOVED = 2
_HEIGHT, _WIDEST_CELL, _CELLS = 56, 110, 5


def templates(frame: Frame, pixels: Pixels, marked: bool) -> tuple[list[Tile], str]:
    """Return a tile for each unit of the first layer, all on one scale, and a title for them."""
    model = frame.model
    weights, title = drawing_for(model).pixel_weights(frame, len(pixels.used))
    if len(weights) > _MOST_TEMPLATES:
        title += f" ({_MOST_TEMPLATES} of {len(weights)})"
    step = frame.last_step if marked and frame.rests_on_a_step else None
    gains = np.zeros(len(weights)) if step is None else _gains(step)
    # A smooth rule moves every row a little, which is not worth a mark.
    changes = np.where(np.abs(gains) >= np.abs(gains).max() / 4, np.sign(gains), 0).astype(int)
    strong = _strong(weights)
    rows = zip(weights[:_MOST_TEMPLATES], _names(model), changes.tolist(), strict=False)
    return [Tile.of_weights(pixels.laid_out(w), strong, name, by) for w, name, by in rows], title


def step_tiles(frame: Frame, step: Step, pixels: Pixels) -> list[Tile]:
    """Return the point's picture, then the weights that moved most, or else those that won."""
    visit, model, data, tiles = step.visit, frame.model, frame.run.data, []
    if visit is not None:
        caption = f"row {frame.run.row_numbers[visit.point]:,}"
        tiles.append(Tile(pixels.inked(data.points[visit.point]), caption))
    if not model.terms.are_features or model.settings.lift != "none":
        return tiles
    layer = step.layers[0]
    before, after, gains = layer.before[:, 1:], layer.after[:, 1:], _gains(step)
    names, strong = _names(model), _strong(np.vstack([before, after]))

    def tile(weights: Floats, row: int, change: int = 0) -> Tile:
        caption = model.settings.symbols.weights + (f"({names[row]})" if len(after) > 1 else "")
        caption = "new" if change else caption
        return Tile.of_weights(pixels.laid_out(weights[row]), strong, caption, change)

    moves = np.abs(layer.change).sum(axis=1) if visit is None else gains
    most = (-np.abs(moves)).argsort(kind="stable")[:_MOST_MOVED].tolist()
    moved = sorted((row for row in most if moves[row]), key=lambda row: -moves[row])
    for row in moved:
        tiles += [tile(before, row), tile(after, row, int(np.sign(gains[row])))]
    if not moved:
        winner = visit.guess if visit and not step.layers[1:] and len(after) > 1 else 0
        tiles.append(tile(after, winner))
    return tiles


def _gains(step: Step) -> Floats:
    """Return how many times each unit gained the picture, or 0 for a batch, which has many."""
    if step.visit is None:
        return np.zeros(len(step.layers[0].after))
    return step.visit.layers[0].gains


def _strong(weights: Floats) -> float:
    """Return the size that gets the full colour. A few larger ones must not make the rest pale."""
    sizes = np.abs(weights[weights != 0])
    return float(np.quantile(sizes, 0.97)) if len(sizes) else 0.0


def _names(model: Model) -> list[str]:
    """Name the units of the first layer."""
    outputs = [*short_names(model.targets or model.classes, 12)]
    if model.outputs < len(outputs):
        outputs = [f"for {outputs[1]}, against {outputs[0]}"]
    return [*unit_names(model.hidden_layers), outputs][0]


class TileStrip(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.tiles: list[Tile] = []
        self._theme = LIGHT
        self.setAccessibleName(name)
        self.magnify(1.0)
        self.hide()

    def magnify(self, factor: float, room: QSize | None = None) -> None:
        """Enlarge all. The pictures then grow further, as far as any `room` for them allows."""
        self._factor, self._room = factor, room
        self._fit()

    def _fit(self) -> None:
        self._height, caption = float(_HEIGHT), self.fontMetrics().height() + 6
        if self._room and self.tiles:
            (rows, columns), room = self.tiles[0].levels.shape, self._room / self._factor
            by_width = (min(room.width() / _CELLS, _WIDEST_CELL) - 6) * rows / columns
            self._height = max(_HEIGHT, min(by_width, room.height() - caption))
        self.setFixedHeight(round(self._factor * (self._height + caption)))

    def show_tiles(self, tiles: list[Tile], theme: Theme) -> None:
        self.tiles, self._theme = tiles, theme
        self._fit()
        self.setVisible(bool(tiles))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        # There are cells for the most tiles there can be, so each keeps still from step to step.
        cell = min(self.width() / self._factor / max(len(self.tiles), _CELLS), _WIDEST_CELL)
        with QPainter(self) as painter:
            painter.scale(self._factor, self._factor)
            for index, tile in enumerate(self.tiles):
                rows, columns = tile.levels.shape
                side = min(self._height / rows, (cell - 6) / columns)
                left = round(cell * (index + 0.5) - side * columns / 2)
                box = QRectF(left, 4, round(side * columns), round(side * rows))
                draw_tile(painter, tile, box, self._theme, cell + 8)
