"""The diagram of a network, in which each unit is a small map of its output."""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from perceptron_gui.base.arrays import Floats
from perceptron_gui.data.dataset import sample_of
from perceptron_gui.explain.step_parts import Beat
from perceptron_gui.geometry.grid_scores import grid_layers
from perceptron_gui.plots.charts.diagram import Diagram, spaced
from perceptron_gui.plots.paint.markers import class_marker, ring, stamp
from perceptron_gui.plots.paint.strokes import Key, draw_legend, draw_text
from perceptron_gui.plots.paint.theme import Theme, pen, tint
from perceptron_gui.plots.paint.viewport import Viewport, span
from perceptron_gui.plots.picture import feature_plane
from perceptron_gui.text.names import short_names, shortened, unit_names
from perceptron_gui.text.numbers import show

_MOST_INPUTS, _MOST_UNITS = 6, 12
_NODES = 32
_LEAST_ROW = 31
_LARGEST_MAP = 96
_LEAST_MAP_WITH_POINTS = 44
_MOST_POINTS = 8
_MOST_LABELLED_EDGES = 4
_NUMBERS_WIDTH = 84
_KEYS_HEIGHT = 20


@dataclass(frozen=True, slots=True, eq=False)
class Unit:
    index: int
    name: str
    weights: Floats
    """The bias and the weights from before the step, so that the step's numbers add up."""
    response: Floats
    """The unit's present output over `NetworkDiagram.view`, with the top row first."""
    value: float | None
    delta: float | None


class NetworkDiagram(Diagram):
    @np.errstate(all="ignore")
    def _gather(self) -> None:
        frame, model = self._frame, self._model
        self.visit = visit = None if self._too_fast else self.visit
        x, y = self._plane_places(sample_of(frame.run.data.points))
        margin = 0.3 if len(x) <= 8 else 0.08
        self.view = Viewport(*span(x, margin), *span(y, margin), _NODES, _NODES)
        """The ranges of the plane's features around the points. Others are at their means."""
        values = visit.inputs[1:].tolist() if visit else [None] * len(model.features)
        features = [*dict.fromkeys([*frame.project.shown_axes, *range(len(values))])]
        self._inputs = {feature: values[feature] for feature in sorted(features[:_MOST_INPUTS])}
        room = min(max(int(self._box.height() - 76) // _LEAST_ROW, 2), _MOST_UNITS)
        every, hidden = self._units(), []
        for units, following in pairwise(every):
            pull = np.abs([unit.weights[1:] for unit in following]).max(axis=0)
            hidden.append([units[at] for at in sorted(np.argsort(-pull, kind="stable")[:room])])
        self.layers = [*hidden, [every[-1][row] for row in self._shown_outputs()]]
        counts = (
            (len(self._inputs), len(values), "{} of {} inputs"),
            (sum(map(len, hidden)), sum(map(len, every[:-1])), "the strongest {} of {} units"),
            (len(self.layers[-1]), model.outputs, "{} of {} classes"),
        )
        self.remarks = [text.format(some, whole) for some, whole, text in counts if some < whole]
        if visit and model.settings.standardize:
            self.remarks.append("standardized")

    def _plane_places(self, points: Floats) -> tuple[Floats, Floats]:
        first, *second = self._frame.project.shown_axes
        return points[:, first], points[:, second[0]] if second else np.zeros(len(points))

    def _units(self) -> list[list[Unit]]:
        """Return every layer's units, with as many of the visit's numbers as the beat shows."""
        frame, model, step = self._frame, self._model, self._frame.shown_step
        middles, (dx, dy) = np.arange(_NODES) + 0.5, self.view.per_pixel
        x, y = self.view.left + middles * dx, self.view.top + middles * dy
        *hidden, scores = grid_layers(model, feature_plane(frame.project), x, y)
        names, layers = [*unit_names(model.hidden_layers), ["o"] * model.outputs], []
        for depth, responses in enumerate((*hidden, model.outputs_of(scores.T).T)):
            weights = model.layers[depth]
            values = deltas = [None] * len(weights)
            if step and self.visit:
                weights, own = step.layers[depth].before, self.visit.layers[depth]
                values = own.values.tolist() if frame.has_reached(Beat.SCORE) else values
                deltas = own.gains.tolist() if step.updated and not frame.beat else deltas
            maps = np.nan_to_num(responses)
            units = zip(names[depth], weights, maps, values, deltas, strict=True)
            layers.append([Unit(index, *parts) for index, parts in enumerate(units)])
        return layers

    def _draw(self) -> None:
        model, line = self._model, self._metrics.lineSpacing()
        draw_legend(self._painter, self._keys(), self._box.width(), self._theme)
        self._draw_remarks(caption := self._caption())
        box = self._room_above(caption)
        box.setTop(box.top() + _KEYS_HEIGHT)
        # Two units have room for their numbers over and under them; more have them beside.
        *hidden, outputs = self.layers
        roomy = max(map(len, hidden)) <= 2
        named = max(len(model.features[feature]) for feature in self._inputs) > 4
        left, right = 84 if named else 54, box.width() - 48
        inputs = dict(zip(self._inputs, spaced(left, box, len(self._inputs), 130), strict=True))
        senders = inputs
        placed: list[tuple[Unit, QRectF]] = []
        for depth, units in enumerate(hidden, start=1):
            x = left + (right - left) * depth / len(self.layers)
            x -= 8 if roomy else 12 + _NUMBERS_WIDTH / 2
            squares = _squares(x, box, len(units), 3 * line + 14 if roomy else 3, roomy)
            self._draw_edges(senders, units, squares, roomy)
            placed += zip(units, squares, strict=True)
            aside = 0 if roomy else _NUMBERS_WIDTH
            senders = {
                unit.index: QPointF(square.right() + aside, square.center().y())
                for unit, square in placed[-len(units) :]
            }
        squares = _squares(right, box.adjusted(0, 0, 0, -line), len(outputs), 3 * line + 8, False)
        self._draw_edges(senders, outputs, squares, roomy and len(outputs) == 1)
        for feature, at in inputs.items():
            name = model.settings.symbols.feature(model.features[feature])
            self._draw_input(at, name, self._inputs[feature])
        for unit, square in placed:
            self._draw_hidden(unit, square, roomy)
        for unit, square in zip(outputs, squares, strict=True):
            self._draw_output(unit, square, roomy)

    def _keys(self) -> list[Key]:
        theme, visit = self._theme, self.visit
        keys = [Key("weight > 0", pen(theme.accent, 3)), Key("< 0", pen(theme.wrong, 3))]
        if visit:
            row = self._frame.run.row_numbers[visit.point]
            when = "" if self._frame.beat else ", before update"
            keys.append(Key(f"row {row:,}{when}", ring(theme.ink, 4, 1.5)))
        return keys

    def _caption(self) -> str:
        names = [self._model.features[axis] for axis in self._frame.project.shown_axes]
        axes = [shortened(self._model.settings.symbols.feature(name), 12) for name in names]
        maps = f"Each square maps a unit’s output over {' and '.join(axes)}"
        if self.remarks:
            return " · ".join([maps, *self.remarks])
        return f"{maps}.\nMore purple means a higher h."

    def _draw_edges(
        self, starts: dict[int, QPointF], units: list[Unit], squares: list[QRectF], labelled: bool
    ) -> None:
        edges = [
            (start, QPointF(square.left(), square.center().y()), float(unit.weights[1 + source]))
            for unit, square in zip(units, squares, strict=True)
            for source, start in starts.items()
        ]
        largest, few = max(abs(edge[2]) for edge in edges), len(edges) <= _MOST_LABELLED_EDGES
        for start, end, weight in edges:
            self._draw_edge(start, end, weight / (largest or 1.0), 0.85 if few else 0.55)
        if labelled and few:
            along = 0.42 if len(units) == 1 else 0.66  # The edges to two units cross halfway.
            for start, end, weight in edges:
                self._label(start + (end - start) * along, show(weight, 3))

    def _draw_hidden(self, unit: Unit, square: QRectF, roomy: bool) -> None:
        painter, theme, activation = self._painter, self._theme, self._model.settings.activation
        shares = (unit.response + 1) / 2 if activation == "tanh" else unit.response
        if activation == "relu":
            shares = shares / (shares.max() or 1.0)
        numbers = _numbers(unit)
        if roomy:
            self._draw_around(square, f"bias {show(unit.weights[0], 3)}", numbers)
        else:
            card = square.adjusted(0, 0, _NUMBERS_WIDTH, 0)
            painter.setPen(pen(theme.line))
            painter.setBrush(tint(theme.paper))
            painter.drawRect(card)
            beside = card.adjusted(square.width() + 4, -9, 20, 9)
            draw_text(painter, beside, numbers, theme.ink, Qt.AlignmentFlag.AlignVCenter)
        self._draw_map(square, _blend(shares, theme.paper, theme.pins[0], theme))

    def _draw_output(self, unit: Unit, square: QRectF, roomy: bool) -> None:
        theme, visit, model = self._theme, self.visit, self._model
        colours = [theme.class_colour(style) for style in self._frame.project.styles]
        classes, numbers = short_names(model.classes, 10), _numbers(unit)
        if model.outputs > 1:
            low, high, title = theme.paper, colours[unit.index], classes[unit.index]
        else:
            low, high = colours
            title = f"bias {show(unit.weights[0], 3)}" if roomy else "output"
        self._draw_around(square, title, numbers)
        self._draw_map(square, _blend(unit.response, low, high, theme))
        if visit and model.outputs == 1 and self._frame.has_reached(Beat.SCORE):
            line = self._metrics.lineSpacing()
            at = QPointF(square.center().x(), square.bottom() + 3 * line + 2)
            self._label(at, f"class {shortened(classes[visit.guess], 7)}")
            if self._frame.has_reached(Beat.VERDICT):
                self._draw_verdict(at + QPointF(0, line + 2), visit.guess != visit.truth)

    def _draw_around(self, square: QRectF, over: str, under: str) -> None:
        x, line = square.center().x(), self._metrics.lineSpacing()
        self._label(QPointF(x, square.top() - line / 2 - 2), over, self._theme.muted)
        below = square.bottom() + line * len(under.splitlines()) / 2 + 3
        self._label(QPointF(x, below), under)

    def _draw_map(self, square: QRectF, image: QImage) -> None:
        painter, theme, data = self._painter, self._theme, self._frame.run.data
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(square, image)
        painter.setPen(pen(theme.muted))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(square)
        view = replace(self.view, width=square.width(), height=square.height())

        def pixels(points: Floats) -> Floats:
            inside = view.pixels(*self._plane_places(points)).clip(0, square.width())
            return np.asarray(inside + np.array([square.left(), square.top()]))

        marked = len(data) <= _MOST_POINTS and square.width() >= _LEAST_MAP_WITH_POINTS
        for label, style in enumerate(self._frame.project.styles if marked else ()):
            marker = replace(class_marker(style, theme, 3.6), outline_width=1)
            stamp(painter, marker, pixels(data.points[data.labels == label]))
        if visit := self.visit:
            current = ring(theme.ink, 7 if marked else 3, 1.3)
            stamp(painter, current, pixels(data.points[[visit.point]]))


def _squares(x: float, box: QRectF, count: int, gap: float, large: bool) -> list[QRectF]:
    side = max(min(box.height() / count - gap, box.width() / 5 if large else 60, _LARGEST_MAP), 12)
    corner = QPointF(side, side) / 2
    return [QRectF(at - corner, at + corner) for at in spaced(x, box, count, side + gap + 20)]


def _numbers(unit: Unit) -> str:
    if unit.value is None:
        return unit.name
    value = f"{unit.name} = {_brief(unit.value)}"
    return value if unit.delta is None else f"{value}\nδ = {_brief(unit.delta)}"


def _brief(value: float) -> str:
    """Write three digits, or fewer where zeros or an exponent take up the room."""
    texts = [show(value, digits) for digits in (3, 2, 1)]
    return next((text for text in texts if len(text) <= 7), texts[-1])


def _blend(shares: Floats, low: str, high: str, theme: Theme) -> QImage:
    pixels = _ramp(low, high, theme.paper)[(255 * shares.clip(0, 1)).astype(np.uint8, order="C")]
    rows, columns = shares.shape
    return QImage(pixels.data, columns, rows, QImage.Format.Format_RGBA8888).copy()


@lru_cache(maxsize=32)
def _ramp(low: str, high: str, paper: str) -> NDArray[np.uint8]:
    """Return 256 colours from `low` to `high`. Between two classes they pass through `paper`."""
    first, last, blank = (np.array(tint(name).getRgb()) for name in (low, high, paper))
    middle = (first + last) / 2 if low == paper else blank
    stops = blank + 0.7 * (np.array([first, middle, last]) - blank)
    channels = [np.interp(np.arange(256), (0, 127.5, 255), channel) for channel in stops.T]
    return np.stack(channels, axis=-1).astype(np.uint8)
