"""Where a network's units, edges and numbers go, and what lies under the pointer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainterPath

from perceptron_gui.base.arrays import Floats
from perceptron_gui.explain.step_parts import WeightPlace
from perceptron_gui.plots.charts.diagram import spaced

BESIDE_WIDTH = 84
_AROUND_WIDTH = 88
_MOST_ROWS, _SUMMARY_ROWS = 12, 6
_LEAST_ROW = 24
_LEAST_GAP, _WIDEST_GAP = 70, 240
_MOST_LABELLED_EDGES, _MOST_FANNED = 6, 4
_LABEL_WIDTH, _BIAS_WIDTH, _UNDER_WIDTH = 52, 76, 84
_ROOMY_ROW = 136
_ALONGS = 0.64, 0.36, 0.61, 0.58, 0.3, 0.42, 0.76, 0.24
_REACH = 6
_BEND = 0.4
"""How far across an edge's control points lie. It leaves one unit level, and meets the next so."""


class Writing(Enum):
    """Where there is room for a unit's numbers."""

    AROUND = auto()
    BESIDE = auto()
    NOWHERE = auto()


@dataclass(frozen=True, slots=True, eq=False)
class UnitColumn:
    """The inputs or a layer. Of its `count` units, those that are drawn have a square each."""

    count: int
    squares: dict[int, QRectF]
    writing: Writing

    @property
    def is_summary(self) -> bool:
        return len(self.squares) < self.count

    def card(self, unit: int) -> QRectF:
        """Return a unit's square together with any numbers beside it."""
        return self.squares[unit].adjusted(0, 0, BESIDE_WIDTH * (self.writing is Writing.BESIDE), 0)


class Edge(NamedTuple):
    start: QPointF
    end: QPointF

    @property
    def path(self) -> QPainterPath:
        return _curve(*self.start.toTuple(), *self.end.toTuple())

    def at(self, along: float) -> QPointF:
        across, down = _shares(np.array(along)).tolist()
        reach = self.end - self.start
        return self.start + QPointF(across * reach.x(), down * reach.y())


@lru_cache(maxsize=1024)
def _curve(left: float, start: float, right: float, end: float) -> QPainterPath:
    path, level = QPainterPath(QPointF(left, start)), _BEND * (right - left)
    path.cubicTo(left + level, start, right - level, end, right, end)
    return path


def _shares(along: Floats) -> Floats:
    """Return how far across and how far down an edge has come."""
    first, second = 3 * along * (1 - along) ** 2, 3 * along**2 * (1 - along)
    return np.array([_BEND * first + (1 - _BEND) * second, second]) + along**3


class NetworkLayout:
    """Columns for the inputs and each layer, within `box`. Text has lines `line` pixels apart.

    `sizes` counts each column's units, and `choose` picks so many of a column that has too many.
    `lines` counts the lines over and under a hidden unit, and then those of an output.
    """

    def __init__(
        self,
        box: QRectF,
        line: float,
        sizes: Sequence[int],
        choose: Callable[[int, int], list[int]],
        lines: tuple[tuple[int, int], tuple[int, int]],
        has_bias: bool,
        largest_side: float,
    ) -> None:
        self._box, self._line, self._sizes, self._choose = box, line, sizes, choose
        self._largest_side, self._pitch = largest_side, (box.width() - 40) / (len(sizes) - 1)
        outputs = self._stack(len(sizes) - 1, *lines[1])
        if outputs.writing is Writing.BESIDE:
            self._pitch -= (BESIDE_WIDTH - 24) / (len(sizes) - 1)
        hidden = [self._stack(depth, *lines[0]) for depth in range(1, len(sizes) - 1)]
        self.columns = self._spread([self._inputs(), *hidden, outputs])
        self.edges: dict[WeightPlace, Edge] = {}
        for layer, (senders, units) in enumerate(pairwise(self.columns)):
            starts = {source: _right_of(senders.card(source)) for source in senders.squares}
            for unit, square in units.squares.items():
                end = _left_of(square)
                for source, start in starts.items():
                    self.edges[WeightPlace(layer, unit, 1 + source)] = Edge(start, end)
        self.labels: dict[WeightPlace, QRectF] = {}
        """The box of each weight that there is room to write."""
        for layer, column in enumerate(self.columns[1:]):
            if has_bias and column.writing is Writing.AROUND:
                biases = (WeightPlace(layer, unit, 0) for unit in column.squares)
                self.labels |= {place: self._label_box(place, _BIAS_WIDTH) for place in biases}
        for layer in range(len(sizes) - 1):
            self.labels |= self._edge_labels(layer)

    def box_of(self, place: WeightPlace) -> QRectF:
        """Return where a weight is written, or would be if there were room."""
        return self.labels.get(place) or self._label_box(place, _LABEL_WIDTH)

    def unit_at(self, at: QPointF) -> tuple[int, int] | None:
        """Return the layer and index of the unit at a place."""
        for layer, column in enumerate(self.columns[1:]):
            for unit in column.squares:
                if column.card(unit).contains(at):
                    return layer, unit
        return None

    def weight_at(self, at: QPointF) -> WeightPlace | None:
        for place, box in self.labels.items():
            if box.contains(at):
                return place
        near = {
            place: (*(at - edge.start).toTuple(), *(edge.end - edge.start).toTuple())
            for place, edge in self.edges.items()
            if edge.start.x() < at.x() < edge.end.x()
        }
        if not near:
            return None
        table = np.array([*near.values()])[..., None]
        gaps = table[:, 2:] * _shares(np.linspace(0, 1, 100)) - table[:, :2]
        distances = np.hypot(gaps[:, 0], gaps[:, 1]).min(axis=1)
        return [*near][distances.argmin()] if distances.min() < _REACH else None

    def _shown(self, depth: int, least_row: float) -> tuple[list[int], QRectF]:
        """Choose a column's units. Return them with their room, which leaves some for a count."""
        count, box = self._sizes[depth], self._box
        if count <= (rows := min(max(int(box.height() // least_row), 2), _MOST_ROWS)):
            return [*range(count)], box
        shown = self._choose(depth, min(max(rows - 1, 2), _SUMMARY_ROWS))
        return shown, box.adjusted(0, 0, 0, -2 * self._line - 4)

    def _inputs(self) -> UnitColumn:
        units, box = self._shown(0, 2 * self._line + 4)
        widest = _ROOMY_ROW if len(units) <= 3 else 50
        return UnitColumn(self._sizes[0], _squares(units, box, 10, widest), Writing.NOWHERE)

    def _stack(self, depth: int, over: int, under: int) -> UnitColumn:
        """Lay out a layer from top to bottom, with its left edge at 0."""
        is_last, count = depth == len(self._sizes) - 1, self._sizes[depth]
        units, box = self._shown(depth, _LEAST_ROW)
        row, words = box.height() / len(units), (over + under) * self._line + 9
        side = min(self._largest_side, max(0.35 * self._pitch, 44 * is_last))
        if row - words >= min(side, 28) and (is_last or self._pitch >= _AROUND_WIDTH + 8):
            side = min(side, row - words)
            squares = _squares(units, box, side, max(_ROOMY_ROW, side + words + 24))
            overflow = squares[units[-1]].bottom() + under * self._line + 5 - box.bottom()
            for square in squares.values():
                square.translate(0, -max(round(overflow), 0))
            return UnitColumn(count, squares, Writing.AROUND)
        side = min(self._largest_side, 0.48 * self._pitch, 40, row - 4)
        has_room = row >= 2 * self._line + 2 and self._pitch >= side + BESIDE_WIDTH + 20
        is_beside = is_last or (has_room and len(units) == count)
        squares = _squares(units, box, side, 72)
        return UnitColumn(count, squares, Writing.BESIDE if is_beside else Writing.NOWHERE)

    def _spread(self, columns: list[UnitColumn]) -> list[UnitColumn]:
        widths = [column.card(next(iter(column.squares))).width() for column in columns]
        overhang = (_AROUND_WIDTH - widths[-1]) / 2 * (columns[-1].writing is Writing.AROUND)
        # In a tight row, the words around an output need some of the last gap for themselves.
        lead = max(overhang, 0) / 2 * (self._pitch < _LEAST_GAP)
        spare = self._box.width() - sum(widths) - max(overhang, 4) - lead
        gap = min(spare / (len(columns) - 1), _WIDEST_GAP)
        left = self._box.left() + (spare - gap * (len(columns) - 1)) / 2
        for column, width in zip(columns, widths, strict=True):
            for square in column.squares.values():
                square.moveLeft(round(left + lead * (column is columns[-1])))
            left += width + gap
        return columns

    def _label_box(self, place: WeightPlace, width: float, along: float = 0.5) -> QRectF:
        box = QRectF(QPointF(), QSizeF(width, self._line + 2))
        if place.input:
            box.moveCenter(self.edges[place].at(along))
        else:
            square = self.columns[place.layer + 1].squares[place.unit]
            box.moveCenter(QPointF(square.center().x(), square.top() - self._line / 2 - 2))
        return box

    def _edge_labels(self, layer: int) -> dict[WeightPlace, QRectF]:
        """Place a label on each of a layer's edges, or on none if some would overlap."""
        places = [place for place in self.edges if place.layer == layer]
        edge, (senders, units) = self.edges[places[0]], self.columns[layer : layer + 2]
        is_crowded = (
            len(places) > _MOST_LABELLED_EDGES or max(senders.count, units.count) > _MOST_FANNED
        )
        if is_crowded or (edge.end - edge.start).x() < _LEAST_GAP:
            return {}
        under = QRectF(-_UNDER_WIDTH / 2, 0, _UNDER_WIDTH, 2 * self._line)
        words = [*self.labels.values(), *senders.squares.values(), *units.squares.values()] + [
            under.translated(square.center().x(), square.bottom())
            for column in (senders, units)
            if column.writing is Writing.AROUND
            for square in column.squares.values()
        ]
        # Edges cross in the middle, unless they all start or end at one unit.
        alongs = [0.5] * (min(senders.count, units.count) == 1) + [*_ALONGS]
        for first in range(len(alongs)):
            boxes: dict[WeightPlace, QRectF] = {}
            for place in places:
                spots = (self._label_box(place, _LABEL_WIDTH, along) for along in alongs[first:])
                taken = [*boxes.values(), *words]
                if free := [spot for spot in spots if not any(map(spot.intersects, taken))]:
                    boxes[place] = free[0]
            if len(boxes) == len(places):
                return boxes
        return {}


def _squares(units: list[int], box: QRectF, side: float, widest: float) -> dict[int, QRectF]:
    side = max(round(side), 8)
    middles = zip(units, spaced(0, box, len(units), widest), strict=True)
    return {unit: QRectF(0, round(at.y() - side / 2), side, side) for unit, at in middles}


def _left_of(box: QRectF) -> QPointF:
    return QPointF(box.left(), box.center().y())


def _right_of(box: QRectF) -> QPointF:
    return QPointF(box.right(), box.center().y())
